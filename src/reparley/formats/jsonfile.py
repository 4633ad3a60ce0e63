"""JSON files: read entry by entry with faults that say where, and written as a stream."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import msgspec
from msgspec import Raw

from reparley.dialogue import limits
from reparley.errors import InputError
from reparley.formats import nesting, sources, wire

T = TypeVar("T")

FAULTS = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)

_shallow: set[tuple[Path, int, int]] = set()
"""The files, by path, size and time, whose nesting has been checked."""


def load(path: Path, shape: Any = Any) -> Any:
    """Decode a whole file. Parts of it that `shape` declares as `Raw` wait for `entry`."""
    data = sources.content(path)
    if not data or data.isspace():
        raise InputError(path, "the file is empty")
    try:
        content = wire.decode(data, shape)
        if (version := (path, len(data), path.stat().st_mtime_ns)) not in _shallow:
            nesting.check(data)
            _shallow.add(version)
    except FAULTS as error:
        raise fault(path, error, data) from None
    return content


def entry(path: Path, place: str, raw: Raw, shape: type[T]) -> T:
    """Decode the part of a file that messages call `place`."""
    try:
        return wire.decode(raw, shape)
    except FAULTS as error:
        raise fault(path, error, place=place) from None


def fault(path: Path, error: Exception, data: bytes = b"", *, place: str = "", line: int = 1) -> InputError:
    """Explain a failure to decode. `data`, if given, is what failed and starts on `line` of the file."""
    sources.require_utf8(path)  # Another encoding is the cause of whatever it made go wrong.
    if isinstance(error, RecursionError):
        place = _place(data[: nesting.offset(data)], line) if data else place
        return InputError(path, f"the JSON is {limits.TOO_DEEP}", place)
    if isinstance(error, msgspec.ValidationError):
        problem, _, inside = str(error).partition(" - at ")
        inside = inside.replace("`", "").replace("$.", "").replace("$", "")
        return InputError(path, problem[0].lower() + problem[1:], ", ".join(filter(None, (place, inside))))
    cause, _, offset = str(error).removeprefix("JSON is malformed: ").removesuffix(")").partition(" (byte ")
    if data:
        place = _place(data[: int(offset)] if offset else data.rstrip(), line)
    return InputError(path, f"broken JSON: {cause if offset else 'it ends too early'}", place)


def _place(before: bytes, line: int) -> str:
    """Where some text that starts on `line` ends."""
    column = len(before.rpartition(b"\n")[2].decode(errors="ignore")) + 1
    line += before.count(b"\n")
    return f"line {line}, column {column}"


def dialogue_place(raw: bytes | Raw, key: str, otherwise: str) -> str:
    """Name a dialogue that would not decode by the id in its text, if one can be seen."""
    match = re.search(rb'"%s"\s*:\s*"([^"]*)"' % key.encode(), bytes(raw))
    return f"dialogue {match[1].decode(errors='replace')}" if match else otherwise


def save(path: Path, value: object) -> None:
    """Write a small file that people will read."""
    path.write_bytes(msgspec.json.format(wire.encode(value), indent=2) + b"\n")


class Stream:
    """A JSON array or object that is written one entry, and one line, at a time."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._separator = b"\n"

    def append(self, value: object) -> None:
        self._file.write(self._separator + wire.encode(value))
        self._separator = b",\n"

    def put(self, key: str, value: object) -> None:
        self._separator += msgspec.json.encode(key) + b":"
        self.append(value)


@contextmanager
def stream(path: Path, brackets: bytes) -> Iterator[Stream]:
    """Open an array (`[]`) or an object (`{}`) for writing."""
    with path.open("wb", buffering=1 << 18) as file:
        file.write(brackets[:1])
        yield Stream(file)
        file.write(b"\n" + brackets[1:] + b"\n")
