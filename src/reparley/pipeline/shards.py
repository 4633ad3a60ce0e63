"""A corpus cut into shards, and the one function that copies a shard, wherever it runs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from msgspec import msgpack

from reparley.backends.batching import chunks
from reparley.dialogue.corpus import Corpus
from reparley.dialogue.excuses import real_faults
from reparley.dialogue.model import Dialogue
from reparley.dialogue.source import Source
from reparley.methods.base import Context, Method, Prepare
from reparley.pipeline.candidate import Step
from reparley.pipeline.copier import Copier
from reparley.pipeline.parcel import pack
from reparley.pipeline.seen import Originals, Seen
from reparley.pipeline.summary import Copied

TURNS = 4096
"""That are asked of a shard, without a model: well under a second's work."""
BATCH = 256
"""Dialogues that a method prepares at once, so that a model can fill its batches across them. They are a shard."""
SMALL_BATCH = 4
"""Without a model, few enough that their analyses are freed before the garbage collector has to walk them."""

_unpack_sources = msgpack.Decoder(list[Dialogue]).decode


class Shard(NamedTuple):
    """Dialogues that follow each other in one file."""

    part: int
    file: str
    dialogues: list[Dialogue]

    def packed(self) -> bytes:
        """As a `Job` takes it."""
        return msgpack.encode(self.dialogues)


@dataclass
class Job:
    """All that a process needs to copy any shard. Its methods start, and load their models, at the first one."""

    methods: Sequence[Method]
    combine: bool
    context: Context
    originals: Originals

    def __reduce__(self) -> tuple[type["Job"], tuple[object, ...]]:
        return Job, (self.methods, self.combine, self.context, self.originals)

    def __call__(self, shard: bytes) -> bytes:
        """`copy`, on a worker."""
        sources = _unpack_sources(shard)
        return pack(sources, self.copy(sources, Seen(self.originals), self.context.seed))

    @property
    def batched(self) -> bool:
        return any(method.extra for method in self.methods)

    def cut(self, corpus: Corpus) -> Iterator[Shard]:
        """At least one shard of each file."""
        for number, part in enumerate(corpus.parts()):
            shard, turns = Shard(number, part.file, []), 0
            for dialogue in part.dialogues:
                if len(shard.dialogues) == BATCH if self.batched else turns * self.context.copies >= TURNS:
                    yield shard
                    shard, turns = Shard(number, part.file, []), 0
                shard.dialogues.append(dialogue)
                turns += len(dialogue.turns)
            yield shard

    def copy(self, dialogues: Iterable[Dialogue], seen: Seen, seed: int) -> Iterator[Copied]:
        """What comes of each dialogue. `seen` is asked only when a dialogue's turn comes, and may learn between."""
        prepares, copier, context = self._prepares, self._copier, self.context
        for some in chunks(dialogues, BATCH if self.batched else SMALL_BATCH):
            batch = [Source(dialogue, context.corpus.schema, context.inventory.directory) for dialogue in some]
            steps: dict[Source, list[Step]] = {source: [] for source in batch if not source.dialogue.held_out}
            for method, prepare in zip(self.methods, prepares, strict=True):
                offered = list(filter(method.suits, steps))
                for source, draw in zip(offered, prepare(offered) if offered else (), strict=True):
                    steps[source].append(Step(method, prepare, draw))
            for source in batch:
                copied = Copied(faults=[fault.kind for fault in real_faults(source)])
                if (own := steps.pop(source, None)) is not None:
                    copier.copy(source, own, seen, seed, copied)
                    self._explain(source, own, copied)
                yield copied

    def _explain(self, source: Source, steps: Sequence[Step], copied: Copied) -> None:
        copied.not_english = len(steps) < len(self.methods) and not source.english
        if source.rated:
            copied.skipped_as_rated = [method.name for method in self.methods if method.spoils_ratings]
        if copied.shortfall and source.english:
            copied.short_in_english, copied.short_of_values = True, not source.labels

    @cached_property
    def _prepares(self) -> list[Prepare]:
        return [method.start(self.context) for method in self.methods]

    @cached_property
    def _copier(self) -> Copier:
        return Copier(self.context, self.combine)
