"""MultiWOZ 2.2's `copy_from` entries. Their values repeat the state's, so only a reference to it is kept."""

from collections.abc import Sequence
from typing import Any

from reparley.dialogue.model import State
from reparley.formats.sgd.records import NAME, SlotEntry


def read_copy(entry: SlotEntry, position: int, states: Sequence[State]) -> dict[str, Any]:
    """Describe an entry that is at `position` among its frame's slots."""
    copy: dict[str, Any] = {"at": position, "slot": entry.slot, "from": entry.copy_from}
    if entry.unknown:
        copy[NAME] = entry.unknown
    if entry.value is None:
        return copy | {"valueless": True}
    if isinstance(entry.value, str):
        copy["single"] = True
    forms = (entry.value,) if isinstance(entry.value, str) else entry.value
    if not forms or forms != _forms(entry.slot, states):
        copy["forms"] = [_refer(form, (entry.slot, entry.copy_from or ""), states) for form in forms]
    return copy


def write_copy(copy: dict[str, Any], states: Sequence[State], slots: list[SlotEntry]) -> None:
    """Put an entry back among its frame's slots, unless the state no longer has its value."""
    forms = _forms(copy["slot"], states)
    if (references := copy.get("forms")) is not None:
        found = tuple(form for reference in references for form in _follow(reference, states))
        forms = found if len(found) == len(references) else forms or found
    if forms or references == [] or "valueless" in copy:
        value = None if "valueless" in copy else forms[0] if "single" in copy else forms
        entry = SlotEntry(copy["slot"], value=value, copy_from=copy["from"], unknown=copy.get(NAME))
        slots.insert(copy["at"], entry)


def _forms(slot: str, states: Sequence[State]) -> tuple[str, ...]:
    return next((state.values[slot] for state in states if slot in state.values), ())


def _refer(form: str, slots: Sequence[str], states: Sequence[State]) -> list[str | int] | str:
    """Where the state has a form. One that it lacks is no copy of a label, and is kept as it is."""
    for slot in slots:
        if form in (forms := _forms(slot, states)):
            return [slot, forms.index(form)]
    return form


def _follow(reference: list[Any] | str, states: Sequence[State]) -> tuple[str, ...]:
    if isinstance(reference, str):
        return (reference,)
    slot, index = reference
    return _forms(slot, states)[index : index + 1]
