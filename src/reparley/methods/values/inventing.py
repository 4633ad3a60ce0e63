"""Makes up an entity, with a name, address and phone number of its own so that no real one is misdescribed."""

from random import Random

from reparley.dialogue.kinds import PROPER, Kind, slot_words
from reparley.dialogue.words import fold
from reparley.methods.values.chinese import is_chinese
from reparley.methods.values.generators import akin, generate
from reparley.methods.values.table import LOCATED, Cells, Entity, Table
from reparley.methods.values.value import Choice, Value

_TRIES = 8
_NOVEL = 0.6
_ROUTES = 12
"""A service with this many places keeps to them, so that no bus crosses an ocean."""
_UNTYPED = "Some Name"
"""The model for a name whose kind of place has changed, so that no church is called a museum."""
_WORKS = frozenset({Kind.TITLE, Kind.PERSON})
_NAMING = LOCATED | _WORKS
_CLASHES = {
    Kind.NAME: {Kind.ADDRESS, Kind.CODE},
    Kind.CODE: {Kind.NAME, Kind.ADDRESS},
    Kind.TITLE: {Kind.PERSON},
}
"""A real cell of the first kind cannot stand in one row with a made-up cell of the others."""


def invent(
    table: Table, entity: Entity, values: dict[str, Value], traits: Cells | None, choice: Choice, rng: Random
) -> Cells | None:
    """The row to put in place of `entity`, or None if it would be half real. Extends `choice`.

    `values` are those of the dialogue that its cells hold. Without the `traits` of a real row it keeps its own,
    and then a film whose genre has changed needs a new title too.
    """
    kinds, cells = table.kinds, entity.cells | (traits or {})
    cells |= (novel := _other_categories(table, entity, cells, choice, rng))
    changed = any(choice.moved(value) for value in entity.links.values() if value.kind is Kind.CATEGORY)
    renamed = LOCATED if table.placed and (traits or not changed) and not novel else _NAMING
    met_before = entity.spoken or any(entity.cells.get(c) in choice.cells for c in table.columns(Kind.NAME))
    retyped = any(cells.get(column) != entity.cells.get(column) for column in table.sorts)
    made_up = set()
    for column, old in sorted(entity.cells.items(), key=lambda cell: kinds[cell[0]] is not Kind.PLACE):
        kind, value = kinds[column], values.get(column)
        if value in choice.new and (column in entity.links or (kind in PROPER and met_before)):
            cells[column] = choice.new[value]
        elif old in choice.cells and met_before:
            cells[column] = choice.cells[old]
        elif kind in renamed or (kind is Kind.PLACE and value):
            city = _city(table, column, cells)
            like = _UNTYPED if kind is Kind.NAME and retyped and not is_chinese(old) else old
            drawn = (generate(value.kind if value else kind, like, rng, column, city=city) for _ in range(_TRIES))
            if (
                kind is Kind.PLACE
                and len(table.columns(kind)) > 1
                and len(served := table.index(column)) >= _ROUTES
            ):
                drawn = (rows[0][column] for rows in rng.choices(list(served.values()), k=_TRIES))
            drawn = (new for new in drawn if kind is Kind.PLACE or new not in choice.made_up)
            drawn = (new for new in drawn if kind is not Kind.NAME or not _has_twin(new, table, column, choice))
            fitting = (new for new in drawn if not value or value in choice.new or choice.allows(value, new))
            if (new := next(fitting, None)) is None:
                return None
            cells[column] = new
            choice.cells.setdefault(old, cells[column])
            choice.made_up.add(cells[column])
            made_up.add(kind)
        if value and column in entity.links and not choice.bind(value, cells[column]):
            return None
    addresses = {cells[column] for column in table.columns(Kind.ADDRESS) if column in cells}
    if Kind.NAME in made_up and table.columns(Kind.PLACE) and not addresses <= choice.made_up:
        return None  # the address is a real entity's. Only a diary, which has no city, may use any
    for column in cells:
        if (kind := kinds[column]) not in _CLASHES:
            continue
        clashes = made_up & _CLASHES[kind] or (kind is Kind.TITLE and not table.placed)
        if clashes and table.identity(cells, column) in table.index(column):
            return None
    return cells


def _has_twin(name: str, table: Table, column: str, choice: Choice) -> bool:
    """Whether another entity, real or made up, has this name but for a leading "The"."""
    twin = fold(name[4:] if name.lower().startswith("the ") else f"the {name}")
    return twin in table.index(column) or twin in map(fold, choice.made_up)


def _other_categories(table: Table, entity: Entity, cells: Cells, choice: Choice, rng: Random) -> Cells:
    """A made-up entity may have a cuisine or genre that no real one has, unless its slot has set values."""
    if any(value.kind in _NAMING and value in choice.new for value in entity.links.values()):
        return {}  # it has a real name already, which may say what it is
    found = {}
    for column, value in entity.links.items():
        if column in table.genres and value not in choice.new and rng.random() < _NOVEL:
            sorts = {c: cell for c, cell in cells.items() if c != column and c in table.sorts}.items()
            options = akin(
                cells[column], (row[column] for row in table.rows if column in row and sorts <= row.items())
            )
            if options and choice.allows(value, new := rng.choice(options)):
                found[column] = new
    return found


def _city(table: Table, column: str, cells: Cells) -> str:
    """The city that a column's venue is in: `from_city` for `from_station`."""
    places = [place for place in table.columns(Kind.PLACE) if place in cells]
    paired = [place for place in places if slot_words(place)[:1] == slot_words(column)[:1]] or places
    return cells[paired[0]] if len(paired) == 1 else ""
