"""Moves the entities that a service returned, in corpora that record calls and their results."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from random import Random

from reparley.dialogue.identity import Identity, identify
from reparley.dialogue.kinds import NUMERIC, PROPER, Kind, slot_words
from reparley.dialogue.model import Call, Row
from reparley.methods.values.inventing import invent
from reparley.methods.values.survey import Survey
from reparley.methods.values.table import LOCATED, Cells, Entity, Key, Table, shuffled
from reparley.methods.values.traces import leaves_traces, spoken_in_part
from reparley.methods.values.value import Choice, Value

Replacements = dict[Key, Cells]
"""The entity that takes the place of each one in the results."""

_NAMING = LOCATED | {Kind.TITLE}
_WHEREABOUTS = LOCATED | {Kind.PLACE}


class Licence(IntEnum):
    """How much may be made up."""

    NONE = 0
    UNSPOKEN = 1
    """Rows that nobody speaks of, so that a list of results keeps its length."""
    ALL = 2
    """Any row for which no real one fits."""
    EAGER = 3
    """Spoken rows even where a real one fits."""


class Results:
    """The entities of one service in one dialogue, and how to find others that tell the same story."""

    def __init__(self, survey: Survey, table: Table) -> None:
        self.survey, self.table = survey, table
        calls = [call for turn in survey.turns for call in turn.calls if call.domain == table.domain]
        rows = [row for call in calls for row in call.results or ()]
        unanswered = (table.cells(call.arguments) for call in calls if not call.results)
        rows += [asked for asked in unanswered if not any(asked.items() <= row.items() for row in rows)]
        self.entities = {key: Entity(cells) for key, cells in table.entities(rows).items() if any(key)}
        self._disputed: list[tuple[Entity, Value]] = []
        for call in calls:
            self._link_call(call)
        labelled = {slot for value in survey.values.values() for d, slot in value.slots if d == table.domain}
        self.spoken = [entity for entity in self.entities.values() if entity.spoken]
        for entity in self.spoken:
            self._link_spoken(entity, labelled)
        for entity, other in self._disputed:  # a film's second actor, of whom no other row is known to have one
            for value in (other, *entity.links.values()):
                value.keep("its entity has several in one column")

    def _value(self, column: str, cell: str) -> Value | None:
        value = self.survey.values.get(identify(self.table.kinds[column], cell))
        return value if value and (value.kind in PROPER or (self.table.domain, column) in value.slots) else None

    def _link_call(self, call: Call) -> None:
        """Tie each result to the arguments that it fits; the first to bear a name is the one spoken of."""
        named: set[Value] = set()
        for position, row in enumerate(call.results or (call.arguments,)):
            if (entity := self.entities.get(self.table.key(row))) is None:
                continue
            entity.spoken |= position == 0
            for column, cell in self.table.cells(row).items():
                value = self._value(column, cell)
                if value and call.arguments.get(column) == cell == entity.cells[column]:
                    entity.links[column] = value
                if value and value.kind is Kind.PERSON and cell != entity.cells[column]:
                    self._disputed.append((entity, value))
                if value and value.kind in _NAMING and value not in named:
                    named.add(value)
                    entity.spoken = True

    def _link_spoken(self, entity: Entity, labelled: set[str]) -> None:
        entity.links |= {
            column: value for column, cell in entity.cells.items() if (value := self._value(column, cell))
        }
        for column, cell in (
            self.table.known.get(self.table.key_of_cells(entity.cells), {}) | entity.cells
        ).items():
            if column in entity.links:
                continue
            kind = self.table.kinds[column]
            if kind in (Kind.ADDRESS, Kind.CODE) and spoken_in_part(self.survey, cell):
                for name in entity.links.values():
                    name.keep("more is said of its entity than is labelled")
            closed = kind is Kind.CATEGORY and self.survey.inventory.declared(self.table.domain, column).categorical
            says_what_it_is = closed and bool({"type", "category"} & {*slot_words(column)})
            hinted = kind is Kind.CATEGORY and leaves_traces(self.survey.spare, cell)
            if says_what_it_is or hinted or (kind in (Kind.FLAG, Kind.CATEGORY) and column in labelled):
                entity.fixed[column] = identify(kind, cell)
                self.survey.add(kind, cell).keep("an entity has it, so no other value may become it")

    def tied(self) -> Iterator[tuple[Value, Value]]:
        """Pairs of values of which the second must stay if the first does: a name, and what is said of it."""
        for entity in self.spoken:
            for name in entity.links.values():
                if name.kind in _NAMING:
                    follow = [v for v in entity.links.values() if name.kind in LOCATED or v.kind not in PROPER]
                    yield from ((name, value) for value in follow)

    def choose(self, choice: Choice, licence: Licence, rng: Random) -> Replacements | None:
        """By key, the entity that takes the place of each, or None if too few are known. Extends `choice`."""
        chosen: dict[Entity, Cells] = {}
        used = {key for key, entity in self.entities.items() if entity.spoken}
        for entity in self.spoken:
            cells = entity.cells if entity.stays(choice) else None
            if cells is None and not (licence is Licence.EAGER and self._may_be_invented(entity, choice)):
                cells = self._known(entity, choice, used, licence, rng)
            if cells is None and licence >= Licence.ALL:
                cells = self._invent(entity, choice, used, rng)
            if cells is None or not entity.becomes(cells, choice):
                return None
            chosen[entity] = cells | {c: choice.new[v] for c, v in entity.links.items() if choice.moved(v)}
            used.add(self.table.key_of_cells(cells))
            for column, cell in entity.cells.items():
                if self.table.kinds[column] in LOCATED:
                    choice.cells.setdefault(cell, cells[column])
        others = [(key, entity) for key, entity in self.entities.items() if not entity.spoken]
        for key, entity in others:
            if key not in used and not self._outdated(entity.cells, choice, entity.links.values()):
                chosen[entity] = entity.cells
                used.add(key)
        supplies: dict[object, Iterator[Cells]] = {}
        for _, entity in others:
            if entity not in chosen:
                if (cells := self._filler(entity, choice, used, supplies, licence, rng)) is None:
                    return None
                chosen[entity] = cells
                used.add(self.table.key_of_cells(cells))
        return {key: chosen[entity] for key, entity in self.entities.items()}

    @staticmethod
    def _may_be_invented(entity: Entity, choice: Choice) -> bool:
        """Not if a name of it is decided already: that may be a real name, which has a row of its own."""
        return not any(value.kind in _NAMING and value in choice.new for value in entity.links.values())

    def _outdated(self, cells: Cells, choice: Choice, links: Iterable[Value] = ()) -> bool:
        """Whether a row has a name that has given way to another, or is linked to any value that has."""
        for column, cell in cells.items():
            if self.table.kinds[column] in PROPER and (value := self._value(column, cell)) and choice.moved(value):
                return True
        return any(map(choice.moved, links))

    def _known(self, entity: Entity, choice: Choice, used: set[Key], licence: Licence, rng: Random) -> Cells | None:
        """A real entity with what is decided, and with other values for what is not."""
        wanted, table = entity.wanted(choice), self.table
        open_links = [(column, value) for column, value in entity.links.items() if column not in wanted]
        for row in table.having(wanted, shuffled(table.narrowest(wanted), rng)):
            if (table.named and table.key_of_cells(row) in used) or not self._describes_as_much(row, entity):
                continue
            if self._renews(row, open_links, choice, strictly=licence is Licence.NONE):
                return entity.cells | row
        return None

    def _describes_as_much(self, row: Cells, entity: Entity) -> bool:
        if row.keys() >= entity.cells.keys():
            return True
        return not any(self.table.kinds[c] in PROPER or c in entity.links for c in entity.cells.keys() - row.keys())

    @staticmethod
    def _renews(row: Cells, links: list[tuple[str, Value]], choice: Choice, strictly: bool) -> bool:
        becomes: dict[Identity, Value] = {}
        for column, value in links:
            new = identify(value.kind, row[column])
            may_stay = value.kind in NUMERIC or (value.kind is Kind.CATEGORY and not strictly)
            if (new == value.identity and not may_stay) or not choice.allows(value, row[column]):
                return False
            if becomes.setdefault(new, value) is not value:
                return False
        return len(becomes) == len({value for _, value in links})

    def _filler(
        self,
        entity: Entity,
        choice: Choice,
        used: set[Key],
        supplies: dict[object, Iterator[Cells]],
        licence: Licence,
        rng: Random,
    ) -> Cells | None:
        """An entity for a result that nobody speaks of: any that fits the call."""
        wanted, table = entity.wanted(choice), self.table
        if (request := tuple(wanted.items())) not in supplies or not table.named:
            supplies[request] = table.having(wanted, shuffled(table.narrowest(wanted), rng))
        for row in supplies[request]:
            fresh = not table.named or table.key_of_cells(row) not in used
            if fresh and self._describes_as_much(row, entity) and not self._outdated(row, choice):
                return entity.cells | row
        return self._invent(entity, choice, used, rng) if licence else None

    def _invent(self, entity: Entity, choice: Choice, used: set[Key], rng: Random) -> Cells | None:
        """A new entity, with the traits of a real one that fits in all but its place if there is one."""
        table, template = self.table, None
        traits = [column for column in entity.cells if table.kinds[column] not in _WHEREABOUTS]
        wanted = {c: cell for c, cell in entity.wanted(choice).items() if c in traits or c in entity.fixed}
        links = [(c, value) for c, value in entity.links.items() if c in traits and c not in wanted]
        for row in table.having(wanted, shuffled(table.narrowest(wanted), rng, limit=60)) if traits else ():
            if all(column in row for column in traits) and self._renews(row, links, choice, strictly=False):
                borrowed = {column: row[column] for column in traits}
                if not self._outdated(borrowed, choice) and not self._repeats(entity, borrowed, choice, used):
                    template = borrowed
                    break
        values = {c: value for c, cell in entity.cells.items() if (value := self._value(c, cell))}
        cells = invent(table, entity, values, template, choice, rng)
        if cells and table.named and (key := table.key_of_cells(cells)) in used:
            return cells if key == table.key_of_cells(entity.cells) else None
        return cells

    def _repeats(self, entity: Entity, traits: Cells, choice: Choice, used: set[Key]) -> bool:
        """Whether these traits would give a row that is there already: the same car at the same station."""
        placed = {column: choice.cells.get(cell, "") for column, cell in entity.cells.items()}
        return self.table.named and self.table.key_of_cells(placed | traits) in used

    def rewrite(self, row: Row, chosen: Replacements) -> Cells:
        """The cells of a result that its new entity changes."""
        key = self.table.key(row)
        if key not in chosen:
            return {}
        old, new = self.entities[key].cells, chosen[key]
        return {column: new[column] for column, cell in old.items() if row.get(column) == cell}
