"""A source beside its copy: which turns correspond, and which of their words differ."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz import fuzz

from reparley.dialogue.model import Dialogue, Span, Turn
from reparley.dialogue.words import pieces
from reparley.report.labels import label_lines
from reparley.report.ratings import Chart, charts

MAX_TURNS = 120
MAX_TEXT = 1500
_ALIKE = 60
"""The similarity, out of 100, from which two turns of a restructured dialogue are taken for one that changed."""

Range = tuple[int, int]


class Piece(NamedTuple):
    """A stretch of text that is all marked alike."""

    text: str
    changed: bool
    slots: str
    """Those whose spans cover it."""
    closes: str
    """Those whose spans end with it."""


class Cell(NamedTuple):
    """One turn, ready to show."""

    speaker: str
    pieces: list[Piece]
    labels: Sequence[str] = ()
    charts: Sequence[Chart] = ()


class Row(NamedTuple):
    """A turn of the source and one of the copy. One is absent where a turn was dropped or added."""

    before: Cell | None
    after: Cell | None
    changed: bool


def alone(dialogue: Dialogue) -> list[Row]:
    """The rows of a dialogue that has nothing to be compared with."""
    turns = zip(dialogue.turns[:MAX_TURNS], label_lines(dialogue), charts(dialogue)[1:], strict=False)
    return [Row(None, _cell(turn, [], labels, drawn), False) for turn, labels, drawn in turns]


def compare(source: Dialogue, copy: Dialogue) -> list[Row]:
    """The rows of a source and its copy."""
    old, new = source.turns[:MAX_TURNS], copy.turns[:MAX_TURNS]
    old_labels, new_labels = label_lines(source), label_lines(copy)
    old_charts, new_charts = charts(source)[1:], charts(copy)[1:]
    in_step = [turn.speaker for turn in old] == [turn.speaker for turn in new]
    borrowed = copy.origin and copy.origin.donors
    rows = []
    for i, j in [(at, at) for at in range(len(old))] if in_step and not borrowed else _align(old, new):
        was, now = "" if i is None else old[i].text, "" if j is None else new[j].text
        removed, added = differences(was, now)
        before = None if i is None else _cell(old[i], removed, old_labels[i], old_charts[i])
        after = None if j is None else _cell(new[j], added, new_labels[j], new_charts[j])
        rows.append(Row(before, after, was != now or i is None or j is None))
    return rows


def compare_texts(before: str, after: str) -> Row:
    """The row of two texts that have no labels."""
    removed, added = differences(before, after)
    return Row(Cell("", _cut(before, removed, ())), Cell("", _cut(after, added, ())), before != after)


def differences(one: str, other: str) -> tuple[list[Range], list[Range]]:
    """The stretches of each text that the other lacks, in whole words."""
    if one == other:
        return [], []
    edges = _edges(one), _edges(other)
    tokens = [[text[a:b] for a, b in pairwise(cuts)] for text, cuts in zip((one, other), edges, strict=True)]
    found: tuple[list[Range], list[Range]] = [], []
    for tag, i, end_i, j, end_j in SequenceMatcher(str.isspace, tokens[0], tokens[1], autojunk=False).get_opcodes():
        if tag != "equal":
            _extend(found[0], one, edges[0][i], edges[0][end_i])
            _extend(found[1], other, edges[1][j], edges[1][end_j])
    return found


def _edges(text: str) -> list[int]:
    """Where words start and end. Any other character is a token of its own."""
    text = text[:MAX_TEXT]
    inside = {at for word in pieces(text) for at in range(word.start + 1, word.end)}
    return [at for at in range(len(text) + 1) if at not in inside]


def _extend(ranges: list[Range], text: str, start: int, end: int) -> None:
    if start < end:
        joins = ranges and not text[ranges[-1][1] : start].strip()
        ranges.append((ranges.pop()[0] if joins else start, end))


def _align(old: Sequence[Turn], new: Sequence[Turn]) -> Iterator[tuple[int | None, int | None]]:
    """The pairing, in order, under which the paired turns are most alike."""
    gains = [[_gain(a, b) for b in new] for a in old]
    best = [[0.0] * (len(new) + 1) for _ in range(len(old) + 1)]
    for i in reversed(range(len(old))):
        for j in reversed(range(len(new))):
            best[i][j] = max(best[i + 1][j], best[i][j + 1], best[i + 1][j + 1] + gains[i][j])
    i = j = 0
    while i < len(old) or j < len(new):
        if i < len(old) and j < len(new) and best[i][j] == best[i + 1][j + 1] + gains[i][j]:
            yield i, j
            i, j = i + 1, j + 1
        elif i < len(old) and best[i][j] == best[i + 1][j]:
            yield i, None
            i += 1
        else:
            yield None, j
            j += 1


def _gain(one: Turn, other: Turn) -> float:
    """Unlike turns of one speaker gain a little too, so that a replaced stretch stands beside its replacement."""
    if one.speaker != other.speaker:
        return -1
    return max(fuzz.ratio(one.text[:MAX_TEXT], other.text[:MAX_TEXT]) - _ALIKE, 0.1)


def _cell(turn: Turn, changed: Sequence[Range], labels: Sequence[str], drawn: Sequence[Chart]) -> Cell:
    return Cell(turn.speaker, _cut(turn.text, changed, turn.spans), [line[:MAX_TEXT] for line in labels], drawn)


def _cut(text: str, changed: Sequence[Range], spans: Sequence[Span]) -> list[Piece]:
    """Cut at every edge of a change or a span, since they may nest or overlap."""
    size = min(len(text), MAX_TEXT)
    spans = [span for span in spans if 0 <= span.start < span.end <= size]
    edges = {0, size}.union(*changed, *((span.start, span.end) for span in spans))
    cut = [
        Piece(
            text[start:end],
            any(low <= start < high for low, high in changed),
            ", ".join(dict.fromkeys(span.slot for span in spans if span.start <= start < span.end)),
            ", ".join(dict.fromkeys(span.slot for span in spans if span.end == end)),
        )
        for start, end in pairwise(sorted(edges))
    ]
    return cut if size == len(text) else [*cut, Piece(" …", False, "", "")]
