"""Finds other rows and constraints for a dialogue, such that every count and every "no match" stays true."""

from collections.abc import Callable, Iterator
from random import Random

from reparley.dialogue.kinds import Kind
from reparley.dialogue.spoken.times import DAY, clock
from reparley.dialogue.words import fold, parts
from reparley.methods.values.cues import COMMON
from reparley.methods.values.database.lookups import ONE_ROUTE, Lookups
from reparley.methods.values.database.queries import about_as_many, standing
from reparley.methods.values.generators import CUISINE_SLOTS, CUISINES
from reparley.methods.values.table import LOCATED, Cells, Entity, Table, shuffled
from reparley.methods.values.value import Choice, Value

_FURTHEST = 5 * 60
"""Minutes that a journey may move, so that it still suits the rest of the day's plans."""
_TRAITS = (Kind.CATEGORY, Kind.PLACE, Kind.NUMBER, Kind.PRICE)


def choose_rows(lookups: Lookups, choice: Choice, holds: Callable[[Choice], bool], rng: Random) -> Choice | None:
    """`choice` with this table's values decided: as many changed as can be, and None if nothing fits."""
    undecided = [value for value in lookups.values if value not in choice.new]
    traits = [value for value in undecided if value.kind in _TRAITS]
    asked = [value for _, value in lookups.constraints if value in traits]
    linked = [v for entity in lookups.entities for v in entity.links.values() if v.kind is not Kind.WEEKDAY]
    rounds: tuple[tuple[list[Value], int], ...] = (  # the values to hold, and how often to try
        ([], 16 if asked else 4 * bool(traits)),  # other constraints
        (asked, 4 * bool(asked)),  # other rows for the same constraints
        (traits, 6 * bool(undecided)),  # other rows with the same traits
        (traits + linked, 6 * bool(undecided)),  # other bounds around the same rows
        (undecided, 1),
    )
    for held, tries in rounds:
        for _ in range(tries):
            trial = choice.fork()
            trial.hold(held)
            rows = _draw(lookups, trial, rng)
            if rows is None or (asked and not held and not any(map(trial.moved, asked))):
                continue
            if holds(trial) and _answers_hold(lookups, rows, trial):
                return trial
    return None


def _draw(lookups: Lookups, choice: Choice, rng: Random) -> list[Cells] | None:
    table, rows, shift = lookups.table, list[Cells](), None
    for entity in lookups.entities:
        new = entity.cells if entity.stays(choice) else next(_candidates(table, entity, choice, shift, rng), None)
        if new is None or not entity.becomes(new, choice):
            return None
        rows.append(new)
        shift = _shift(table, entity.cells, new) if shift is None else shift
    if shift is None:
        shift = 0 if lookups.frozen else 15 * rng.randint(-12, 12)
    for column, value in lookups.constraints:
        if value not in choice.new:
            choice.bind(value, _other_constraint(table, column, value, shift, rng))
            choice.hold([value])
    return rows


def _candidates(table: Table, entity: Entity, choice: Choice, shift: int | None, rng: Random) -> Iterator[Cells]:
    wanted = entity.wanted(choice)
    undecided = [(column, value) for column, value in entity.links.items() if column not in wanted]
    for row in shuffled(table.select(wanted), rng, limit=400):
        moved = _shift(table, entity.cells, row)
        if row is entity.cells or abs(moved) > _FURTHEST or (shift is not None and abs(moved - shift) > 20):
            continue
        if all(
            column in row
            and (value.kind not in LOCATED or table.identity(row, column) != value.identity)
            and (value.kind is not Kind.NAME or not COMMON.issuperset(parts(row[column])))  # not "the place"
            and choice.allows(value, row[column])
            for column, value in undecided
        ):
            yield row


def _shift(table: Table, old: Cells, new: Cells) -> int:
    """How many minutes later one row of a timetable is than another."""
    for column in table.time_columns:
        before, after = table.identity(old, column), table.identity(new, column)
        if isinstance(before, int) and isinstance(after, int):
            return after - before
    return 0


def _other_constraint(table: Table, column: str, value: Value, shift: int, rng: Random) -> str:
    """A value for a constraint that no spoken row settles."""
    if isinstance(value.identity, int):
        minutes = 15 * (round((value.identity + shift) / 15) + rng.choice((-1, 0, 1) if shift else (-2, -1, 1, 2)))
        return clock(minutes) if 60 <= minutes < DAY else value.name
    cells = table.index(column)
    if value.kind in _TRAITS and value.identity in cells:
        new = rng.choice(list(cells.values()))[0][column]
    else:
        new = rng.choice(CUISINES).lower() if column in CUISINE_SLOTS else value.name  # one that nobody serves
    # The table would find no "american" where a person would offer "north american".
    wider = value.kind is Kind.CATEGORY and any(
        fold(new) in str(cell) and (cell != fold(new) or value.identity not in cells) for cell in cells
    )
    return value.name if wider else new


def _answers_hold(lookups: Lookups, rows: list[Cells], choice: Choice) -> bool:
    """Whether what the dialogue says of each answer is true of the new one. Decides the spoken counts."""
    table, spoken = lookups.table, [entity.cells for entity in lookups.entities]
    for query, answer in lookups.answers.items():
        values, old = [value for _, value in query.constraints], answer.rows
        new = query.select(table, choice) if any(map(choice.moved, values)) else old
        if not answer.spoken:
            alike = bool(old) == bool(new)
        elif lookups.frozen and all(value.kind is not Kind.NAME for value in values):
            alike = new == old
        else:
            all_named = len(old) <= len(spoken) and all(row in spoken for row in old)
            alike = len(new) == len(old) if all_named else about_as_many(len(old), len(new))
        ordered = bool(table.time_columns) and answer.spoken and len(old) < ONE_ROUTE
        if not alike or standing(spoken, old, ordered) != standing(rows, new, ordered):
            return False
        if not all(choice.bind(tally, str(len(new))) for tally in answer.tallies):
            return False
    return True
