"""From a model's chances to its answer.

A few raters seldom choose an unlikely label, and RSNOD counts every bin that is not exactly empty. So the answer
that lies closest to what they choose is thinner and sharper than the chances: the more so, the fewer the raters.
"""

from collections.abc import Collection, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from torch import Tensor

from reparley.metrics.distances import Distance, Shares

_CUTS = (0.0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1.0)
_POWERS = (1.0, 1.2, 1.5, 2.0, 3.0)


class Rule(NamedTuple):
    cut: float = 0.0
    """A label whose chance is below this share of the likeliest's gets 0."""
    power: float = 1.0

    def __call__(self, chances: Tensor) -> Tensor:
        relative = chances / chances.amax(-1, keepdim=True)
        kept = relative**self.power * (relative >= self.cut)
        return kept / kept.sum(-1, keepdim=True)


def best_rule(chances: Tensor, true: Sequence[Shares], distances: Collection[Distance]) -> Rule:
    """The one with the least product of mean distances, so that a percent of each counts the same."""

    def cost(rule: Rule) -> float:
        answers = rule(chances).tolist()
        return prod(sum(map(distance, answers, true)) for distance in distances)

    return min((Rule(*pair) for pair in product(_CUTS, _POWERS)), key=cost)
