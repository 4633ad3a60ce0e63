"""`ontology.json`, and the database tables that some corpora ship with it."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from reparley.dialogue.corpus import Schema, Service, Slot
from reparley.dialogue.model import DONTCARE, Row
from reparley.formats.convlab.names import key_of, read_rows, slot_of
from reparley.formats.convlab.records import DialogueEntry
from reparley.formats.multiwoz.names import is_closed

_MOST_CATEGORIES = 200
_NO_ENTITIES = ("taxi", "bus")
"""MultiWOZ's first has lists of colours and makes, and its second is a copy of the trains'."""


class _Slot(Struct):
    description: str = ""
    is_categorical: bool = False
    possible_values: tuple[str, ...] = ()


class _Domain(Struct):
    description: str = ""
    slots: dict[str, _Slot] = {}


class Ontology(Struct):
    """The part of the file that makes a schema."""

    domains: dict[str, _Domain]

    def schema(self) -> Schema:
        return {
            name: Service(
                {
                    slot_of(name, key): Slot(slot.is_categorical, slot.possible_values, slot.description)
                    for key, slot in domain.slots.items()
                },
                domain.description,
            )
            for name, domain in self.domains.items()
        }


def domain_of_table(file: str, schema: Schema) -> str | None:
    """The domain whose entities a file holds: `hotel_db.json`, or `CamRestDB.json` where there is one domain."""
    if (domain := file.removesuffix("_db.json")) in schema and domain != file:
        return None if domain in _NO_ENTITIES else domain
    return next(iter(schema)) if len(schema) == 1 and file.lower().endswith("db.json") else None


def read_table(domain: str, rows: tuple[Row, ...]) -> list[Row]:
    return list(read_rows(domain, rows, {}))


class Deriver:
    """Builds the ontology of a corpus that came without one, from its schema and the dialogues written."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._slots: dict[str, dict[str, None]] = defaultdict(dict)
        self._state: dict[str, dict[str, str]] = defaultdict(dict)
        self._values: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
        self._closed: set[tuple[str, str]] = set()
        self._acts: dict[str, dict[tuple[str, str, str], set[str]]] = {
            group: defaultdict(set) for group in ("categorical", "non-categorical", "binary")
        }

    def add(self, entry: DialogueEntry) -> None:
        for domain in entry.domains or ():
            self._slots.setdefault(domain, {})
        for turn in entry.turns:
            for domain, cells in (turn.state or {}).items():
                self._state[domain].update(dict.fromkeys(cells, ""))
                for key, cell in cells.items():
                    self._note(domain, key, cell)
            if acts := turn.dialogue_acts:
                for known, found in zip(
                    self._acts.values(), (acts.categorical, acts.non_categorical, acts.binary), strict=True
                ):
                    for act in found:
                        known[act.intent, act.domain, act.slot].add(turn.speaker)
                        if act.value is not None:
                            self._slots[act.domain][act.slot] = None
                for act in acts.categorical:
                    self._closed.add((act.domain, act.slot))
                    self._note(act.domain, act.slot, act.value or "")

    def _note(self, domain: str, key: str, value: str) -> None:
        if value and value != DONTCARE and len(seen := self._values[domain, key]) <= _MOST_CATEGORIES:
            seen[value] = None

    def ontology(self) -> dict[str, Any]:
        intents = sorted({intent for acts in self._acts.values() for intent, _, _ in acts})
        return {
            "domains": {domain: self._domain(domain) for domain in {**self._schema, **self._slots, **self._state}},
            "intents": {intent: {"description": ""} for intent in intents},
            "state": self._state,
            "dialogue_acts": {group: _listed(acts) for group, acts in self._acts.items()},
        }

    def _domain(self, domain: str) -> _Domain:
        service = self._schema.get(domain, Service())
        slots = {
            key_of(domain, name): _Slot(s.description, s.categorical, s.values) for name, s in service.slots.items()
        }
        for key in (*self._slots.get(domain, ()), *self._state.get(domain, ())):
            seen = tuple(self._values.get((domain, key), ()))
            chosen = (domain, key) in self._closed or is_closed(domain, slot_of(domain, key))
            closed = chosen and 0 < len(seen) <= _MOST_CATEGORIES
            slots.setdefault(key, _Slot("", closed, seen if closed else ()))
        return _Domain(service.description, slots)


def _listed(acts: Mapping[tuple[str, str, str], set[str]]) -> list[str]:
    """ConvLab keeps each act as the text of a Python dict."""
    return [
        str({"user": "user" in who, "system": "system" in who, "intent": intent, "domain": domain, "slot": slot})
        for (intent, domain, slot), who in sorted(acts.items())
    ]
