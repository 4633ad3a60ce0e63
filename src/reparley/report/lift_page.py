"""The report of a lift: the verdict, the curve, and where the gain lies."""

import json
from pathlib import Path

from reparley.report import plots
from reparley.report.breakdown import INTERVAL, break_down
from reparley.report.outcomes import lift_verdicts
from reparley.report.plots import Mark
from reparley.report.results import Lift, Point
from reparley.report.tables import WITH, WITHOUT, lift_table
from reparley.report.templates import render
from reparley.report.text import counted
from reparley.report.wording import duration, measure, unit_of
from reparley.tasks import find_task


def write_lift_page(result: Lift, folder: Path) -> None:
    """Write `report.html`, which needs no other file, and its first plot again as `curve.svg`."""
    curve, unit = _curve(result), unit_of(result.metric)
    page = render(
        "lift.html.jinja",
        ["results.css"],
        title=f"What augmentation gains: {measure(result.metric, capital=False)}",
        lift=result,
        figures={
            "predicting nothing": unit.score(result.empty),
            WITHOUT: unit.score(result.baseline),
            WITH: unit.score(result.augmented),
            f"{unit.points.strip() or 'gain'} (95% interval {unit.bounds(result.interval)})": unit.gain(
                result.gain
            ),
        },
        verdicts=lift_verdicts(result),
        curve=curve,
        table=lift_table(result),
        breakdowns=[
            break_down(result.task, result.metric, {WITHOUT: p.baseline, WITH: p.augmented}, result.empty_scores)
            for p in result.curve
        ],
        facts=_facts(result),
    )
    (folder / "curve.svg").write_text(curve, encoding="utf-8")
    (folder / "report.html").write_text(page, encoding="utf-8")


def _curve(lift: Lift) -> str:
    """Lines over the sizes, or bars if there is only one."""
    metric = lift.metric
    series = {
        WITHOUT: {str(p.dialogues): Mark.of(metric, p.baseline) for p in lift.curve},
        WITH: {str(p.dialogues): Mark.of(metric, p.augmented, p.gain, p.interval) for p in lift.curve},
    }
    sizes = list(series[WITH])
    if len(sizes) > 1:
        return plots.curve(series, sizes, lift.empty, metric, "Labelled dialogues")
    rows = {arm: {arm: marks[sizes[0]]} for arm, marks in series.items()}
    return plots.bars(rows, dict.fromkeys(rows, lift.empty), metric, f"from {counted(int(sizes[0]), 'dialogue')}")


def _facts(lift: Lift) -> dict[str, str]:
    methods = (f"{name} {json.dumps(given)}" if given else name for name, given in lift.recipe["methods"].items())
    settings = (f"{name}={value}" for name, value in lift.settings.items() if value is not None)
    return {
        "Design": (
            f"{counted(lift.seeds, 'draw')} from seed {lift.seed}. In each, both models get the same dialogues, "
            "seed and number of updates; one also sees fresh copies of those dialogues in each epoch."
        ),
        "Test set": f"{counted(lift.test_dialogues, 'dialogue')}, never trained on and never augmented.",
        "Measures": find_task(lift.task).definition(lift.empty_scores),
        "Interval": INTERVAL,
        "Recipe": ", ".join(methods),
        "Model": f"{lift.model}, for the {lift.task} task: {', '.join(settings)}",
        **{counted(point.dialogues, "dialogue"): _work(point) for point in lift.curve},
    }


def _work(point: Point) -> str:
    plain, augmented = point.baseline, point.augmented
    return (
        f"Without augmentation, {plain.steps:,.0f} updates in {duration(plain.seconds)}. With it, "
        f"{augmented.steps:,.0f} in {duration(augmented.seconds)}; {augmented.copied:.0%} of dialogues got copies."
    )
