"""The `reparley` format: the dialogue model itself, as JSON Lines.

The first line is a header with the version, the schema, the database and the knowledge base.
Each other line is a dialogue.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path
from shutil import copyfileobj
from typing import NamedTuple, TypeVar

import msgspec
from msgspec.structs import astuple

from reparley.dialogue.corpus import Corpus, Part, Service
from reparley.dialogue.knowledge import Additions
from reparley.dialogue.model import Dialogue, Extra, Record, Row, Subject
from reparley.errors import InputError
from reparley.formats import jsonfile, nesting, sources
from reparley.formats.output import Output

T = TypeVar("T")

VERSION = 1
_FILE = "dialogues.jsonl"
FILES = (_FILE,)
LACKS = ()


class _Stamp(msgspec.Struct):
    """The part of the header that every version has."""

    reparley: int


class _Header(Record, frozen=True):
    reparley: int
    schema: dict[str, Service] = {}
    database: dict[str, list[Row]] = {}
    extra: Extra = None
    knowledge: list[Subject] = []


class _Line(Dialogue, frozen=True):
    part: str = ""
    """The name of the file that the dialogue came from, so that converting back restores the files."""


class _Source(msgspec.Struct):
    """A line, read for its part alone."""

    part: str = ""


class _Place(NamedTuple):
    """Where a line starts."""

    number: int
    offset: int


def recognise(path: Path) -> bool:
    return sources.holds(path, _FILE, _fits)


def read(path: Path) -> Corpus:
    file, *others = sources.require(path, _FILE, _fits)
    if others:
        raise InputError(path, f"this folder holds several corpora; give one, such as {file}")
    header, start = _read_header(file)
    return Corpus(
        parts=lambda: _read_parts(file, start),
        schema=header.schema,
        database=header.database,
        knowledge=header.knowledge,
        inputs=tuple(dict.fromkeys([path, file])),
        extra=header.extra,
    )


def write(corpus: Corpus, output: Output) -> None:
    knowledge = Additions(corpus.knowledge)
    known, main = knowledge.subjects, output.main(_FILE)
    with main.open("wb") as file:
        file.write(_header(corpus, known))
        for part in corpus.parts():
            name = "" if part.file.endswith((".jsonl", ".jsonl.gz")) else sources.part_name(part.file)
            for dialogue in map(knowledge.take, part.dialogues):
                file.write(msgspec.json.encode(_Line(*astuple(dialogue), part=name)) + b"\n")  # type: ignore[misc]
    if len(knowledge.subjects) > len(known):
        _replace_header(main, _header(corpus, knowledge.subjects))


def _header(corpus: Corpus, knowledge: list[Subject]) -> bytes:
    database = {domain: list(rows) for domain, rows in corpus.database.items()}
    return msgspec.json.encode(_Header(VERSION, dict(corpus.schema), database, corpus.extra, knowledge)) + b"\n"


def _replace_header(path: Path, header: bytes) -> None:
    draft = path.rename(path.with_name(f"{path.name}.draft"))
    with draft.open("rb") as old, path.open("wb") as new:
        old.readline()
        new.write(header)
        copyfileobj(old, new)
    draft.unlink()


def _fits(head: bytes) -> bool:
    return re.match(rb'\{.*?"reparley"\s*:\s*\d', head) is not None


def _lines(path: Path, start: _Place) -> Generator[tuple[_Place, bytes], None, None]:
    number, offset = start
    with sources.opened(path) as file:
        file.seek(offset)
        for line in sources.bounded(file, path, number):
            if (content := line.removeprefix(BOM_UTF8)) and not content.isspace():
                yield _Place(number, offset), content
            number, offset = number + 1, offset + len(line)


def _decode(path: Path, at: _Place, line: bytes, shape: type[T]) -> T:
    try:
        decoded = msgspec.json.decode(line, type=shape)
        if shape is not _Source:
            nesting.check(line)
        return decoded
    except jsonfile.FAULTS as error:
        what = "header" if shape in (_Stamp, _Header) else jsonfile.dialogue_place(line, "id", "")
        place = f"line {at.number}, {what}".removesuffix(", ")
        raise jsonfile.fault(path, error, line, place=place, line=at.number) from None


def _read_header(path: Path) -> tuple[_Header, _Place]:
    """The header, and where the dialogues start."""
    with closing(_lines(path, _Place(1, 0))) as lines:
        first, second = next(lines, None), next(lines, None)
    if first is None:
        raise InputError(path, "the file is empty")
    if (version := _decode(path, *first, _Stamp).reparley) > VERSION:
        problem = f"this is version {version} of the format, and this release reads up to {VERSION}"
        raise InputError(path, f"{problem}; upgrade reparley")
    if second is None:
        raise InputError(path, sources.NO_DIALOGUES)
    return _decode(path, *first, _Header), second[0]


def _read_parts(path: Path, start: _Place) -> Iterator[Part]:
    """Each part reads from its own place in the file, so parts can be taken in any order."""
    previous = None
    for at, line in _lines(path, start):
        if (name := _decode(path, at, line, _Source).part) != previous:
            yield Part(f"{path}#{name}" if name else str(path), _read_part(path, at, name))
            previous = name


def _read_part(path: Path, start: _Place, name: str) -> Iterator[Dialogue]:
    for at, text in _lines(path, start):
        line = _decode(path, at, text, _Line)
        if line.part != name:
            return
        yield Dialogue(*astuple(line)[:-1])
