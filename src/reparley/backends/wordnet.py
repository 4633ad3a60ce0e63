"""Reads WordNet's database files, from a folder or from the zip file that NLTK's downloader leaves.

The files are sorted and addressed by offset, so a look-up reads a few lines and little is parsed beforehand.
"""

import os
import sys
import zipfile
from bisect import bisect_left
from functools import cache
from pathlib import Path
from typing import NamedTuple

from reparley.errors import ReparleyError

_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_TYPES = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
_NEEDED = ("index.sense", *(f"data.{name}" for name in _FILES.values()), "noun.exc", "verb.exc")
_CLOSE = frozenset("@~&$^")
"""Links to a broader, narrower or similar sense."""
_INSTALL = "pip install nltk && python -m nltk.downloader wordnet"


class Sense(NamedTuple):
    """One meaning of a word."""

    lemma: str
    """In lower case, with spaces between its words."""
    part: str
    """Of speech: `n`, `v`, `a` or `r`."""
    uses: int
    """How often the word has this meaning in WordNet's tagged texts."""
    offset: int


class WordNet:
    """The senses of words, and the words that share a sense."""

    def __init__(self, files: dict[str, bytes]) -> None:
        self._files, self._index = files, files["index.sense"].decode().splitlines()
        self._irregular: dict[tuple[str, str], list[str]] = {}
        for part in "nv":
            for form, *lemmas in map(str.split, files[f"{_FILES[part]}.exc"].decode().splitlines()):
                for lemma in lemmas:
                    self._irregular.setdefault((lemma, part), []).append(form)

    def senses(self, lemma: str) -> list[Sense]:
        """All the senses of an uninflected word or phrase."""
        key = lemma.lower().replace(" ", "_")
        found = []
        for line in self._index[bisect_left(self._index, f"{key}%") : bisect_left(self._index, f"{key}&")]:
            name, offset, _, uses = line.split()
            found.append(Sense(lemma.lower(), _TYPES[name[len(key) + 1]], int(uses), int(offset)))
        return found

    def synset(self, sense: Sense) -> list[str]:
        """The words and phrases that have a sense. Names and abbreviations keep their capitals."""
        return self._entry(sense.part, sense.offset)[0]

    def neighbours(self, sense: Sense) -> list[str]:
        """The words and phrases of the senses that are one link away."""
        links = self._entry(sense.part, sense.offset)[1]
        return [word for offset in links for word in self._entry(sense.part, offset)[0]]

    def irregular(self, lemma: str, part: str) -> list[str]:
        """The forms of a noun or verb that no rule gives: "children", "bought", "stopping"."""
        return self._irregular.get((lemma, part), [])

    def _entry(self, part: str, offset: int) -> tuple[list[str], list[int]]:
        data = self._files[f"data.{_FILES[part]}"]
        fields = data[offset : data.index(b"|", offset)].decode().split()
        end = 4 + 2 * int(fields[3], 16)
        links = range(end + 1, end + 1 + 4 * int(fields[end]), 4)
        words = [word.partition("(")[0].replace("_", " ") for word in fields[4:end:2]]
        return words, [int(fields[at + 1]) for at in links if fields[at] in _CLOSE]


@cache
def load_wordnet(place: str = "") -> WordNet:
    """WordNet from a folder or zip file, or else from wherever NLTK or the system keeps it."""
    for path in [Path(place).expanduser()] if place else _usual_places():
        if files := _read(path):
            return WordNet(files)
    if place:
        raise ReparleyError(f"WordNet {place!r}: not a folder or zip file with {', '.join(_NEEDED)}")
    raise ReparleyError(f"WordNet is not installed. Run: {_INSTALL}")


def _usual_places() -> list[Path]:
    roots = [Path(root) for root in os.environ.get("NLTK_DATA", "").split(os.pathsep) if root]
    homes = (Path.home(), os.environ.get("APPDATA"), sys.prefix, Path(sys.prefix, "share"))
    roots += [Path(home, "nltk_data") for home in (*homes, "/usr/share", "/usr/local/share") if home]
    places = [root / "corpora" / name for root in roots for name in ("wordnet", "wordnet.zip")]
    return [*places, Path("/usr/share/wordnet")]


def _read(path: Path) -> dict[str, bytes] | None:
    try:
        if path.is_dir():
            return {name: (path / name).read_bytes() for name in _NEEDED}
        with zipfile.ZipFile(path) as archive:
            members = {Path(member).name: member for member in archive.namelist()}
            return {name: archive.read(members[name]) for name in _NEEDED}
    except (OSError, KeyError, zipfile.BadZipFile):
        return None
