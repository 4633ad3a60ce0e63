"""`dialogue_acts`: three lists, of which the second may give offsets."""

from functools import lru_cache
from typing import Any

from reparley.dialogue.corpus import Schema, declared_slot
from reparley.dialogue.faults import same_value
from reparley.dialogue.model import Act, Span, Turn
from reparley.formats.convlab.names import key_of, slot_of
from reparley.formats.convlab.records import NAME, ActEntry, Acts
from reparley.formats.multiwoz.names import is_closed
from reparley.formats.wire import note

_CATEGORICAL, _OPEN, _BINARY = "categorical", "non-categorical", "binary"
_ABOUT_INTENTS = ("inform_intent", "offer_intent")
"""SGD's acts whose slot is really their value."""


def read_acts(acts: Acts, text: str) -> tuple[tuple[Act, ...], tuple[Span, ...]]:
    found, spans = [], []
    for group, entries in ((_CATEGORICAL, acts.categorical), (_OPEN, acts.non_categorical), (_BINARY, acts.binary)):
        for entry in entries:
            value, start, end = entry.value, entry.start, entry.end
            act = _read_act(group, entry.intent, entry.domain, entry.slot, value, start is not None)
            if entry.unknown:
                act = Act(
                    act.name, act.domain, act.slot, act.values, None, {**(act.extra or {}), NAME: entry.unknown}
                )
            found.append(act)
            if start is not None or end is not None:
                if start is None or end is None or value is None:
                    raise ValueError(f"the act on {entry.slot!r} needs a value, a start and an end, or no offsets")
                extra = None if text[start:end] == value else {"misplaced": True}
                spans.append(Span(start, end, act.slot, act.domain, value, extra))
    return tuple(found), tuple(spans)


@lru_cache(maxsize=1 << 13)
def _read_act(group: str, intent: str, domain: str, key: str, value: str | None, spanned: bool) -> Act:
    extra = {"list": group, "intent": intent, "slot": key, "spanned": spanned}
    if value is None and intent in _ABOUT_INTENTS:
        return Act(intent, domain, "intent", (key,), extra=extra)
    return Act(intent.lower(), domain, slot_of(domain, key), () if value is None else (value,), extra=extra)


def write_acts(turn: Turn, schema: Schema) -> Acts:
    """Each span gives its offsets to an act on its slot, or else becomes an act."""
    lists: dict[str, list[ActEntry]] = {_CATEGORICAL: [], _OPEN: [], _BINARY: []}
    spans = list(turn.spans)
    for act in turn.acts:
        for value in act.values or [None]:
            entry, group = _entry(act, value), note(act.extra, "list") or _group(act, value, schema)
            if span := _span_of(act, value, spans, turn.text):
                spans.remove(span)
                if note(act.extra, "spanned") or _is_said(value or "", turn.text[span.start : span.end], group):
                    _place(entry, span, turn.text)
            lists[group].append(entry)
    for span in spans:
        if not any((act.domain, act.slot) == (span.domain, span.slot) for act in turn.acts):
            lists[_OPEN].append(entry := _entry(Act("inform", span.domain, span.slot), span.value or ""))
            _place(entry, span, turn.text)
    return Acts(*lists.values(), unknown=note(turn.extra, "convlab acts"))


def _entry(act: Act, value: str | None) -> ActEntry:
    spelt: dict[str, Any] = act.extra if act.extra and "list" in act.extra else {}
    intent = spelt["intent"] if spelt.get("intent", "").lower() == act.name else act.name
    if value is not None and _names_intent(act):
        return ActEntry(intent, act.domain, value, unknown=spelt.get(NAME))
    key = key_of(act.domain, act.slot, [spelt["slot"]] if spelt else [])
    return ActEntry(intent, act.domain, key, value, unknown=spelt.get(NAME))


def _names_intent(act: Act) -> bool:
    return act.name in _ABOUT_INTENTS and act.slot == "intent" and note(act.extra, "list", _BINARY) == _BINARY


def _group(act: Act, value: str | None, schema: Schema) -> str:
    if value is None or _names_intent(act):
        return _BINARY
    declared = declared_slot(schema, act.domain, act.slot)
    return _CATEGORICAL if (declared.categorical if declared else is_closed(act.domain, act.slot)) else _OPEN


def _span_of(act: Act, value: str | None, spans: list[Span], text: str) -> Span | None:
    if value is None or not note(act.extra, "spanned", True):
        return None
    fitting = [span for span in spans if (span.domain, span.slot) == (act.domain, act.slot)]
    same = (span for span in fitting if value.lower() == (span.value or text[span.start : span.end]).lower())
    return next(same, fitting[0] if fitting and note(act.extra, "spanned") else None)


def _is_said(value: str, said: str, group: str) -> bool:
    """Whether the words could stand as the act's value: "two" for 2, but not "the same area" for `south`."""
    return said == value or (group != _CATEGORICAL and same_value(said, value))


def _place(entry: ActEntry, span: Span, text: str) -> None:
    """Here a value with offsets is the very words that they cover, where MultiWOZ has "two" for 2."""
    said = text[span.start : span.end]
    if note(span.extra, "misplaced"):
        entry.start, entry.end = span.start, span.end
    elif said:
        entry.value, entry.start, entry.end = said, span.start, span.end
