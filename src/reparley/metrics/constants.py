"""Baselines that read no text: one distribution, which is given as the answer to everything."""

from collections.abc import Callable, Mapping, Sequence
from math import exp, log
from operator import sub

from reparley.metrics.distances import Distance, Shares, jsd, nmd, order_weights, rsnod, shares

Sample = Mapping[tuple[float, ...], float]
"""True distributions, each with the weight that it has in a score."""

_ROUNDS = 200
_SETTLED = 1e-6
_TINY = 1e-9


def uniform(bins: int) -> Shares:
    return shares([1] * bins)


def mean(sample: Sample) -> Shares:
    return shares([_weighted(column, sample) for column in zip(*sample, strict=True)])


def best(sample: Sample, distance: Distance) -> Shares:
    """The distribution at the least mean distance from a sample."""
    if distance is nmd:
        return _median(sample)
    if distance is jsd:
        return _settle(mean(sample), lambda now: _toward_midpoints(now, sample))
    if distance is rsnod:
        return min(_trimmed(sample), key=lambda constant: risk(constant, sample, rsnod))
    return _geometric_median(sample, mean(sample), [[1.0] * len(true) for true in sample])


def risk(constant: Shares, sample: Sample, distance: Distance) -> float:
    return _weighted([distance(constant, true) for true in sample], sample) / sum(sample.values())


def _weighted(values: Sequence[float], sample: Sample) -> float:
    return sum(value * weight for value, weight in zip(values, sample.values(), strict=True))


def _median(sample: Sample) -> Shares:
    """NMD adds up the gaps between cumulative shares, so each of those is best at its own median."""

    def middle(bins: int) -> float:
        left = sum(sample.values()) / 2
        for share, weight in sorted((sum(true[:bins]), weight) for true, weight in sample.items()):  # noqa: B007
            if (left := left - weight) <= 0:
                break
        return share

    edges = [middle(bins) for bins in range(len(next(iter(sample))) + 1)]
    return shares(list(map(sub, edges[1:], edges)))


def _toward_midpoints(now: Shares, sample: Sample) -> Shares:
    """With the midpoints held still, JSD is least at their geometric mean."""
    total = sum(sample.values())
    logs = ([log(max(share + true[at], _TINY)) for true in sample] for at, share in enumerate(now))
    return shares([exp(_weighted(some, sample) / total) for some in logs])


def _trimmed(sample: Sample) -> list[Shares]:
    """RSNOD jumps when a bin is emptied. So fit ever fewer bins, each time without the end that matters less."""

    def fitted(used: range) -> Shares:
        start = shares([float(at in used) for at in range(len(everything))])
        return _geometric_median(sample, start, [order_weights(start, true) for true in sample])

    used = everything = range(len(next(iter(sample))))
    found = [fitted(used)]
    while len(used) > 1:
        narrower = {some: fitted(some) for some in (used[1:], used[:-1])}
        used = min(narrower, key=lambda some: risk(narrower[some], sample, rsnod))
        found.append(narrower[used])
    return found


def _geometric_median(sample: Sample, start: Shares, weights: Sequence[Sequence[float]]) -> Shares:
    """Weiszfeld's rounds, for distances that weigh each bin's squared error. Bins that start empty stay so."""
    if len(used := [at for at, share in enumerate(start) if share]) == 1:
        return start

    def closer(now: Shares) -> Shares:
        pulls, targets = dict.fromkeys(used, 0.0), dict.fromkeys(used, 0.0)
        for (true, weight), by_bin in zip(sample.items(), weights, strict=True):
            away = sum(each * gap * gap for each, gap in zip(by_bin, map(sub, now, true), strict=True)) ** 0.5
            for at in used:
                pulls[at] += (pull := weight * by_bin[at] / max(away, _TINY))
                targets[at] += pull * true[at]
        spare = (1 - sum(targets[at] / pulls[at] for at in used)) / sum(1 / pulls[at] for at in used)
        return shares(
            [max(_TINY, (targets[at] + spare) / pulls[at]) if at in pulls else 0 for at in range(len(now))]
        )

    return _settle(start, closer)


def _settle(now: Shares, step: Callable[[Shares], Shares]) -> Shares:
    for _ in range(_ROUNDS):
        before, now = now, step(now)
        if max(map(abs, map(sub, now, before))) < _SETTLED:
            break
    return now
