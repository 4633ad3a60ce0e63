"""A comparison of arms in detail: all measures, each domain, each slot, and typical errors."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from reparley.report import plots
from reparley.report.results import Arm, Errors, Scores
from reparley.report.tables import NOTHING, SIZES, Table, score_table
from reparley.report.wording import unit_of

INTERVAL = (
    "95%, of the difference between paired scores, from Student's t over the draws and over the test dialogues. "
    "A gain is shown only if all of it lies above zero."
)
_PLOTTED = 30
_KINDS_OF_ERROR = 8


class Section(NamedTuple):
    title: str
    note: str
    plot: str
    table: Table


class Breakdown(NamedTuple):
    measures: Table
    sections: list[Section]
    errors: dict[str, tuple[Errors, ...]]


def break_down(task: str, metric: str, arms: Mapping[str, Arm], empty: Scores) -> Breakdown:
    """`arms` has the baseline first, and at most one other."""
    return Breakdown(
        score_table("", {NOTHING: empty} | {name: arm.scores for name, arm in arms.items()}),
        [
            *_section("intent" if task == "nlu" else "domain", "domains", metric, arms, empty),
            *_section("criterion", "criteria", metric, arms, empty),
            *_section("slot", "slots", "f1", arms, {}),
        ],
        {name: arm.errors[:_KINDS_OF_ERROR] for name, arm in arms.items()},
    )


def _section(kind: str, key: str, metric: str, arms: Mapping[str, Arm], empty: Scores) -> Iterator[Section]:
    """Nothing if there is only one of the kind, since that would repeat the overall score."""
    scored = {name: arm.scores.get(key, {}) for name, arm in arms.items()}
    sizes = {name: _size(scores) for some in scored.values() for name, scores in some.items()}
    names = sorted(sizes, key=lambda name: (-sizes[name], name))
    if len(names) < 2:
        return
    unit = unit_of(metric)

    def score(some: Mapping[str, Scores], name: str) -> float:
        return some.get(name, {}).get(metric) or 0.0  # a slot that only the other arm invented is absent

    def row(name: str) -> list[str]:
        scores = [score(some, name) for some in scored.values()]
        differences = [unit.gain(other - scores[0]) for other in scores[1:]]
        return [name, f"{sizes[name]:,.0f}", *map(unit.score, scores), *differences]

    shown = names[:_PLOTTED]
    series = {arm: {name: plots.Mark(score(some, name)) for name in shown} for arm, some in scored.items()}
    nothing = {name: score(empty[key], name) for name in shown} if key in empty else {}
    which = (
        f"The {_PLOTTED} most frequent of {len(names):,}" if len(names) > _PLOTTED else "The most frequent first"
    )
    yield Section(
        f"By {kind}",
        f"{which}. These have no intervals: small differences may be chance.",
        plots.bars(series, nothing, metric),
        Table([kind.capitalize(), "In the test set", *arms, *["Difference"] * (len(arms) - 1)], [*map(row, names)]),
    )


def _size(scores: Scores) -> float:
    return float(next((scores[key] for key in (*SIZES, "gold") if key in scores), 0))
