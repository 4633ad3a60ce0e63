"""`lift`: what a recipe gains, measured by training with it and without it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from reparley.backends.progress import Progress
from reparley.dialogue.corpus import Corpus
from reparley.errors import ReparleyError
from reparley.metrics.tally import sense
from reparley.pipeline.augment import check_seed
from reparley.pipeline.inputs import CorpusLike, as_corpus
from reparley.pipeline.recipe import RecipeLike, as_document
from reparley.pipeline.workers import check_count
from reparley.report.results import Lift, Point
from reparley.studies import verdict
from reparley.studies.domains import domains_of
from reparley.studies.exam import Exam, Outcome, pairs
from reparley.studies.publishing import ResultFolder
from reparley.studies.runner import runner_for
from reparley.studies.shots import Pool, seed_of
from reparley.studies.sides import sides
from reparley.studies.statistics import compare
from reparley.tasks import find_task
from reparley.tasks.plan import plan


def lift(
    task: str,
    train: CorpusLike,
    test: CorpusLike | None = None,
    *,
    shots: int | Iterable[int] | None = None,
    seeds: int = 3,
    recipe: RecipeLike = "default",
    copies: int | None = None,
    model: str | None = None,
    settings: Mapping[str, object] | None = None,
    start: str | PathLike[str] | None = None,
    dev: CorpusLike | None = None,
    domains: Collection[str] = (),
    ontology: bool = False,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    output: str | PathLike[str] | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Lift:
    """Train with and without a recipe on the same dialogues, seeds and number of updates, and compare.

    Args:
        test: It must not overlap with `train`. Left out, it is what `train` holds out, or else is split off it.
        shots: How many dialogues to train on, for each intent in `nlu`. Several give a learning curve.
        seeds: The number of draws. Each has its own shots and its own seed for training.
        dev: Dialogues on which each arm's best weights are picked.
        domains: Use only dialogues of these domains, or intents in `nlu`, and score only their labels.
        ontology: Let the recipe use the database and the schema's values even with `shots`.
        workers: Models to train at once. Left out, one for each core.
        scheduler: The address of a Dask scheduler, whose workers are to train instead.
        output: A folder for `lift.json` and the report. An interrupted run with one goes on where it stopped.

    The other arguments are those of `train`.
    """
    sizes, seeds, seed = _sizes(shots), check_count("--seeds", seeds, 1000), check_seed(seed)
    settings = {**find_task(task).compared, **(settings or {})}
    planned = plan(task, recipe=recipe or "default", copies=copies, model=model, settings=settings, start=start)
    if dev is not None and "patience" not in settings:  # or one arm would make fewer updates
        planned = replace(planned, settings=planned.settings.changed({"patience": planned.settings.checks}))
    assert planned.recipe

    from reparley.report.lift_page import write_lift_page  # these need the extra, which `plan` has checked for
    from reparley.studies.trial import Trial

    whole, held, watched = as_corpus(train), _optional(test), _optional(dev)
    inputs = planned.inputs(whole, held, watched)
    folder = None if output is None else ResultFolder(Path(output), inputs, force, main="lift.json")
    domains = [domains] if isinstance(domains, str) else domains
    with runner_for(folder.path if folder else None, workers, progress, scheduler) as runner:
        data = sides(planned.task, whole, held, watched, domains=domains, shots=sizes[-1], seed=seed)
        exam, pool = Exam(planned.task, data.test, domains), Pool(planned.task, data.train, ontology=ontology)
        if not planned.start:
            _require_common_domain(data.train, data.test)
        constant = list(verdict.constant_note(planned.task, data.train, data.test, domains))
        each = [seed_of(seed, draw) for draw in range(seeds)]
        drawn = [[data.train if size is None else pool.draw(size, own) for own in each] for size in sizes]
        trials = [
            Trial(arm, corpus, own, exam, dev=data.dev)
            for draws in drawn
            for corpus, own in zip(draws, each, strict=True)
            for arm in (planned, replace(planned, recipe=None))
        ]
        outcomes, empty = runner.run(trials), exam.empty()
        curve = [
            _point(size, draws, outcomes[2 * seeds * at :][: 2 * seeds], exam, empty.score, bool(planned.start))
            for at, (size, draws) in enumerate(zip(sizes, drawn, strict=True))
        ]
        result = Lift(
            metric=exam.scorer.metric,
            empty=empty.score,
            baseline=curve[0].baseline.score,
            augmented=curve[0].augmented.score,
            gain=curve[0].gain,
            interval=curve[0].interval,
            verdict=curve[0].verdict,
            summary=curve[0].summary,
            task=task,
            model=planned.model,
            settings=planned.settings.as_saved(),
            recipe=as_document(planned.recipe),
            seeds=seeds,
            seed=seed,
            test_dialogues=sum(1 for _ in data.test),
            empty_scores=empty.scores,
            curve=tuple(curve),
            notes=(*data.notes, *constant, *[verdict.ONE_DRAW] * (seeds == 1)),
        )
        if folder:
            with folder.writing(result) as stage:
                write_lift_page(result, stage)
        runner.forget()
    return result


def _sizes(shots: int | Iterable[int] | None) -> Sequence[int | None]:
    if shots is None:
        return [None]
    given = list(shots) if isinstance(shots, Iterable) and not isinstance(shots, str) else [shots]
    return sorted({check_count("--shots", size, 10**9) for size in given}) or [None]


def _optional(corpus: CorpusLike | None) -> Corpus | None:
    return None if corpus is None else as_corpus(corpus)


def _require_common_domain(train: Corpus, test: Corpus) -> None:
    taught, asked = (sorted(set[str]().union(*map(domains_of, corpus))) for corpus in (train, test))
    if taught and asked and set(taught).isdisjoint(asked):
        raise ReparleyError(
            f"the training set ({', '.join(taught[:5])}) and the test set ({', '.join(asked[:5])}) have no domain "
            "in common, so neither arm could score; leave out --test to have one split off"
        )


def _point(
    shots: int | None, draws: Sequence[Corpus], outcomes: Sequence[Outcome], exam: Exam, empty: float, started: bool
) -> Point:
    """`outcomes` has each draw's augmented model, and then its baseline."""
    baseline, augmented = exam.arm(outcomes[1::2]), exam.arm(outcomes[::2])
    gain = compare([pairs(outcomes[1::2], outcomes[::2])], sense(exam.scorer.metric))
    return Point(
        shots=shots,
        dialogues=sum(1 for _ in draws[0]),
        baseline=baseline,
        augmented=augmented,
        gain=gain.mean,
        interval=gain.interval,
        verdict=gain.verdict,
        summary=verdict.summary(exam.scorer.metric, baseline, augmented, gain, empty),
        notes=tuple(verdict.doubts(gain, augmented, draws, None if started else exam.corpus)),
    )
