"""What a message holds inside itself: JSON in a string, text in parts, and a tool's answer in either."""

import json
import re
from collections.abc import Iterator
from typing import Any

import msgspec

from reparley.dialogue.model import Row
from reparley.formats import jsonfile, nesting

CONTENT = "content"
"""The only slot of a result that is neither a JSON object nor a list of them."""

_SCALAR = re.compile(r'"(?:[^"\\]|\\.)*"|[^\s",:\[\]{}]+')

decode = msgspec.json.Decoder().decode


def loads(text: str) -> Any:
    """The object or list that a string holds; the string itself if it holds neither, or one nested too deeply."""
    try:
        value = decode(text)
        nesting.check(text.encode())
    except jsonfile.FAULTS:
        return text
    return value if isinstance(value, dict | list) else text


def dumps(value: Any, like: str) -> str:
    """Write `value` as the JSON text `like` is written. Only the keys and leaves that differ are written anew."""
    old = loads(like)
    if old == value:
        return like
    spelt, was, now = _SCALAR.findall(like), list(_scalars(old)), list(_scalars(value))
    escapes = like.isascii() and "\\u" in like
    if len(spelt) == len(was) == len(now):
        written = iter(
            [text if a == b else _spell(b, text, escapes) for text, a, b in zip(spelt, was, now, strict=True)]
        )
        if loads(styled := _SCALAR.sub(lambda _: next(written), like)) == value:
            return styled
    return json.dumps(value, ensure_ascii=escapes)


def _scalars(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list):
        for item in (part for pair in value.items() for part in pair) if isinstance(value, dict) else value:
            yield from _scalars(item)
    else:
        yield value


def _spell(value: Any, like: str, escapes: bool) -> str:
    """An amount keeps its decimals: 85.00 becomes 92.50."""
    if isinstance(value, float) and float(padded := f"{value:.{max(len(like.partition('.')[2]), 1)}f}") == value:
        return padded
    return json.dumps(value, ensure_ascii=escapes)


def texts(parts: list[Any]) -> list[str]:
    """The text of each part that is text."""
    return [part["text"] for part in parts if _is_text(part)]


def with_text(parts: list[Any], text: str) -> list[Any]:
    """Deal a text out to the parts whose lines it joined. If it has other lines now, the first part takes all."""
    old, lines = texts(parts), text.split("\n")
    sizes = [piece.count("\n") + 1 for piece in old]
    sizes = sizes if sum(sizes) == len(lines) else [len(lines)]
    dealt = []
    for part in parts:
        if not _is_text(part):
            dealt.append(part)
        elif sizes:
            size = sizes.pop(0)
            dealt.append(part | {"text": "\n".join(lines[:size])})
            lines = lines[size:]
    return dealt


def _is_text(part: Any) -> bool:
    return isinstance(part, dict) and isinstance(part.get("text"), str) and "type" in part


def _in_parts(content: Any) -> bool:
    return isinstance(content, list) and bool(content) and all(map(_is_text, content))


def rows(content: Any) -> tuple[Row, ...] | None:
    """A tool's answer as results; None if it has no content."""
    if content is None:
        return None
    content = "\n".join(texts(content)) if _in_parts(content) else content
    value = loads(content) if isinstance(content, str) else content
    if isinstance(value, dict):
        return (value,)
    return tuple(value) if _is_table(value) else ({CONTENT: value},)


def with_rows(content: Any, results: tuple[Row, ...]) -> Any:
    """Undo `rows`: the answer that has these results, and is written as `content` is."""
    if _in_parts(content):
        return with_text(content, with_rows("\n".join(texts(content)), results))
    old = loads(content) if isinstance(content, str) else content
    value: Any = list(results)
    if len(results) == 1 and not _is_table(old):
        value = results[0] if isinstance(old, dict) else results[0].get(CONTENT, results[0])
    return dumps(value, content) if isinstance(content, str) and not isinstance(value, str) else value


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)
