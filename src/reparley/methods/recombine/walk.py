"""Draws a path of linked pairs from a start to an end."""

from collections.abc import Hashable, Iterator
from functools import cached_property
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from reparley.dialogue.model import Dialogue, Turn
from reparley.dialogue.states import asked_slots, latest_states, spoken_states
from reparley.methods.borrowing.script import Script
from reparley.methods.recombine.filling import Filler, Path
from reparley.methods.recombine.links import Library, Link, by_states
from reparley.methods.recombine.pairs import Pair, pairs_of

WALKS = 3
"""Drawn with each kind of link."""
MAX_STEPS = 300
"""Pairs tried in one walk, dead ends included."""
MAX_BRANCHES = 5
"""Donors' pairs tried at one link, so that a dead end is left soon."""
MAX_PAIRS = 100
"""Of a source that is walked. Each step is checked against all the steps before it."""
MAX_EXTRA_PAIRS = 3
"""How much longer than its source a path may be."""


class Walked(NamedTuple):
    """A finished path."""

    dialogue: Dialogue
    donors: tuple[str, ...]


class Walker:
    """Walks through the pairs of one source and of the library, using each at most once."""

    def __init__(self, script: Script, library: Library) -> None:
        self.script, self.library = script, library

    @cached_property
    def _own(self) -> list[Pair]:
        return pairs_of(self.script)

    @cached_property
    def _filler(self) -> Filler:
        return Filler(self._own)

    def walks(self, rng: Random) -> Iterator[Walked]:
        """A few paths that leave the source's own: linked by states, then by acts unless there are calls."""
        loose = [] if self.script.scenes[-1].calls else [self.library.loose] * WALKS
        for link in [by_states] * WALKS + loose if 0 < len(self._own) <= MAX_PAIRS else ():
            if path := self._walk(link, rng):
                donors = [pair.script.dialogue.id for pair in path.pairs if pair.script is not self.script]
                if donors:
                    dialogue = replace(self.script.dialogue, turns=spoken_states(path.turns))
                    yield Walked(dialogue, tuple(dict.fromkeys(donors)))

    def _walk(self, link: Link, rng: Random) -> Path | None:
        """A depth-first search in a random order; None if it takes too long."""
        own: dict[Hashable, list[Pair]] = {}
        for pair in self._own:
            own.setdefault(link(pair), []).append(pair)

        def options(expected: Pair) -> Iterator[Pair]:
            if link(expected) is None:
                return iter([expected])
            lent = self.library.instead_of(expected, link)
            lent = rng.sample(lent, min(len(lent), MAX_BRANCHES))
            lent = [pair for pair in lent if pair.script.dialogue.id != self.script.dialogue.id]
            ours = own.get(link(expected), []) + ([expected] if expected.user is None else [])
            return iter([*ours, *lent] if rng.random() < 1 / (len(lent) + 1) else [*lent, *ours])

        stack = [(Path(), options(self._own[0]))]
        for _ in range(MAX_STEPS + len(self._own)):
            if not stack:
                break
            if (step := next(stack[-1][1], None)) is None:
                stack.pop()
            elif path := self._step(stack[-1][0], step, rng):
                if step.following:
                    stack.append((path, options(step.following)))
                elif self._is_complete(path, strictly=link is not by_states):
                    return path
        return None

    def _step(self, path: Path, pair: Pair, rng: Random) -> Path | None:
        if pair in path.pairs or len(path.pairs) >= len(self._own) + MAX_EXTRA_PAIRS:
            return None
        if pair.script is self.script:
            ahead = all(earlier.number < pair.number for earlier in path.pairs if earlier.script is self.script)
            return self._filler.keep(path, pair) if ahead else None
        return self._filler.borrow(path, self.library.template(pair), rng) if pair.may_be_lent else None

    def _is_complete(self, path: Path, strictly: bool) -> bool:
        """Every domain has had its turn, and a user with a goal has done for it what they did in the source."""
        script = self.script
        if {pair.domain for pair in path.pairs} != {segment.domain for segment in script.segments}:
            return False
        return not (strictly or script.dialogue.goal) or _achieved(path.turns) == _achieved(script.turns)


def _achieved(turns: tuple[Turn, ...]) -> object:
    asked = {key for turn in turns if turn.speaker == "user" for key in asked_slots(turn)}
    return asked, {d: (s.values, s.bookings) for d, s in latest_states(turns).items() if s.values or s.bookings}
