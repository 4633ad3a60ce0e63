"""Turns a dialogue of another format into a transcript: services become tools, and their values get types."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import chain, islice
from typing import Any

from msgspec.structs import replace

from reparley.dialogue.corpus import Corpus, Schema, Slot, declared_slot
from reparley.dialogue.inventory import Inventory
from reparley.dialogue.kinds import slot_words
from reparley.dialogue.model import DONTCARE, Call, Dialogue, Row, Turn
from reparley.dialogue.spoken.dates import WEEKDAYS
from reparley.dialogue.tools import CHAT, is_transcript
from reparley.formats.chat.lookups import with_lookups
from reparley.formats.wire import note

_SAMPLE = 1000
"""Dialogues that are read ahead, to learn what day it is and which arguments the tools take."""
_PROMPT = "You are a helpful assistant. Use the tools to look things up and to act, and never guess an argument."
_BOOLEANS = {"True": True, "False": False}
_TYPES = {bool: "boolean", int: "integer", float: "number", list: "array", dict: "object"}


def adopt_all(corpus: Corpus) -> Iterator[Dialogue]:
    """Every dialogue of a corpus as a transcript, in one pass."""
    dialogues = (d if is_transcript(d) else with_lookups(d, corpus.database) for d in corpus)
    ahead, inventory, toolbox = list(islice(dialogues, _SAMPLE)), Inventory(), _Toolbox(corpus.schema)
    for dialogue in ahead:
        if not is_transcript(dialogue):
            inventory.add(replace(dialogue, held_out=False))
            toolbox.learn(dialogue)
    for dialogue in chain(ahead, dialogues):
        yield dialogue if is_transcript(dialogue) else _adopt(dialogue, toolbox, inventory.today)


def _adopt(dialogue: Dialogue, toolbox: "_Toolbox", today: date | None) -> Dialogue:
    toolbox.learn(dialogue)
    turns = [Turn(turn.speaker, turn.text, calls=tuple(map(toolbox.typed, turn.calls))) for turn in dialogue.turns]
    domains = dict.fromkeys((*dialogue.domains, *(call.domain for turn in dialogue.turns for call in turn.calls)))
    tools = [tool for domain in domains for tool in toolbox.tools(domain)]
    if tools and turns and turns[0].speaker != "instructions":
        day = f" Today is {WEEKDAYS[today.weekday()].title()}, {today}." if today else ""
        turns.insert(0, Turn("instructions", _PROMPT + day))
    return replace(
        dialogue, turns=tuple(turns), extra={CHAT: {"messages": None} | ({"tools": tools} if tools else {})}
    )


class _Toolbox:
    """The tools of each domain: the intents that its schema declares, and whatever else is called."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._slots: dict[str, dict[str, dict[str, Row]]] = {}
        """Domain → tool → argument → its JSON Schema."""
        self._intents: dict[tuple[str, str], Row] = {}
        for domain, service in schema.items():
            for intent in note(service.extra, "intents", ()):
                slots = (*intent.get("required_slots", ()), *intent.get("optional_slots", ()))
                self._intents[domain, intent["name"]] = intent
                self._slots.setdefault(domain, {})[intent["name"]] = {
                    slot: self._property(domain, slot) for slot in (s.removeprefix(f"{domain}-") for s in slots)
                }

    def learn(self, dialogue: Dialogue) -> None:
        for call in (call for turn in dialogue.turns for call in turn.calls):
            known = self._slots.setdefault(call.domain, {}).setdefault(call.name, {})
            for slot, value in self.typed(call).arguments.items():
                described = known.setdefault(slot, self._property(call.domain, slot, value))
                if value not in described.get("enum", [value]):  # the labels outrank the schema
                    known[slot] = _without_enum(described, value)

    def typed(self, call: Call) -> Call:
        def row(cells: Row) -> Row:
            return {k: _typed(v, self._declared(call.domain, k)) for k, v in cells.items() if v != DONTCARE}

        results = call.results and tuple(map(row, call.results))
        return Call(_tool_name(call.domain, call.name), call.domain, row(call.arguments), results)

    def tools(self, domain: str) -> Iterator[Row]:
        for name, properties in self._slots.get(domain, {}).items():
            intent = self._intents.get((domain, name), {})
            required = [slot.removeprefix(f"{domain}-") for slot in intent.get("required_slots", ())]
            function = {
                "name": _tool_name(domain, name),
                "description": intent.get("description") or " ".join(slot_words(name)).capitalize(),
                "parameters": {"type": "object", "properties": dict(properties), "required": required},
            }
            yield {"type": "function", "function": function}

    def _declared(self, domain: str, slot: str) -> Slot:
        return declared_slot(self._schema, domain, slot) or Slot()

    def _property(self, domain: str, slot: str, example: Any = "") -> Row:
        declared = self._declared(domain, slot)
        options = [_typed(value, declared) for value in declared.values] if declared.categorical else []
        described: Row = {"type": _TYPES.get(type(options[0] if options else example), "string")}
        if declared.description:
            described["description"] = declared.description
        if options and described["type"] != "boolean":
            described["enum"] = options
        return described


def _without_enum(described: Row, value: Any) -> Row:
    types = sorted({_TYPES.get(type(option), "string") for option in (*described["enum"], value)})
    return {k: v for k, v in described.items() if k != "enum"} | {"type": types[0] if len(types) == 1 else types}


def _typed(value: Any, declared: Slot) -> Any:
    """A categorical slot of whole numbers, or of True and False, holds those and not their spelling."""
    if not (isinstance(value, str) and declared.categorical and declared.values):
        return value
    if value.isdecimal() and all(map(str.isdecimal, declared.values)):
        return int(value)
    return _BOOLEANS.get(value, value) if _BOOLEANS.keys() >= set(declared.values) else value


def _tool_name(domain: str, name: str) -> str:
    """Letters, digits, `_` and `-`, up to 64 of them."""
    full = name if name.lower().endswith(f"_{domain.lower()}") or domain in ("", name) else f"{domain}_{name}"
    return re.sub(r"[^A-Za-z0-9_-]", "_", full)[-64:]
