"""`dialog_act` and `span_info`, which every version of MultiWOZ has in the same shape.

An `extra` remembers how the file spelt the act and the slot. That spelling is used again only while it
still means what the model says.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from reparley.dialogue.model import Act, Span, Turn
from reparley.formats.multiwoz import names
from reparley.formats.wire import note

DialogAct = dict[str, list[tuple[str, str]]]
SpanInfo = tuple[str, str, str, int, int]
"""Act, slot, value, and where it is: in characters in 2.2, in tokens before that."""

BOOKING = "booking"
BOOKABLE = ("hotel", "restaurant")

_CAMEL = {name.lower(): name for name in ("NoOffer", "NoBook", "OfferBook", "OfferBooked")}


def read_acts(dialog_act: DialogAct) -> tuple[Act, ...]:
    acts = []
    for key, pairs in dialog_act.items():
        if not pairs:
            domain, name = _split(key)
            acts.append(Act(name, domain, extra={"act": key, "pairless": True}))
        acts += [_read_act(key, slot, value) for slot, value in pairs]
    return tuple(acts)


def write_acts(acts: Iterable[Act], *, abbreviate: bool) -> DialogAct:
    """Group acts by key. With `abbreviate`, slots that have no spelling yet get the one of 2.1."""
    dialog_act: DialogAct = {}
    for act in acts:
        extra = act.extra or {}
        pairs = dialog_act.setdefault(_key(act.domain, act.name, extra.get("act")), [])
        slot = _slot(act.domain, act.slot, extra.get("slot"), abbreviate)
        if act.values:
            pairs += [(slot, names.spell_value(value, extra.get("value"))) for value in act.values]
        elif act.slot or "pairless" not in extra:
            pairs.append((slot, filler(act)))
    return dialog_act


def read_values(spelt: str) -> tuple[tuple[str, ...], dict[str, Any]]:
    """An act's values, and what its `extra` needs to spell them as the file did."""
    if spelt in names.FILLERS:
        return (), {"filler": spelt}
    value = names.read_value(spelt)
    return (value,), {} if value == spelt else {"value": spelt}


def filler(act: Act) -> str:
    """What to write as the value of an act that has none."""
    return str(note(act.extra, "filler", "?" if act.name == "request" else "none"))


def read_span(info: SpanInfo, start: int, end: int, **notes: Any) -> Span:
    key, slot, spelt = info[:3]
    domain, value = _split(key)[0], names.read_value(spelt)
    extra = {"act": key, "slot": slot, **notes}
    if value != spelt:
        extra["value"] = spelt
    return Span(start, end, names.slot_of_act(domain, slot), domain, value, extra)


def write_span(span: Span, turn: Turn, first: int, last: int, *, abbreviate: bool) -> SpanInfo:
    extra = span.extra or {}
    if "act" in extra:
        name = _split(extra["act"])[1]
    else:
        owners = (act for act in turn.acts if act.values and (act.domain, act.slot) == (span.domain, span.slot))
        name = next((act.name for act in owners), "inform")
    value = turn.text[span.start : span.end] if span.value is None else span.value
    return (
        _key(span.domain, name, extra.get("act")),
        _slot(span.domain, span.slot, extra.get("slot"), abbreviate),
        names.spell_value(value, extra.get("value")),
        first,
        last,
    )


@lru_cache(maxsize=8192)
def _read_act(key: str, slot: str, spelt: str) -> Act:
    domain, name = _split(key)
    values, notes = read_values(spelt)
    return Act(name, domain, names.slot_of_act(domain, slot), values, None, {"act": key, "slot": slot, **notes})


@lru_cache(maxsize=1024)
def _split(key: str) -> tuple[str, str]:
    domain, _, name = key.lower().rpartition("-")
    return domain, name


@lru_cache(maxsize=1024)
def _key(domain: str, name: str, spelt: str | None) -> str:
    if spelt is not None and _split(spelt) in ((domain, name), (BOOKING, name)):
        return spelt
    if domain in ("", "general"):
        return f"general-{name}"
    if domain in BOOKABLE and name in ("book", "nobook"):
        domain = BOOKING
    return f"{domain.capitalize()}-{_CAMEL.get(name, name.capitalize())}"


@lru_cache(maxsize=1024)
def _slot(domain: str, slot: str, spelt: str | None, abbreviate: bool) -> str:
    if spelt is not None and names.slot_of_act(domain, spelt) == slot:
        return spelt
    return names.act_slot(domain, slot) if abbreviate else slot or "none"
