"""Puts the user's own values (`--values`) before all others."""

from collections.abc import Iterable, Mapping
from random import Random

from reparley.dialogue.identity import identify
from reparley.dialogue.kinds import PROPER, Kind
from reparley.dialogue.model import Row
from reparley.methods.values.database.lookups import Lookups
from reparley.methods.values.survey import Survey
from reparley.methods.values.table import LOCATED, Entity
from reparley.methods.values.value import Choice, Value

_TRIES = 12


class Given:
    """The user's rows, by the slots that they have a cell for."""

    def __init__(self, rows: Mapping[str, list[Row]]) -> None:
        self._rows: dict[tuple[str, str], list[Row]] = {}
        for domain, table in rows.items():
            for row in table:
                for slot in row:
                    self._rows.setdefault((domain, slot), []).append(row)

    def rows(self, value: Value) -> tuple[str, str, list[Row]]:
        """The first of a value's slots that the user gave values for, and the rows that have them."""
        return next(((*slot, self._rows[slot]) for slot in value.slots if slot in self._rows), ("", "", []))

    def draw(self, value: Value, rng: Random) -> list[str]:
        """A few of the values given for a value's slot."""
        if not self._rows:
            return []
        _, slot, rows = self.rows(value)
        return [row[slot] for row in rng.choices(rows, k=_TRIES)] if rows else []

    def choose(self, survey: Survey, entities: Iterable[Entity], choice: Choice, rng: Random) -> None:
        """Decide the names and categories that the user gave values for. A row is taken whole, or not at all."""
        values = survey.of_kind(*PROPER, Kind.CATEGORY) if self._rows else []
        for value in sorted(values, key=lambda value: value.kind not in LOCATED):
            domain, slot, rows = self.rows(value)
            if not rows or value in choice.new:
                continue
            entity = next((e for e in entities if e.links.get(slot) is value), None) or _sole_values(values, domain)
            for row in rng.choices(rows, k=_TRIES):
                pairs = [(v, row[column]) for column, v in (entity.links | {slot: value}).items() if column in row]
                if identify(value.kind, row[slot]) != value.identity and all(choice.allows(*p) for p in pairs):
                    for pair in pairs:
                        choice.bind(*pair)
                    choice.cells.update((cell, row[c]) for c, cell in entity.cells.items() if c in row)
                    choice.made_up.update(row.values())
                    break

    def choose_known(self, lookups: Lookups, choice: Choice, rng: Random) -> None:
        """With a database, decide on those of the user's values that it has; the search then finds their rows."""
        for value in lookups.values:
            for new in self.draw(value, rng) if value.kind in (*PROPER, Kind.CATEGORY) else ():
                if lookups.table.columns_with(value.kind, identify(value.kind, new)) and choice.bind(value, new):
                    break

    def rename(self, lookups: Lookups, choice: Choice, rng: Random) -> None:
        """With a database, a name that it lacks becomes the name of the row that was chosen."""
        for value in lookups.values:
            new_names = self.draw(value, rng) if value.kind is Kind.NAME and not value.kept else ()
            for new in new_names:
                if lookups.table.columns_with(value.kind, identify(value.kind, new)) or choice.rebind(value, new):
                    break


def _sole_values(values: list[Value], domain: str) -> Entity:
    """For a dialogue without results: the slots of a domain that hold just one value, taken as one entity."""
    held: dict[str, list[Value]] = {}
    for value in values:
        for slot in (slot for owner, slot in value.slots if owner == domain):
            held.setdefault(slot, []).append(value)
    return Entity({}, links={slot: values[0] for slot, values in held.items() if len(values) == 1})
