"""What a user's turn does, as far as its labels and the system's last turn show."""

from collections.abc import Iterator
from typing import NamedTuple

from reparley.dialogue.labels import PSEUDO_SLOTS
from reparley.dialogue.lexicon import word_set
from reparley.dialogue.mentions import scan
from reparley.dialogue.model import DONTCARE, Dialogue, Turn
from reparley.dialogue.states import Key, is_exact, state_changes

_FAILURES = word_set("notify_failure nooffer nobook")
_APOLOGIES = word_set("sorry unfortunately apologize apologies unable afraid")
_PROPOSING = ("offer", "confirm")
_NOBODY = Turn("system", "")
_SECTIONS = {
    "select": "acknowledge",
    "affirm": "yes",
    "negate": "no",
    "affirm_intent": "go ahead",
    "negate_intent": "not now",
    "thank_you": "thank",
    "request_alts": "alternatives",
    "goodbye": "goodbye",
}
"""What performs each act where the context suggests nothing better, in the order in which people do them."""


class Situation(NamedTuple):
    """A user's turn in its place in the dialogue."""

    turn: Turn
    system: Turn
    """The turn that it answers; an empty one if there is none."""
    gained: dict[Key, tuple[str, ...]]
    """The values that are new in its state."""
    replaced: bool
    """One of them takes the place of another."""
    offered: frozenset[Key]
    """The slots for which the system has proposed a value so far."""
    topic: frozenset[str]
    """The domains of the user's last labelled turn."""

    @property
    def exact(self) -> bool:
        """Its acts are all that it does, as in the corpora that have canonical values."""
        return is_exact([self.turn])

    @property
    def informed(self) -> dict[Key, tuple[str, ...]]:
        """The values that its words must give."""
        told = {(a.domain, a.slot): a.values for a in self.turn.acts if a.values and a.slot not in PSEUDO_SLOTS}
        return told if self.exact else self.gained | told

    @property
    def indifferent(self) -> list[Key]:
        return [key for key, values in self.informed.items() if DONTCARE in values]

    @property
    def picks(self) -> bool:
        """It takes an offer by naming it."""
        return any(act.name == "select" and act.values for act in self.turn.acts)

    @property
    def asked(self) -> list[str]:
        """The slots that the system has just asked for."""
        return list(dict.fromkeys(act.slot for act in self.system.acts if act.name == "request"))

    @property
    def disappointed(self) -> bool:
        """The system has just failed to do something."""
        return self.heard(*_FAILURES) or not _APOLOGIES.isdisjoint(scan(self.system.text).vocabulary)

    def does(self, *names: str) -> bool:
        return _performs(self.turn, names)

    def heard(self, *names: str) -> bool:
        return _performs(self.system, names)

    def answers(self) -> list[str] | None:
        """The sections that perform its acts but for informs, requests and intents; None if one has none."""
        names = {act.name for act in self.turn.acts} - {"inform", "inform_intent", "request"}
        return [self._section(name) for name in _SECTIONS if name in names] if names <= _SECTIONS.keys() else None

    def _section(self, act: str) -> str:
        match act:
            case "select" if not self.offered.isdisjoint(self.gained):
                return "accept"
            case "affirm" if self.heard("confirm", "offer"):
                return "affirm" if self.heard("confirm") else "agree"
            case "negate" if self.heard("confirm") and self.does("inform"):
                return "correct"
            case "negate" if self.heard("req_more", "offer"):
                return "nothing else" if self.heard("req_more") else "decline"
            case "thank_you" if self.does("inform", "inform_intent", "request"):
                return "thanks"
        return _SECTIONS[act]


def _performs(turn: Turn, names: tuple[str, ...]) -> bool:
    for act in turn.acts:  # noqa: SIM110 (asked many times of each turn, and `any` is slower)
        if act.name in names:
            return True
    return False


def situations(dialogue: Dialogue) -> Iterator[tuple[int, Situation]]:
    """Each of the user's turns, by position."""
    system, offered, topic, held = _NOBODY, frozenset[Key](), frozenset[str](), set[Key]()
    for at, (turn, changes) in enumerate(zip(dialogue.turns, state_changes(dialogue.turns), strict=True)):
        if turn.speaker == "system":
            system = turn
            if _performs(turn, _PROPOSING):
                offered |= {(act.domain, act.slot) for act in turn.acts if act.name in _PROPOSING}
        elif turn.speaker == "user":
            gained = changes and {key: forms for key, forms in changes.items() if forms}
            yield at, Situation(turn, system, gained, not held.isdisjoint(gained), offered, topic)
            domains = {act.domain for act in turn.acts if act.slot or act.name == "inform"}
            system, topic = _NOBODY, frozenset(domains.union(domain for domain, _ in gained)) or topic
            held.update(gained)
