"""What `lift`, `tune` and `study` find, as plain data. Scores are from 0 to 1.

A gain is always a change for the better: of a distance, such as NMD, it is the fall.
"""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

Scores = dict[str, Any]
"""As `score` gives them: the measures by name, and under `domains` and `slots` those of each."""

Interval = tuple[float, float]
"""The bounds of a 95% interval."""

Verdict = Literal["gain", "no gain shown", "harm"]
"""Whether the interval of a difference lies above zero, holds it, or lies below it."""

MEAN = "mean"
"""The group of the rows that average a study's groups."""


class Result(Struct, frozen=True, kw_only=True):
    def as_dict(self) -> dict[str, Any]:
        """Everything, as `--json` prints it."""
        fields: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self))
        return fields


class Example(Result, frozen=True):
    """A test turn that was labelled wrongly."""

    dialogue: str
    turn: int
    gold: str
    predicted: str
    text: str
    before: str = ""
    """The turn before."""


class Errors(Result, frozen=True):
    """The mistakes of one kind on one label."""

    label: str
    kind: str
    """As in `Mistake`."""
    count: float
    """The mean over draws."""
    examples: tuple[Example, ...] = ()


class Arm(Result, frozen=True):
    """One way to train, over all draws."""

    score: float
    """The main measure: the mean of `draws`."""
    draws: tuple[float, ...]
    scores: Scores
    """All measures, from the draws' mean counts."""
    errors: tuple[Errors, ...] = ()
    """The most frequent first."""
    steps: float = 0
    """Updates, as a mean over draws, like the next three."""
    copied: float = 0
    """The share of the training dialogues that got a copy."""
    seconds: float = 0
    dev: float | None = None
    """The main measure on the development set, if there was one."""


class Point(Result, frozen=True):
    """Both arms, at one size of the training set."""

    shots: int | None
    """None when all of the training set was used."""
    dialogues: int
    """That each model was trained on."""
    baseline: Arm
    augmented: Arm
    gain: float
    interval: Interval
    verdict: Verdict
    summary: str
    """The verdict and its figures, in a sentence."""
    notes: tuple[str, ...] = ()
    """Sentences that qualify it."""


class Lift(Result, frozen=True, kw_only=True):
    """What a recipe gained. The fields from `baseline` to `summary` repeat those of the curve's first point."""

    metric: str
    empty: float
    """The score of predicting nothing."""
    baseline: float
    augmented: float
    gain: float
    interval: Interval
    verdict: Verdict
    summary: str
    task: str
    model: str
    settings: dict[str, Any]
    recipe: dict[str, Any]
    """As in a recipe file."""
    seeds: int
    seed: int
    test_dialogues: int
    empty_scores: Scores
    curve: tuple[Point, ...]
    """The fewest shots first."""
    notes: tuple[str, ...] = ()
    """Sentences on where the test set came from, and on what was left out."""


class Tuning(Result, frozen=True, kw_only=True):
    """The recipe that a search ended with, and why."""

    metric: str
    recipe: dict[str, Any]
    """As in the file that was written."""
    improved: bool
    """If not, the recipe is `default`."""
    summary: str
    candidates: int
    """The recipes that were scored, `default` among them."""
    default: float | None = None
    """Its score on the folds that took no part in the search; None, like the next three, if they were not run."""
    winner: float | None = None
    gain: float | None = None
    interval: Interval | None = None
    seconds: float = 0


class Row(Result, frozen=True, kw_only=True):
    """One cell of a study's grid."""

    group: str
    shots: str
    """As the study file has it: `10`, `1%`, `0` or `all`."""
    dialogues: float
    """That each model was trained on; a mean in the rows of `MEAN`."""
    arm: str
    result: Arm
    """In the rows of `MEAN`, it has no errors, and its `scores` hold just the overall measures."""
    gain: float | None = None
    """Over the baseline arm of the same group and shots. That arm itself has none, and no interval or verdict."""
    interval: Interval | None = None
    verdict: Verdict | None = None
    chosen: tuple[str, ...] = ()
    """The arms that this one combines, which were picked on the development set."""


class Quoted(Result, frozen=True, forbid_unknown_fields=True):
    """Published figures for the main measure. They are not rerun."""

    label: str
    source: str
    scores: dict[str, Annotated[float, Meta(ge=0, le=1)]]
    """By group, or by domain in a study of one group."""
    shots: str = "all"


class Study(Result, frozen=True, kw_only=True):
    """The results of a grid of experiments."""

    title: str
    description: str
    profile: str
    task: str
    metric: str
    draws: int
    groups: tuple[str, ...]
    arms: tuple[str, ...]
    """The first is the baseline. An arm may be absent at some shots."""
    empty: dict[str, Scores]
    """What predicting nothing scores, by group, and under `MEAN` if there are several."""
    rows: tuple[Row, ...]
    """By group, shots and arm. With several groups, those of `MEAN` come last."""
    quoted: tuple[Quoted, ...] = ()
    notes: tuple[str, ...] = ()
