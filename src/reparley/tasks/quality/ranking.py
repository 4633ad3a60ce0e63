"""`rank`: dialogues in the order of a quality model's ratings, and a corpus of those that make the cut."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count
from math import ceil, isfinite
from os import PathLike
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from reparley.backends.batching import chunks
from reparley.backends.progress import Progress
from reparley.dialogue.corpus import Corpus, Part
from reparley.dialogue.model import Dialogue
from reparley.errors import ReparleyError, unknown
from reparley.metrics.scales import mean_rating
from reparley.pipeline.inputs import CorpusLike, as_corpus
from reparley.tasks.quality import TASK
from reparley.tasks.trained import Trained, loaded

if TYPE_CHECKING:
    from reparley.tasks.quality.rater import Rater


class Ranked(NamedTuple):
    """One dialogue's expected ratings, on the scale that the model was trained on."""

    id: str
    rating: float
    """What it is ranked by."""
    criteria: dict[str, float]
    kept: bool


class Ranking(NamedTuple):
    """What `rank` gives."""

    dialogues: list[Ranked]
    """All of them, the worst first."""
    kept: Corpus
    """In the input's order and format, and with the labels that they came with."""


def rank(
    model: Trained | str | PathLike[str],
    corpus: CorpusLike,
    *,
    criterion: str | None = None,
    best: float | None = None,
    worst: float | None = None,
    at_least: float | None = None,
    keep_originals: bool = False,
    progress: Progress | None = None,
) -> Ranking:
    """Rate dialogues with a `quality` model, and keep all of them or those that make one cut.

    Args:
        criterion: What to rank by. Left out, it is the mean of all.
        best, worst: Keep this share, such as 0.1, from that end.
        at_least: Keep those whose rating is no lower than this.
        keep_originals: Make the cut among augmented copies only, and keep every other dialogue.
        progress: Called with the number of dialogues rated and their total.
    """
    _check_cut(best, worst, at_least)
    whole, trained = as_corpus(corpus), loaded(model)
    if trained.card.task != TASK.name:
        raise ReparleyError(f"ranking needs a quality model, and this one is for {trained.card.task}")
    rated, open_to_cut = list[Ranked](), list[int]()
    for dialogue, criteria in _expected(trained, whole, progress):
        if criterion is not None and criterion not in criteria:
            raise ReparleyError(unknown("criterion", criterion, criteria))
        if dialogue.origin or not keep_originals:
            open_to_cut.append(len(rated))
        rated.append(
            Ranked(dialogue.id, criteria[criterion] if criterion else fmean(criteria.values()), criteria, True)
        )
    open_to_cut.sort(key=lambda at: rated[at].rating, reverse=worst is None)
    staying = ceil(round((best or worst or 1) * len(open_to_cut), 6))
    for place, at in enumerate(open_to_cut):
        if place >= staying or (at_least is not None and rated[at].rating < at_least):
            rated[at] = rated[at]._replace(kept=False)
    inputs = whole.inputs if isinstance(model, Trained) else (*whole.inputs, Path(model))
    return Ranking(sorted(rated, key=lambda one: one.rating), replace(_kept(whole, rated), inputs=inputs))


def _check_cut(best: float | None, worst: float | None, at_least: float | None) -> None:
    if sum(cut is not None for cut in (best, worst, at_least)) > 1:
        raise ReparleyError("give only one of --best, --worst and --at-least")
    for name, share in ("--best", best), ("--worst", worst):
        if share is not None and not 0 < share <= 1:
            raise ReparleyError(f"{name} takes a share above 0 and up to 1, such as 0.1, not {share!r}")
    if at_least is not None and not isfinite(at_least):
        raise ReparleyError(f"--at-least takes a rating, not {at_least!r}")


def _expected(
    trained: Trained, corpus: Corpus, progress: Progress | None
) -> Iterator[tuple[Dialogue, dict[str, float]]]:
    """From the model's own chances, which tell apart the dialogues that its decided answers would tie."""
    from reparley.training.hardware import predicting

    rater = cast("Rater[Any, Any]", trained.network)
    total, done = sum(1 for _ in corpus) if progress else 0, count(1)
    for some in chunks(map(TASK.blind, corpus)):
        with predicting(rater.settings):
            predicted = rater.rate(some, decided=False)
        for dialogue in predicted:
            yield dialogue, {name: mean_rating(chances) for name, chances in (dialogue.ratings or {}).items()}
            if progress:
                progress(next(done), total)


def _kept(corpus: Corpus, rated: list[Ranked]) -> Corpus:
    """By place, since ids may repeat."""

    def parts() -> Iterator[Part]:
        verdicts = iter(rated)

        def staying(dialogues: Iterable[Dialogue]) -> Iterator[Dialogue]:
            return (dialogue for dialogue in dialogues if next(verdicts).kept)

        return (Part(part.file, tuple(staying(part.dialogues))) for part in corpus.parts())

    return replace(corpus.through(iter), parts=parts)
