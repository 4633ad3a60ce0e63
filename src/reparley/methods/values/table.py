"""The entities known for one domain, indexed so that one that fits can be found quickly."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import gcd
from random import Random

from reparley.dialogue.identity import Identity, identify
from reparley.dialogue.inventory import Inventory
from reparley.dialogue.kinds import Kind, slot_words
from reparley.dialogue.model import Row
from reparley.methods.values.cues import HUBS
from reparley.methods.values.value import Choice, Value

Cells = dict[str, str]
Key = tuple[str | None, ...]

LOCATED = frozenset({Kind.NAME, Kind.ADDRESS, Kind.CODE})
"""Kinds whose values belong to one entity in one place."""
_OF_THE_REQUEST = frozenset({Kind.TIME, Kind.DATE, Kind.WEEKDAY, Kind.COUNT, Kind.TALLY})
_GENRES = frozenset({"food", "cuisine", "genre", "sport", "category", "subcategory", "type"})
_SORTS = frozenset({"type", "category"})
_REMEMBERED = 4096


@dataclass(eq=False, slots=True)
class Entity:
    """A row that a dialogue has to do with."""

    cells: Cells
    spoken: bool = False
    links: dict[str, Value] = field(default_factory=dict)
    """The columns that hold a value of the dialogue, and must hold what it becomes."""
    fixed: dict[str, Identity] = field(default_factory=dict)
    """Other columns that must stay as they are."""

    def wanted(self, choice: Choice) -> dict[str, Identity]:
        """The cells that are decided for the row that takes its place."""
        return self.fixed | {c: choice.get(v) for c, v in self.links.items() if v.kept or v in choice.new}

    def stays(self, choice: Choice) -> bool:
        """Whether all that is said of it is decided, and none of it changes."""
        return all(value.kept or (value in choice.new and not choice.moved(value)) for value in self.links.values())

    def becomes(self, row: Cells, choice: Choice) -> bool:
        """Decide on its values as `row` has them, if that is allowed."""
        return all(choice.bind(value, row[column]) for column, value in self.links.items())


class Table:
    """A domain's rows: all that exist (`complete`), or those that its service happened to return."""

    def __init__(self, domain: str, inventory: Inventory) -> None:
        self.domain, self.complete = domain, domain in inventory.database
        rows = inventory.database.get(domain) or list(inventory.rows[domain].values())
        columns = dict.fromkeys(column for row in rows for column in row)
        kinds = {column: inventory.kind(domain, column) for column in columns}
        words = [{*slot_words(column)} for column, kind in kinds.items() if kind in (Kind.NAME, Kind.TITLE)]
        named = any(said & {"name", "title"} and said.isdisjoint(HUBS) for said in words)
        self.named = named
        """Its rows are things with names, such as hotels, and not routes or forecasts."""
        if not self.complete:
            placed = (Kind.PLACE, Kind.NAME, Kind.ADDRESS)
            kinds = {c: k for c, k in kinds.items() if (k not in _OF_THE_REQUEST if named else k in placed)}
        self.kinds = kinds
        """The columns that describe an entity; a date or a party's size in a result only echoes the request."""
        categories = [column for column, kind in kinds.items() if kind is Kind.CATEGORY]
        opened = [column for column in categories if not inventory.declared(domain, column).categorical]
        self.genres = [column for column in opened if not _GENRES.isdisjoint(slot_words(column))]
        """The columns that may take any cuisine, genre or sport. "Spanish" as a language is no cuisine."""
        self._key = [c for c, k in kinds.items() if not named or k in (Kind.NAME, Kind.TITLE, Kind.ADDRESS)]
        self.known = {} if self.complete else self.entities(rows)
        self.rows: list[Cells] = list(map(self.cells, rows) if self.complete else self.known.values())
        self.sorts = [column for column in kinds if not _SORTS.isdisjoint(slot_words(column))]
        """The columns that say what sort of thing an entity is."""
        self.placed = not LOCATED.isdisjoint(kinds.values())
        self._columns = {kind: [column for column, its in kinds.items() if its is kind] for kind in Kind}
        self._indexes: dict[str, dict[Identity, list[Cells]]] = {}
        self._selections: dict[object, list[Cells]] = {}

    def cells(self, row: Row) -> Cells:
        """The part of a row that describes its entity."""
        return {column: cell for column in self.kinds if isinstance(cell := row.get(column), str)}

    def key(self, row: Row) -> Key:
        """What tells one entity from another."""
        return tuple([cell if isinstance(cell := row.get(column), str) else None for column in self._key])

    def key_of_cells(self, cells: Cells) -> Key:
        """`key`, more quickly."""
        return tuple(map(cells.get, self._key))

    def entities(self, rows: Iterable[Row]) -> dict[Key, Cells]:
        """The distinct entities among rows. Where sightings of one differ, the first counts."""
        found: dict[Key, Cells] = {}
        for row in rows:
            key = self.key_of_cells(cells := self.cells(row))
            found[key] = cells | found[key] if key in found else cells
        return found

    def identity(self, row: Cells, column: str) -> Identity | None:
        return identify(self.kinds[column], row[column]) if column in row else None

    def index(self, column: str) -> Mapping[Identity, list[Cells]]:
        """The rows by what they hold in a column."""
        if (index := self._indexes.get(column)) is None:
            index = self._indexes[column] = defaultdict(list)
            for row in self.rows:
                if column in row:
                    index[identify(self.kinds[column], row[column])].append(row)
        return index

    def narrowest(self, wanted: Mapping[str, Identity]) -> Sequence[Cells]:
        """The shortest list at hand that has every row with the wanted cells."""
        return min((self.index(c).get(cell, ()) for c, cell in wanted.items()), key=len, default=self.rows)

    def having(self, wanted: Mapping[str, Identity], rows: Iterable[Cells] | None = None) -> Iterator[Cells]:
        """The rows with the wanted cells."""
        kinds = self.kinds
        for row in self.narrowest(wanted) if rows is None else rows:
            for column, cell in wanted.items():
                if column not in row or identify(kinds[column], row[column]) != cell:
                    break
            else:
                yield row

    def select(self, wanted: Mapping[str, Identity], bounds: tuple[tuple[str, range], ...] = ()) -> list[Cells]:
        """All rows with the wanted cells and with times within the bounds, in the table's order."""
        if (rows := self._selections.get(key := (frozenset(wanted.items()), bounds))) is None:
            if bounds:
                column, times = bounds[0]
                rows = [row for row in self.select(wanted, bounds[1:]) if _is_in(self.identity(row, column), times)]
            else:
                rows = list(self.having(wanted))
            if len(self._selections) >= _REMEMBERED:
                self._selections.clear()
            self._selections[key] = rows
        return rows

    def columns(self, kind: Kind) -> list[str]:
        return self._columns[kind]

    def columns_with(self, kind: Kind, identity: Identity) -> list[str]:
        """The columns of a kind in which some row has a value."""
        return [column for column in self.columns(kind) if identity in self.index(column)]

    @cached_property
    def time_columns(self) -> list[str]:
        """Those of a timetable."""
        return self.columns(Kind.TIME)


def _is_in(cell: Identity | None, times: range) -> bool:
    return isinstance(cell, int) and cell in times


def shuffled(rows: Sequence[Cells], rng: Random, limit: int = 120) -> Iterator[Cells]:
    """Up to `limit` rows in a random order, at no cost for those that are not asked for."""
    count = len(rows)
    start, stride = int(rng.random() * count), int(rng.random() * count) + 1
    while gcd(stride, count) > 1 and count:
        stride += 1
    return (rows[(start + step * stride) % count] for step in range(min(count, limit)))
