"""Walks the values that a dialogue's labels hold, wherever they are kept."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from reparley.dialogue.model import DONTCARE, Dialogue, Row

PSEUDO_SLOTS = frozenset({"", "intent"})
"""Slots of acts that name no value."""


class Label(NamedTuple):
    """One value in one place."""

    turn: int
    """-1 for the goal."""
    holder: Literal["span", "act", "state", "booking", "argument", "goal"]
    domain: str
    slot: str
    value: str
    canonical: str | None = None


def labels(dialogue: Dialogue) -> list[Label]:
    """Every value but `dontcare` and the services' results. A state's values count where they first appear."""
    return [label for label in _walk(dialogue) if label.value and label.value != DONTCARE]


def _walk(dialogue: Dialogue) -> Iterator[Label]:
    held: dict[tuple[str, str], tuple[str, ...]] = {}
    booked: list[Row] = []
    for at, turn in enumerate(dialogue.turns):
        for act in turn.acts:
            if act.slot not in PSEUDO_SLOTS:
                for value, canonical in zip(act.values, act.canonical or [None] * len(act.values), strict=False):
                    yield Label(at, "act", act.domain, act.slot, value, canonical)
        for span in turn.spans:
            said = turn.text[span.start : span.end] if span.value is None else span.value
            yield Label(at, "span", span.domain, span.slot, said)
        for state in turn.states:
            for slot, forms in state.values.items():
                if forms != (before := held.get((state.domain, slot), ())):
                    held[state.domain, slot] = forms
                    yield from (Label(at, "state", state.domain, slot, f) for f in forms if f not in before)
            for booking in state.bookings:
                if booking not in booked:
                    booked.append(booking)
                    yield from (Label(at, "booking", state.domain, *cell) for cell in text_cells(booking))
        for call in turn.calls:
            yield from (Label(at, "argument", call.domain, *cell) for cell in text_cells(call.arguments))
    for target in dialogue.goal.targets if dialogue.goal else ():
        for cell in (*target.values.items(), *target.failing.items()):
            yield Label(-1, "goal", target.domain, *cell)


def text_cells(row: Row) -> Iterator[tuple[str, str]]:
    """The slots of a row that hold text, with that text."""
    return ((slot, cell) for slot, cell in row.items() if isinstance(cell, str))
