"""`tune`: a search for the recipe that suits a corpus, which keeps the default unless another is really better."""

from collections.abc import Mapping
from itertools import islice, takewhile
from math import isfinite
from numbers import Real
from os import PathLike
from pathlib import Path
from random import Random
from statistics import fmean
from time import time
from typing import TYPE_CHECKING

from msgspec.structs import replace

from reparley.backends.extras import require
from reparley.backends.progress import Progress
from reparley.dialogue.corpus import Corpus
from reparley.errors import InputError, ReparleyError
from reparley.formats.output import refuse_unsafe, staged
from reparley.metrics.tally import sense
from reparley.pipeline.augment import check_seed
from reparley.pipeline.inputs import CorpusLike, as_corpus
from reparley.pipeline.recipe import Recipe, as_document
from reparley.pipeline.survey import well_formed
from reparley.report.results import Tuning
from reparley.report.wording import measure
from reparley.studies.runner import runner_for
from reparley.studies.search_space import usable_methods
from reparley.studies.shots import holding, in_memory
from reparley.studies.statistics import over_folds
from reparley.studies.verdict import change
from reparley.tasks import find_task
from reparley.tasks.base import Task
from reparley.tasks.plan import plan

if TYPE_CHECKING:
    from reparley.studies.search import Search

_MOST_EXAMPLES = 3000
"""A short training sees no more than these, so a larger corpus is sampled."""
_TRIED_ON = 12
"""Dialogues on which a method is tried, to see whether it can change any."""
_SPARE_SECONDS = 2
"""Kept back for stopping the workers and writing the file."""


def tune(
    task: str,
    train: CorpusLike,
    output: str | PathLike[str] | None = None,
    *,
    minutes: float = 10,
    neural: bool = False,
    model: str | None = None,
    settings: Mapping[str, object] | None = None,
    start: str | PathLike[str] | None = None,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Tuning:
    """Search for methods, weights and an amount, on folds of the training data, and write the recipe to `output`.

    Args:
        output: A `.yaml` file, for the `recipe` of `augment`, `train` and `lift`.
        minutes: The time by which it returns, counted from the call.
        neural: Try the methods that need a model too.
        progress: Called with the seconds that have passed and their total.

    The other arguments are those of `lift`.
    """
    began, seed = time(), check_seed(seed)
    if not isinstance(minutes, Real) or not isfinite(seconds := 60 * float(minutes)) or seconds <= 0:
        raise ReparleyError(f"--minutes must be a number above 0, not {minutes!r}")
    if neural:
        require("neural", "tune --neural")
    settings = {**find_task(task).compared, **(settings or {})}
    planned = plan(task, recipe="default", model=model, settings=settings, start=start)
    assert planned.recipe

    from reparley.studies.search import Search  # it needs the extra, which `plan` has checked for

    whole, file = as_corpus(train), None if output is None else Path(output)
    if file:
        if file.suffix not in (".yaml", ".yml"):
            raise InputError(file, "a recipe is a YAML file; give it the suffix .yaml")
        refuse_unsafe(file, whole.inputs, force=force, replaceable=tuple, is_folder=False)
    corpus, deadline = _sample(planned.task, whole, seed), began + seconds - _SPARE_SECONDS
    clock = progress and (lambda *_: progress(int(min(time() - began, seconds)), max(1, int(seconds))))
    with runner_for(None, workers, clock, scheduler) as runner:
        search = Search(planned, corpus, runner, seed, deadline)
        usable = usable_methods(holding(corpus, islice(corpus, _TRIED_ON)), neural=neural)
        if methods := list(takewhile(lambda _: time() < deadline, usable)):
            search.pick(methods, planned.recipe)
        elif time() < deadline:
            raise ReparleyError("no method can change these dialogues; `reparley augment` says why")
        result = replace(_judge(search, planned.recipe), seconds=round(time() - began, 1))
    if file:
        _write(result, file, whole, force)
    return result


def _sample(task: Task, corpus: Corpus, seed: int) -> Corpus:
    """Labelled originals in a random order."""
    corpus = well_formed(in_memory(corpus.where(lambda d: not (d.held_out or d.origin))), [])
    task.require_labels(corpus)
    labelled = list(filter(task.is_labelled, corpus))
    most = max(60, _MOST_EXAMPLES * len(labelled) // max(1, sum(map(task.size, labelled))))
    return holding(corpus, Random(seed).sample(labelled, min(most, len(labelled))))


def _judge(search: "Search", default: Recipe) -> Tuning:
    """The best of many noisy scores is too high, so the winner must beat the default on every other fold."""
    count = len(search.scored)
    kept = Tuning(metric=search.metric, recipe=as_document(default), improved=False, summary="", candidates=count)
    if count < 2:
        return replace(
            kept, summary="The default recipe is kept: there was no time to try others. Give more --minutes."
        )
    winner, _ = max(search.scored, key=lambda scored: sense(search.metric) * scored[1])
    tried = f"{count} recipes, with {search.steps:,} updates for each model"
    if winner is default:
        return replace(kept, summary=f"The default recipe is kept: it was the best of {tried}.")
    if (confirming := search.confirm(winner)) is None:
        said = f"time ran out before the best of {tried}, could be confirmed. Give more --minutes"
        return replace(kept, summary=f"The default recipe is kept: {said}.")
    gains = [sense(search.metric) * (new - old) for old, new in zip(*confirming, strict=True)]
    gain, wins = over_folds(gains), sum(each > 0 for each in gains)
    improved = wins == len(gains)
    return replace(
        kept,
        recipe=as_document(winner if improved else default),
        improved=improved,
        summary=f"{'A better recipe is found' if improved else 'The default recipe is kept'}: the best of {tried}, "
        f"beat the default on {wins} of the {len(gains)} folds that did not pick it, with "
        f"{change(search.metric, gain)} in {measure(search.metric, capital=False)} there.",
        default=fmean(confirming[0]),
        winner=fmean(confirming[1]),
        gain=gain.mean,
        interval=gain.interval,
    )


def _write(result: Tuning, file: Path, corpus: Corpus, force: bool) -> None:
    from ruamel.yaml import YAML

    with (
        staged([file], corpus.inputs, force=force, replaceable=tuple) as (output,),
        output.main("").open("w", encoding="utf-8") as text,
    ):
        text.write(f"# {result.summary}\n")
        YAML(pure=True).dump(result.as_dict()["recipe"], text)
