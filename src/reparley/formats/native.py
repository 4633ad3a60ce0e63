"""The `reparley` format: the dialogue model itself, as JSON Lines.

The first line is a header with the version, the schema and the database; each other line is a dialogue.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from pathlib import Path, PurePath
from typing import TypeVar

import msgspec
from msgspec.structs import astuple

from reparley.dialogue.corpus import Corpus, Part, Service
from reparley.dialogue.model import Dialogue, Extra, Record, Row
from reparley.errors import InputError
from reparley.formats import jsonfile, sources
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


class _Line(Dialogue, frozen=True):
    part: str = ""
    """The name of the file that the dialogue came from, so that converting back restores the files."""


def recognise(path: Path) -> bool:
    return sources.holds(path, _FILE, _fits)


def read(path: Path) -> Corpus:
    file, *others = sources.require(path, _FILE, _fits)
    if others:
        raise InputError(path, f"this folder holds several corpora; give one, such as {file}")
    header = _read_header(file)
    return Corpus(
        parts=lambda: _read_parts(file),
        schema=header.schema,
        database=header.database,
        inputs=tuple({path: None, file: None}),
        extra=header.extra,
    )


def write(corpus: Corpus, output: Output) -> None:
    database = {domain: list(rows) for domain, rows in corpus.database.items()}
    header = _Header(VERSION, dict(corpus.schema), database, corpus.extra)
    with output.main(_FILE).open("wb") as file:
        file.write(msgspec.json.encode(header) + b"\n")
        for part in corpus.parts():
            name = "" if part.file.endswith(".jsonl") else PurePath(part.file).name.rpartition("#")[2]
            for dialogue in part.dialogues:
                file.write(msgspec.json.encode(_Line(*astuple(dialogue), part=name)) + b"\n")  # type: ignore[misc]


def _fits(head: bytes) -> bool:
    return re.match(rb'\{.*?"reparley"\s*:\s*\d', head) is not None


def _lines(path: Path) -> Iterator[tuple[int, bytes]]:
    with sources.reading(path), path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if (line := line.removeprefix(BOM_UTF8)).strip():
                yield number, line


def _decode(path: Path, number: int, line: bytes, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(line, type=shape)
    except jsonfile.FAULTS as error:
        dialogue = jsonfile.dialogue_place(line, "id", "") if shape is _Line else "header"
        place = f"line {number}, {dialogue}".removesuffix(", ")
        raise jsonfile.fault(path, error, line, place=place, line=number) from None


def _read_header(path: Path) -> _Header:
    with closing(_lines(path)) as lines:  # type: ignore[type-var]
        first, second = next(lines, None), next(lines, None)
    if first is None:
        raise InputError(path, "the file is empty")
    if (version := _decode(path, *first, _Stamp).reparley) > VERSION:
        problem = f"this is version {version} of the format, and this release reads up to {VERSION}"
        raise InputError(path, f"{problem}; upgrade reparley")
    if second is None:
        raise InputError(path, sources.NO_DIALOGUES)
    return _decode(path, *first, _Header)


def _read_parts(path: Path) -> Iterator[Part]:
    lines = _lines(path)
    next(lines, None)
    for name, group in groupby((_decode(path, *line, _Line) for line in lines), lambda line: line.part):
        dialogues = (Dialogue(*astuple(line)[:-1]) for line in group)
        yield Part(f"{path}#{name}" if name else str(path), dialogues)
