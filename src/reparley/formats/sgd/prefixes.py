"""MultiWOZ 2.2's names: `hotel-area` in the file is `area` in the model, and indifference has one spelling."""

from collections.abc import Callable, Collection
from typing import Any, TypeVar

from msgspec.structs import replace

from reparley.dialogue.model import Act, Dialogue, Span, State
from reparley.formats.multiwoz import names
from reparley.formats.wire import note, noted

Label = TypeVar("Label", Act, Span)


def strip_prefixes(dialogue: Dialogue, domains: Collection[str]) -> Dialogue:
    return _rename(dialogue, domains, _strip_label, _strip_state)


def add_prefixes(dialogue: Dialogue, domains: Collection[str]) -> Dialogue:
    return _rename(dialogue, domains, _prefix_label, _prefix_state)


def _rename(
    dialogue: Dialogue, domains: Collection[str], label: Callable[[Any], Any], state: Callable[[State], State]
) -> Dialogue:
    if not domains:
        return dialogue
    turns = [
        replace(
            turn,
            spans=tuple([label(span) if span.domain in domains else span for span in turn.spans]),
            acts=tuple([label(act) if act.domain in domains else act for act in turn.acts]),
            states=tuple([state(each) if each.domain in domains else each for each in turn.states]),
        )
        for turn in dialogue.turns
    ]
    return replace(dialogue, turns=tuple(turns))


def _strip_label(label: Label) -> Label:
    slot = label.slot.removeprefix(f"{label.domain}-")
    return noted(label, bare=True) if slot == label.slot or not slot else replace(label, slot=slot)


def _prefix_label(label: Label) -> Label:
    bare = not label.slot or note(label.extra, "bare")
    return label if bare else replace(label, slot=f"{label.domain}-{label.slot}")


def _strip_state(state: State) -> State:
    if not state.values and not state.requested:
        return state
    prefix = f"{state.domain}-"
    values, spelt = {}, {}
    for key, forms in state.values.items():
        slot = key.removeprefix(prefix)
        if meant := names.read_forms(forms):
            values[slot] = meant
        if meant != forms or not forms:
            spelt[slot] = list(forms)
    stripped = replace(state, values=values, requested=tuple([key.removeprefix(prefix) for key in state.requested]))
    if bare := [key for key in (*state.values, *state.requested) if not key.startswith(prefix)]:
        stripped = noted(stripped, bare=bare)
    return noted(stripped, spelt=spelt) if spelt else stripped


def _prefix_state(state: State) -> State:
    values, bare = state.values, note(state.extra, "bare", ())
    for slot, forms in note(state.extra, "spelt", {}).items():
        if names.read_forms(tuple(forms)) == values.get(slot, ()):
            values = {**values, slot: tuple(forms)}
    keys = {slot: slot if slot in bare else f"{state.domain}-{slot}" for slot in (*values, *state.requested)}
    return replace(
        state,
        values={keys[slot]: forms for slot, forms in values.items()},
        requested=tuple([keys[slot] for slot in state.requested]),
    )
