"""The bank of phrasings: the built-in file, and a user's additions in the same notation."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from importlib.resources import files
from pathlib import Path
from random import Random

from reparley.dialogue.mentions import scan
from reparley.errors import InputError, unknown

SYNONYMS = "synonyms"
"""How the names of the sections end whose lines are phrases that stand for each other."""

_CHOICE = re.compile(r"\(([^()]*)\)")
_BLANK = re.compile(r"\{[^{}]*\}|[{}]")
_TRIES = 12


class Bank:
    """Phrasings by section."""

    def __init__(self, sections: dict[str, list[str]]) -> None:
        self.sections = sections
        self.synonyms = cache(lambda names: _synonyms([line for name in names for line in sections[name]]))
        """The table of those in some sections."""

    def say(self, section: str, rng: Random, fits: Callable[[str], object] | None = None) -> str | None:
        """One phrasing, with its choices made and its blanks still open; None if none that fits turns up."""
        lines = self.sections[section]
        for _ in range(_TRIES):
            line = rng.choice(lines)
            while "(" in line and (choice := _CHOICE.search(line)):
                line = line[: choice.start()] + rng.choice(choice[1].split("|")) + line[choice.end() :]
            if fits is None or fits(line):
                return line
        return None


def _synonyms(lines: list[str]) -> dict[str, list[tuple[list[str], list[str]]]]:
    """By first word: a phrase's words, and the phrases that can take its place."""
    found: dict[str, list[tuple[list[str], list[str]]]] = {}
    for line in lines:
        group = [phrase.strip() for phrase in line.split("|")]
        for phrase in group:
            words, others = phrase.lower().split(), [other for other in group if other != phrase]
            found.setdefault(words[0], []).append((words, others))
    return found


@cache
def built_in() -> Bank:
    """The bank that comes with the package."""
    sections: dict[str, list[str]] = {}
    for _, section, line in _entries(files(__package__).joinpath("bank.txt").read_text("utf-8")):
        sections.setdefault(section, []).append(line)
    return Bank(sections)


def load_bank(file: str) -> Bank:
    """The built-in bank, with the phrasings of a user's file if one is named."""
    if not file:
        return built_in()
    try:
        text = Path(file).read_text("utf-8-sig")
    except OSError as error:
        raise InputError(file, (error.strerror or "cannot be read").lower()) from None
    except ValueError:
        raise InputError(file, "not a text file in UTF-8") from None
    known = built_in().sections
    sections = {name: list(lines) for name, lines in known.items()}
    for number, section, line in _entries(text):
        if problem := _problem(section, line, known):
            raise InputError(file, problem, f"line {number}")
        needs_stop = known[section][0][-1] in ".?)" and line.rstrip(")")[-1:] not in (".", "?", "!")
        sections[section].append(f"{line}." if needs_stop else line)
    return Bank(sections)


def _entries(text: str) -> Iterator[tuple[int, str, str]]:
    section = ""
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if line.startswith("[") and line.endswith("]"):
            section = line[1:-1].strip()
        elif line and not line.startswith("#"):
            yield number, section, line


def _problem(section: str, line: str, known: dict[str, list[str]]) -> str | None:
    if not section:
        return "a phrasing must come under a section, such as [accept]"
    if section not in known:
        return unknown("section", section, known)
    if scan(line).figures:
        return "a phrasing may not hold a number, a time or a date, which no label would cover"
    if section.endswith(SYNONYMS):
        group = [phrase.strip() for phrase in line.split("|")]
        bare = [phrase.removesuffix(" {}") for phrase in group]
        if len(set(group)) < 2 or not all(bare) or re.search("[(){}]", "".join(bare)):
            return "give two or more plain phrases, as in `leaving from {} | departing from {}`"
        return None if len({phrase.endswith("{}") for phrase in group}) == 1 else "all or none must end in {}"
    outside = line
    while choice := _CHOICE.search(outside):
        outside = outside[: choice.start()] + outside[choice.end() :]
    if "(" in outside or ")" in outside:
        return "a bracket is not matched; a choice is written (this|that)"
    allowed = set(_BLANK.findall(" ".join(known[section])))
    if stray := [blank for blank in _BLANK.findall(line) if blank not in allowed]:
        return f"[{section}] has nothing to put in {stray[0]}"
    if "{}" in allowed and not line.count("{}") == outside.count("{}") == 1:
        return f"a phrasing in [{section}] needs {{}} once, outside any choice"
    return None
