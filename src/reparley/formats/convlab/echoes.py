"""Keeps the values in fields that the model does not name, such as CrossWOZ's `user_state`, in step with it.

A dialogue with such fields notes what its labels held when it was read. On writing, a text in those fields that
equals an old value becomes the new one.
"""

from collections.abc import Iterator
from typing import Any

from reparley.dialogue.model import Dialogue
from reparley.formats.convlab.records import NAME
from reparley.formats.wire import note, noted

_PROGRESS = ("user_state", "user_state_init", "user_state_final")
"""These follow the course of one dialogue, and cannot be rebuilt for another."""


def remember(dialogue: Dialogue) -> Dialogue:
    unknown = note(dialogue.extra, NAME, {})
    echoes = any(isinstance(value, list | dict) for value in unknown.values())
    if echoes or any(NAME in (turn.extra or ()) for turn in dialogue.turns):
        return noted(dialogue, held=list(_held(dialogue)))
    return dialogue


class Echoes:
    """Brings the unknown fields of one dialogue up to date."""

    def __init__(self, dialogue: Dialogue) -> None:
        before, now = note(dialogue.extra, "held"), list(_held(dialogue))
        regrouped = note(dialogue.extra, "turns") != len(dialogue.turns)
        self.stale = regrouped or bool(dialogue.origin and dialogue.origin.donors)
        """Its turns are no longer those that were read."""
        self._new: dict[str, str] = {}
        if before is not None and not self.stale:
            self.stale = [slot for slot, _ in before] != [slot for slot, _ in now]
            pairs = () if self.stale else zip(before, now, strict=True)
            self._new = {old: new for (_, old), (_, new) in pairs if old != new}

    def follow(self, unknown: dict[str, Any] | None) -> dict[str, Any]:
        kept = {key: value for key, value in (unknown or {}).items() if not (self.stale and key in _PROGRESS)}
        return {key: value if key == "original_id" else self._renamed(value) for key, value in kept.items()}

    def _renamed(self, value: Any) -> Any:
        if isinstance(value, str) or not self._new:
            return self._new.get(value, value) if self._new else value
        if isinstance(value, dict):
            return {key: self._renamed(item) for key, item in value.items()}
        return [self._renamed(item) for item in value] if isinstance(value, list) else value


def _held(dialogue: Dialogue) -> Iterator[tuple[str, str]]:
    """Slots and values in an order that rewording a turn does not disturb."""
    for turn in dialogue.turns:
        for act in sorted(turn.acts, key=lambda act: act.slot) if len(turn.acts) > 1 else turn.acts:
            for value in act.values:
                yield act.slot, value
    last = next((turn.states for turn in reversed(dialogue.turns) if turn.states), ())
    yield from ((slot, forms[0]) for state in last for slot, forms in state.values.items() if forms)
