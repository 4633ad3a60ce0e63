"""The main job: a corpus in, and a lazy corpus of its dialogues and their copies out."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from numbers import Integral
from os import PathLike
from pathlib import Path

from reparley.backends.extras import require
from reparley.backends.progress import Progress
from reparley.dialogue.corpus import Corpus
from reparley.errors import InputError, ReparleyError
from reparley.methods.base import Method
from reparley.pipeline.holdout import split
from reparley.pipeline.inputs import CorpusLike, as_corpus
from reparley.pipeline.journal import Journal
from reparley.pipeline.recipe import RecipeLike, check_copies, load_recipe
from reparley.pipeline.run import Given, Run
from reparley.pipeline.summary import Summary
from reparley.pipeline.workers import Where, check_where

COPIES = 4


@dataclass(frozen=True, kw_only=True)
class Augmented(Corpus):
    """A corpus whose copies are made while it is iterated, and are the same each time."""

    run: Run = field(repr=False)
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

    def resumable(self, journal: Journal) -> "Augmented":
        """The same corpus, which keeps its finished shards in `journal` and takes up those that are there."""
        return replace(self, parts=partial(self.run.parts, journal=journal))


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
    workers: int | None = None,
    scheduler: str | None = None,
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
        workers: Processes to copy in. Left out, one, unless the work is long enough to gain from more.
        scheduler: The address of a Dask scheduler, whose workers are to copy instead.
        progress: Called with the number of sources done and their total.

    Arguments are checked at once. The dialogues are not read until the result is written or iterated.
    """
    methods, recipe_file, _, usual = loaded = load_recipe(recipe, only)
    where = check_where(workers, scheduler)
    copies, seed = (usual or COPIES) if copies is None else check_copies(copies), check_seed(seed)
    for method in methods:
        if method.extra:
            require(method.extra, method.name)
        if where not in (Where(), Where(1)):
            _refuse_unsendable(method)
    if values is not None and all(method.name not in ("values", "entities") for method in methods):
        raise ReparleyError("--values is for the `values` and `entities` methods, which this run leaves out")
    values_file = Path(values) if isinstance(values, str | PathLike) else None
    if values_file and not values_file.exists():
        raise InputError(values_file, "no such file")
    corpus, test = (as_corpus(corpus), None) if holdout is None else split(corpus, holdout, seed=seed)
    run = Run(corpus, test, loaded, only is not None, copies, values, seed, originals, where, progress)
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


def _refuse_unsendable(method: Method) -> None:
    if method.extra == "llm":
        raise ReparleyError("`llm` runs in one process, to keep to its `budget`; raise `concurrency` instead")
    if (kind := type(method)).__module__ == "__main__" or "<locals>" in kind.__qualname__:
        raise ReparleyError(
            f"a worker cannot import {kind.__name__}; define it at the top of a module that is not the script, "
            "or leave out `workers` and `scheduler`"
        )


def check_seed(seed: object) -> int:
    """The seed that a caller gave, which may be NumPy's."""
    if not isinstance(seed, Integral) or not -(2**63) <= int(seed) < 2**63:
        raise ReparleyError(f"--seed must be a whole number that fits in 64 bits, not {seed!r}")
    return int(seed)
