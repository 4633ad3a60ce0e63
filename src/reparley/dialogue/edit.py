"""The one place where text changes and offsets move."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

from msgspec.structs import replace

from reparley.dialogue.model import Turn


class Edit(NamedTuple):
    """Put `text` in place of the characters from `start` to `end`. Equal offsets insert; no text deletes."""

    start: int
    end: int
    text: str


Rewrite = Sequence[str | tuple[int, int]]
"""A turn said anew: new text, and stretches of the old text that are carried over with their spans."""


class EditConflictError(ValueError):
    """Edits overlap each other, leave the text, or cut across the edge of a span."""


_FEW = 16


def edit_turn(turn: Turn, edits: Sequence[Edit]) -> Turn:
    """Apply edits, given in the offsets of `turn`, and move every span with its words."""
    edits = sorted(edits)
    text = edit_text(turn.text, edits)
    if not turn.spans:
        return replace(turn, text=text)
    spans, moved, mover = [], False, _mover(edits) if len(edits) > _FEW else None
    for span in turn.spans:
        start, end = mover(span.start, span.end) if mover else move(span.start, span.end, edits)
        if start != span.start or end != span.end:
            span, moved = replace(span, start=start, end=end), True
        spans.append(span)
    return replace(turn, text=text, spans=tuple(spans) if moved else turn.spans)


def rewrite_turn(turn: Turn, rewrite: Rewrite) -> Turn:
    """Say a turn anew. Each span goes where the first stretch that holds it goes; none may be left out."""
    text, shifts = "", []
    for piece in rewrite:
        if not isinstance(piece, str):
            shifts.append((*piece, len(text) - piece[0]))
        text += piece if isinstance(piece, str) else turn.text[piece[0] : piece[1]]
    spans = []
    for span in turn.spans:
        shift = next((by for start, end, by in shifts if start <= span.start and span.end <= end), None)
        if shift is None:
            raise EditConflictError(f"the rewrite of {turn.text!r} leaves out the span of {span.slot}")
        spans.append(replace(span, start=span.start + shift, end=span.end + shift))
    return replace(turn, text=text, spans=tuple(spans))


def insert_turn(turn: Turn, offset: int, added: Turn) -> Turn:
    """Put the text of `added` into a turn, with its spans, and its acts after the turn's own."""
    moved = rewrite_turn(added, [turn.text[:offset], (0, len(added.text))])
    joined = edit_turn(turn, [Edit(offset, offset, added.text)])
    return replace(joined, spans=joined.spans + moved.spans, acts=turn.acts + added.acts)


def spell(text: str, rewrite: Rewrite) -> str:
    """The text of a rewrite of `text`."""
    return "".join([piece if isinstance(piece, str) else text[piece[0] : piece[1]] for piece in rewrite])


def touches_span(turn: Turn, start: int, end: int) -> bool:
    """Whether a stretch of a turn's text overlaps one of its spans."""
    for span in turn.spans:  # noqa: SIM110 (asked of every word, and `any` is slower)
        if span.start < end and start < span.end:
            return True
    return False


def edit_text(text: str, edits: Sequence[Edit]) -> str:
    """Apply sorted edits to a text that has no spans."""
    pieces: list[str] = []
    done = 0
    for start, end, new in edits:
        if not done <= start <= end <= len(text):
            raise EditConflictError(f"the edit at [{start}, {end}) overlaps another or leaves {text!r}")
        pieces += (text[done:start], new)
        done = end
    pieces.append(text[done:])
    return "".join(pieces)


def move(start: int, end: int, edits: Sequence[Edit]) -> tuple[int, int]:
    """Where a range lies after sorted edits. It grows with edits inside it, not with insertions at its edges."""
    before = inside = 0
    for low, high, new in edits:
        if high <= start:
            before += len(new) - (high - low)
        elif low >= end:
            break
        elif start <= low and high <= end:
            inside += len(new) - (high - low)
        else:
            raise EditConflictError(f"the edit at [{low}, {high}) cuts across [{start}, {end})")
    return start + before, end + before + inside


def _mover(edits: Sequence[Edit]) -> Callable[[int, int], tuple[int, int]]:
    """`move` for many ranges and many edits, which looks only at the edits that are near each range."""
    starts, ends = [edit.start for edit in edits], [edit.end for edit in edits]
    shifts = [0, *accumulate(len(new) - (end - start) for start, end, new in edits)]

    def moved(start: int, end: int) -> tuple[int, int]:
        first = bisect_right(ends, start)
        start, end = move(start, end, edits[first : bisect_left(starts, end)])
        return start + shifts[first], end + shifts[first]

    return moved
