"""A dialogue, analysed for the places where it can be cut."""

from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from reparley.dialogue.continuity import find_breaks
from reparley.dialogue.lexicon import word_set
from reparley.dialogue.model import Turn
from reparley.dialogue.scene import Scene, scenes
from reparley.dialogue.source import Source
from reparley.dialogue.states import Changes, is_exact, state_changes
from reparley.methods.values.cues import HEADS

OCCASIONS = word_set("concert concerts gig band game games match matches team")
"""What a speaker may call an event, whatever its labels do."""
KIND_WORDS = HEADS | OCCASIONS
"""Words that tie a turn to one kind of thing: "the church", "the game"."""
ASIDES = word_set("""
    friend friends buddy buddies family kids children parents wife husband spouse partner girlfriend boyfriend
    son daughter mom mother dad father sister brother boss colleague colleagues coworker coworkers
    birthday anniversary wedding honeymoon celebrate celebrating celebration conference seminar meeting
    spicy pasta pizza sushi noodles curry taco tacos burger burgers steak
""")
"""Words of a remark that no label holds: who comes along, what for, and what they like to eat."""


class Segment(NamedTuple):
    """The turns about one domain, from a turn of the user's on. Farewells go with the turns before."""

    domain: str
    start: int
    end: int


class Script:
    """A dialogue's turns with canonical states, and what holds between them."""

    def __init__(self, source: Source) -> None:
        self.source, self.dialogue = source, source.dialogue

    @cached_property
    def turns(self) -> tuple[Turn, ...]:
        return self.source.canonical_turns

    @cached_property
    def exact(self) -> bool:
        return is_exact(self.dialogue.turns)

    @cached_property
    def changes(self) -> list[Changes]:
        return state_changes(self.turns)

    @cached_property
    def scenes(self) -> list[Scene]:
        return scenes(self.turns)

    @cached_property
    def flawed(self) -> frozenset[int]:
        """The turns with a wrong label, which are not passed on to other dialogues."""
        found = [fault.turn for fault in self.source.faults] + [one.turn for one in find_breaks(self.dialogue)]
        return frozenset(at for at in found if at is not None)

    @cached_property
    def segments(self) -> list[Segment]:
        """None unless the dialogue has states, and the user and the system take turns from the start."""
        turns = self.dialogue.turns
        if any(turn.speaker != ("user", "system")[at % 2] for at, turn in enumerate(turns)):
            return []
        topics = self._topics()
        first = next(filter(None, topics), "")
        found, start = [], 0
        for domain, run in groupby(topic or first for topic in topics) if first else ():
            end = min(start + 2 * len(list(run)), len(turns))
            found.append(Segment(domain, start, end))
            start = end
        return found

    def _topics(self) -> list[str]:
        """The domain of each of the user's turns with its reply. States outrank acts, which often have it wrong."""
        turns, topics = self.turns, list[str]()
        real = {state.domain for turn in turns for state in turn.states if state.values or state.intent}
        for at in range(0, len(turns), 2):
            topic = topics[-1] if topics else ""
            spoken, answered = ([a.domain for t in turns[n : n + 1] for a in t.acts] for n in (at, at + 1))
            wanted = [state.domain for state in turns[at].states if state.intent or state.requested]
            changed = [domain for (domain, _), forms in self.changes[at].items() if forms]
            agreed = [domain for domain in spoken if domain in answered and domain in real]
            candidates = [*agreed, *wanted, *changed]
            new = [domain for domain in candidates if domain not in topics]
            settled = not candidates or (topic in candidates and not (self.exact and agreed))
            topics.append(new[0] if new else topic if settled else candidates[0])
        return topics
