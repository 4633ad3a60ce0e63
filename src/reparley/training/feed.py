"""The training data: a corpus, with fresh copies in each epoch, as an endless stream of batches."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice
from random import Random
from typing import Any

from reparley.backends.batching import chunks
from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue
from reparley.pipeline.augment import Augmented, augment
from reparley.pipeline.recipe import Recipe
from reparley.training.learner import Example, Learner

POOL = 200_000
"""Examples that are shuffled together. It bounds the memory that a large corpus takes."""
_BUCKET = 24
"""Batches that are cut from one run of examples sorted by length."""
_MOST_COPIES = 31
_SAMPLED = 300
_PASSES = 4
"""Epochs that the default number of copies leaves room for, so that the originals are seen that often."""


def copies_for(examples: int, budget: int) -> int:
    """The copies in an epoch when `budget` examples will be trained on: the less data, the more."""
    return max(1, min(_MOST_COPIES, budget // (examples * _PASSES) - 1))


@dataclass(frozen=True)
class Feed:
    """What each epoch consists of. It depends on nothing but these fields and the epoch's number."""

    corpus: Corpus
    seed: int
    recipe: Recipe | None = None

    def epoch(self, number: int) -> Iterable[Dialogue]:
        if self.recipe is None:
            return self.corpus
        parts = self._augmented.run.parts(Random(f"{self.seed} {number}").getrandbits(63))
        return (dialogue for part in parts for dialogue in part.dialogues)

    def sample(self) -> Iterator[Dialogue]:
        """All originals, and enough of the first epoch's copies to show what a recipe adds to them."""
        yield from self.corpus
        if self.recipe:
            yield from islice((dialogue for dialogue in self.epoch(0) if dialogue.origin), _SAMPLED)

    @cached_property
    def _augmented(self) -> Augmented:
        return augment(self.corpus, recipe=self.recipe, seed=self.seed)

    def batches(self, learner: Learner[Any, Example]) -> Iterator[list[Example]]:
        """Batches of like length in a random order, all of them full."""
        size, rng = learner.settings.batch, Random(self.seed)
        waiting: list[Example] = []
        for pool in self._pools(learner, rng):
            waiting += pool
            ready = len(waiting) - len(waiting) % size
            for bucket in chunks(waiting[:ready], size * _BUCKET):  # never across epochs, or twins would meet
                batches = list(chunks(sorted(bucket, key=learner.length), size))
                yield from rng.sample(batches, len(batches))
            del waiting[:ready]

    def _pools(self, learner: Learner[Any, Example], rng: Random) -> Iterator[list[Example]]:
        only: list[Example] = []  # all examples, if they fit in one pool and are the same in every epoch
        for number in count():
            if only:
                yield rng.sample(only, len(only))
                continue
            examples = (example for some in chunks(self.epoch(number)) for example in learner.examples(some))
            for at, pool in enumerate(chunks(examples, POOL)):
                only = pool if at == 0 and self.recipe is None else []
                yield rng.sample(pool, len(pool))
