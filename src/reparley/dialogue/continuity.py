"""What can be wrong with the way in which a dialogue's turns follow one another."""

from collections.abc import Iterator, Reversible, Sequence
from itertools import pairwise
from typing import NamedTuple

from reparley.dialogue.faults import same_value
from reparley.dialogue.labels import PSEUDO_SLOTS, text_cells
from reparley.dialogue.lexicon import word_set
from reparley.dialogue.mentions import find_mentions, scan
from reparley.dialogue.model import DONTCARE, Dialogue, Row, Turn
from reparley.dialogue.scene import Scene, scenes
from reparley.dialogue.states import canonical_states, is_exact, latest_states, state_changes, told_values

FLAGS = word_set(f"yes no true false free {DONTCARE}")
"""Values that are meant, and not said in these words."""

_ANSWERS = {
    "affirm": {"confirm", "offer"},
    "affirm_intent": {"offer_intent"},
    "negate_intent": {"offer_intent"},
    "negate": {"confirm", "offer", "req_more"},
}
"""Acts of the user's, and those of the system's that each can be the answer to."""


class Break(NamedTuple):
    """A place where a turn does not follow from those before it."""

    turn: int | None
    """None when it is about the whole dialogue."""
    kind: str
    about: str = ""
    """The slot, act or domain: never a value, so that it is the same in a copy that has other values."""


def find_breaks(dialogue: Dialogue) -> list[Break]:
    """Every break of a dialogue. Real corpora have some, so compare a copy's with its source's."""
    turns = canonical_states(dialogue.turns)
    found = [*_misordered(turns), *_unreplayable(dialogue.turns), *_unlisted(dialogue), *_unmet(dialogue)]
    if is_exact(turns):
        found += _unanswered(turns)
        before = scenes(turns)
        for at, turn in enumerate(turns):
            if turn.speaker == "system":
                found += (Break(at, *wrong) for wrong in _misfits(turn, before[at], before[at + 1]))
    return found


def _misordered(turns: Sequence[Turn]) -> Iterator[Break]:
    for at, (before, turn) in enumerate(pairwise(turns), 1):
        if turn.speaker == before.speaker:
            yield Break(at, "speakers do not alternate")
    for at, turn in enumerate(turns):
        if turn.calls if turn.speaker == "user" else turn.states:
            yield Break(at, "label on the wrong speaker")


def _unreplayable(turns: Sequence[Turn]) -> Iterator[Break]:
    """States may change only as the turns so far give cause to."""
    exact, earlier = is_exact(turns), dict[str, None]()
    booked: dict[str, tuple[Row, ...]] = {}
    for at, (turn, changes) in enumerate(zip(turns, state_changes(turns), strict=True)):
        acts, gained = list(told_values(turn)), list[str]()
        for key, forms in changes.items():
            gained += forms
            if not forms:
                yield Break(at, "state loses a value", key[1])
            elif key not in [told for _, told, _, _ in acts] and not _grounded(forms, turns, at, earlier, exact):
                yield Break(at, "state value has no ground", key[1])
        if gained and "same" in scan(turn.text).vocabulary and not _any_same(gained, earlier):
            yield Break(at, "reference to nothing")
        for state in turn.states:
            if len(state.bookings) < len(booked.get(state.domain, ())):
                yield Break(at, "state loses a booking", state.domain)
            booked[state.domain] = state.bookings
        for form in gained:
            earlier[form] = None
        for _, _, form, _ in acts:
            earlier[form] = None


def _grounded(
    forms: tuple[str, ...], turns: Sequence[Turn], at: int, earlier: dict[str, None], exact: bool
) -> bool:
    if any(form in earlier for form in forms) or (not exact and forms[0].lower() in FLAGS):
        return True
    turns = turns[: at + 1]
    rows = (row for turn in turns for call in turn.calls for row in call.results or ())
    return any(find_mentions(turn.text, form) for turn in reversed(turns) for form in forms) or any(
        cell in forms for row in rows for _, cell in text_cells(row)
    )


def _any_same(values: list[str], others: Reversible[str]) -> bool:
    return any(same_value(value, other) for value in values for other in reversed(others))


def _unlisted(dialogue: Dialogue) -> Iterator[Break]:
    used = {state.domain for turn in dialogue.turns for state in turn.states if state.values}
    labelled = {label.domain for turn in dialogue.turns for labels in (turn.states, turn.acts) for label in labels}
    targets = {target.domain for target in dialogue.goal.targets} if dialogue.goal else set()
    yield from (
        Break(None, "domain is not listed", d) for d in sorted(used - {*dialogue.domains}) if dialogue.domains
    )
    yield from (Break(None, "domain is not discussed", d) for d in sorted({*dialogue.domains, *targets} - labelled))


def _unmet(dialogue: Dialogue) -> Iterator[Break]:
    if not dialogue.goal:
        return
    states = latest_states(dialogue.turns)
    for target in dialogue.goal.targets:
        for slot, wanted in target.values.items():
            forms = states[target.domain].values.get(slot) if target.domain in states else None
            if forms and not any(same_value(wanted, form) or same_value(form, wanted) for form in forms):
                yield Break(None, "goal does not fit the state", f"{target.domain} {slot}")


def _unanswered(turns: Sequence[Turn]) -> Iterator[Break]:
    for at, (before, turn) in enumerate(pairwise(turns), 1):
        if turn.speaker == "user":
            for act in turn.acts:
                if act.name in _ANSWERS and _ANSWERS[act.name].isdisjoint([asked.name for asked in before.acts]):
                    yield Break(at, "answer to nothing", act.name)
        else:
            for act in before.acts:
                if (
                    act.name == "request"
                    and act.slot not in {a.slot for a in turn.acts}
                    and "notify_failure" not in {a.name for a in turn.acts}
                ):
                    yield Break(at, "request is not answered", act.slot)


def _misfits(turn: Turn, before: Scene, after: Scene) -> Iterator[tuple[str, str]]:
    """Calls ask for what the state holds, and the system says what they returned."""
    for call in turn.calls:
        for slot, cell in text_cells(call.arguments):
            if before.held.get((call.domain, slot), cell) not in (cell, DONTCARE):
                yield "call does not fit the state", slot
            if any(row.get(slot, cell) != cell for row in call.results or ()) and after.outcome != "notify_failure":
                yield "result does not fit the call", slot
    for act in turn.acts:
        key, values = (act.domain, act.slot), act.canonical or ()
        if not values or act.slot in PSEUDO_SLOTS:
            continue
        if act.name == "confirm" and before.held.get(key, values[0]) not in (values[0], DONTCARE):
            yield "confirmation does not fit the state", act.slot
        if act.domain not in after.calls or (rows := after.calls[act.domain].results) is None:
            continue
        if act.name == "inform_count" and values[0] != str(len(rows)):
            yield "count does not fit the results", act.slot
        rows = after.offered[act.domain][-1:] if len(values) == 1 else rows
        if act.name in ("offer", "inform") and not {row.get(act.slot) for row in rows}.issuperset(values):
            yield "offer not among the results", act.slot
