"""Which of the span tracker's actions would give the true state. Only training asks."""

from collections.abc import Iterable

from reparley.dialogue.mentions import find_mentions
from reparley.dialogue.model import DONTCARE
from reparley.dialogue.states import Belief, Key
from reparley.tasks.state.span.actions import CLEAR, INDIFFERENT, KEEP, OFFERED, WIDEST, Answers, Stretch
from reparley.tasks.state.span.labels import Labels
from reparley.tasks.state.span.reading import SYSTEM, USER, Reading, system_turns
from reparley.tasks.state.tracker import Position


def answers(labels: Labels, position: Position, reading: Reading, belief: Belief) -> dict[int, Answers]:
    """For the slots that are set before or after the turn. Any other is to be kept."""
    turn = _Teacher(labels, position, reading)
    return {
        labels.numbers[key]: turn.answers(key, belief.get(key, ()))
        for key in position.previous | belief
        if key in labels.numbers
    }


class _Teacher:
    """One of the user's turns, with its labels."""

    def __init__(self, labels: Labels, position: Position, reading: Reading) -> None:
        self._labels, self._reading, self._previous = labels, reading, position.previous
        self._turn = position.dialogue.turns[position.at]
        affirms = any(act.name == "affirm" for act in self._turn.acts)
        answered = system_turns(labels, position)[-1].acts if affirms else ()
        self._confirmed = {(act.domain, act.slot) for act in answered if act.name == "confirm"}

    def answers(self, key: Key, forms: tuple[str, ...]) -> Answers:
        """The actions that give a slot the value with these forms. What the user says counts before all else."""
        slot, reading = self._labels.numbers[key], self._reading
        known = self._labels.slots[slot]
        keep = [] if set(forms).isdisjoint(self._previous.get(key, ())) else [KEEP]
        if not forms or DONTCARE in forms:
            return Answers([INDIFFERENT if forms else CLEAR, *keep], [], [], [])

        informed = not keep or any((act.domain, act.slot) == key and act.values for act in self._turn.acts)
        choices = [at for at, choice in enumerate(known.choices) if informed and choice in forms]
        if informed and (spans := self._stretches(USER, self._spoken(key, forms))):
            return Answers(keep, [], choices, spans)

        offer = [OFFERED] if slot in reading.offered and known.means(reading.offered[slot], forms) else []
        if offer and key in self._confirmed:  # even if it is no change: it mends an earlier mistake
            return Answers(offer, [], [], [])
        if keep:
            return Answers(keep + offer, [], choices, [])

        sources = [other for other, value in reading.held.items() if other != slot and known.means(value, forms)]
        mentions = (place for form in forms for place in find_mentions(reading.texts[SYSTEM], form))
        return Answers(offer, [] if offer else sources, choices, self._stretches(SYSTEM, mentions))

    def _spoken(self, key: Key, forms: tuple[str, ...]) -> list[tuple[int, int]]:
        """Where the user says a value: its own span, or else any mention that is not a part of a longer span."""
        text = self._turn.text
        marked = {(span.start, span.end): (span.domain, span.slot) for span in self._turn.spans}
        own = [(start, end) for (start, end), owner in marked.items() if owner == key and text[start:end] in forms]
        return own or [
            (start, end)
            for form in forms
            for start, end in find_mentions(text, form)
            if not any(a <= start and end <= b and (a, b) != (start, end) for a, b in marked)
        ]

    def _stretches(self, side: int, mentions: Iterable[tuple[int, int]]) -> list[Stretch]:
        """The tokens of those mentions that a span can cover."""
        reading, found = self._reading, []
        for start, end in mentions:
            first, last = (reading.encoding.char_to_token(at, side) for at in (start, end - 1))
            if first is None or last is None:  # cut off, or white space
                continue
            if 0 <= last - first < WIDEST and reading.starts[first] and reading.ends[last]:
                found.append((first, last))
        return found
