"""Results as tables of text, which a terminal, a page and a Markdown file all show."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from reparley.metrics.tally import DISTANCES
from reparley.report.results import MEAN, Lift, Quoted, Row, Scores, Study
from reparley.report.text import printable
from reparley.report.wording import NATS, RAW, measure, unit_of

NOTHING = "predict nothing"
WITHOUT, WITH = "without augmentation", "with augmentation"
_COMPARISON = ("Gain", "95% interval", "Verdict")
SIZES = ("turns", "utterances", "dialogues")
_COUNTS = (*SIZES, "slot_count", "gold", "predicted")
_MARKUP = re.compile(r"[\\`*_\[\]<>|&$~]")


class Table(NamedTuple):
    """The first column names the rows, and the others are aligned to the right."""

    head: Sequence[str]
    rows: Sequence[Sequence[str]]

    def lines(self) -> Iterator[str]:
        from rich.cells import cell_len

        rows = [[printable(cell) for cell in row] for row in (self.head, *self.rows)]
        widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
            yield "  ".join([row[0] + gaps[0], *map(str.__add__, gaps[1:], row[1:])]).rstrip()

    def narrowed(self, width: int) -> "Table":
        """Turned on its side, if it is wider than this and that helps."""
        head, *rows = zip(self.head, *self.rows, strict=True)
        return min(self, Table(head, rows), key=lambda table: max(width, *map(len, table.lines())))

    def markdown(self) -> str:
        head, *rows = (f"| {' | '.join(map(escaped, row))} |" for row in (self.head, *self.rows))
        return "\n".join([head, "|---|" + "---:|" * (len(self.head) - 1), *rows])


def escaped(text: str) -> str:
    """Text that Markdown leaves as it is."""
    return _MARKUP.sub(r"\\\g<0>", printable(text))


def measures(scores: Scores) -> list[str]:
    """The keys of the scores themselves, apart from counts and breakdowns."""
    return [key for key, value in scores.items() if isinstance(value, float) and key not in _COUNTS]


def score_table(corner: str, named: Mapping[str, Scores]) -> Table:
    """Each set of scores as a row, with what it was counted on."""
    keys = list(dict.fromkeys(key for scores in named.values() for key in measures(scores)))
    counts = [key for key in SIZES if all(key in scores for scores in named.values())]
    units = {key: NATS if key == "sentence_score" else unit_of(*keys) for key in keys}
    rows = [
        [name, *(units[key].score(scores.get(key)) for key in keys), *(f"{scores[key]:,.0f}" for key in counts)]
        for name, scores in named.items()
    ]
    return Table([corner, *map(measure, (*keys, *counts))], rows)


def lift_table(lift: Lift) -> Table:
    unit = unit_of(lift.metric)
    rows = [
        [
            f"{point.dialogues:,}",
            *map(unit.score, (lift.empty, point.baseline.score, point.augmented.score)),
            unit.gain(point.gain),
            unit.bounds(point.interval),
            point.verdict,
        ]
        for point in lift.curve
    ]
    return Table(["Dialogues", NOTHING.capitalize(), "Baseline", "Augmented", *_COMPARISON], rows)


def overall(study: Study) -> list[Row]:
    """The rows that sum a study up: the means, or those of its only group."""
    group = MEAN if len(study.groups) > 1 else study.groups[0]
    return [row for row in study.rows if row.group == group]


def study_table(study: Study) -> Table:
    """Every arm at every size, by group; or by domain if there is one group. Published figures come last.

    A domain with nothing to predict, such as an intent without entities, has no column.
    """
    rows, by_group, unit = overall(study), len(study.groups) > 1, unit_of(study.metric)
    whole, cells = rows[0].group, {(row.group, row.shots, row.arm): row.result.score for row in study.rows}
    domains = [name for name, nil in study.empty[whole].get("domains", {}).items() if nil.get(study.metric) != 1]
    columns = list(study.groups) if by_group else domains if len(domains) > 1 else []

    def by_domain(scores: Scores) -> list[float | None]:
        return [scores["domains"].get(domain, {}).get(study.metric) for domain in columns]

    def line(name: str, shots: str, scores: Sequence[float | None], row: Row | None = None) -> list[str]:
        compared = (unit.gain(row.gain), unit.bounds(row.interval), row.verdict or "") if row else ("", "", "")
        return [name, shots, *map(unit.score, scores), *compared]

    def measured(row: Row) -> list[str]:
        parts = [cells.get((g, row.shots, row.arm)) for g in columns] if by_group else by_domain(row.result.scores)
        return line(row.arm, row.shots, [*parts, row.result.score], row)

    def published(quoted: Quoted) -> list[str]:
        parts = [quoted.scores.get(column) for column in columns]
        known = [part for part in parts if part is not None]
        mean = sum(known) / len(known) if by_group and len(known) == len(parts) else None
        return line(f"{quoted.label} (quoted)", quoted.shots, [*parts, quoted.scores.get(whole, mean)])

    empty = [study.empty[g][study.metric] for g in columns] if by_group else by_domain(study.empty[whole])
    return Table(
        ["Arm", "Shots", *columns, "Mean" if by_group else "All" if columns else "Score", *_COMPARISON],
        [
            line(NOTHING, "", [*empty, study.empty[whole][study.metric]]),
            *map(measured, rows),
            *map(published, study.quoted),
        ],
    )


def study_tables(study: Study) -> list[Table]:
    """The main table; for agents, every measure; for ratings, every distance on every criterion."""
    rows = [row for row in study.rows if row.group != MEAN]
    if study.task == "agent":
        named = {f"{row.arm} ({row.group}, {row.shots})": row.result.scores for row in rows}
        return [study_table(study), score_table("", named).narrowed(0)]
    by_criterion = [row.result.scores.get("criteria", {}) for row in rows]
    columns = dict.fromkeys(
        (name, key) for some in by_criterion for name, scores in some.items() for key in scores if key in DISTANCES
    )
    lines = [
        [row.group, row.arm, row.shots, *(RAW.score(some.get(name, {}).get(key)) for name, key in columns)]
        for row, some in zip(rows, by_criterion, strict=True)
    ]
    head = ["Group", "Arm", "Shots", *(f"{name} {measure(key)}" for name, key in columns)]
    return [study_table(study), *([Table(head, lines)] if columns else [])]


def group_table(rows: Sequence[Row], metric: str) -> Table:
    """The rows of one group, each with its own gain."""
    unit = unit_of(metric)
    lines = [
        [r.arm, r.shots, unit.score(r.result.score), unit.gain(r.gain), unit.bounds(r.interval), r.verdict or ""]
        for r in rows
    ]
    return Table(["Arm", "Shots", "Score", *_COMPARISON], lines)
