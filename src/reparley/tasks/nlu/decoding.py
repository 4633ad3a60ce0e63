"""The likeliest well-formed sequence of tags."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

OUTSIDE = 0


def opening(slot: int) -> int:
    """The number of a slot's `B-` tag. Its `I-` tag is the next."""
    return 1 + 2 * slot


def best_spans(scores: NDArray[np.float32], joined: Sequence[bool]) -> list[tuple[int, int, int]]:
    """The first word, last word and slot of each span, by Viterbi's search over words × tags.

    An `I-` only continues its own slot, and no span starts or ends between a `joined` word and the one before it.
    """
    tags = np.arange(scores.shape[1])
    inner = tags[2::2]
    best = np.where(tags == OUTSIDE, 0.0, -np.inf)
    trail = []
    for at, row in enumerate(scores):
        came_from = np.full(len(tags), best.argmax())
        came_from[inner] = inner - (best[inner - 1] > best[inner])
        if bound := at and joined[at]:
            came_from[OUTSIDE] = OUTSIDE
        best = best[came_from] + row
        if bound:
            best[1::2] = -np.inf
        trail.append(came_from)

    spans, tag, last = [], int(best.argmax()), None
    for at in reversed(range(len(scores))):
        if tag != OUTSIDE and last is None:
            last = at
        if tag % 2 and last is not None:
            spans.append((at, last, tag // 2))
            last = None
        tag = int(trail[at][tag])
    return spans[::-1]
