"""From the model to ConvLab's records. A dialogue from elsewhere gets the keys that ConvLab's loaders expect."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from reparley.dialogue.corpus import Schema
from reparley.dialogue.model import Dialogue, Goal, State, Target, Turn, conversation
from reparley.formats.convlab.acts import write_acts
from reparley.formats.convlab.decode import NO_INTENT
from reparley.formats.convlab.echoes import Echoes
from reparley.formats.convlab.names import is_multiwoz, key_of, slot_of, write_rows
from reparley.formats.convlab.records import NAME, DialogueEntry, Form, GoalEntry, ServiceCall, TurnEntry
from reparley.formats.spellings import spoken_first
from reparley.formats.wire import note

_DATASET = "reparley"


def write_dialogue(dialogue: Dialogue, schema: Schema) -> DialogueEntry:
    extra = dialogue.extra or {}
    native = "data_split" in extra and NAME in extra
    echoes, latest, entries = Echoes(dialogue), dict[str, State](), list[TurnEntry]()
    if any(map(is_multiwoz, dialogue.domains)):
        dialogue = spoken_first(dialogue)
    turns = conversation(dialogue.turns)
    usual = {"user": {"state": _blank_state(turns, schema)}, "system": {}}
    for at, turn in enumerate(turns):
        blank = note(turn.extra, "convlab form") if native else None
        if blank is None:
            blank = {"dialogue_acts": None, **usual[turn.speaker]}
        entry = TurnEntry("user" if turn.speaker == "user" else "system", turn.text)
        offset = note(turn.extra, "utt_idx", 0) if native else 0
        entry.utt_idx = None if offset is None else at + offset
        if "dialogue_acts" in blank or turn.acts or turn.spans:
            entry.dialogue_acts = write_acts(turn, schema)
        latest.update((state.domain, state) for state in turn.states)
        _put_states(entry, turn, latest, blank)
        _put_calls(entry, turn, blank)
        if turn.speaker == "system":
            _put_bookings(entry, turns[at - 1].states if at else (), blank)
        entry.unknown = echoes.follow(note(turn.extra, NAME)) or None
        entries.append(entry)
    split = extra["data_split"] if native else "test" if dialogue.held_out else "train"
    return DialogueEntry(
        dataset=extra["dataset"] if native else _DATASET,
        data_split="test" if dialogue.held_out and split == "train" else split,
        dialogue_id=dialogue.id,
        domains=None if extra.get("no domains") else dialogue.domains,
        goal=_write_goal(dialogue.goal) if dialogue.goal else None if native else GoalEntry("", {}, {}),
        turns=entries,
        reparley_origin=dialogue.origin,
        unknown=echoes.follow(extra.get(NAME)) or None,
    )


def left_out(dialogue: Dialogue, entry: DialogueEntry) -> Iterator[str]:
    """What the entry for a dialogue from elsewhere lacks."""
    if note(dialogue.extra, "data_split"):
        return
    acts = (turn.dialogue_acts for turn in entry.turns if turn.dialogue_acts)
    placed = sum(act.start is not None for each in acts for act in (*each.categorical, *each.non_categorical))
    if placed < sum(len(turn.spans) for turn in dialogue.turns):
        yield "spans whose text is not their value"
    states = (state for turn in dialogue.turns for state in turn.states if is_multiwoz(state.domain))
    if any(len(forms) > 1 for state in states for forms in state.values.values()):
        yield "several forms of a MultiWOZ state value"


def _blank_state(turns: Sequence[Turn], schema: Schema) -> dict[str, tuple[str, ...]]:
    """Every slot that the schema declares, or that is ever set, in the domains that have a state."""
    slots: dict[str, dict[str, object]] = {}
    for state in (state for turn in turns for state in turn.states):
        if state.domain not in slots:
            slots[state.domain] = dict(schema[state.domain].slots) if state.domain in schema else {}
        slots[state.domain].update(state.values)
    return {domain: tuple([key_of(domain, slot) for slot in names]) for domain, names in slots.items()}


def _put_states(entry: TurnEntry, turn: Turn, latest: Mapping[str, State], blank: Mapping[str, Any]) -> None:
    filled = [state.domain for state in turn.states if state.values]
    if "state" in blank or filled:
        keys = dict.fromkeys(filled, ()) | blank.get("state", {})
        entry.state = {domain: _fill(domain, keys[domain], latest.get(domain)) for domain in keys}
    intents = {state.domain: state.intent for state in turn.states if state.intent}
    requests = {state.domain: state.requested for state in turn.states if state.requested}
    if "active_intent" in blank or intents:
        entry.active_intent = blank.get("active_intent", {s.domain: NO_INTENT for s in turn.states}) | intents
    if "requested_slots" in blank or requests:
        entry.requested_slots = blank.get("requested_slots", {}) | requests


def _fill(domain: str, keys: Sequence[str], state: State | None) -> dict[str, str]:
    values = dict(state.values) if state else {}
    room = 1 if is_multiwoz(domain) else None  # There, `|` would mean a choice of values.
    cells = {key: "|".join(values.pop(slot_of(domain, key), ())[:room]) for key in keys}
    return cells | {key_of(domain, slot): "|".join(forms[:room]) for slot, forms in values.items()}


def _put_calls(entry: TurnEntry, turn: Turn, blank: Mapping[str, Any]) -> None:
    asked, queries, results = {}, {}, {}
    for call in turn.calls:
        spelt = note(call.extra, "convlab keys", ())
        (arguments,) = write_rows(call.domain, [call.arguments], spelt)
        if call.name:
            asked[call.domain] = ServiceCall(call.name, arguments, unknown=note(call.extra, NAME))
        elif arguments or note(call.extra, "query") is not None:
            queries[call.domain] = dict.fromkeys(note(call.extra, "query", ()), "") | arguments
        if call.results is not None:
            results[call.domain] = write_rows(call.domain, call.results, spelt)
    entry.service_call = asked if asked or "service_call" in blank else None
    entry.db_query = queries if queries or "db_query" in blank else None
    entry.db_results = results if results or "db_results" in blank else None


def _put_bookings(entry: TurnEntry, states: Sequence[State], blank: Mapping[str, Any]) -> None:
    booked = {
        s.domain: write_rows(s.domain, s.bookings, note(s.extra, "convlab keys", ())) for s in states if s.bookings
    }
    if booked or "booked" in blank:
        entry.booked = blank.get("booked", {}) | booked


def _write_goal(goal: Goal) -> GoalEntry:
    inform: Form = {}
    request: Form = {}
    for target in goal.targets:
        domain, wanted, asked = target.domain, note(target.extra, "inform", ()), note(target.extra, "request", {})
        if wanted is not None or target.values:
            inform[domain] = {key_of(domain, slot, wanted or ()): _wish(target, slot) for slot in target.values}
        if asked is not None or target.requested:
            keys = [key_of(domain, slot, asked or ()) for slot in target.requested]
            request[domain] = {key: (asked or {}).get(key, "") for key in keys}
    return GoalEntry(" ".join(goal.description), inform, request, unknown=note(goal.extra, NAME))


def _wish(target: Target, slot: str) -> str:
    return f"{target.failing[slot]}|{target.values[slot]}" if slot in target.failing else target.values[slot]
