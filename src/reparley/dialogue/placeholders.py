"""Delexicalisation, which puts a placeholder such as `[name]` where a turn speaks a value, and its inverse."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from reparley.dialogue.mentions import find_mentions
from reparley.dialogue.model import DONTCARE, Span, Turn

PLACEHOLDER = re.compile(r"\[([^\[\]]+)\]")
UNSPOKEN = frozenset({DONTCARE, "yes", "no"})
"""Values that speakers put in words of their own, for which no placeholder can stand."""


class Template(NamedTuple):
    text: str
    values: tuple[str, ...]
    """The words that each placeholder took the place of."""


def delexicalise(turn: Turn, values: Iterable[tuple[str, str]] = ()) -> Template:
    """Replace a turn's spans, and then the mentions of `values`, which are (slot, value), that have none."""
    spans: list[Span] = []
    spanned = {span.slot for span in turn.spans}
    unspanned = [
        Span(start, end, slot)
        for slot, value in values
        if slot not in spanned and value not in UNSPOKEN
        for start, end in find_mentions(turn.text, value)[:1]
    ]
    for span in (*sorted(turn.spans, key=lambda span: span.start - span.end), *unspanned):
        free = all(span.end <= other.start or other.end <= span.start for other in spans)
        if free and span.slot and span.start < span.end and span.value not in UNSPOKEN:
            spans.append(span)
    text, said, at, slot = "", list[str](), 0, ""
    for span in sorted(spans, key=lambda span: span.start):
        if slot == span.slot == "address" and not turn.text[at : span.start].strip(", "):  # labelled in pieces
            said[-1] += turn.text[at : span.end]
        else:
            text += f"{turn.text[at : span.start]}[{span.slot}]"
            said.append(turn.text[span.start : span.end])
        at, slot = span.end, span.slot
    return Template(text + turn.text[at:], tuple(said))


def lexicalise(text: str, value_of: Callable[[str], str], domain: str = "") -> tuple[str, tuple[Span, ...]]:
    """Fill in each placeholder, from left to right, with the value of its slot. The spans say where."""
    filled, spans, at = "", [], 0
    for found in PLACEHOLDER.finditer(text):
        filled += text[at : found.start()]
        value = value_of(found[1])
        spans.append(Span(len(filled), len(filled) + len(value), found[1], domain))
        filled, at = filled + value, found.end()
    return filled + text[at:], tuple(spans)


def placeholders(text: str) -> list[str]:
    return PLACEHOLDER.findall(text)
