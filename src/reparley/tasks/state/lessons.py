"""The user's turns as a generative tracker learns from them: what it will see in use, and what it is to write."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from reparley.dialogue.model import Dialogue
from reparley.dialogue.states import Key, state_changes
from reparley.tasks.state import TASK
from reparley.tasks.state.spelling import form_said, said_by
from reparley.tasks.state.tracker import Position, positions


class Lesson(NamedTuple):
    position: Position
    """In a dialogue that is stripped of its labels, as for prediction."""
    state: dict[Key, str]
    changes: dict[Key, str]
    """The value of a slot that is cleared is empty."""


def lessons(dialogues: Iterable[Dialogue]) -> Iterator[Lesson]:
    for dialogue in dialogues:
        blind, changes = TASK.blind(dialogue), state_changes(dialogue.turns)
        for position, belief in positions([dialogue]):
            texts = said_by(dialogue, position.at)
            state = {key: form_said(forms, texts) for key, forms in belief.items()}
            yield Lesson(
                position._replace(dialogue=blind), state, {key: state.get(key, "") for key in changes[position.at]}
            )


def open_slots(dialogue: Dialogue, slots: Collection[Key]) -> list[Key]:
    """The slots of the domains that a dialogue names, or all if it names none that is known."""
    return [key for key in slots if key[0] in dialogue.domains] or list(slots)
