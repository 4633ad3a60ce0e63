"""What pre-training hides of a text, and how BERT and T5 are asked to restore it. Pure functions on token ids."""

from collections.abc import Callable, Container, Sequence
from itertools import groupby
from random import Random

SHARE = 0.15
LONGEST_SPAN = 5
UNSCORED = -1

Pair = tuple[list[int], list[int]]
"""The tokens that a model reads, and its targets."""


def scattered(length: int, rng: Random) -> list[bool]:
    """Each position on its own."""
    return [rng.random() < SHARE for _ in range(length)]


def periodic(length: int, rng: Random) -> list[bool]:
    """Spans of one drawn size, evenly spaced from a drawn offset."""
    size = rng.randint(1, LONGEST_SPAN)
    period = round(size / SHARE)
    offset = rng.randrange(period)
    return [(at + offset) % period < size for at in range(length)]


OBJECTIVES: dict[str, Callable[[int, Random], list[bool]]] = {"span": periodic, "token": scattered}


def choose(objective: str, tokens: Sequence[int], special: Container[int], rng: Random) -> list[bool]:
    """The positions to hide, which never hold a special token. A short text may have none."""
    drawn = OBJECTIVES[objective](len(tokens), rng)
    return [hidden and token not in special for token, hidden in zip(tokens, drawn, strict=True)]


def masked(tokens: Sequence[int], chosen: Sequence[bool], disguise: Callable[[int], int]) -> Pair:
    """For BERT: chosen tokens are disguised in place, and only they are scored."""
    pairs = list(zip(tokens, chosen, strict=True))
    return [disguise(t) if hidden else t for t, hidden in pairs], [t if hidden else UNSCORED for t, hidden in pairs]


def mostly_mask(token: int, mask: int, ordinary: Sequence[int], rng: Random) -> int:
    """BERT's own disguise: the mask eight times in ten, a random token once, and once the token itself."""
    draw = rng.random()
    return mask if draw < 0.8 else rng.choice(ordinary) if draw < 0.9 else token


def corrupted(tokens: Sequence[int], chosen: Sequence[bool], sentinels: Sequence[int], end: int) -> Pair:
    """For T5: each chosen run becomes the next sentinel, and the target lists each sentinel with its run.

    Runs beyond the last sentinel stay as they are.
    """
    source, target, unused = list[int](), list[int](), iter(sentinels)
    for hidden, pairs in groupby(zip(tokens, chosen, strict=True), key=lambda pair: pair[1]):
        run = [token for token, _ in pairs]
        if hidden and (sentinel := next(unused, None)) is not None:
            source.append(sentinel)
            target += [sentinel, *run]
        else:
            source += run
    return source, [*target, end]
