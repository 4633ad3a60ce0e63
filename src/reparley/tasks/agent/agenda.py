"""What a simulated user has still to say and to learn, and how each exchange shortens that."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from reparley.dialogue.mentions import find_mentions
from reparley.dialogue.model import Goal, Target
from reparley.dialogue.placeholders import UNSPOKEN, placeholders
from reparley.formats.multiwoz.canonical import class_of
from reparley.formats.multiwoz.forms import BOOK
from reparley.metrics.success import booking
from reparley.tasks.agent.notation import SAY, Lesson, symbols

TAXI, PLACES = "taxi", ("departure", "destination")
"""A goal leaves out a taxi's places when they are the ones that the system is to find."""
_YES_OR_NO = ("parking", "internet")


class Wish(NamedTuple):
    """One domain of a goal."""

    domain: str
    values: Mapping[str, str]
    untold: frozenset[str]
    unanswered: frozenset[str]
    raised: bool = False

    def written(self, values: bool) -> str:
        """Only a yes or a no that is still to be told is spelt out, unless all `values` are to be."""
        spelt = {slot: it for slot, it in self.values.items() if values or (it in UNSPOKEN and slot in self.untold)}
        parts = symbols([self.domain] if self.raised else ["new", self.domain])
        lists = {"inform": self.untold, "request": self.unanswered, "told": self.values.keys() - self.untold}
        for name, slots in lists.items():
            entries = [f"[{slot}] {spelt.get(slot, '')}".strip() for slot in sorted(slots)]
            parts += [f"[{name}]", *entries] if entries else []
        return " ".join(parts)

    def next_act(self) -> str:
        """The act of a user who is getting nowhere: a constraint, or else the booking, or else the requests."""
        slots = sorted(slot for slot in self.untold if not slot.startswith(BOOK))[:1] or sorted(self.untold)
        return " ".join([*symbols(["inform", *slots] if slots else ["request", *sorted(self.unanswered)]), SAY])

    def told(self, said: Lesson) -> "Wish":
        """A value is told by its placeholder, or by an act if the words are there or could not be a placeholder."""
        spoken, values = set(placeholders(said.text)), self.values
        acted = {slot for slot in self.untold & {*said.act} if values[slot] in UNSPOKEN}
        worded = {slot for slot in self.untold & {*said.act} if find_mentions(said.text, values[slot])}
        return self._replace(untold=self.untold - spoken - acted - worded, raised=True)

    def answered(self, response: Lesson) -> "Wish":
        """MultiWOZ's labels mix up prices, and so does this."""
        given = {*placeholders(response.text), *(slot for slot in response.act if slot in _YES_OR_NO)}
        given |= {slot for slot in self.unanswered if class_of(slot) == "PRICE" and "PRICE" in map(class_of, given)}
        return self._replace(unanswered=self.unanswered - given)

    @property
    def left(self) -> int:
        return len(self.untold) + len(self.unanswered)


Agenda = tuple[Wish, ...]
"""The first is the one at hand."""


def agenda_of(goal: Goal) -> Agenda:
    """Without its failure branches, and with a taxi last, since that may go between the places before it."""
    targets = sorted(goal.targets, key=lambda target: target.domain == TAXI)
    return tuple(wish for wish in map(_wish, targets) if wish.left)


def advanced(agenda: Agenda, said: Lesson, response: Lesson, domain: str) -> Agenda:
    """After the user has `said` something of the wish at hand, and the system has responded about `domain`."""
    first = [wish.told(said) for wish in agenda[:1]]
    wishes = (wish.answered(response) if wish.domain == domain else wish for wish in (*first, *agenda[1:]))
    return tuple(wish for wish in wishes if wish.left)


def given_up(agenda: Agenda, said: Lesson) -> Agenda:
    """Without whatever the user has just tried for; or without the wish at hand, if that was nothing of it."""
    wish, tried = agenda[0], {*said.act}
    less = wish._replace(untold=wish.untold - tried, unanswered=wish.unanswered - tried)
    return (less, *agenda[1:]) if 0 < less.left < wish.left else agenda[1:]


def with_places(wish: Wish, names: Sequence[str]) -> Wish:
    """A taxi goes between the last two places that were named."""
    found = dict(zip(reversed(PLACES), reversed(names), strict=False)) if wish.domain == TAXI else {}
    return wish._replace(values={slot: value or found.get(slot, "there") for slot, value in wish.values.items()})


def _wish(target: Target) -> Wish:
    values = (dict.fromkeys(PLACES, "") if target.domain == TAXI else {}) | target.values
    asked = {*target.requested, *(["ref"] if booking(target) else [])}
    return Wish(target.domain, values, frozenset(values), frozenset(asked))
