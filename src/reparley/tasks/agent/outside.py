"""The outside test: SGD's restaurant dialogues in MultiWOZ's terms, with the goals and database that they imply."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from reparley.dialogue.corpus import Corpus, Part
from reparley.dialogue.model import DONTCARE, Dialogue, Goal, Span, State, Target, Turn
from reparley.dialogue.states import latest_states

_SERVICE, _DOMAIN = "Restaurants_", "restaurant"
_COLUMNS = {
    "restaurant_name": "name",
    "cuisine": "food",
    "category": "food",
    "city": "area",
    "location": "area",
    "price_range": "pricerange",
    "phone_number": "phone",
    "street_address": "address",
    "address": "address",
}
_SLOTS = _COLUMNS | {
    "party_size": "bookpeople",
    "number_of_seats": "bookpeople",
    "date": "bookday",
    "time": "booktime",
}


def as_multiwoz(corpus: Corpus) -> Corpus:
    """Its dialogues that are about restaurants alone. A corpus that has none of SGD's stays as it is."""
    if not any(name.startswith(_SERVICE) for name in corpus.schema):
        return corpus
    found = [d for d in corpus if len(d.domains) == 1 and d.domains[0].startswith(_SERVICE)]
    results = (row for d in found for turn in d.turns for call in turn.calls for row in call.results or ())
    rows = {(row.get("name"), row.get("area")): row for row in (_renamed(row, _COLUMNS) for row in results)}
    parts = [Part("", tuple(map(_dialogue, found)))]
    return replace(corpus, parts=lambda: parts, schema={}, database={_DOMAIN: list(rows.values())} if rows else {})


def _dialogue(dialogue: Dialogue) -> Dialogue:
    turns = tuple(_turns(dialogue))
    return Dialogue(dialogue.id, turns, (_DOMAIN,), Goal((_target(dialogue, turns),)))


def _turns(dialogue: Dialogue) -> Iterator[Turn]:
    """SGD gives no references, so the user's turn before each success that is notified has a booking."""
    for turn, following in zip(dialogue.turns, (*dialogue.turns[1:], Turn("system", "")), strict=True):
        bookings = tuple({"name": ""} for act in following.acts if act.name == "notify_success")
        spans = [Span(s.start, s.end, _SLOTS[s.slot], _DOMAIN) for s in turn.spans if s.slot in _SLOTS]
        states = [State(_DOMAIN, _renamed(state.values, _SLOTS), bookings=bookings) for state in turn.states]
        yield Turn(turn.speaker, turn.text, tuple(spans), states=tuple(states))


def _target(dialogue: Dialogue, turns: tuple[Turn, ...]) -> Target:
    """The last state, less a name that the user only accepted; and all that they asked for."""
    acts = [act for turn in dialogue.turns if turn.speaker == "user" for act in turn.acts]
    named = any(act.name == "inform" and _SLOTS.get(act.slot) == "name" for act in acts)
    last = latest_states(turns).get(_DOMAIN, State(_DOMAIN)).values
    values = {slot: forms[0] for slot, forms in last.items() if forms[0] != DONTCARE and (named or slot != "name")}
    asked = dict.fromkeys(_COLUMNS[act.slot] for act in acts if act.name == "request" and act.slot in _COLUMNS)
    return Target(_DOMAIN, values, requested=tuple(asked))


def _renamed(values: Mapping[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    return {names[slot]: value for slot, value in values.items() if slot in names}
