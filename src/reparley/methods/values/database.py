"""Moves the rows of a complete database, so that every count and every "no match" stays true."""

from collections.abc import Callable, Iterator
from random import Random

from reparley.dialogue.kinds import Kind
from reparley.dialogue.spoken.times import DAY, clock
from reparley.methods.values.claims import Claims
from reparley.methods.values.generators import CUISINES
from reparley.methods.values.queries import about_as_many, standing
from reparley.methods.values.table import LOCATED, Cells, shuffled
from reparley.methods.values.value import Choice, Value

_FURTHEST = 5 * 60
"""Minutes that a journey may move, so that it still suits the rest of the day's plans."""
_TRAITS = (Kind.CATEGORY, Kind.PLACE, Kind.NUMBER, Kind.PRICE)


def choose_rows(claims: Claims, choice: Choice, holds: Callable[[Choice], bool], rng: Random) -> Choice | None:
    """`choice` with this table's values decided: as many changed as can be, and None if nothing fits."""
    undecided = [value for value in claims.values if value not in choice.new]
    traits = [value for value in undecided if value.kind in _TRAITS]
    asked = [value for query in claims.claims for _, value in query.constraints if value in traits]
    linked = [value for links in claims.links for value in links.values() if value.kind is not Kind.WEEKDAY]
    rounds = (  # the values to hold, and how often to try: other constraints, other rows, other bounds
        ([], 24 if asked else 4 * bool(traits)),
        (asked, 4 * bool(asked)),
        (traits, 6 * bool(undecided)),
        (traits + linked, 6 * bool(undecided)),
        (undecided, 1),
    )
    for held, tries in rounds:
        for _ in range(tries):
            trial = choice.fork()
            trial.hold(held)
            rows = _draw(claims, trial, rng)
            if rows is None or (asked and not held and not any(map(trial.moved, asked))):
                continue
            if _claims_hold(claims, rows, trial) and holds(trial):
                return trial
    return None


def _draw(claims: Claims, choice: Choice, rng: Random) -> list[Cells] | None:
    table, rows, shift = claims.table, list[Cells](), None
    for old, links in zip(claims.rows, claims.links, strict=True):
        if all(value.kept or value in choice.new for value in links.values()) and not any(
            map(choice.moved, links.values())
        ):
            new: Cells | None = old
        else:
            new = next(_candidates(claims, old, links, choice, shift, rng), None)
        if new is None or not all(value.kept or choice.bind(value, new[column]) for column, value in links.items()):
            return None
        rows.append(new)
        shift = _shift(claims, old, new) if shift is None else shift
    if shift is None and table.time_columns:
        shift = 0 if claims.frozen else 15 * rng.randint(-12, 12)
    for query in claims.claims:
        for column, value in query.constraints:
            if value not in choice.new and not _draw_constraint(claims, column, value, choice, shift or 0, rng):
                choice.hold([value])
    return rows


def _candidates(
    claims: Claims, old: Cells, links: dict[str, Value], choice: Choice, shift: int | None, rng: Random
) -> Iterator[Cells]:
    table = claims.table
    wanted = {column: choice.get(value) for column, value in links.items() if value.kept or value in choice.new}
    open_links = [(column, value) for column, value in links.items() if column not in wanted]
    for row in shuffled(table.select(wanted), rng):
        moved = _shift(claims, old, row)
        if row is old or abs(moved) > _FURTHEST or (shift is not None and abs(moved - shift) > 20):
            continue
        if all(column in row and choice.allows(value, row[column]) for column, value in open_links) and all(
            table.identity(row, column) != value.identity for column, value in open_links if value.kind in LOCATED
        ):
            yield row


def _shift(claims: Claims, old: Cells, new: Cells) -> int:
    """How many minutes later one row of a timetable is than another."""
    for column in claims.table.time_columns:
        before, after = claims.table.identity(old, column), claims.table.identity(new, column)
        if isinstance(before, int) and isinstance(after, int):
            return after - before
    return 0


def _draw_constraint(claims: Claims, column: str, value: Value, choice: Choice, shift: int, rng: Random) -> bool:
    """Another value for a constraint that no spoken row settles."""
    table = claims.table
    if isinstance(value.identity, int):
        minutes = round((value.identity + shift) / 15) * 15 + 15 * rng.choice(
            (-2, -1, 1, 2) if not shift else (-1, 0, 1)
        )
        return 60 <= minutes < DAY and choice.bind(value, clock(minutes))
    if value.kind not in _TRAITS:
        return False
    if value.identity in table.index(column):
        rows = rng.choice(list(table.index(column).values()))
        return choice.bind(value, rows[0][column])
    return column in ("food", "cuisine") and choice.bind(
        value, rng.choice(CUISINES).lower()
    )  # one that nobody serves


def _claims_hold(claims: Claims, rows: list[Cells], choice: Choice) -> bool:
    ordered = bool(claims.table.time_columns)
    for query, claim in claims.claims.items():
        old = claim.answer
        new = query.answer(claims.table, choice) if any(choice.moved(v) for _, v in query.constraints) else old
        by_name = any(value.kind is Kind.NAME for _, value in query.constraints)
        if claim.loose:
            alike = bool(old) == bool(new)
        else:
            alike = new == old if claims.frozen and not by_name else about_as_many(len(old), len(new))
        ranked = ordered and not claim.loose and len(old) < 50
        if not alike or standing(claims.rows, old, ranked) != standing(rows, new, ranked):
            return False
        if not all(choice.bind(tally, str(len(new))) for tally in claim.tallies):
            return False
    return True
