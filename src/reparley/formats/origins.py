"""The origin file, which goes beside an output whose format has no room to say how a dialogue was made.

Entries are matched to dialogues by what the user says, so the file outlives sorting, filtering and splitting.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path

import msgspec

from reparley.dialogue.corpus import Corpus, Part
from reparley.dialogue.model import Dialogue, Origin, Record
from reparley.errors import InputError
from reparley.formats import jsonfile, sources
from reparley.formats.output import Output

FEATURE = "origin"
"""A format that has this in its `LACKS` gets an origin file."""
FILE = "origins.jsonl"
_HEADER = b'{"reparley origins":1}'


class _Entry(Record, frozen=True):
    id: str
    said: tuple[str, ...]
    """A digest of each of the user's turns."""
    origin: Origin | None = None


def file_of(path: Path) -> Path | None:
    """The origin file of a file or folder, if it has one."""
    file = path / FILE if path.is_dir() else _beside(path)
    return file if _is_origin_file(file) else None


def files_near(path: Path) -> list[Path]:
    """The origin files of everything in the same folder, from which `path` may have been cut."""
    found = (*path.parent.glob(f"*{FILE}"), *path.parent.glob(f"*/{FILE}"))
    return [file for file in sorted(found) if _is_origin_file(file)]


def recorded_ids(files: Iterable[Path]) -> set[str]:
    """The ids that the origin files among these record, which `restored` gives to no other dialogue."""
    return {entry.id for file in files if file.name.endswith(FILE) for entry in _entries(file)}


@contextmanager
def recorded(corpus: Corpus, output: Output, *, wanted: bool, keep_ids: bool) -> Iterator[Corpus]:
    """The corpus, noting each dialogue taken from it. The file is kept if any is a copy, or for `keep_ids`."""
    if not output.is_folder:
        if _is_origin_file(old := _beside(output.path)):
            output.obsolete.append(old)
        elif wanted and old.exists():
            raise InputError(output.path, f"its origins belong in {old}, which is some other file; move that")
    if not wanted:
        yield corpus
        return
    draft, copies = output.stage.with_name(FILE), 0

    def noting(dialogues: Iterable[Dialogue]) -> Iterator[Dialogue]:
        nonlocal copies
        for dialogue in dialogues:
            copies += dialogue.origin is not None
            file.write(msgspec.json.encode(_Entry(dialogue.id, _said(dialogue), dialogue.origin)) + b"\n")
            yield dialogue

    with draft.open("wb") as file:
        file.write(_HEADER + b"\n")
        yield replace(corpus, parts=lambda: (Part(part.file, noting(part.dialogues)) for part in corpus.parts()))
    name = FILE if output.is_folder else _beside(output.path).name
    if copies or keep_ids:
        draft.rename(output.companion(name))
    if copies:
        output.notes.append(f"the format has no room for where each copy came from, so that is in {name}")


def restored(corpus: Corpus, files: Sequence[Path]) -> Corpus:
    """The corpus with the ids and origins that these files record."""

    def parts() -> Iterator[Part]:
        index = _Index(entry for file in files for entry in _entries(file))
        return (Part(part.file, map(index.restore, part.dialogues)) for part in corpus.parts())

    return replace(corpus, parts=parts, inputs=(*corpus.inputs, *files))


class _Index:
    """The entries that one pass has not yet matched."""

    def __init__(self, entries: Iterable[_Entry]) -> None:
        self._whole: dict[tuple[str, ...], list[_Entry]] = defaultdict(list)
        self._turns: dict[str, Origin | None] = {}
        self._ids: set[str] = set()
        for entry in entries:
            self._whole[entry.said].append(entry)
            self._ids.add(entry.id)
            for digest in entry.said if len(entry.said) > 1 else ():
                if digest not in self._turns or entry.origin is None:
                    self._turns[digest] = entry.origin

    def restore(self, dialogue: Dialogue) -> Dialogue:
        if dialogue.origin:
            return dialogue
        if entries := self._whole.get(said := _said(dialogue)):
            entry = entries.pop(next((at for at, entry in enumerate(entries) if entry.id == dialogue.id), 0))
            return msgspec.structs.replace(dialogue, id=entry.id, origin=entry.origin)
        # Added or edited since, or one utterance of a dialogue that the format took apart.
        origin = self._turns.get(said[0]) if len(said) == 1 else None
        return msgspec.structs.replace(dialogue, id=dialogue.id + "+" * (dialogue.id in self._ids), origin=origin)


def _beside(file: Path) -> Path:
    return file.with_name(f"{file.name}.{FILE}")


def _is_origin_file(file: Path) -> bool:
    return file.is_file() and sources.head(file).startswith(_HEADER)


def _said(dialogue: Dialogue) -> tuple[str, ...]:
    """Spacing is left out, since formats of tokens change it."""
    texts = ("".join(turn.text.split()) for turn in dialogue.turns if turn.speaker == "user")
    return tuple(blake2b(text.encode(errors="replace"), digest_size=8).hexdigest() for text in texts)


def _entries(file: Path) -> Iterator[_Entry]:
    for number, line in enumerate(sources.lines(file), 1):
        if line.strip() and line.strip() != _HEADER.decode():
            try:
                yield msgspec.json.decode(line, type=_Entry)
            except jsonfile.FAULTS as error:
                raise jsonfile.fault(file, error, place=f"line {number}") from None
