"""A study's outcomes as rows: each arm against its group's baseline, and the mean over groups."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import TYPE_CHECKING

from reparley.metrics.tally import sense
from reparley.report.results import MEAN, Arm, Row, Scores
from reparley.studies.exam import pairs
from reparley.studies.statistics import compare

if TYPE_CHECKING:
    from reparley.studies.grid import Cell, Grid


def rows_of(grid: "Grid", baseline: str) -> Iterator[Row]:
    cells = [cell for cell, _ in grid.cells()]
    yield from (_row(grid, [cell], baseline) for cell in cells)
    for cell in cells if len(grid.groups) > 1 else ():
        if cell.group is grid.groups[0]:
            yield _row(grid, [cell._replace(group=group) for group in grid.groups], baseline)


def mean_scores(each: Sequence[Scores]) -> Scores:
    """The means of the overall measures that all have. Counts, domains and slots are left out."""
    means: Scores = {}
    for name in each[0]:
        values = [scores.get(name) for scores in each]
        if len(shares := [value for value in values if isinstance(value, float)]) == len(each):
            means[name] = fmean(shares)
        elif name not in ("domains", "slots") and all(isinstance(value, dict) for value in values):
            means[name] = mean_scores([scores[name] for scores in each])
    return means


def _row(grid: "Grid", cells: Sequence["Cell"], baseline: str) -> Row:
    """Of one cell, or the mean of the same cell in all groups."""
    first, arms = cells[0], [cell.group.exam.arm(grid.outcomes[cell]) for cell in cells]
    gain = None
    if first.arm != baseline:
        paired = [pairs(grid.outcomes[cell._replace(arm=baseline)], grid.outcomes[cell]) for cell in cells]
        gain = compare(paired, sense(first.group.exam.scorer.metric))
    return Row(
        group=MEAN if cells[1:] else first.group.name,
        shots=str(first.shots),
        dialogues=fmean(sum(1 for _ in cell.group.draws[cell.shots][0]) for cell in cells),
        arm=first.arm,
        result=_mean_arm(arms) if cells[1:] else arms[0],
        gain=gain and gain.mean,
        interval=gain and gain.interval,
        verdict=gain and gain.verdict,
        chosen=() if cells[1:] else grid.chosen.get(first, ()),
    )


def _mean_arm(arms: Sequence[Arm]) -> Arm:
    on_dev = [arm.dev for arm in arms if arm.dev is not None]
    return Arm(
        score=fmean(arm.score for arm in arms),
        draws=tuple(map(fmean, zip(*(arm.draws for arm in arms), strict=True))),
        scores=mean_scores([arm.scores for arm in arms]),
        steps=fmean(arm.steps for arm in arms),
        copied=fmean(arm.copied for arm in arms),
        seconds=fmean(arm.seconds for arm in arms),
        dev=fmean(on_dev) if len(on_dev) == len(arms) else None,
    )
