"""Giving a dialogue from another format, or from memory, what SGD's tools expect of it."""

from collections.abc import Iterator

from msgspec.structs import replace

from reparley.dialogue.labels import PSEUDO_SLOTS
from reparley.dialogue.model import Act, Dialogue, Span, State, Turn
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
    stateless = not any(turn.states for turn in dialogue.turns)
    for turn in dialogue.turns:
        if turn.speaker == "instructions":
            continue
        spans = tuple(_exact(span, turn) for span in turn.spans if _covers(span, turn))
        used = {label.domain: None for labels in (turn.states, turn.acts, spans, turn.calls) for label in labels}
        services |= used
        acts, states = turn.acts, turn.states
        if turn.speaker == "user":
            acts += tuple(_unsaid(turn, spans)) if stateless else ()
            told = [_informed(_carried(latest, domain), acts) for domain in used] if stateless else ()
            given = {state.domain: state for state in turn.states or told}
            states = tuple(given.get(domain) or _carried(latest, domain) for domain in used)
            latest |= given
        turns.append(replace(turn, spans=spans, acts=acts, states=states))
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


def _unsaid(turn: Turn, spans: tuple[Span, ...]) -> Iterator[Act]:
    """An act for each span that has none."""
    told = {(act.domain, act.slot, value) for act in turn.acts for value in act.values}
    for span in spans:
        if (span.domain, span.slot, said := turn.text[span.start : span.end]) not in told:
            yield Act("inform", span.domain, span.slot, (said,))


def _informed(state: State, acts: tuple[Act, ...]) -> State:
    """A state with the values that a turn gives, for a dialogue that came without states."""
    informs = (act for act in acts if act.name == "inform" and act.domain == state.domain and act.values)
    values = {act.slot: act.values[:1] for act in informs if act.slot not in PSEUDO_SLOTS}
    return replace(state, values=state.values | values)
