"""Chooses among a generator's responses by minimum Bayes risk: the one most like what else it might have said."""

import re
from collections.abc import Sequence
from statistics import fmean

from rapidfuzz.distance import LCSseq

from reparley.dialogue.words import bare_pieces

_RECALL = 0.75
"""Its weight against precision. At a half, the winners are a seventh shorter than true responses."""
_STUTTER = re.compile(r"\b(\w{4,})(?:, \w+)?(?:,|,? and) \1\b", re.IGNORECASE)
"""As in "nice and nice" or "amazing, great, and amazing"."""


def consensus(beams: Sequence[str], samples: Sequence[str]) -> str:
    """The beam or sample whose words agree best, in order, with the other samples'. The first of equals wins.

    Beams have no vote: they are much alike, and would elect one another. One that stutters wins only if all do.
    """
    candidates = [*beams, *samples]
    words = list(map(bare_pieces, candidates))
    voters = range(len(beams), len(words))
    votes = [fmean(_agreement(own, words[by]) for by in voters if by != at) for at, own in enumerate(words)]
    merits = [(not _STUTTER.search(text), vote) for text, vote in zip(candidates, votes, strict=True)]
    return candidates[merits.index(max(merits))]


def _agreement(own: list[str], other: list[str]) -> float:
    """The F-measure of the longest common subsequence."""
    common = LCSseq.similarity(own, other)
    return common and common / (_RECALL * len(other) + (1 - _RECALL) * len(own))
