"""The limit on how deep JSON goes, so that code which walks a value never runs out of stack."""

import re
from collections.abc import Iterator

from reparley.dialogue.limits import NESTING

_BLOCK = 1 << 20
_SHORT = 1 << 13
"""Bytes. A text as short as this seldom has enough brackets to reach the limit."""
_ONE_KIND = bytes.maketrans(b"{}", b"[]")
_OTHERS = bytes(set(range(256)) - set(b'[]{}"'))
_NOT_OPENING = bytes(set(range(256)) - set(b"[{"))
_ESCAPE = re.compile(rb'\\[\\"]')
_STRING = re.compile(rb'"[^"]*"')
_TOKEN = re.compile(rb'"(?:[^"\\]|\\.)*+"?|([\[{])|([\]}])')


def check(data: bytes, above: int = 0) -> None:
    """Raise `RecursionError`, as a decoder does much further down, if valid JSON is nested beyond the limit.

    `above` is the number of levels that it is inside.
    """
    room = NESTING - above
    if len(data) <= 2 * room or (len(data) < _SHORT and len(data.translate(None, _NOT_OPENING)) <= room):
        return
    brackets = _STRING.sub(b"", b"".join(_skeleton(data)))
    for _ in range(room):
        if not (brackets := brackets.replace(b"[]", b"")):  # the innermost level
            return
    raise RecursionError


def offset(data: bytes) -> int:
    """Where the first level beyond the limit opens."""
    depth = 0
    for token in _TOKEN.finditer(data):
        if (depth := depth + bool(token[1]) - bool(token[2])) > NESTING:
            return token.start()
    return 0


def _skeleton(data: bytes) -> Iterator[bytes]:
    """The brackets, and the quotes around those that are in strings. A large file is never copied whole."""
    end = 0
    while (start := end) < len(data):
        end += _BLOCK
        while data[end - 1 : end] == b"\\":
            end += 1
        if b"\\" in (block := data[start:end]):
            block = _ESCAPE.sub(b"", block)
        yield block.translate(_ONE_KIND, _OTHERS).replace(b'""', b"")
