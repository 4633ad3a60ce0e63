"""What a comparison shows, in plain words."""

from collections.abc import Iterator, Sequence

from reparley.dialogue.corpus import Corpus
from reparley.report.results import Arm
from reparley.report.wording import measure
from reparley.studies.domains import domains_of
from reparley.studies.statistics import Gain

ONE_DRAW = "With one draw, an interval covers the choice of test dialogues only, and not the luck of training."

_LEADS = {"gain": "The recipe helps", "no gain shown": "The recipe shows no gain", "harm": "The recipe does harm"}


def points(gain: Gain) -> str:
    low, high = gain.interval
    return f"{100 * gain.mean:+.1f} points (95% interval {100 * low:+.1f} to {100 * high:+.1f})"


def summary(metric: str, baseline: Arm, augmented: Arm, gain: Gain, empty: float) -> str:
    """The verdict, with whatever would make it hollow."""
    said = (
        f"{_LEADS[gain.verdict]}: {measure(metric, capital=False)} is {100 * baseline.score:.1f} without it and "
        f"{100 * augmented.score:.1f} with it, a change of {points(gain)}."
    )
    if not augmented.copied:
        said += " The recipe made no copies of these dialogues; `reparley augment` says why."
    if max(baseline.score, augmented.score) <= empty:
        said += f" Neither model beats predicting nothing, which scores {100 * empty:.1f}."
    return said


def doubts(gain: Gain, augmented: Arm, draws: Sequence[Corpus], test: Corpus | None) -> Iterator[str]:
    """What a reader should know before trusting a verdict. `test` is None if models know more than their draws."""
    if gain.verdict == "no gain shown" and gain.mean > 0:
        yield "The interval includes zero, so the rise may be luck; more --seeds or test dialogues would narrow it."
    if 0 < augmented.copied < 0.5:
        yield f"The recipe could copy only {augmented.copied:.0%} of the dialogues; `reparley augment` says why."
    known = [set[str]().union(*map(domains_of, draw)) for draw in draws]
    foreign = [bool(some and domains_of(dialogue) - some) for dialogue in test or () for some in known]
    if 2 * sum(foreign) > len(foreign):
        yield (
            f"{sum(foreign) / len(foreign):.0%} of the test dialogues have a domain that the training dialogues "
            "lack, which neither arm can learn; name some with --domain, or take more shots."
        )
