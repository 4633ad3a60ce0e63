"""Walks the values that a dialogue's labels hold, wherever they are kept."""

from itertools import repeat
from typing import Literal, NamedTuple

from reparley.dialogue.model import DONTCARE, Dialogue, Row
from reparley.dialogue.tools import leaves

PSEUDO_SLOTS = frozenset({"", "intent"})
"""Slots of acts that name no value."""
_NOTHING: dict[str, tuple[str, ...]] = {}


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
    found: list[tuple[int, str, str, str, str, str | None]] = []
    held: dict[str, dict[str, tuple[str, ...]]] = {}
    booked: list[Row] = []
    add = found.append
    for at, turn in enumerate(dialogue.turns):
        for act in turn.acts:
            if act.values and act.slot not in PSEUDO_SLOTS:
                if len(act.values) == 1:  # nearly always, and `zip` is slow to start
                    add(
                        (
                            at,
                            "act",
                            act.domain,
                            act.slot,
                            act.values[0],
                            act.canonical[0] if act.canonical else None,
                        )
                    )
                    continue
                for value, canonical in zip(act.values, act.canonical or repeat(None), strict=False):
                    add((at, "act", act.domain, act.slot, value, canonical))
        for span in turn.spans:
            said = turn.text[span.start : span.end] if span.value is None else span.value
            add((at, "span", span.domain, span.slot, said, None))
        for state in turn.states:
            if state.values != (before := held.get(state.domain, _NOTHING)):
                held[state.domain] = before | state.values
                for slot, forms in state.values.items():
                    for form in forms if forms != (known := before.get(slot, ())) else ():
                        if form not in known:
                            add((at, "state", state.domain, slot, form, None))
            for booking in state.bookings:
                if booking not in booked:
                    booked.append(booking)
                    found += [(at, "booking", state.domain, *cell, None) for cell in text_cells(booking)]
        for call in turn.calls:
            if len(cells := text_cells(call.arguments)) < len(call.arguments):  # a tool's may be nested
                cells = [(leaf.slot, leaf.value) for leaf in leaves(call.arguments) if isinstance(leaf.value, str)]
            found += [(at, "argument", call.domain, *cell, None) for cell in cells]
    for target in dialogue.goal.targets if dialogue.goal else ():
        cells = [*target.values.items(), *target.failing.items()]
        found += [(-1, "goal", target.domain, *cell, None) for cell in cells]
    # `Label(*fields)` would double the time of this function, which every pass runs on every dialogue.
    return list(map(tuple.__new__, repeat(Label), [fields for fields in found if fields[4] not in ("", DONTCARE)]))


def lone_intent(dialogue: Dialogue) -> str:
    """The intent of a dialogue that is one utterance; empty for any other."""
    return dialogue.turns[0].intent if len(dialogue.turns) == 1 else ""


def text_cells(row: Row) -> list[tuple[str, str]]:
    """The slots of a row that hold text, with that text."""
    return [cell for cell in row.items() if isinstance(cell[1], str)]
