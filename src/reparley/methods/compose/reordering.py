"""Puts the values of a turn in another order, in the user's own words."""

from collections.abc import Iterator
from itertools import pairwise
from random import Random

from reparley.dialogue.edit import rewrite_turn
from reparley.dialogue.model import Turn
from reparley.methods.compose.adjuncts import Adjunct, adjuncts
from reparley.methods.phrases.style import Splice
from reparley.methods.phrases.utterance import Utterance

Run = list[tuple[int, int]]
"""Neighbouring stretches of a turn that can come in any order."""


def reorder(utterance: Utterance, rng: Random) -> Turn | None:
    """None if the turn has nothing that can change places."""
    if not (runs := [*_phrases(utterance), *_sentences(utterance)]):
        return None
    run = rng.choice(runs)
    while (order := rng.sample(run, len(run))) == run:
        pass
    splices = [Splice(*place, [stretch]) for place, stretch in zip(run, order, strict=True)]
    return rewrite_turn(utterance.situation.turn, utterance.style.splice(utterance.text, splices))


def _phrases(utterance: Utterance) -> Iterator[Run]:
    for clause in utterance.clauses:
        runs: list[list[Adjunct]] = []
        for adjunct in adjuncts(utterance, clause):
            if runs and runs[-1][-1].end == adjunct.follows:
                runs[-1].append(adjunct)
            else:
                runs.append([adjunct])
        for run in runs:
            # In "leaving from Ely at 5", it is "leaving" that says what the time is for.
            governed = any(a.verbal for a in run) and any("time" in a.detail.role and not a.verbal for a in run)
            after_verb = not run[0].optional and any(adjunct.verbal for adjunct in run)
            if len(run) > 1 and not (governed or after_verb):
                yield [(adjunct.start, adjunct.end) for adjunct in run]


def _sentences(utterance: Utterance) -> Iterator[Run]:
    """Two whole sentences, or the halves of one, that only give values."""
    clauses = utterance.clauses
    for one, other in pairwise(utterance.informing):
        first, second = clauses[one], clauses[other]
        alike = first.words[0].text == second.words[0].text == "i" or (first.opens and second.opens)
        if other == one + 1 and alike and min(len(first.words), len(second.words)) > 3:
            yield [(first.start, first.end), (second.start, second.end)]
