"""Where each dialogue's acts lie in a `dialog_acts.json`, which is found without holding the file whole."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from msgspec import Raw

from reparley.formats import jsonfile, nesting, sources, wire
from reparley.formats.scratch import Shelf

Extent = tuple[int, int]
"""An offset and a size, in bytes."""
_Piece = tuple[bytes, dict[str, Raw]]
"""A stretch of the file with a brace at each end, and the dialogues in it."""

_BLOCK = 1 << 20
_SEAM = re.compile(rb'.*}\s*}\s*(,)\s*"', re.DOTALL)
"""The last comma that looks to be between two dialogues."""
_TRIES = 200
"""Seams in a block. Each costs a decoding of it, and a dialogue has at most a false one for each turn."""


def extents(path: Path) -> Mapping[str, Extent]:
    """By dialogue id. Broken JSON raises `InputError`."""
    found = Shelf[str, Extent]()
    for offset, (data, entries) in _pieces(path):
        at = 0
        for id, raw in entries.items():
            text = bytes(raw)
            at = ahead if (ahead := data.find(text, at)) >= 0 else data.index(text)  # behind, if an id repeats
            found[id] = offset + at, len(text)
    return found


def read(path: Path, extent: Extent) -> Raw:
    with sources.opened(path) as file:
        file.seek(extent[0])
        return Raw(file.read(extent[1]))


def _pieces(path: Path) -> Iterator[tuple[int, _Piece]]:
    """Each with its offset. A file that cannot be cut up is loaded whole, which tells where it is broken."""
    with sources.opened(path) as file:
        start = file.seek(len(BOM_UTF8) if file.read(len(BOM_UTF8)) == BOM_UTF8 else 0)
        offset, data = start, file.read(_BLOCK)
        while (more := file.read(_BLOCK)) and (piece := _leading(data)):
            yield offset, piece
            comma = len(piece[0]) - 1
            offset, data = offset + comma, b"{" + data[comma + 1 :] + more
    last = None if more else _decoded(data)
    yield (offset, last) if last else (start, (sources.content(path), jsonfile.load(path, dict[str, Raw])))


def _leading(data: bytes) -> _Piece | None:
    """The dialogues before a seam. A false seam shows in that a brace in its place does not close the object."""
    end = len(data)
    for _ in range(_TRIES):
        if not (seam := _SEAM.match(data, 0, end)):
            break
        if piece := _decoded(data[: (end := seam.start(1))] + b"}"):
            return piece
    return None


def _decoded(data: bytes) -> _Piece | None:
    with suppress(*jsonfile.FAULTS):
        entries = wire.decode(data, dict[str, Raw])
        nesting.check(data)
        return data, entries
    return None
