"""`metadata`: the state after a user's turn, which the file keeps on the system turn that follows."""

from collections.abc import Mapping
from typing import Any, ClassVar

from reparley.dialogue.model import Row, State
from reparley.formats.multiwoz import forms, names
from reparley.formats.multiwoz.forms import BOOK, Form
from reparley.formats.wire import UNKNOWN, Wire, note


class Section(Wire):
    """One domain's part of the metadata."""

    OPTIONAL: ClassVar[dict[str, Any]] = {"book": {}, "semi": {}}

    book: dict[str, str | list[Any]]
    semi: dict[str, str | list[str]]


def _blank(book: str, semi: str) -> Form:
    return {"book": {"booked": []} | dict.fromkeys(book.split(), ""), "semi": dict.fromkeys(semi.split(), "")}


BLANK = {
    "taxi": _blank("", "leaveAt destination departure arriveBy"),
    "police": _blank("", ""),
    "restaurant": _blank("time day people", "food pricerange name area"),
    "hospital": _blank("", "department"),
    "hotel": _blank("stay day people", "name area parking pricerange stars internet type"),
    "attraction": _blank("", "type name area"),
    "train": _blank("people", "leaveAt destination day arriveBy departure"),
}
"""The metadata of a dialogue in which nothing has been said."""

_OTHER = _blank("", "")


def read_states(metadata: Mapping[str, Section], filled: set[str]) -> tuple[tuple[State, ...], Form]:
    """The states, and the metadata without them. `filled` tracks the domains whose last state has content."""
    states, blank = [], {}
    for key, section in metadata.items():
        domain = key.lower()
        values: forms.Values = {}
        form = {"book": forms.take(section.book, BOOK, values), "semi": forms.take(section.semi, "", values)}
        rows: Any = form["book"].get("booked")
        if rows and all(isinstance(row, dict) for row in rows):
            form["book"]["booked"] = []
            states.append(_booked_state(domain, values, rows))
            filled.add(domain)
        elif values:
            states.append(State(domain, values))
            filled.add(domain)
        elif domain in filled:
            states.append(State(domain))
            filled.remove(domain)
        if section.unknown:
            form[UNKNOWN] = section.unknown
        blank[key] = form
    return tuple(states), blank


def write_states(states: Mapping[str, State], blank: Mapping[str, Form]) -> Form:
    """Fill in metadata from the latest state of each domain."""
    return {key: _write_section(states.get(key.lower()), form) for key, form in blank.items()}


def with_room(blank: Mapping[str, Form], domains: Mapping[str, State]) -> Mapping[str, Form]:
    """Blank metadata that has a section for each of these domains too."""
    missing = domains.keys() - {key.lower() for key in blank}
    return {**blank, **{domain: BLANK.get(domain, _OTHER) for domain in sorted(missing)}} if missing else blank


def _booked_state(domain: str, values: forms.Values, rows: list[Row]) -> State:
    bookings = tuple({names.slot_of_key(key): value for key, value in row.items()} for row in rows)
    odd = {slot: key for row in rows for key in row if _booking_key(slot := names.slot_of_key(key)) != key}
    return State(domain, values, bookings=bookings, extra={"keys": odd} if odd else None)


def _booking_key(slot: str) -> str:
    return "reference" if slot == "ref" else names.key_of_slot(slot)


def _write_section(state: State | None, blank: Form) -> Form:
    values = dict(state.values) if state else {}
    form = {**blank, "book": forms.fill(blank["book"], BOOK, values), "semi": forms.fill(blank["semi"], "", values)}
    if values:
        forms.extend(form, "semi", "book", values)
    if state and state.bookings:
        keys = note(state.extra, "keys", {})
        form["book"]["booked"] = [
            {keys.get(slot) or _booking_key(slot): value for slot, value in row.items()} for row in state.bookings
        ]
    return form
