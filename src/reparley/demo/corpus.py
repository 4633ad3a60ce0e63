"""The demo corpus in the manner of SGD, built from the files in `data/`.

The files hold only what a writer decides: the words, the values in them and the acts. Spans, states, calls
and results are derived here, so that they cannot fall out of step when a dialogue is edited.
"""

import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from reparley.demo.script import Line, Mark, parse
from reparley.dialogue.corpus import Corpus, Database, Part, Schema, Service, Slot
from reparley.dialogue.model import DONTCARE, Act, Call, Dialogue, Row, Span, State, Turn

_DATA = Path(__file__).parent / "data"
_SCRIPTS = ("restaurants", "coaches", "hotels", "trips")
_VALUE_ACTS = ("offer", "confirm", "inform")


def demo_corpus() -> Corpus:
    """Model-written dialogues about restaurants, coaches and hotels, set on Monday 2 June 2025."""
    schema = {domain: _service(service) for domain, service in _services().items()}
    database = demo_database()
    dialogues = tuple(
        _Labeller(schema, database).dialogue(f"{name}_{number:02}", lines)
        for name in _SCRIPTS
        for number, lines in enumerate(parse((_DATA / f"{name}.txt").read_text("utf-8")), 1)
    )
    return Corpus(parts=lambda: [Part("", dialogues)], schema=schema, format="sgd")


def demo_database() -> Database:
    """The invented businesses that the calls are answered from. As with SGD, the corpus omits them."""
    return {domain: _table(service["database"]) for domain, service in _services().items()}


@cache
def _services() -> dict[str, Any]:
    return tomllib.loads((_DATA / "services.toml").read_text("utf-8"))


def _table(source: str) -> list[Row]:
    header, *rows = ([cell.strip() for cell in line.split("|")] for line in source.splitlines())
    return [dict(zip(header, row, strict=True)) for row in rows]


def _service(service: dict[str, Any]) -> Service:
    slots = {
        name: Slot("values" in slot, tuple(slot.get("values", ())), slot["description"])
        for name, slot in service["slots"].items()
    }
    columns = _table(service["database"])[0]
    intents = [
        {
            "name": name,
            "description": intent["description"],
            "is_transactional": intent.get("transactional", False),
            "required_slots": intent["required"],
            "optional_slots": dict.fromkeys(intent.get("optional", ()), DONTCARE),
            "result_slots": [slot for slot in slots if slot in columns or slot in _parameters(intent)],
        }
        for name, intent in service["intents"].items()
    ]
    return Service(slots, service["description"], extra={"intents": intents})


def _parameters(intent: dict[str, Any]) -> list[str]:
    return [*intent["required"], *intent.get("optional", ())]


class _Value(NamedTuple):
    canonical: str
    forms: tuple[str, ...]


class _Labeller:
    """Follows one dialogue turn by turn, keeping what the user wants of each domain."""

    def __init__(self, schema: Schema, database: Database) -> None:
        self.schema, self.database = schema, database
        self.wanted: dict[str, dict[str, _Value]] = {}
        self.domain = self.previous_domain = self.intent = self.offered_intent = ""
        self.proposed: list[Mark] = []
        """The values of the system's latest offer or confirmation, which the user may accept."""

    def dialogue(self, name: str, lines: Sequence[Line]) -> Dialogue:
        turns = tuple(
            self._user(line) if line.speaker == "user" else self._system(line, lines[index + 1 :])
            for index, line in enumerate(lines)
        )
        return Dialogue(name, turns, domains=tuple(self.wanted))

    def _user(self, line: Line) -> Turn:
        acts: list[Act] = []
        intents: dict[str, str] = {}
        for name, arguments in line.acts.items():
            self._follow(name, arguments)
            intents[self.domain] = self.intent
            if name != "carry":
                acts += self._listed(name, arguments)
        intents[self.domain] = self.intent
        for mark in line.marks:
            self._want(mark)
            acts.append(self._marked("inform", mark))
        states = tuple(
            State(
                domain,
                {slot: value.forms for slot, value in sorted(self.wanted[domain].items())},
                intent,
                requested=tuple(act.slot for act in acts if (act.name, act.domain) == ("request", domain)),
            )
            for domain, intent in intents.items()
        )
        return Turn("user", line.text, self._spans(line), tuple(acts), states)

    def _follow(self, act: str, arguments: list[str]) -> None:
        """Apply a user's act to the state."""
        match act:
            case "inform_intent":
                [self.intent] = arguments
                [domain] = (name for name, it in _services().items() if self.intent in it["intents"])
                if domain != self.domain:
                    self.previous_domain, self.domain = self.domain, domain
                    self.wanted.setdefault(domain, {})
            case "affirm_intent":
                self.intent = self.offered_intent
            case "negate_intent":
                self.intent = ""
            case "negate" if not self.proposed:  # "No, that's all", and not "No, make it Friday".
                self.intent = ""
            case "select" | "affirm":
                intents = _services()[self.domain]["intents"].values()
                [booking] = (intent for intent in intents if intent.get("transactional"))
                for mark in self.proposed:
                    if mark.slot in _parameters(booking):
                        self._want(mark)
            case "carry":
                for slot, source in (argument.split("=") for argument in arguments):
                    self.wanted[self.domain][slot] = self.wanted[self.previous_domain][source]

    def _want(self, mark: Mark) -> None:
        """Set a slot, or add one more way of saying the value that it has."""
        known = self.wanted[self.domain].get(mark.slot)
        forms = known.forms if known and known.canonical == mark.canonical else ()
        forms = tuple(dict.fromkeys((*forms, self._form(mark))))
        self.wanted[self.domain][mark.slot] = _Value(mark.canonical, forms)

    def _system(self, line: Line, later: Sequence[Line]) -> Turn:
        acts: list[Act] = []
        for name, arguments in line.acts.items():
            if name in _VALUE_ACTS:
                acts += (self._marked(name, mark) for mark in line.marks if mark.slot != "count")
            elif name != "call":
                acts += self._listed(name, arguments)
        acts += (self._marked("inform_count", mark) for mark in line.marks if mark.slot == "count")
        if "offer" in line.acts or "confirm" in line.acts:
            self.proposed = line.marks
        elif "req_more" in line.acts:
            self.proposed = []
        if "offer_intent" in line.acts:
            [self.offered_intent] = line.acts["offer_intent"]
        calls = (self._call(line, later),) if "call" in line.acts else ()
        return Turn("system", line.text, self._spans(line), tuple(acts), calls=calls)

    def _call(self, line: Line, later: Sequence[Line]) -> Call:
        parameters = _parameters(_services()[self.domain]["intents"][self.intent])
        arguments = {
            slot: value.canonical
            for slot, value in sorted(self.wanted[self.domain].items())
            if slot in parameters and value.canonical != DONTCARE
        }
        offers = list(_offers(line, later))
        if "notify_failure" in line.acts and self._is_booking():
            results = self._search(arguments | offers[0]) if "offer" in line.acts else []
        else:
            found = self._search(arguments)
            offered = [row for offer in offers for row in found if _fits(row, offer)]
            results = offered + [row for row in found if row not in offered]
        return Call(self.intent, self.domain, arguments, tuple(results))

    def _is_booking(self) -> bool:
        return "transactional" in _services()[self.domain]["intents"][self.intent]

    def _search(self, arguments: Row) -> list[Row]:
        """The rows that fit, each with the arguments that are not columns, such as the date."""
        rows = (row for row in self.database[self.domain] if _fits(row, arguments))
        return [dict(sorted((row | arguments).items())) for row in rows]

    def _listed(self, name: str, arguments: list[str]) -> list[Act]:
        if name in ("inform_intent", "offer_intent"):
            return [Act(name, self.domain, "intent", tuple(arguments), tuple(arguments))]
        return [Act(name, self.domain, slot, canonical=()) for slot in arguments or [""]]

    def _marked(self, name: str, mark: Mark) -> Act:
        return Act(name, self.domain, mark.slot, (self._form(mark),), (mark.canonical,))

    def _spans(self, line: Line) -> tuple[Span, ...]:
        return tuple(
            Span(mark.start, mark.start + len(mark.spoken), mark.slot, self.domain)
            for mark in line.marks
            if self._has_span(mark)
        )

    def _form(self, mark: Mark) -> str:
        return mark.spoken if self._has_span(mark) else mark.canonical

    def _has_span(self, mark: Mark) -> bool:
        if mark.slot == "count" or mark.canonical == DONTCARE:
            return False
        return not self.schema[self.domain].slots[mark.slot].categorical


def _offers(calling: Line, later: Sequence[Line]) -> Iterator[Row]:
    """What the system offers from the results of one call, in order."""
    for line in (calling, *later):
        if "call" in line.acts and line is not calling:
            return
        if "offer" in line.acts:
            yield {mark.slot: mark.canonical for mark in line.marks if mark.slot != "count"}


def _fits(row: Row, values: Row) -> bool:
    return all(row.get(slot, value) == value for slot, value in values.items())
