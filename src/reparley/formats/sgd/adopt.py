"""Giving a dialogue from another format, or from memory, what SGD's tools expect of it."""

from msgspec.structs import replace

from reparley.dialogue.model import Dialogue, Span, State, Turn
from reparley.formats.multiwoz.names import DOMAINS
from reparley.formats.sgd.records import NAME
from reparley.formats.wire import noted


def is_foreign(dialogue: Dialogue) -> bool:
    return not dialogue.extra or NAME not in dialogue.extra


def inexact_spans(dialogue: Dialogue) -> int:
    """How many spans `adopt` leaves out."""
    return sum(not _covers(span, turn) for turn in dialogue.turns for span in turn.spans)


def adopt(dialogue: Dialogue) -> Dialogue:
    """List every service used, and put a state in each of the user's frames."""
    turns = []
    services = dict.fromkeys(dialogue.domains)
    latest: dict[str, State] = {}
    for turn in dialogue.turns:
        if turn.speaker == "instructions":
            continue
        spans = tuple(_exact(span, turn) for span in turn.spans if _covers(span, turn))
        used = {label.domain: None for labels in (turn.states, turn.acts, spans, turn.calls) for label in labels}
        services |= used
        states = turn.states
        if turn.speaker == "user":
            given = {state.domain: state for state in turn.states}
            states = tuple(given.get(domain) or _carried(latest, domain) for domain in used)
            latest |= given
        turns.append(replace(turn, spans=spans, states=states))
    adopted = replace(dialogue, turns=tuple(turns), domains=tuple(services))
    return adopted if services.keys().isdisjoint(DOMAINS) else noted(adopted, turn_id="str")


def _covers(span: Span, turn: Turn) -> bool:
    """Here a span is its value's very words, where MultiWOZ 2.1 has "two" for 2, or "the same area"."""
    text = turn.text[span.start : span.end]
    return bool(text) and (span.value is None or span.value.lower() == text.lower())


def _exact(span: Span, turn: Turn) -> Span:
    return span if span.value is None else replace(span, value=turn.text[span.start : span.end])


def _carried(latest: dict[str, State], domain: str) -> State:
    return replace(latest[domain], requested=()) if domain in latest else State(domain)
