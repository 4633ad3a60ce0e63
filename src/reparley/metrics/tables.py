"""Queries to a corpus's database, answered as MultiWOZ's standard evaluation answers them."""

import re
from collections import defaultdict
from collections.abc import Mapping
from difflib import SequenceMatcher

from rapidfuzz.fuzz import partial_ratio

from reparley.dialogue.corpus import Database
from reparley.dialogue.model import DONTCARE
from reparley.formats.multiwoz.canonical import canonical_value
from reparley.formats.multiwoz.names import UNSET

_FUZZY = ("name", "food", "departure", "destination")
_ALIKE = 90
UNKNOWN = "?"
"""A cell that fits any constraint."""


class Tables:
    """A database, with an index of each column."""

    def __init__(self, database: Database) -> None:
        self.rows = database
        self._cells: dict[tuple[str, str], dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
        self._fitting: dict[tuple[str, str, str], frozenset[int]] = {}
        for domain, rows in database.items():
            for number, row in enumerate(rows):
                for slot, cell in row.items():
                    self._cells[domain, slot][_cell(slot, str(cell))].add(number)

    def find(self, domain: str, constraints: Mapping[str, str]) -> frozenset[int]:
        """The numbers of the rows that fit. Slots that are no columns, such as a booking's, play no part."""
        wanted = [(slot, canonical_value(slot, value)) for slot, value in constraints.items()]
        found = [
            self._fit(domain, slot, value)
            for slot, value in wanted
            if (domain, slot) in self._cells and value != DONTCARE and value not in UNSET
        ]
        return frozenset.intersection(*found) if found else frozenset(range(len(self.rows.get(domain, ()))))

    def _fit(self, domain: str, slot: str, value: str) -> frozenset[int]:
        if (key := (domain, slot, value)) not in self._fitting:
            cells = self._cells[domain, slot].items()
            self._fitting[key] = frozenset().union(*(rows for cell, rows in cells if _fits(slot, cell, value)))
        return self._fitting[key]


def _cell(slot: str, spelt: str) -> str:
    """Names keep the database's spelling, even where the evaluation's is another."""
    return spelt.lower() if slot == "name" else canonical_value(slot, spelt)


def _fits(slot: str, cell: str, value: str) -> bool:
    if cell == UNKNOWN:
        return True
    if slot == "arriveby":
        return _minutes(cell) <= _minutes(value)
    if slot == "leaveat":
        return _minutes(cell) >= _minutes(value)
    return _alike(cell, value) if slot in _FUZZY else cell == value


def _minutes(time: str) -> int:
    return 60 * int(clock[1]) + int(clock[2]) if (clock := re.match(r"(\d\d):(\d\d)", time)) else 0


def _alike(one: str, other: str) -> bool:
    """fuzzywuzzy's partial ratio. RapidFuzz's is never lower, and rules out most pairs at once."""
    short, long = sorted((one, other), key=len)
    if not short or partial_ratio(short, long) < _ALIKE - 1:
        return False
    windows = (long[at : at + len(short)] for at in range(len(long) - len(short) + 1))
    return any(round(100 * SequenceMatcher(None, short, window).ratio()) >= _ALIKE for window in windows)
