"""Fills a response's placeholders from the database, and keeps to what it has offered."""

from collections import Counter
from collections.abc import Mapping
from random import Random
from string import ascii_uppercase, digits

from reparley.dialogue.model import DONTCARE, Row, Turn
from reparley.dialogue.placeholders import lexicalise
from reparley.formats.multiwoz.predictions import ACTIVE
from reparley.metrics.agent import whole_state
from reparley.metrics.tables import UNKNOWN, Tables
from reparley.tasks.agent.agenda import TAXI
from reparley.tasks.agent.memory import Memory

_NAMES = ("name", "trainid")
_OF_ONE = ("address", "phone", "postcode")
_CARS = ("black Skoda", "blue Honda", "grey Volvo", "red Toyota", "white Ford")


class Desk:
    """It serves one dialogue. Nothing is really booked: references and taxis are made up, from the `seed`."""

    def __init__(self, tables: Tables, seed: str) -> None:
        self._tables, self._rng = tables, Random(seed)
        self._offered: dict[str, Row] = {}
        self._made_up: dict[tuple[str, str], str] = {}

    @property
    def places(self) -> list[str]:
        """The name that was last offered in each domain."""
        return [str(row["name"]) for row in self._offered.values() if "name" in row]

    def turn(self, response: str, memory: Memory) -> Turn:
        """Each further name is another entity's, and other placeholders are about the one named before them."""
        domain, seen = memory.domain, Counter[str]()
        wanted = whole_state(memory.belief).get(domain, {})
        rows = self._rows(domain, wanted)

        def value_of(slot: str) -> str:
            seen[slot] += 1
            if slot == "choice":
                return str(len(rows))
            named = max(1, *(seen[name] for name in _NAMES))
            if slot in _NAMES and rows:
                self._offered[domain] = rows[0]
            others = rows[(named - 1) % len(rows) :] if rows else []
            cells = [*dict.fromkeys(str(row[slot]) for row in others if isinstance(row.get(slot), str | int))]
            if cells:  # "[area] or [area]" has two, and a place has one address however often it is said
                cell = cells[0 if slot in _OF_ONE else max(0, seen[slot] - named) % len(cells)]
                return "not known" if cell == UNKNOWN else cell
            return wanted[slot] if wanted.get(slot, DONTCARE) != DONTCARE else self._make_up(domain, slot)

        text, spans = lexicalise(response, value_of, domain)
        return Turn("system", text, spans, extra={ACTIVE: [domain] if domain else []})

    def _rows(self, domain: str, wanted: Mapping[str, str]) -> list[Row]:
        """The one on offer first, and then those that fit best: of a timetable, the nearest in time."""
        rows = [self._tables.rows[domain][number] for number in sorted(self._tables.find(domain, wanted))]
        if "arriveby" in wanted:
            rows.sort(key=lambda row: (row.get("leaveat", "") < row.get("arriveby", ""), row.get("arriveby", "")))
            rows.reverse()
        return sorted(rows, key=lambda row: row is not self._offered.get(domain))

    def _make_up(self, domain: str, slot: str) -> str:
        if slot == "ref":
            new = "".join(self._rng.choices(ascii_uppercase + digits, k=8))
        elif domain == TAXI and slot in ("type", "phone"):
            new = self._rng.choice(_CARS) if slot == "type" else f"07700900{self._rng.randrange(1000):03}"
        else:
            return f"(no {slot})"
        return self._made_up.setdefault((domain, slot), new)
