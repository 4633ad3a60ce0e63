"""The report of a study: its verdicts, table and plots, and each group in detail."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from reparley.formats.table.cells import text_writer
from reparley.report import plots
from reparley.report.breakdown import INTERVAL, Breakdown, break_down
from reparley.report.outcomes import size_of, study_caption, study_notes, study_verdicts
from reparley.report.plots import Mark
from reparley.report.results import Row, Study
from reparley.report.tables import Table, escaped, group_table, overall, study_tables
from reparley.report.templates import render
from reparley.report.text import counted
from reparley.tasks import find_task

_COLUMNS = "group shots dialogues arm score gain low high verdict empty dev chosen quoted".split()


class Group(NamedTuple):
    """A group's section. That of a study's only group leaves out what the page has already shown."""

    name: str
    plots: list[str]
    table: Table | None
    focus: str
    breakdown: Breakdown


def write_study_page(result: Study, folder: Path) -> None:
    """Write `report.html`, which needs no other file; `table.md` and `table.csv`; and its main plots as SVG."""
    tables, caption, notes = study_tables(result), study_caption(result), list(study_notes(result))
    drawn = _plots(result, overall(result))
    if len(result.groups) > 1:
        drawn["groups.svg"] = _by_group(result)
    page = render(
        "study.html.jinja",
        ["results.css"],
        title=result.title,
        study=result,
        verdicts=list(study_verdicts(result)),
        plots=drawn.values(),
        caption=caption,
        tables=tables,
        notes=notes,
        groups=[_group(result, name) for name in result.groups],
        facts={
            "Profile": result.profile,
            "Design": f"{counted(result.draws, 'draw')}. In each, all arms get the same shots and seed.",
            "Measures": find_task(result.task).definition(
                result.empty[result.groups[0]] if len(result.groups) == 1 else {}
            ),
            "Interval": f"{INTERVAL} Each interval stands alone: among many arms, the top one is partly luck.",
        },
    )
    markdown = "\n\n".join([escaped(caption), *map(Table.markdown, tables), *map(escaped, notes)]) + "\n"
    for name, text in (drawn | {"table.md": markdown, "report.html": page}).items():
        (folder / name).write_text(text, encoding="utf-8")
    _write_csv(result, folder / "table.csv")


def _write_csv(study: Study, file: Path) -> None:
    """One line for each row, and for each published figure."""
    with text_writer(file, ",", False, []) as add:
        add(_COLUMNS)
        for row in study.rows:
            compared = (row.gain, *(row.interval or (None, None)), row.verdict)
            cells = [row.group, row.shots, row.dialogues, row.arm, row.result.score, *compared]
            cells += [study.empty[row.group][study.metric], row.result.dev, " + ".join(row.chosen), ""]
            add([round(cell, 4) if isinstance(cell, float) else cell for cell in cells])
        for quoted in study.quoted:
            for group, score in quoted.scores.items():
                add([group, quoted.shots, "", quoted.label, score, *[""] * 7, quoted.source])


def _plots(study: Study, rows: Sequence[Row]) -> dict[str, str]:
    """One group's curve, by file name. With one size, or too many arms to tell apart, bars for each size."""
    sizes = list(dict.fromkeys(row.shots for row in sorted(rows, key=lambda row: row.dialogues)))
    marks = {(row.arm, row.shots): Mark.of(study.metric, row.result, row.gain, row.interval) for row in rows}
    empty = float(study.empty[rows[0].group][study.metric])
    if len(sizes) > 1 and len(study.arms) <= len(plots.COLOURS):
        series = {arm: {size: marks[arm, size] for size in sizes if (arm, size) in marks} for arm in study.arms}
        unit = "Labelled dialogues" if all(row.shots == f"{row.dialogues:.0f}" for row in rows) else "Shots"
        return {"curve.svg": plots.curve(series, sizes, empty, study.metric, unit)}
    drawn = {}
    for number, size in enumerate(sizes, 1):
        others = {arm: marks[arm, size] for arm in study.arms if (arm, size) in marks}
        nothing = dict.fromkeys(others, empty)
        baseline = {arm: others.pop(arm) for arm in study.arms[:1] if arm in others}
        svg = plots.bars({"baseline": baseline, "others": others}, nothing, study.metric, size_of(size))
        drawn["arms.svg" if len(sizes) == 1 else f"arms-{number}.svg"] = svg
    return drawn


def _focus(study: Study, group: str) -> list[Row]:
    """A group's rows for the baseline and for the arm and size that gain most overall."""
    best = max(overall(study), key=lambda row: (row.gain is not None, row.gain or 0))
    wanted = {(group, best.shots, arm) for arm in (study.arms[0], best.arm)}
    return [row for row in study.rows if (row.group, row.shots, row.arm) in wanted]


def _by_group(study: Study) -> str:
    series: dict[str, dict[str, Mark]] = {}
    for row in (rows := [row for group in study.groups for row in _focus(study, group)]):
        series.setdefault(row.arm, {})[row.group] = Mark.of(study.metric, row.result, row.gain, row.interval)
    empty = {group: study.empty[group][study.metric] for group in study.groups}
    return plots.bars(series, empty, study.metric, size_of(rows[0].shots))


def _group(study: Study, name: str) -> Group:
    rows, focus = [row for row in study.rows if row.group == name], _focus(study, name)
    arms, several = {row.arm: row.result for row in focus}, len(study.groups) > 1
    return Group(
        name if several else "Breakdowns and errors",
        list(_plots(study, rows).values()) if several else [],
        group_table(rows, study.metric) if several else None,
        f"What follows is for {' and '.join(arms)}, {size_of(focus[0].shots)}.",
        break_down(study.task, study.metric, arms, study.empty[name]),
    )
