"""From the likeliest actions of a turn's slots to its changes of state."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from reparley.dialogue.model import DONTCARE
from reparley.dialogue.states import Changes
from reparley.tasks.state.span.actions import CLEAR, INDIFFERENT, KEEP, OFFERED, Numbering, Stretch
from reparley.tasks.state.span.labels import Labels
from reparley.tasks.state.span.reading import Reading

_GATE_VALUES = {KEEP: None, CLEAR: "", INDIFFERENT: DONTCARE}


class _Option(NamedTuple):
    """A slot's likeliest value: None to keep the one that it has, and empty to clear it."""

    chance: float
    slot: int
    value: str | None
    place: Stretch | None


class Decoder:
    """Decodes the turns of one batch."""

    def __init__(self, labels: Labels, numbering: Numbering) -> None:
        self._labels, self._numbering = labels, numbering

    def changes(self, reading: Reading, actions: list[list[int]], chances: list[list[float]]) -> Changes:
        """Both lists have a row for each slot of the batch, with its likeliest action first."""
        options = [
            self._option(reading, slot, zip(likeliest, how_likely, strict=True))
            for slot, likeliest, how_likely in zip(self._numbering.slots, actions, chances, strict=True)
            if likeliest[0] != KEEP or how_likely[0] < 0.5
        ]
        return self._settled(options)

    def _option(self, reading: Reading, slot: int, actions: Iterable[tuple[int, float]]) -> _Option:
        """The chances of actions that give the same value add up."""
        chances, places = defaultdict[str | None, float](float), dict[str | None, Stretch | None]()
        for action, chance in actions:
            if action not in _GATE_VALUES and not chance:  # it is ruled out, and may point at nothing
                continue
            value, place = self._outcome(reading, slot, action)
            if value is not None or action == KEEP:
                chances[value] += chance
                places.setdefault(value, place)
        best = max(chances, key=chances.__getitem__, default=None)
        return _Option(chances[best], slot, best, places.get(best))

    def _outcome(self, reading: Reading, slot: int, action: int) -> tuple[str | None, Stretch | None]:
        """The value that an action gives, if the slot can hold it, and the tokens that it is taken from."""
        labels, numbering = self._labels, self._numbering
        if action in _GATE_VALUES:
            return _GATE_VALUES[action], None
        if action >= numbering.first_span:
            place = numbering.stretch(action)
            return labels.spelt(slot, reading.said(*place)), place
        if action >= numbering.first_choice:
            return labels.slots[slot].choices[action - numbering.first_choice], None
        copied = reading.offered[slot] if action == OFFERED else reading.held[numbering.source(action)]
        return labels.spelt(slot, copied), None

    def _settled(self, options: list[_Option]) -> Changes:
        """Within a domain, the same words are no two slots' value: the surer slot takes them."""
        changes: Changes = {}
        taken: set[tuple[str, int]] = set()
        for _, number, value, place in sorted(options, key=lambda option: -option.chance):
            slot = self._labels.slots[number]
            tokens = {(slot.domain, at) for at in range(place[0], place[1] + 1)} if place else set()
            if value is not None and taken.isdisjoint(tokens):
                changes[slot.domain, slot.slot] = (value,) if value else ()
                taken |= tokens
        return changes
