"""`valListFile` and `testListFile`, which name the dialogues of `data.json` that are not for training."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path

from msgspec.structs import replace

from reparley.dialogue.model import Dialogue
from reparley.formats import sources
from reparley.formats.output import Output
from reparley.formats.wire import note, noted

_LISTS = ("valListFile", "testListFile")
FILES = tuple(f"{name}.txt" for name in _LISTS)


def list_files(folder: Path) -> list[Path]:
    """The lists in a folder. They have one id a line, even those named `.json`."""
    candidates = (folder / f"{name}{suffix}" for name in _LISTS for suffix in ("", ".txt", ".json"))
    return [file for file in candidates if file.is_file()]


def find_held_out(ids: Collection[str], lists: Iterable[Path]) -> dict[str, str]:
    """Id → the list that names it or its source. Empty if all are listed: that split was asked for."""
    listed = {_bare(id): file.stem for file in lists for id in sources.text(file).split()}
    found = {id: listed[_bare(id)] for id in ids if _bare(id) in listed}
    return found if len(found) < len(ids) else {}


def hold_out(dialogue: Dialogue, list_name: str) -> Dialogue:
    return noted(replace(dialogue, held_out=True), listed=list_name)


class Lists:
    """Collects the held-out dialogues that are written, so that the output keeps them apart too."""

    def __init__(self) -> None:
        self._ids: dict[str, list[str]] = defaultdict(list)

    def add(self, dialogue: Dialogue) -> None:
        if dialogue.held_out:
            is_val = note(dialogue.extra, "listed") == _LISTS[0]
            self._ids[FILES[0] if is_val else FILES[1]].append(dialogue.id)

    def write(self, output: Output) -> None:
        if output.is_folder:
            for name, ids in self._ids.items():
                output.companion(name).write_text("".join(f"{id}\n" for id in ids), encoding="utf-8")
        elif count := sum(map(len, self._ids.values())):
            output.notes.append(
                f"{count:,} of the dialogues are held out, which one file cannot say: "
                "keep valListFile and testListFile beside it, or write a folder"
            )


def _bare(id: str) -> str:
    return id.partition("~")[0].removesuffix(".json")
