"""Fills a response's placeholders from the database, and keeps to what it has offered."""

import re
from collections import Counter
from collections.abc import Mapping
from random import Random
from string import ascii_uppercase, digits

from rapidfuzz.fuzz import ratio

from reparley.dialogue.articles import articles_before
from reparley.dialogue.edit import edit_text
from reparley.dialogue.model import DONTCARE, Row, Turn
from reparley.dialogue.placeholders import lexicalise
from reparley.dialogue.words import sentences
from reparley.formats.multiwoz.predictions import ACTIVE
from reparley.metrics.agent import whole_state
from reparley.metrics.tables import UNKNOWN, Tables
from reparley.tasks.agent.agenda import TAXI
from reparley.tasks.agent.memory import Memory

_NAMES = ("name", "trainid")
_OF_ONE = ("address", "phone", "postcode")
_CARS = ("black Skoda", "blue Honda", "grey Volvo", "red Toyota", "white Ford")
_TOTAL = re.compile(r"\btotal\b[^.?!\[]*\[price\]|\[price\] (?:in )?total\b", re.IGNORECASE)
_FARE, _PARTY = re.compile(r"\d+\.\d\d"), re.compile(r"[1-9][0-9]{0,3}")
_BLANK = "(no {})"
_PUZZLED, _UNKNOWN = "I'm sorry, I did not understand that.", "I'm sorry, I do not have that information."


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
        totals = {response.count("[price]", 0, found.end()) for found in _TOTAL.finditer(response)}

        def value_of(slot: str) -> str:
            seen[slot] += 1
            if slot == "choice":
                return str(len(rows))
            named = max(1, *(seen[name] for name in _NAMES))
            if slot in _NAMES and rows:
                self._offered[domain] = rows[0]
            others = rows[(named - 1) % len(rows) :] if rows else []
            cells = [*dict.fromkeys(str(row[slot]) for row in others if isinstance(row.get(slot), str | int))]
            if cells:  # "[area] or [area]" has two, but a place that is named has one however often it is said
                of_one = slot in _OF_ONE or any(seen[name] for name in _NAMES)
                cell = cells[0 if of_one else (seen[slot] - 1) % len(cells)]
                if slot == "price" and seen[slot] in totals:
                    return _for_all(cell, wanted.get("bookpeople", ""))
                return "not known" if cell == UNKNOWN else cell
            return wanted[slot] if wanted.get(slot, DONTCARE) != DONTCARE else self._make_up(domain, slot)

        text, spans = lexicalise(response, value_of, domain)
        return Turn("system", text, spans, extra={ACTIVE: [domain] if domain else []})

    def say(self, response: str, memory: Memory) -> str:
        """For a person to read: an apology stands for whatever cannot be filled in."""
        turn, domain = self.turn(response, memory), memory.domain
        values = [turn.text[span.start : span.end] for span in turn.spans]
        blanks = [blank for span in turn.spans if (blank := _BLANK.format(span.slot)) in values]
        if not response or (blanks and not domain):
            return _PUZZLED
        unmet = domain in self._tables.rows and not self._rows(domain, whole_state(memory.belief).get(domain, {}))
        if unmet and (blanks or "[ref]" in response):
            return f"I'm sorry, I have found no {domain} that fits."
        told = sentences(edit_text(turn.text, articles_before(turn.text, values)))
        said = dict.fromkeys(_UNKNOWN if any(blank in it for blank in blanks) else it for it in told)
        return " ".join(sentence[:1].upper() + sentence[1:] for sentence in said)

    def _rows(self, domain: str, wanted: Mapping[str, str]) -> list[Row]:
        """The one on offer first, and then those that fit best: the likest by name, or the nearest in time."""
        rows = [self._tables.rows[domain][number] for number in sorted(self._tables.find(domain, wanted))]
        if "arriveby" in wanted:
            rows.sort(key=lambda row: (row.get("leaveat", "") < row.get("arriveby", ""), row.get("arriveby", "")))
            rows.reverse()
        offered = self._offered.get(domain, {})
        if (name := wanted.get("name", DONTCARE)) != DONTCARE:  # Queries take "j restaurant" for "efes restaurant".
            rows.sort(key=lambda row: -ratio(name, str(row.get("name", "")).lower()))
            offered = offered if name in str(offered.get("name", "")).lower() else {}
        return sorted(rows, key=lambda row: row is not offered)

    def _make_up(self, domain: str, slot: str) -> str:
        if slot == "ref":
            new = "".join(self._rng.choices(ascii_uppercase + digits, k=8))
        elif domain == TAXI and slot in ("type", "phone"):
            new = self._rng.choice(_CARS) if slot == "type" else f"07700900{self._rng.randrange(1000):03}"
        else:
            return _BLANK.format(slot)
        return self._made_up.setdefault((domain, slot), new)


def _for_all(price: str, people: str) -> str:
    """The database has the price for one."""
    return (
        _FARE.sub(lambda fare: f"{float(fare[0]) * int(people):.2f}", price) if _PARTY.fullmatch(people) else price
    )
