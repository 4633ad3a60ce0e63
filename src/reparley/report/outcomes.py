"""What training, scoring and the studies found, as lines of plain text."""

from collections.abc import Iterator
from itertools import groupby
from textwrap import wrap

from reparley.metrics.tally import sense
from reparley.report.results import Lift, Point, Scores, Study, Tuning, Verdict
from reparley.report.tables import lift_table, overall, score_table, study_tables
from reparley.report.text import counted
from reparley.report.wording import PERCENT, RAW, duration, measure, methods_of, unit_of
from reparley.tasks import find_task
from reparley.training.card import PRETRAIN, Card

_WIDTH = 110
_INTENTS = "intent_accuracy"
_IN_WORDS: dict[Verdict | None, str] = {
    "gain": "a gain",
    "no gain shown": "no gain is shown",
    "harm": "it does harm",
}


def card_lines(card: Card, resumed: int = 0) -> Iterator[str]:
    """What a training made. It went on from a checkpoint at update `resumed`, unless that is 0."""
    if card.task != PRETRAIN:
        yield f"Trained the {card.model} model for {card.task} on {_work(card)}"
    else:
        yield from _stage_lines(card)
    if resumed:
        yield f"  Resumed from the checkpoint at update {resumed:,}."
    if card.recipe:
        copies = counted(card.recipe["copies"], "new copy", "new copies")
        yield f"  Recipe: {methods_of(card.recipe)}; {copies} of each dialogue in each epoch."
    elif card.task != PRETRAIN:
        yield "  No augmentation: --recipe default adds it."
    if card.dev_scores:
        step, best = max(card.dev_scores, key=lambda check: check[1])
        found = f"a distance of {RAW.score(-best)}" if best < 0 else f"{PERCENT.score(best)}%"
        yield f"  Best score on the development set: {found} at update {step:,}, whose weights are kept."
    yield from (f"  {note}" for note in card.notes)


def _stage_lines(card: Card) -> Iterator[str]:
    """The stages of one pre-training, in order. A `task` stage before them was that of the base."""
    if card.start and card.start.task == card.task and not card.start.model.startswith("task"):
        yield from _stage_lines(card.start)
    yield f"Pretrained ({card.model}) on {_work(card)}"


def _work(card: Card) -> str:
    dialogues, updates = counted(card.data.dialogues, "dialogue"), counted(card.steps, "update")
    return f"{dialogues}: {updates} in {duration(card.seconds)}, ending at a loss of {card.loss:.3g}."


def score_lines(task: str, scores: Scores) -> Iterator[str]:
    """The measures overall and by domain, and how they are defined."""
    named = {"all": scores}
    if "non_empty" in scores:
        named["non-empty states"] = scores["non_empty"]
    if len(domains := scores.get("domains", {})) > 1:
        named |= {f"  {domain}": some for domain, some in domains.items()}
    if "criteria" in scores:
        named = _beside_baselines(scores) | {name: some for name, some in named.items() if name != "all"}
    yield from score_table("", named).narrowed(_WIDTH).lines()
    yield ""
    percent = "Scores are in percent. " if unit_of(*scores) is PERCENT else ""
    yield from wrap(percent + find_task(task).definition(scores), _WIDTH)


def _beside_baselines(scores: Scores) -> dict[str, Scores]:
    """Of ratings: the predictions and then each constant, by criterion if there are several."""
    fitted = " (fitted on the gold)" if scores.get("baselines_fitted_on") == "gold" else ""
    rivals = {"predictions": scores} | {
        name.replace("_", " ") + fitted * (name != "uniform"): some for name, some in scores["baselines"].items()
    }
    if len(scores["criteria"]) == 1:
        return rivals
    return {
        f"{name}: {rival}": some["criteria"][name] for name in scores["criteria"] for rival, some in rivals.items()
    }


def result_lines(result: Lift | Tuning | Study) -> Iterator[str]:
    if isinstance(result, Lift):
        return _lift_lines(result)
    return _tuning_lines(result) if isinstance(result, Tuning) else _study_lines(result)


def _lift_lines(lift: Lift) -> Iterator[str]:
    """The table, and under it each verdict in words."""
    yield f"{_measured(lift.metric)}, on {counted(lift.test_dialogues, 'test dialogue')}:"
    yield ""
    yield from lift_table(lift).lines()
    yield ""
    for point, verdict in zip(lift.curve, lift_verdicts(lift), strict=True):
        yield verdict
        yield from (f"  {note}" for note in point.notes)
    yield from (f"Note: {note}" for note in lift.notes)


def lift_verdicts(lift: Lift) -> list[str]:
    """Each point's verdict in words, with its size if there are several."""
    verdicts = []
    for point in lift.curve:
        size = [f"{counted(point.dialogues, 'dialogue')}."] if len(lift.curve) > 1 else []
        verdicts.append(" ".join([*size, point.summary, *_asides(lift.metric, point)]))
    return verdicts


def _asides(metric: str, point: Point) -> Iterator[str]:
    if point.interval == (0, 0):
        yield "The arms were level on every test dialogue, so the interval has no width, and says little."
    if metric != _INTENTS and point.baseline.scores.get(_INTENTS) is not None:
        without, with_it = (PERCENT.score(arm.scores[_INTENTS]) for arm in (point.baseline, point.augmented))
        yield f"Intent accuracy, which the verdict does not cover, is {without} without it and {with_it} with it."


def _tuning_lines(tuning: Tuning) -> Iterator[str]:
    yield tuning.summary
    yield f"  Tried {counted(tuning.candidates, 'recipe')} in {duration(tuning.seconds)}."
    yield f"  Recipe: {methods_of(tuning.recipe)}"


def _study_lines(study: Study) -> Iterator[str]:
    yield study.title
    yield study_caption(study)
    yield ""
    for table in study_tables(study):
        yield from (*table.lines(), "")
    yield from (sentence for sentence, _ in study_verdicts(study))
    yield from (f"Note: {note}" for note in study_notes(study))


def study_caption(study: Study) -> str:
    draws = counted(study.draws, "draw")
    return f"{_measured(study.metric)}, over {draws}. The baseline is the arm {study.arms[0]!r}."


def study_verdicts(study: Study) -> Iterator[tuple[str, Verdict | None]]:
    """A sentence for each size at which arms are compared with the baseline, and the top arm's verdict."""
    compared, unit = (row for row in overall(study) if row.gain is not None), unit_of(study.metric)
    for shots, some in groupby(compared, lambda row: row.shots):
        best = max(rows := list(some), key=lambda row: sense(study.metric) * row.result.score)
        gain = unit.gain(best.gain) + (unit.points or " gained")
        figures = f"{gain} over the baseline (95% interval {unit.bounds(best.interval)})"
        said = f"{best.arm} scores {unit.score(best.result.score)}, {figures}"
        if len(rows) == 1:
            yield f"{size_of(shots).capitalize()}, {said}: {_IN_WORDS[best.verdict]}.", best.verdict
        else:
            gains, harms = (sum(row.verdict == verdict for row in rows) for verdict in ("gain", "harm"))
            tally = f"a gain is shown for {gains or 'none'} of {len(rows)} arms and harm for {harms or 'none'}"
            yield f"{size_of(shots).capitalize()}, {tally}. At the top, {said}.", best.verdict


def study_notes(study: Study) -> Iterator[str]:
    """The study's own notes, what its combined arms consist of, and where its quoted figures are from."""
    yield from study.notes
    for row in study.rows:
        if row.chosen:
            where = f"In {row.group} " if len(study.groups) > 1 else ""
            sentence = f"{where}{size_of(row.shots)}, {row.arm} combines {' and '.join(row.chosen)}."
            yield sentence[0].upper() + sentence[1:]
    yield from dict.fromkeys(f"{quoted.label} is quoted, not rerun: {quoted.source}" for quoted in study.quoted)


def _measured(metric: str) -> str:
    return measure(metric) + unit_of(metric).phrase


def size_of(shots: str) -> str:
    return f"at {counted(int(shots), 'shot')}" if shots.isdecimal() else f"with {shots} of the training data"
