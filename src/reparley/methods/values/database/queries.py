"""Queries to a complete table, and when two answers tell the same story."""

from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from reparley.dialogue.identity import Identity
from reparley.dialogue.kinds import Kind
from reparley.methods.values.table import Cells, Table
from reparley.methods.values.value import Choice, Value

FEW = 3
"""Up to this many results, the wording depends on how many: "the only one", "both", "X, Y or Z"."""
MANY = 6
"""From this many on, "several" and "lots" are true."""


class Query(NamedTuple):
    """The user's constraints at some point, by column."""

    constraints: tuple[tuple[str, Value], ...]

    def without_times(self) -> "Query":
        return Query(tuple((column, value) for column, value in self.constraints if value.kind is not Kind.TIME))

    def select(self, table: Table, choice: Choice | None = None) -> list[Cells]:
        """The rows that fit, in the source or, given a choice, in the copy. A time is a bound, not a cell."""
        equal: dict[str, Identity] = {}
        bounds = []
        for column, value in self.constraints:
            identity = choice.get(value) if choice else value.identity
            if table.kinds[column] is Kind.TIME and isinstance(identity, int):
                latest = "arriv" in column.lower()
                bounds.append((column, range(identity + 1) if latest else range(identity, 1 << 16)))
            else:
                equal[column] = identity
        return table.select(equal, tuple(bounds))


@dataclass(slots=True)
class Answer:
    """What the table answers to a query of the source's."""

    rows: list[Cells]
    spoken: bool
    """False when only the goal asks it, so that nothing rests on it but whether there is any row."""
    tallies: list[Value] = field(default_factory=list)
    """Where the system says, truly, how many rows there are."""


def about_as_many(old: int, new: int) -> bool:
    """Whether words that fit one number of results, other than the number itself, fit the other."""
    return new == old if old <= FEW else new >= min(old, MANY)


def standing(rows: list[Cells], answer: list[Cells], ordered: bool) -> list[object]:
    """Which rows are in an answer; in a timetable, also which is first or last, and how far apart they are."""
    positions = dict(zip(map(id, answer), count(), strict=False)) if rows else {}
    ranks = [positions.get(id(row)) for row in rows]
    first = min((rank for rank in ranks if rank is not None), default=0)
    return [
        rank is not None and (not ordered or (rank == 0, rank == len(answer) - 1, rank - first)) for rank in ranks
    ]
