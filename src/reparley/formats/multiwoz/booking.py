"""Working out whether an act of the `Booking` pseudo-domain is about the hotel or the restaurant."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from msgspec.structs import replace

from reparley.dialogue.model import Act, Span, State, Turn
from reparley.formats.multiwoz.acts import BOOKABLE, BOOKING
from reparley.formats.wire import note

Label = TypeVar("Label", Act, Span)

_OWNERS = {"bookstay": "hotel", "booktime": "restaurant"}


def resolve_bookings(turns: Iterable[Turn]) -> tuple[Turn, ...]:
    """Move `booking` acts and spans to the domain that they belong to, where the context says which."""
    resolved = []
    states: dict[str, State] = {}
    topic = booked = ""
    for turn in turns:
        changed = [s.domain for s in turn.states if s.values and s.values != _before(states, s).values]
        spoken = [act.domain for act in turn.acts if act.domain not in (BOOKING, "general")]
        topic = _topic(spoken, changed, topic)
        if turn.speaker == "user":
            new = [s.domain for s in turn.states if len(s.bookings) > len(_before(states, s).bookings)]
            booked = new[0] if len(new) == 1 and new[0] in BOOKABLE else ""
            states.update((state.domain, state) for state in turn.states)
        if any(label.domain == BOOKING for labels in (turn.acts, turn.spans) for label in labels):
            turn = _resolve(turn, states, booked or topic)
        resolved.append(turn)
    return tuple(resolved)


def resolve_afresh(turns: Iterable[Turn]) -> tuple[Turn, ...]:
    """Resolve from these turns alone, so that nothing remains of the labels that they have lost since reading."""

    def as_written(label: Label) -> Label:
        is_booking = str(note(label.extra, "act")).lower().startswith(f"{BOOKING}-")
        return replace(label, domain=BOOKING) if is_booking else label

    return resolve_bookings(
        replace(turn, acts=tuple(map(as_written, turn.acts)), spans=tuple(map(as_written, turn.spans)))
        for turn in turns
    )


def _before(states: Mapping[str, State], state: State) -> State:
    return states.get(state.domain) or State(state.domain)


def _topic(spoken: list[str], changed: list[str], previous: str) -> str:
    """The domain under discussion. Acts of the user's are often given the wrong one, so states come first."""
    candidates = [domain for domain in changed if domain in spoken] or changed or spoken
    if not candidates or previous in candidates:
        return previous
    return next((domain for domain in candidates if domain in BOOKABLE), candidates[0])


def _resolve(turn: Turn, states: Mapping[str, State], topic: str) -> Turn:
    known = _known_entities(states)
    pending = [act for act in turn.acts if act.domain == BOOKING]
    evidence = {_owner(act.slot, act.values, known) for act in pending} - {""}
    usual = evidence.pop() if len(evidence) == 1 else topic if topic in BOOKABLE else BOOKING

    def place(label: Label, values: Iterable[str]) -> Label:
        if label.domain != BOOKING:
            return label
        return replace(label, domain=_owner(label.slot, values, known) or usual)

    acts = tuple(place(act, act.values) for act in turn.acts)
    return replace(turn, acts=acts, spans=tuple(place(span, [span.value or ""]) for span in turn.spans))


def _known_entities(states: Mapping[str, State]) -> dict[str, str]:
    """The names and booking references so far → their domain."""
    known: dict[str, str] = {}
    for domain in BOOKABLE:
        if state := states.get(domain):
            booked = [str(row[slot]) for row in state.bookings for slot in ("name", "ref") if slot in row]
            known |= {value.lower(): domain for value in (*state.values.get("name", ()), *booked)}
    return known


def _owner(slot: str, values: Iterable[str], known: Mapping[str, str]) -> str:
    """The domain that a slot or its value gives away, if any."""
    if slot in ("name", "ref"):
        return next((known[value.lower()] for value in values if value.lower() in known), "")
    return _OWNERS.get(slot, "")
