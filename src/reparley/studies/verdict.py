"""What a comparison shows, in plain words."""

from collections.abc import Collection, Iterator, Sequence

from reparley.dialogue.corpus import Corpus
from reparley.metrics.tally import sense
from reparley.report.results import Arm
from reparley.report.wording import PERCENT, measure, unit_of
from reparley.studies.domains import domains_of
from reparley.studies.statistics import Gain
from reparley.tasks.base import Aids, Task
from reparley.tasks.scoring import total_of

ONE_DRAW = "With one draw, an interval covers the choice of test dialogues only, and not the luck of training."

_LEADS = {"gain": "The recipe helps", "no gain shown": "The recipe shows no gain", "harm": "The recipe does harm"}


def change(metric: str, gain: Gain) -> str:
    """Of a distance, which goes the other way, it is called what it is."""
    unit = unit_of(metric)
    figures = f"{unit.gain(gain.mean)}{unit.points} (95% interval {unit.bounds(gain.interval)})"
    return f"a {'change' if unit is PERCENT else 'gain'} of {figures}"


def summary(metric: str, baseline: Arm, augmented: Arm, gain: Gain, empty: float) -> str:
    """The verdict, with whatever would make it hollow."""
    shown, better = unit_of(metric).score, sense(metric)
    said = (
        f"{_LEADS[gain.verdict]}: {measure(metric, capital=False)} is {shown(baseline.score)} without it and "
        f"{shown(augmented.score)} with it, {change(metric, gain)}."
    )
    if not augmented.copied:
        said += " The recipe made no copies of these dialogues; `reparley augment` says why."
    if max(better * baseline.score, better * augmented.score) <= better * empty:
        said += f" Neither model beats predicting nothing, which scores {shown(empty)}."
    return said


def constant_note(task: Task, train: Corpus, test: Corpus, domains: Collection[str]) -> Iterator[str]:
    """For ratings, predicting nothing is a weak rival, and the best constant a strong one."""
    if "train" in task.takes:
        scorer = task.aided_scorer(test, domains, Aids(train=train))
        best = scorer.scores(total_of(scorer, zip(test, test, strict=True)))["baselines"]["best_constant"]
        score = unit_of(scorer.metric).score(best[scorer.metric])
        yield f"Predicting nothing spreads the votes evenly. The best constant for all of TRAIN scores {score}."


def doubts(gain: Gain, augmented: Arm, draws: Sequence[Corpus], test: Corpus | None) -> Iterator[str]:
    """What a reader should know before trusting a verdict. `test` is None if models know more than their draws."""
    if gain.verdict == "no gain shown" and gain.mean > 0:
        yield "The interval includes zero, so the gain may be luck; more --seeds or test dialogues would narrow it."
    if 0 < augmented.copied < 0.5:
        yield f"The recipe could copy only {augmented.copied:.0%} of the dialogues; `reparley augment` says why."
    known = [set[str]().union(*map(domains_of, draw)) for draw in draws]
    foreign = [bool(some and domains_of(dialogue) - some) for dialogue in test or () for some in known]
    if 2 * sum(foreign) > len(foreign):
        yield (
            f"{sum(foreign) / len(foreign):.0%} of the test dialogues have a domain that the training dialogues "
            "lack, which neither arm can learn; name some with --domain, or take more shots."
        )
