"""The origin file, which goes beside an output whose format has no room to say how a dialogue was made.

Entries are matched to dialogues by what the user says, so the file outlives sorting, filtering and splitting.
"""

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
from reparley.formats.scratch import Ids, Scratch

FEATURE = "origin"
"""A format that has this in its `LACKS` gets an origin file."""
FILE = "origins.jsonl"
_HEADER = b'{"reparley origins":1}'
_ORIGIN = msgspec.json.Decoder(Origin | None)

_Match = tuple[str, Origin | None]
"""The id and the origin that a dialogue is to have."""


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
    return {entry.id for entry in _entries(file for file in files if file.name.endswith(FILE))}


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
        matcher = _Matcher(files)
        return (Part(part.file, map(matcher.restore, part.dialogues)) for part in corpus.parts())

    return replace(corpus, parts=parts, inputs=(*corpus.inputs, *files))


class _Matcher:
    """One pass. It takes the entries in their order for as long as the dialogues are in that order too."""

    def __init__(self, files: Sequence[Path]) -> None:
        self._files, self._entries, self._matched = files, _entries(files), 0
        self._next = next(self._entries, None)
        self._index: _Index | None = None

    def restore(self, dialogue: Dialogue) -> Dialogue:
        if dialogue.origin:
            return dialogue
        said = _said(dialogue)
        id, origin = self._in_order(dialogue.id, said) or self._looked_up(dialogue.id, said)
        return msgspec.structs.replace(dialogue, id=id, origin=origin)

    def _in_order(self, id: str, said: tuple[str, ...]) -> _Match | None:
        """A format without ids numbers its dialogues."""
        entry = self._next
        if self._index or not entry or entry.said != said or id not in (entry.id, str(self._matched + 1)):
            return None
        self._next, self._matched = next(self._entries, None), self._matched + 1
        return entry.id, entry.origin

    def _looked_up(self, id: str, said: tuple[str, ...]) -> _Match:
        self._index = self._index or _Index(_entries(self._files), self._matched)
        return self._index.take(id, said)


class _Index:
    """The entries that one pass has not yet matched, which are at first all but the leading `matched`."""

    def __init__(self, entries: Iterable[_Entry], matched: int) -> None:
        self._ids = Ids()
        self._run = Scratch(
            "CREATE TABLE entries (said TEXT, id TEXT, origin BLOB)",
            "CREATE INDEX by_text ON entries (said)",
            "CREATE INDEX by_text_and_id ON entries (said, id)",
            "CREATE TABLE turns (said TEXT PRIMARY KEY, origin BLOB) WITHOUT ROWID",
        ).run
        for number, entry in enumerate(entries):
            self._ids.add(entry.id)
            origin = msgspec.json.encode(entry.origin)
            if number >= matched:
                self._run("INSERT INTO entries VALUES (?, ?, ?)", "".join(entry.said), entry.id, origin)
            for digest in entry.said if len(entry.said) > 1 else ():  # An original's turn is no copy's.
                self._run(
                    f"INSERT OR {'IGNORE' if entry.origin else 'REPLACE'} INTO turns VALUES (?, ?)", digest, origin
                )

    def take(self, id: str, said: tuple[str, ...]) -> _Match:
        text, first = "".join(said), "SELECT rowid, id, origin FROM entries WHERE {} ORDER BY rowid LIMIT 1".format
        if row := self._run(first("said = ? AND id = ?"), text, id) or self._run(first("said = ?"), text):
            self._run("DELETE FROM entries WHERE rowid = ?", row[0])
            return row[1], _ORIGIN.decode(row[2])
        # Added or edited since, or one utterance of a dialogue that the format took apart.
        row = self._run("SELECT origin FROM turns WHERE said = ?", text)
        return id + "+" * (id in self._ids), _ORIGIN.decode(row[0]) if row else None


def _beside(file: Path) -> Path:
    return file.with_name(f"{file.name}.{FILE}")


def _is_origin_file(file: Path) -> bool:
    return file.is_file() and sources.head(file).startswith(_HEADER)


def _said(dialogue: Dialogue) -> tuple[str, ...]:
    """Spacing is left out, since formats of tokens change it."""
    texts = ("".join(turn.text.split()) for turn in dialogue.turns if turn.speaker == "user")
    return tuple(blake2b(text.encode(errors="replace"), digest_size=8).hexdigest() for text in texts)


def _entries(files: Iterable[Path]) -> Iterator[_Entry]:
    for file in files:
        for number, line in enumerate(sources.lines(file), 1):
            if line.strip() and line.strip() != _HEADER.decode():
                try:
                    yield msgspec.json.decode(line, type=_Entry)
                except jsonfile.FAULTS as error:
                    raise jsonfile.fault(file, error, place=f"line {number}") from None
