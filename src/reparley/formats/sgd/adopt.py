"""Giving a dialogue from another format, or from memory, what SGD's tools expect of it."""

from msgspec.structs import replace

from reparley.dialogue.model import Dialogue, Span, State, Turn
from reparley.formats.multiwoz.names import DOMAINS
from reparley.formats.sgd.records import NAME
from reparley.formats.wire import noted


def adopt(dialogue: Dialogue) -> Dialogue:
    """List every service used, and put a state in each of the user's frames. SGD's own pass as they are."""
    if dialogue.extra and NAME in dialogue.extra:
        return dialogue
    turns = []
    services = dict.fromkeys(dialogue.domains)
    latest: dict[str, State] = {}
    for turn in dialogue.turns:
        if turn.speaker == "instructions":
            continue
        spans = tuple(_exact(span, turn) for span in turn.spans if span.start < span.end)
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


def _exact(span: Span, turn: Turn) -> Span:
    """Here a span's value is its text, where MultiWOZ 2.1 has "2" for "two"."""
    return span if span.value is None else replace(span, value=turn.text[span.start : span.end])


def _carried(latest: dict[str, State], domain: str) -> State:
    return replace(latest[domain], requested=()) if domain in latest else State(domain)
