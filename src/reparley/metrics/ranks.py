"""How well predicted ratings put dialogues in order."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from math import sqrt

Pairs = Mapping[tuple[float, float], float]
"""How many dialogues have each true and predicted rating."""

_WORST = 0.1


def spearman(pairs: Pairs) -> float | None:
    """Spearman's correlation, with ties at their mean rank. None if either side rates all dialogues alike."""
    centre = sum(pairs.values()) / 2
    ranks = [{value: below + tied / 2 - centre for value, below, tied in _ladder(pairs, side)} for side in (0, 1)]

    def moment(one: int, other: int) -> float:
        return sum(count * ranks[one][pair[one]] * ranks[other][pair[other]] for pair, count in pairs.items())

    return moment(0, 1) / sqrt(moment(0, 0) * moment(1, 1)) if min(map(len, ranks)) > 1 else None


def worst_tenth_found(pairs: Pairs) -> float:
    """The share of the worst-rated tenth that is in the predicted worst tenth: 0.1 by chance. Ties share places."""
    places = _WORST * sum(pairs.values())
    true, predicted = (
        {value: min(1.0, max(0.0, (places - below) / tied)) for value, below, tied in _ladder(pairs, side)}
        for side in (0, 1)
    )
    return sum(count * true[one] * predicted[other] for (one, other), count in pairs.items()) / places


def _ladder(pairs: Pairs, side: int) -> Iterator[tuple[float, float, float]]:
    """Each value of one side, with the number of dialogues below it and at it."""
    counts, below = defaultdict[float, float](float), 0.0
    for pair, count in pairs.items():
        counts[pair[side]] += count
    for value, tied in sorted(counts.items()):
        yield value, below, tied
        below += tied
