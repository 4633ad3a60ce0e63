"""A pass over a corpus: gets each shard from the journal, this process or the workers, and joins them in order."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby
from os import PathLike
from typing import Any

from reparley import __version__
from reparley.backends.progress import Progress
from reparley.dialogue.corpus import Corpus, Part
from reparley.dialogue.model import Dialogue, Row
from reparley.errors import ReparleyError
from reparley.methods import REGISTRY, find_method, method_names
from reparley.methods.base import Context, Method
from reparley.pipeline import workers
from reparley.pipeline.identity import fingerprint, of_recipe
from reparley.pipeline.journal import Journal
from reparley.pipeline.parcel import pack, unpack
from reparley.pipeline.recipe import Recipe
from reparley.pipeline.seen import Seen
from reparley.pipeline.shards import TURNS, Job, Shard
from reparley.pipeline.summary import Copied, Summary
from reparley.pipeline.survey import Survey, survey
from reparley.pipeline.values_file import read_values
from reparley.pipeline.workers import Where

Given = str | PathLike[str] | Mapping[str, Any]

_WORTH_A_WORKER = 500_000
"""Turns × copies × methods: some five seconds of work, against the one that a worker takes to start."""
_MOST_WORKERS = 8
"""Unasked. One process reads and writes for all, and cannot keep more of them busy."""
_WORKER_MEMORY = 1 << 29


@dataclass
class Run:
    corpus: Corpus
    test: Corpus | None
    recipe: Recipe
    insisted: bool
    """The caller named each method, so one that cannot run is an error."""
    copies: int
    values: Given | None
    seed: int
    originals: bool
    where: Where
    progress: Progress | None
    summary: Summary | None = None
    """Of the latest pass that reached the end."""

    def parts(self, seed: int | None = None, journal: Journal | None = None) -> Iterator[Part]:
        """With another `seed`, other copies, from the models and pools that this process has loaded already."""
        where = self._place() if seed is None else Where(1)
        shards = self._joined(self.seed if seed is None else seed, where, journal if self._is_long else None)
        for (_, file), group in groupby(shards, lambda done: done[0][:2]):
            dialogues, skipped = chain.from_iterable(some for _, some in group), list[Dialogue]()
            yield Part(file, chain(dialogues, skipped))
            skipped += dialogues  # for a caller that takes the next part before it has read this one

    @property
    def given(self) -> dict[str, list[Row]]:
        """The user's own values, by domain."""
        return self._job.context.given

    @cached_property
    def _survey(self) -> Survey:
        found = survey(self.corpus, any(method.draws_on_corpus for method in self.recipe.methods))
        if self.insisted and found.rated:
            _refuse_spoilers(self.recipe.methods, found.rated)
        found.originals.bar(self.test or ())
        return found

    @cached_property
    def _job(self) -> Job:
        found = self._survey
        given = {} if self.values is None else read_values(self.values, found.inventory)
        context = Context(found.inventory, self.copies, self.seed, given, found.sample)
        return Job(self.recipe.methods, self.recipe.combine, context, found.originals)

    @property
    def _is_long(self) -> bool:
        """And so worth a journal."""
        return bool(self._survey.digest) and (self._job.batched or self._survey.turns * self.copies > 4 * TURNS)

    def _place(self) -> Where:
        found, methods = self._survey, self.recipe.methods
        if not found.digest:
            return Where(1)
        if self.where != Where():
            return self.where
        wanted = min(found.turns * self.copies * len(methods) // _WORTH_A_WORKER, _MOST_WORKERS)
        if wanted < 2 or self._job.batched or not all(map(_is_installed, methods)):
            return Where(1)  # each worker would load a model of its own, or lack what the caller's code has set up
        return Where(min(wanted, workers.room_for(_WORKER_MEMORY)))

    def _joined(
        self, seed: int, where: Where, journal: Journal | None
    ) -> Iterator[tuple[Shard, Iterator[Dialogue]]]:
        job, seen, total = self._job, Seen(self._job.originals), self._survey.dialogues
        summary = Summary(used_model=any(method.extra in ("neural", "llm") for method in job.methods))

        def admitted(shard: Shard, results: Iterable[Copied], journal: Journal | None) -> Iterator[Dialogue]:
            final = []
            for source, copied in zip(shard.dialogues, results, strict=True):
                while not seen.admit(copied.claims):  # a worker could not know of an earlier source's copies
                    (copied,) = job.copy([source], seen, seed)
                final.append(copied)
                summary.add(source, copied, self.copies)
                if self.originals or source.held_out:
                    yield source
                yield from copied.copies
                if self.progress:
                    self.progress(summary.read, total)
            if journal:
                journal.add(pack(shard.dialogues, final))

        shards = job.cut(self.corpus)
        for entry, shard in zip(journal.resume(self._fingerprint()) if journal else (), shards, strict=False):
            yield shard, admitted(shard, unpack(shard.dialogues, entry), None)
        if where == Where(1):
            for shard in shards:
                yield shard, admitted(shard, job.copy(shard.dialogues, seen, seed), journal)
        else:
            with workers.start(job, where) as pool:
                for shard, result in pool.ahead(shards, Shard.packed):
                    yield shard, admitted(shard, unpack(shard.dialogues, result), journal)
        self.summary = summary

    def _fingerprint(self) -> str:
        corpus, job = self.corpus, self._job
        companions = repr((corpus.schema, corpus.database, corpus.knowledge, job.context.given))
        settings = of_recipe(self.recipe), self.copies, self.seed, sorted(job.originals.barred)
        return fingerprint(__version__, self._survey.digest, companions, *settings)


def _is_installed(method: Method) -> bool:
    return method.name in method_names() and type(method) is find_method(method.name)


def _refuse_spoilers(methods: Sequence[Method], rated: int) -> None:
    if causes := [f"`{method.name}` {method.spoils_ratings}" for method in methods if method.spoils_ratings]:
        usable = [name for name in REGISTRY if not find_method(name)().spoils_ratings]
        raise ReparleyError(
            f"--only: the input has rated dialogues ({rated:,}), whose ratings would no longer hold: "
            f"{'; '.join(causes)}. Leave out --only, as recipes skip such methods, or use {', '.join(usable)}"
        )
