"""Makes the copies of a dialogue: picks methods, draws again after a rejection, and counts what happens."""

import dataclasses
from collections.abc import Sequence
from itertools import islice
from random import Random

from msgspec.structs import replace

from reparley.dialogue.model import Dialogue, Origin
from reparley.dialogue.source import Source
from reparley.guard.drift import Intents
from reparley.methods.base import Context, Method, TurnMethod
from reparley.pipeline.candidate import Candidate, Rejection, Step, make_candidate
from reparley.pipeline.seen import Seen
from reparley.pipeline.summary import Copied, Shortfall

MAX_ATTEMPTS = 20
"""For one copy. A dialogue that uses them up gets no further copies."""
MAX_STRIKES = 4
"""A method that is rejected this often is left out of the copy, unless no other could make it."""
MAX_DUPLICATES = 10
"""Draws that repeat a dialogue, after which there are taken to be no more variants."""
MAX_BLANKS = 3
"""Draws that change nothing, after which there is taken to be nothing to change."""


class Copier:
    """Copies one source after another."""

    def __init__(self, context: Context, combine: bool = True) -> None:
        self.context, self.combine = context, combine
        self._intents = Intents(context.corpus)

    def copy(self, source: Source, steps: Sequence[Step], seen: Seen, seed: int, copied: Copied) -> None:
        """Fill `copied` with new dialogues, each unlike every other that is `seen`."""
        self._seen, self._copied, dialogue = seen, copied, source.dialogue
        if source.rated and not steps and source.english:
            copied.shortfall = Shortfall.RATED
            return
        context = self.context if seed == self.context.seed else dataclasses.replace(self.context, seed=seed)
        turns_taken = dict.fromkeys(range(len(steps)), 0)
        for number in islice(seen.free_numbers(dialogue.id), self.context.copies):
            rng = context.random(source, number)
            outcome = (
                self._draw(source, steps, rng)
                if self.combine
                else self._take_turns(source, steps, turns_taken, rng)
            )
            if isinstance(outcome, Shortfall):
                copied.shortfall = outcome
                break
            self._count(dialogue, outcome)
            origin = Origin(dialogue.id, outcome.methods, seed, outcome.donors)
            copied.copies.append(replace(outcome.dialogue, id=f"{dialogue.id}~{number}", origin=origin))
        copied.claims = seen.take_claims()

    def _take_turns(
        self, source: Source, steps: Sequence[Step], taken: dict[int, int], rng: Random
    ) -> Candidate | Shortfall:
        """A copy by the one method that is furthest behind its weight. One that has no more to give drops out."""
        outcome: Candidate | Shortfall = Shortfall.NOTHING_TO_CHANGE
        for at in sorted(taken, key=lambda at: ((taken[at] + 0.5) / steps[at].method.weight, rng.random())):
            if isinstance(outcome := self._draw(source, [steps[at]], rng), Candidate):
                taken[at] += 1
                break
            del taken[at]
        return outcome

    def _draw(self, source: Source, steps: Sequence[Step], rng: Random) -> Candidate | Shortfall:
        strikes: list[str] = []
        repeaters: list[str] = []
        blanks = duplicates = 0
        dropped = self._copied.dropped
        variety = {step.method.name for step in steps if not step.method.noise}
        for _ in range(MAX_ATTEMPTS if steps else 0):
            trusted = [step for step in steps if strikes.count(step.method.name) < MAX_STRIKES]
            chosen = _choose(trusted if trusted and blanks < 2 else steps, rng, blanks + duplicates > 0)
            if blanks:  # noise may have taken the only turn that another method could change
                chosen = [step for step in chosen if not step.method.noise] or chosen
            if repeaters:  # or a method with no more to give would take the only turn each time
                chosen = sorted(chosen, key=lambda step: (step.method.noise, repeaters.count(step.method.name)))
            outcome = make_candidate(source, chosen, self.context.inventory, rng, self._refuse)
            if isinstance(outcome, Rejection):
                self._refuse(outcome)
                strikes.append(outcome.method)
            elif not outcome.methods or (variety and variety.isdisjoint(outcome.methods)):
                dropped.append("only noise" if outcome.methods else "unchanged")
                if (blanks := blanks + 1) == MAX_BLANKS:
                    break
            elif reason := self._intents.reject_drift(source.dialogue, outcome.dialogue):
                said = (dialogue.turns[0].text for dialogue in (source.dialogue, outcome.dialogue))
                self._refuse(Rejection(reason, outcome.methods[-1], source.dialogue.id, *said))
                strikes.append(outcome.methods[-1])
            elif self._seen.claim_text(outcome.dialogue):
                return outcome
            else:
                dropped.append("duplicate")
                repeaters += outcome.methods
                if (duplicates := duplicates + 1) == MAX_DUPLICATES:
                    break
        if len(strikes) > duplicates:
            return Shortfall.REJECTED
        return Shortfall.NO_MORE_VARIANTS if duplicates else Shortfall.NOTHING_TO_CHANGE

    def _refuse(self, rejection: Rejection) -> None:
        self._copied.dropped.append(rejection.reason)
        self._copied.refused.append(rejection)

    def _count(self, original: Dialogue, copy: Candidate) -> None:
        copied, before = self._copied, {turn.text for turn in original.turns}
        said = [turn.text for turn in copy.dialogue.turns if turn.speaker == "user"]
        copied.user_turns += len(said)
        copied.changed_turns += len(said) - sum(map(before.__contains__, said))
        copied.noisy_turns += copy.noisy_turns


def _choose(steps: Sequence[Step], rng: Random, everything: bool) -> Sequence[Step]:
    """The methods that take part. Those that want few turns come first, or the others would leave them none."""
    if len(steps) == 1:
        return steps
    heaviest = max(step.method.weight for step in steps)
    chosen = [step for step in steps if everything or rng.random() * heaviest < step.method.weight]
    return sorted(chosen, key=lambda step: (_share(step.method), rng.random()))


def _share(method: Method) -> float:
    return method.turns if isinstance(method, TurnMethod) else 1
