"""Feeds a model inputs of like length together, so that little of its work goes on padding."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

In = TypeVar("In")
Out = TypeVar("Out")


def chunks(items: Iterable[In], size: int = 256) -> Iterator[list[In]]:
    """Lists of `size` items, and then the rest."""
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def map_batched(
    run: Callable[[list[In]], Sequence[Out]], inputs: Sequence[In], length: Callable[[In], int], tokens: int
) -> list[Out]:
    """Apply `run` to batches of at most `tokens`, padding included. Outputs come in the order of `inputs`."""
    outputs: dict[int, Out] = {}
    for batch in _batches(list(map(length, inputs)), tokens):
        outputs.update(zip(batch, run([inputs[at] for at in batch]), strict=True))
    return [outputs[at] for at in range(len(inputs))]


def _batches(lengths: list[int], tokens: int) -> Iterator[list[int]]:
    """Positions, shortest first. An input longer than `tokens` is a batch by itself."""
    batch: list[int] = []
    for at in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[at] > tokens:
            yield batch
            batch = []
        batch.append(at)
    if batch:
        yield batch


def in_step(rows: Sequence[Sequence[In]]) -> Iterator[dict[int, In]]:
    """The first item of every row, then the second of those that have one, and so on; each by its row's number."""
    for step in range(max(map(len, rows), default=0)):
        yield {number: row[step] for number, row in enumerate(rows) if step < len(row)}
