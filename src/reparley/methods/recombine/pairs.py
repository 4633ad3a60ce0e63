"""A turn pair, and what it does."""

from collections.abc import Hashable
from functools import cached_property

from reparley.dialogue.labels import PSEUDO_SLOTS
from reparley.dialogue.lexicon import word_set
from reparley.dialogue.mentions import words_in
from reparley.dialogue.model import DONTCARE, Row, Turn
from reparley.dialogue.scene import Scene
from reparley.dialogue.states import latest_states, told_values
from reparley.dialogue.words import fold
from reparley.methods.borrowing.script import Script

_VERDICTS = word_set("notify_success notify_failure nooffer nobook book offerbooked")
_BACKWARD = word_set("same again earlier previous previously original originally")
"""Words that point further back than the turn before."""


class Pair:
    """A turn of the system's and the user's reply. The first has only the reply, and the last may have none."""

    def __init__(self, script: Script, previous: "Pair | None") -> None:
        number = previous.number + 1 if previous else 0
        self.script = script
        self.number: int = number
        self.start, self.end = max(0, 2 * number - 1), min(2 * number + 1, len(script.turns))
        self.turns = script.turns[self.start : self.end]
        self.system = self.turns[0] if number else None
        self.user = self.turns[-1] if self.turns[-1].speaker == "user" else None
        self.previous = previous
        self.following: Pair | None = None
        self.domain = next(s.domain for s in script.segments if self.end - 1 < s.end)

    @property
    def before(self) -> Scene:
        return self.script.scenes[self.start]

    @cached_property
    def bookings(self) -> dict[str, tuple[Row, ...]]:
        """By domain, those that its system turn completes. States have them a turn earlier."""
        earlier = latest_states(self.script.turns[: max(0, self.start - 1)])
        states = self.script.turns[self.start - 1].states if self.number else ()
        new = {
            s.domain: s.bookings[len(earlier[s.domain].bookings) if s.domain in earlier else 0 :] for s in states
        }
        return {domain: rows for domain, rows in new.items() if rows}

    @cached_property
    def news(self) -> tuple[object, ...]:
        """What its system turn reports that only a service or a database could know; nothing, for most turns."""
        if self.system is None:
            return ()
        verdicts = {act.name for act in self.system.acts} & _VERDICTS
        calls = [(call.name, bool(call.results)) for call in self.system.calls]
        claims = {
            key
            for name, key, _, value in told_values(self.system)
            if name not in ("request", "confirm") and fold(self.before.held.get(key, "")) != fold(value)
        }
        found = (verdicts, calls, set() if calls or self.before.calls else claims, set(self.bookings))
        return found if any(found) else ()

    @cached_property
    def function(self) -> Hashable:
        """The slots that the state has after it."""
        held = self.script.scenes[self.end].held
        return self.domain, frozenset((slot, v == DONTCARE) for (d, slot), v in held.items() if d == self.domain)

    @cached_property
    def prompt(self) -> Hashable:
        """What its user turn does, but for filling empty slots. None if the labels do not tell."""
        if self.user is None:
            return None
        changed = self.script.changes[self.end - 1]
        requested = [(state.domain, slot) for state in self.user.states for slot in state.requested]
        if not (changed or requested or self.user.acts):
            return None
        acts = [
            (act.domain, act.name, act.slot, act.values if act.slot in PSEUDO_SLOTS else ())
            for act in self.user.acts
            if not (act.name == "inform" and act.values)
        ]
        corrected = [key for key in changed if key in self.before.held]
        intents = [state.intent for state in self.user.states if state.domain == self.domain]
        questions = not self.script.exact and not requested and _unlabelled_question(self.user)
        outcome = self.script.scenes[self.end].outcome
        goes_on = bool(changed) and any(act.name in ("thank", "bye") for act in self.user.acts)
        return frozenset([*acts, *requested, *intents]), frozenset(corrected), outcome, goes_on, questions and self

    @cached_property
    def may_be_lent(self) -> bool:
        """Whether it can stand in another dialogue: it is right, about one domain, and its labels tell it all."""
        script = self.script
        if self.end > script.segments[0].end or not script.flawed.isdisjoint(range(self.start, self.end)):
            return False
        domains = {label.domain for turn in self.turns for labels in (turn.acts, turn.calls) for label in labels}
        domains |= {domain for domain, _ in script.changes[self.end - 1]}
        words = words_in(self.turns)
        others = {state.domain for turn in script.turns for state in turn.states} - {self.domain}
        return domains.isdisjoint(others) and words.isdisjoint(_BACKWARD) and words.isdisjoint(others)


def _unlabelled_question(turn: Turn) -> bool:
    """A yes-or-no question, whose answer would make no sense after any other turn."""
    opening = [sentence.split()[:1] for sentence in turn.text.lower().replace(".", "?").split("?")]
    return any(word in ("is", "are", "does", "what", "which", "how") for words in opening for word in words)


def pairs_of(script: Script) -> list[Pair]:
    """A dialogue's pairs, in order; none if it cannot be cut."""
    pairs: list[Pair] = []
    for _ in range(len(script.turns) // 2 + 1) if script.segments else ():
        pairs.append(pair := Pair(script, pairs[-1] if pairs else None))
        if pair.previous:
            pair.previous.following = pair
    return pairs
