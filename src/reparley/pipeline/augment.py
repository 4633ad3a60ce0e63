"""The main job: a corpus in, and a lazy corpus of its dialogues and their copies out."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from reparley.backends.extras import require
from reparley.dialogue.corpus import Corpus, Part
from reparley.dialogue.excuses import real_faults
from reparley.dialogue.model import Dialogue
from reparley.dialogue.source import Source
from reparley.errors import InputError, ReparleyError
from reparley.methods import REGISTRY, find_method
from reparley.methods.base import Context, Method, Prepare
from reparley.pipeline.candidate import Step
from reparley.pipeline.copier import Copier
from reparley.pipeline.holdout import split
from reparley.pipeline.inputs import CorpusLike, as_corpus
from reparley.pipeline.recipe import RecipeLike, check_copies, load_recipe
from reparley.pipeline.summary import Summary
from reparley.pipeline.survey import Survey, survey
from reparley.pipeline.values_file import read_values

COPIES = 4
BATCH = 256
"""Dialogues that a method prepares at once, so that a model can fill its batches across them."""
SMALL_BATCH = 4
"""Without a model, few enough that their analyses are freed before the garbage collector has to walk them."""

Given = str | PathLike[str] | Mapping[str, Any]
Progress = Callable[[int, int], object]
"""Is told how many source dialogues are done, and how many there are."""


@dataclass(frozen=True, kw_only=True)
class Augmented(Corpus):
    """A corpus whose copies are made while it is iterated, and are the same each time."""

    run: "_Run" = field(repr=False)
    test: Corpus | None = field(default=None, repr=False)
    """What `holdout` set aside, untouched."""

    @property
    def sources(self) -> Corpus:
        """The dialogues that the copies are made from."""
        return self.run.corpus

    @property
    def summary(self) -> Summary:
        """The count of a whole pass. Ask after writing or iterating, or a pass is made just to count."""
        if self.run.summary is None:
            for _ in self:
                pass
        return self.run.summary or Summary()


def augment(
    corpus: CorpusLike,
    *,
    copies: int | None = None,
    recipe: RecipeLike | None = None,
    only: str | Iterable[str] | None = None,
    values: Given | None = None,
    seed: int = 0,
    originals: bool = True,
    holdout: float | None = None,
    progress: Progress | None = None,
) -> Augmented:
    """Each dialogue followed by up to `copies` new ones whose labels are still right.

    Args:
        corpus: A corpus, a file or folder, or dialogues: objects, dicts or a data frame.
        copies: How many new dialogues to ask for, for each source. Left out, it is the recipe's, or 4.
        recipe: A built-in recipe's name, a YAML file, or a list of methods. Left out, it is `default`.
        only: Run just these methods, with their settings in `recipe` if that is given and has them.
            One that would change a rating is refused on rated dialogues, where a recipe would skip it.
        values: Your own values for the `values` method, as a JSON, YAML or CSV file or a mapping.
        seed: The same seed gives the same copies.
        originals: Whether to keep the source dialogues. Held-out ones stay, if the output can mark them.
        holdout: The share of the dialogues to set aside first, as `test`. They give no copy, value or turn.
        progress: Called with the number of sources done and their total.

    Arguments are checked at once. The dialogues are not read until the result is written or iterated.
    """
    methods, recipe_file, combine, usual = load_recipe(recipe, only)
    copies, seed = (usual or COPIES) if copies is None else check_copies(copies), check_seed(seed)
    for method in methods:
        if method.extra:
            require(method.extra, method.name)
    if values is not None and all(method.name not in ("values", "entities") for method in methods):
        raise ReparleyError("--values is for the `values` and `entities` methods, which this run leaves out")
    values_file = Path(values) if isinstance(values, str | PathLike) else None
    if values_file and not values_file.exists():
        raise InputError(values_file, "no such file")
    corpus, test = (as_corpus(corpus), None) if holdout is None else split(corpus, holdout, seed=seed)
    run = _Run(corpus, test, methods, only is not None, combine, copies, values, seed, originals, progress)
    return Augmented(
        parts=run.parts,
        schema=corpus.schema,
        database=corpus.database,
        knowledge=corpus.knowledge,
        format=corpus.format,
        inputs=(*corpus.inputs, *filter(None, (recipe_file, values_file))),
        extra=corpus.extra,
        for_training=True,
        run=run,
        test=test,
    )


def check_seed(seed: object) -> int:
    """The seed that a caller gave, which may be NumPy's."""
    if not isinstance(seed, Integral) or not -(2**63) <= int(seed) < 2**63:
        raise ReparleyError(f"--seed must be a whole number that fits in 64 bits, not {seed!r}")
    return int(seed)


def _refuse_spoilers(methods: Sequence[Method], rated: int) -> None:
    if causes := [f"`{method.name}` {method.spoils_ratings}" for method in methods if method.spoils_ratings]:
        usable = [name for name in REGISTRY if not find_method(name)().spoils_ratings]
        raise ReparleyError(
            f"--only: the input has rated dialogues ({rated:,}), whose ratings would no longer hold: "
            f"{'; '.join(causes)}. Leave out --only, as recipes skip such methods, or use {', '.join(usable)}"
        )


class _Started(NamedTuple):
    """What all passes of a run share."""

    survey: Survey
    context: Context
    prepares: list[Prepare]


@dataclass
class _Run:
    corpus: Corpus
    test: Corpus | None
    methods: Sequence[Method]
    insisted: bool
    """The caller named each method, so one that cannot run is an error."""
    combine: bool
    copies: int
    values: Given | None
    seed: int
    originals: bool
    progress: Progress | None
    summary: Summary | None = None
    """Of the latest pass that reached the end."""

    @cached_property
    def _started(self) -> _Started:
        found, given = survey(self.corpus, any(method.draws_on_corpus for method in self.methods)), {}
        if self.insisted and found.rated:
            _refuse_spoilers(self.methods, found.rated)
        if self.values is not None:
            given = read_values(self.values, found.inventory)
        context = Context(found.inventory, self.copies, self.seed, given, self.corpus)
        return _Started(found, context, [method.start(context) for method in self.methods])

    def parts(self, seed: int | None = None) -> Iterator[Part]:
        """With another `seed`, other copies, from the models and pools that are loaded already."""
        context = self._started.context if seed is None else replace(self._started.context, seed=seed)
        copier = Copier(context, self._started.survey.originals.copy(), self.combine)
        copier.seen.bar(self.test or ())
        copier.summary.used_model = any(method.extra in ("neural", "llm") for method in self.methods)
        for part in self.corpus.parts():
            yield Part(part.file, self._stream(iter(part.dialogues), copier))

    def _stream(self, dialogues: Iterator[Dialogue], copier: Copier) -> Iterator[Dialogue]:
        summary, total = copier.summary, self._started.survey.dialogues
        size = BATCH if any(method.extra for method in self.methods) else SMALL_BATCH
        schema, directory = self.corpus.schema, self._started.context.inventory.directory
        while batch := [Source(dialogue, schema, directory) for dialogue in islice(dialogues, size)]:
            copied = [source for source in batch if not source.dialogue.held_out]
            steps: dict[Source, list[Step]] = {source: [] for source in copied}
            for method, prepare in zip(self.methods, self._started.prepares, strict=True):
                offered = list(filter(method.suits, copied))
                for source, draw in zip(offered, prepare(offered) if offered else (), strict=True):
                    steps[source].append(Step(method, prepare, draw))
            for source in batch:
                if self.originals or source.dialogue.held_out:
                    yield source.dialogue
                if source.dialogue.held_out:
                    summary.held_out += 1
                else:
                    summary.not_english += len(steps[source]) < len(self.methods) and not source.english
                    if source.rated:
                        summary.skipped_as_rated.update(m.name for m in self.methods if m.spoils_ratings)
                    made = summary.new
                    yield from copier.copies(source, steps.pop(source))
                    if summary.new - made < self.copies and source.english:
                        summary.short_in_english += 1
                        summary.short_of_values += not source.labels
                summary.read += 1
                for fault in real_faults(source):
                    summary.input_faults[fault.kind] += 1
                if self.progress:
                    self.progress(summary.read, total)
        if summary.read == total:
            self.summary = summary
