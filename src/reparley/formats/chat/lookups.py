"""Gives a dialogue that has states but records no calls, as MultiWOZ's do, the calls that its states imply."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from reparley.dialogue.corpus import Database
from reparley.dialogue.mentions import scan
from reparley.dialogue.model import DONTCARE, Call, Dialogue, Row, Turn
from reparley.dialogue.spoken.times import read_time
from reparley.dialogue.words import fold

_SHOWN = 3
"""Rows in an answer, besides those that the system goes on to name."""
_UNSHOWN = ("id", "location", "introduction", "signature")
_KEYS = ("name", "trainid", "department")
_PROOFS = {
    "ref": re.compile(r"\b(?P<ref>(?=\d*[A-Z])[A-Z0-9]{8})\b"),
    "phone": re.compile(r"\b(?P<phone>07\d{9})\b"),
}
"""What the system reads out when it has booked: a reference, or a driver's number."""
_OFFERS = ("inform", "recommend", "select", "offerbook", "offerbooked", "book")


def with_lookups(dialogue: Dialogue, database: Database) -> Dialogue:
    """`find_DOMAIN` is called when a domain's constraints change, and `book_DOMAIN` when a booking is tried."""
    if any(turn.calls for turn in dialogue.turns) or any(a.canonical for t in dialogue.turns for a in t.acts):
        return dialogue
    turns, wanted, asked, booked = list(dialogue.turns), dict[str, Row](), dict[str, Row](), list[Row]()
    for at, turn in enumerate(dialogue.turns):
        for state in turn.states:
            values = {slot: forms[0] for slot, forms in state.values.items() if forms and DONTCARE not in forms}
            if values != wanted.get(state.domain, {}):  # the latest to change comes last
                wanted.pop(state.domain, None)
                wanted[state.domain] = values
        if turn.speaker != "system" or not at:
            continue
        calls = []
        for domain, values in wanted.items():
            query = {slot: value for slot, value in values.items() if not slot.startswith("book")}
            if query and query != asked.get(domain) and domain != "taxi":
                asked[domain] = query
                answer = _find(database[domain], query, dialogue.turns[at:]) if domain in database else None
                calls.append(Call(f"find_{domain}", domain, query, answer))
        for domain, outcome in _bookings(dialogue.turns[at - 1], turn, list(wanted), booked):
            named = {key: outcome[key] for key in _KEYS if key in outcome}
            values = wanted.get(domain, {})
            arguments = {s: v for s, v in values.items() if s.startswith("book") or not named} | named
            calls.append(Call(f"book_{domain}", domain, arguments, (outcome,)))
        turns[at] = replace(turn, calls=tuple(calls))
    return replace(dialogue, turns=tuple(turns))


def _bookings(asking: Turn, turn: Turn, domains: list[str], booked: list[Row]) -> Iterator[tuple[str, Row]]:
    """From the state, or else the system's acts, or else its words. Adds them to `booked`."""
    fresh = [(state.domain, row) for state in asking.states for row in state.bookings if row not in booked]
    told = {(act.domain, act.slot): act.values[0] for act in turn.acts if act.values and act.name in _OFFERS}
    if (
        domains
        and not turn.acts
        and (proof := _PROOFS["phone" if domains[-1] == "taxi" else "ref"].search(turn.text))
    ):
        told[domains[-1], str(proof.lastgroup)] = proof[0]
    for (domain, slot), value in told.items() if not fresh else ():
        is_proof = slot == "ref" or (domain, slot) == ("taxi", "phone")
        if is_proof and domains and not any(fold(value) == fold(str(row.get(slot))) for row in booked):
            row = {s: v for (d, s), v in told.items() if d == domain and s in (slot, "type", *_KEYS)}
            fresh.append((domain if domain in domains else domains[-1], row))
    for domain, row in fresh:
        booked.append(row)
        yield domain, {"status": "booked"} | row
    if domains and not fresh and any(act.name == "nobook" for act in turn.acts):
        yield domains[-1], {"status": "unavailable"}


def _find(table: Sequence[Row], query: Row, later: Sequence[Turn]) -> tuple[Row, ...]:
    """How many rows match, and a few of them: first those that the system will name."""
    matches = [row for row in table if all(_fits(slot, value, row.get(slot)) for slot, value in query.items())]
    spoken = "".join([scan(turn.text).folded for turn in later if turn.speaker == "system"])

    def is_named(row: Row) -> bool:
        return any(fold(str(row[key]).removeprefix("the ")) in spoken for key in _KEYS if key in row)

    named = [row for row in matches if is_named(row)]
    rest = [row for row in (matches[::-1] if "arriveby" in query else matches) if not is_named(row)]
    shown = [{k: v for k, v in row.items() if k not in _UNSHOWN and v != "?"} for row in (*named, *rest[:_SHOWN])]
    return ({"count": len(matches), "matches": shown},)


def _fits(slot: str, wanted: str, cell: object) -> bool:
    if not isinstance(cell, str):
        return True
    if slot in ("leaveat", "arriveby"):
        if not ((limit := read_time(wanted)) and (time := read_time(cell))):
            return True
        return time[0] >= limit[0] if slot == "leaveat" else time[0] <= limit[0]
    if slot in _KEYS:
        return fold(wanted.removeprefix("the ")) in fold(cell)
    return fold(cell) in ("yes" if option == "free" else fold(option) for option in wanted.split("|"))
