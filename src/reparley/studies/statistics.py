"""Paired 95% intervals that allow for both kinds of luck: in the draws, and in the test dialogues.

A bootstrap over three draws is far too narrow, since three values seldom show their spread. Here each source has
its own Student's t, and the two margins add in squares (Banerjee, 1961), which errs on the wide side.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import atan, hypot, pi, sqrt, tan
from statistics import fmean, variance
from typing import NamedTuple

from reparley.metrics.tally import ratio
from reparley.report.results import Interval, Verdict

LEVEL = 0.95
_SLICES = 4000

Counts = Mapping[str, tuple[float, float]]
"""One model's numerator and denominator of the main measure, for each test dialogue."""

Pairs = Sequence[tuple[Counts, Counts]]
"""For each draw, the baseline's counts and the other arm's, on the same dialogues."""


class Gain(NamedTuple):
    mean: float
    interval: Interval

    @property
    def verdict(self) -> Verdict:
        return "gain" if self.interval[0] > 0 else "harm" if self.interval[1] < 0 else "no gain shown"


def score_of(counts: Counts) -> float:
    return ratio(sum(part for part, _ in counts.values()), sum(whole for _, whole in counts.values()))


def compare(groups: Sequence[Pairs], sense: int = 1) -> Gain:
    """The mean gain over groups, whose draws are independent and whose test sets may share dialogues.

    A group of one draw shows nothing of the spread between draws, which the interval then leaves out.
    `sense` is -1 where less is better.
    """
    gains = [[sense * (score_of(other) - score_of(baseline)) for baseline, other in pairs] for pairs in groups]
    pulls = defaultdict[str, float](float)
    for pairs in groups:
        for pair in pairs:
            for sign, counts in zip((-1, 1), pair, strict=True):
                for dialogue, pull in _pulls(counts).items():
                    pulls[dialogue] += sign * pull / len(pairs) / len(groups)
    count = len(pulls)
    by_dialogues = critical(count - 1) * sqrt(count * variance(pulls.values())) if count > 1 else 2.0
    return _around(fmean(map(fmean, gains)), hypot(_margin(gains), by_dialogues))


def over_folds(gains: Sequence[float]) -> Gain:
    """The mean of gains that share no seed or test dialogue, so that their spread holds both kinds of luck."""
    return _around(fmean(gains), _margin([gains]))


def critical(freedom: float) -> float:
    """The value that Student's t exceeds in size with a chance of 1 - `LEVEL`.

    With t = √freedom · tan(angle), the angle's density is a power of its cosine, which is easy to sum.
    """
    root = sqrt(freedom)
    width = min(pi / 2, atan(40 / root) if freedom > 5 else pi) / _SLICES
    slices = [(1 + tan((at + 0.5) * width) ** 2) ** ((1 - freedom) / 2) for at in range(_SLICES)]
    wanted, at = LEVEL * sum(slices), 0
    while wanted > slices[at]:
        wanted, at = wanted - slices[at], at + 1
    return root * tan((at + wanted / slices[at]) * width)


def _pulls(counts: Counts) -> dict[str, float]:
    """How far each dialogue moves the score, which is a ratio of sums."""
    score, total = score_of(counts), sum(whole for _, whole in counts.values())
    return {dialogue: ratio(part - score * whole, total) for dialogue, (part, whole) in counts.items()}


def _margin(groups: Sequence[Sequence[float]]) -> float:
    """Half the interval for the mean of the groups' means, with Welch's degrees of freedom."""
    spreads = [(variance(some) / len(some), len(some) - 1) for some in groups if len(some) > 1]
    if (total := sum(spread for spread, _ in spreads)) == 0:
        return 0.0
    freedom = 1 / sum((spread / total) ** 2 / freedom for spread, freedom in spreads)
    return critical(freedom) * sqrt(total) / len(groups)


def _around(mean: float, margin: float) -> Gain:
    return Gain(mean, (max(-1.0, mean - margin), min(1.0, mean + margin)))
