"""Choosing among the forms of a state's value, for formats that have room for one."""

from collections.abc import Sequence

from msgspec.structs import replace

from reparley.dialogue.mentions import find_mentions
from reparley.dialogue.model import Dialogue, State, Turn


def spoken_first(dialogue: Dialogue) -> Dialogue:
    """Put first, in each state, the form that the speakers last used."""
    turns = list(dialogue.turns)
    for at, turn in enumerate(turns):
        if any(len(forms) > 1 for state in turn.states for forms in state.values.values()):
            turns[at] = replace(turn, states=tuple([_ordered(state, turns[at::-1]) for state in turn.states]))
    return replace(dialogue, turns=tuple(turns))


def _ordered(state: State, history: Sequence[Turn]) -> State:
    return replace(state, values={slot: _led(forms, history) for slot, forms in state.values.items()})


def _led(forms: tuple[str, ...], history: Sequence[Turn]) -> tuple[str, ...]:
    if len(forms) < 2:
        return forms
    informed = (form for turn in history for act in turn.acts for form in forms if form in act.values)
    said = (form for turn in history for form in forms if find_mentions(turn.text, form))
    first = next(informed, None) or next(said, forms[0])
    return (first, *(form for form in forms if form != first))
