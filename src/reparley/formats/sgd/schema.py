"""`schema.json`: read, written, and derived from the dialogues of a corpus that has none."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar

from reparley.dialogue.corpus import Schema, Service, Slot
from reparley.dialogue.model import DONTCARE, Dialogue
from reparley.formats import jsonfile
from reparley.formats.multiwoz.names import DOMAINS, is_closed
from reparley.formats.sgd.records import NAME
from reparley.formats.wire import Wire, note, noted

FILE = "schema.json"

_MOST_CATEGORIES = 20
_PSEUDO_SLOTS = ("", "intent", "count")


class _SlotEntry(Wire):
    OPTIONAL: ClassVar[dict[str, Any]] = {"description": "", "is_categorical": False, "possible_values": []}

    name: str
    description: str
    is_categorical: bool
    possible_values: tuple[str, ...]


class _ServiceEntry(Wire):
    OPTIONAL: ClassVar[dict[str, Any]] = {"description": "", "slots": [], "intents": []}

    service_name: str
    description: str
    slots: list[_SlotEntry]
    intents: list[Any]


def read_schema(path: Path) -> dict[str, Service]:
    return {entry.service_name: _read_service(entry) for entry in jsonfile.load(path, list[_ServiceEntry])}


def write_schema(schema: Schema, prefixed: set[str], path: Path) -> None:
    jsonfile.save(path, [_write_service(name, service, name in prefixed) for name, service in schema.items()])


def prefixed_domains(schema: Schema) -> set[str]:
    """The domains whose slots are written `domain-slot`: as the schema's file had them, or else MultiWOZ's."""
    if is_from_file(schema):
        return {domain for domain, service in schema.items() if note(service.extra, "prefixed")}
    return {
        domain
        for domain in (*schema, *DOMAINS)
        if note(schema[domain].extra if domain in schema else None, "prefixed", domain in DOMAINS)
    }


def is_from_file(schema: Schema) -> bool:
    return bool(schema) and all(note(service.extra, "intents") is not None for service in schema.values())


def _read_service(entry: _ServiceEntry) -> Service:
    prefix = f"{entry.service_name}-"
    prefixed = bool(entry.slots) and all(slot.name.startswith(prefix) for slot in entry.slots)
    slots = {
        slot.name.removeprefix(prefix if prefixed else ""): Slot(
            slot.is_categorical, slot.possible_values, slot.description, slot.unknown and {NAME: slot.unknown}
        )
        for slot in entry.slots
    }
    service = Service(slots, entry.description, {"intents": entry.intents, "prefixed": prefixed})
    return noted(service, **{NAME: entry.unknown}) if entry.unknown else service


def _write_service(name: str, service: Service, prefixed: bool) -> _ServiceEntry:
    prefix = f"{name}-" if prefixed else ""
    slots = [
        _SlotEntry(prefix + key, slot.description, slot.categorical, slot.values, unknown=note(slot.extra, NAME))
        for key, slot in service.slots.items()
    ]
    intents = note(service.extra, "intents", [])
    return _ServiceEntry(name, service.description, slots, intents, unknown=note(service.extra, NAME))


class Survey:
    """Derives a schema from the dialogues that it is shown."""

    def __init__(self) -> None:
        self._values: dict[str, dict[str, set[str]]] = defaultdict(dict)
        self._intents: dict[str, set[str]] = defaultdict(set)
        self._spanned: set[tuple[str, str]] = set()

    def add(self, dialogue: Dialogue) -> None:
        for domain in dialogue.domains:
            self._values.setdefault(domain, {})
        for turn in dialogue.turns:
            for span in turn.spans:
                self._see(span.domain, span.slot)
                self._spanned.add((span.domain, span.slot))
            for act in turn.acts:
                if act.slot not in _PSEUDO_SLOTS:
                    self._see(act.domain, act.slot, act.values)
            for state in turn.states:
                self._intents[state.domain].add(state.intent)
                for slot in (*state.values, *state.requested):
                    self._see(state.domain, slot, state.values.get(slot, ()))
            for call in turn.calls:
                self._intents[call.domain].add(call.name)
                for row in (call.arguments, *(call.results or ())):
                    for slot in row:
                        self._see(call.domain, slot)

    def complete(self, declared: Schema) -> Schema:
        """What was declared, with the services and intents that only the dialogues show."""
        schema = {domain: self._service(domain) for domain in self._values} | dict(declared)
        for domain, service in schema.items():
            if note(service.extra, "intents") is None:
                names = sorted(self._intents[domain] - {""})
                schema[domain] = noted(service, intents=[_intent(name) for name in names])
        return schema

    def _see(self, domain: str, slot: str, values: Iterable[str] = ()) -> None:
        seen = self._values[domain].setdefault(slot, set())
        if len(seen) <= _MOST_CATEGORIES:
            seen.update(value for value in values if value != DONTCARE)

    def _service(self, domain: str) -> Service:
        """A slot is categorical if it has few values, and either never has a span or is a known choice."""
        slots = {}
        for slot, values in self._values[domain].items():
            is_open = (domain, slot) in self._spanned and not is_closed(domain, slot)
            categorical = 0 < len(values) <= _MOST_CATEGORIES and not is_open
            slots[slot] = Slot(categorical, tuple(sorted(values)) if categorical else (), slot)
        return Service(slots, domain)


def _intent(name: str) -> dict[str, Any]:
    return {
        "name": name,
        "description": name,
        "is_transactional": False,
        "required_slots": [],
        "optional_slots": {},
        "result_slots": [],
    }
