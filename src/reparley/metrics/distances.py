"""DialEval's distances between two distributions. Each is from 0 to 1, and less is better.

They take shares that add up to 1, as `shares` makes them. Nothing is smoothed: RSNOD minds exact zeros.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate
from math import dist, isfinite, log2, sqrt
from operator import sub

Shares = Sequence[float]
Distance = Callable[[Shares, Shares], float]


def shares(counts: Sequence[float]) -> tuple[float, ...]:
    """Votes or chances as a distribution, or `ValueError`."""
    if any(count < 0 for count in counts):
        raise ValueError("has a negative share")
    if not isfinite(total := sum(counts)) or not total:
        raise ValueError("is all zeros" if total == 0 else "has a share that is not a finite number")
    return tuple(count / total for count in counts)


def nmd(predicted: Shares, true: Shares) -> float:
    """Normalised match distance: how far shares must be moved along the scale."""
    gaps = accumulate(p - q for p, q in zip(predicted, true, strict=True))
    return sum(map(abs, gaps)) / max(1, len(true) - 1)


def rsnod(predicted: Shares, true: Shares) -> float:
    """Root symmetric normalised order-aware divergence."""
    weights = order_weights(predicted, true)
    return sqrt(sum(weight * gap**2 for weight, gap in zip(weights, map(sub, predicted, true), strict=True)))


def order_weights(predicted: Shares, true: Shares) -> Sequence[float]:
    """What each bin's squared error counts for in RSNOD: its mean distance from the bins that either side uses."""
    return _weights(
        len(true), *(tuple(at for at, share in enumerate(side) if share > 0) for side in (predicted, true))
    )


@lru_cache(maxsize=1 << 12)
def _weights(bins: int, *used: tuple[int, ...]) -> tuple[float, ...]:
    apart = (sum(sum(abs(at - other) for other in some) / len(some) for some in used) for at in range(bins))
    return tuple(distance / 2 / max(1, bins - 1) for distance in apart)


def rnss(predicted: Shares, true: Shares) -> float:
    """Root normalised sum of squares."""
    return dist(predicted, true) / sqrt(2)


def jsd(predicted: Shares, true: Shares) -> float:
    """Jensen-Shannon divergence in bits, of which no root is taken."""
    pairs = zip(predicted, true, strict=True)
    return max(0.0, sum(share * log2(2 * share / (p + q)) for p, q in pairs for share in (p, q) if share) / 2)
