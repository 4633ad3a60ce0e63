"""MultiWOZ names each slot and special value in several ways. The model has one name: 2.2's, less the domain."""

from collections.abc import Mapping
from functools import lru_cache

from reparley.dialogue.model import DONTCARE

DOMAINS = ("taxi", "police", "restaurant", "hospital", "hotel", "attraction", "train", "bus")

UNSET = frozenset({"", "not mentioned", "none"})
FILLERS = frozenset({"", "none", "?"})
"""What an act has in place of a value."""
INDIFFERENT = frozenset({DONTCARE, "dont care", "don't care", "do n't care", "do nt care", "do not care"})

_CLOSED = frozenset("area bookday bookpeople bookstay day internet parking pricerange stars type".split())
_COLUMNS = {"leaveat": "leaveAt", "arriveby": "arriveBy", "trainid": "trainID", "entrancefee": "entrance fee"}
_RENAMED = {"reference": "ref", "cartype": "type"}

_ACT_SLOTS = {
    "Addr": "address",
    "Arrive": "arriveby",
    "Day": "bookday",
    "Depart": "departure",
    "Dest": "destination",
    "Fee": "entrancefee",
    "Id": "trainid",
    "Leave": "leaveat",
    "Open": "openhours",
    "People": "bookpeople",
    "Post": "postcode",
    "Price": "pricerange",
    "Stay": "bookstay",
    "Ticket": "price",
    "Time": "booktime",
    "none": "",
}
_TIMETABLE = _ACT_SLOTS | {"Day": "day", "Time": "duration", "Price": "price"}
_DOMAIN_ACT_SLOTS = {"train": _TIMETABLE, "bus": _TIMETABLE, "taxi": _ACT_SLOTS | {"Car": "type"}}


@lru_cache(maxsize=1024)
def slot_of_key(key: str) -> str:
    """The slot that a key of a state, goal, booking or database row stands for."""
    slot = key.lower().replace(" ", "")
    return _RENAMED.get(slot, slot)


def is_closed(domain: str, slot: str) -> bool:
    """Whether a slot is one of MultiWOZ's choices, which speakers put in their own words: "wifi" for `yes`."""
    return domain in DOMAINS and slot in _CLOSED and (domain, slot) != ("taxi", "type")


def key_of_slot(slot: str) -> str:
    return _COLUMNS.get(slot, slot)


def slot_of_act(domain: str, spelt: str) -> str:
    """The slot that an act or span names, in the spelling of any version."""
    return _act_slots(domain).get(spelt, spelt.lower())


def act_slot(domain: str, slot: str) -> str:
    """How versions before 2.2 spell a slot in acts and spans."""
    usual = [spelt for spelt, name in _act_slots(domain).items() if name == slot]
    spelt = usual[-1] if usual else slot.capitalize()
    return spelt if slot_of_act(domain, spelt) == slot else slot


def _act_slots(domain: str) -> Mapping[str, str]:
    return _DOMAIN_ACT_SLOTS.get(domain, _ACT_SLOTS)


def read_value(spelt: str) -> str:
    return DONTCARE if spelt.lower() in INDIFFERENT else spelt


def read_forms(forms: tuple[str, ...]) -> tuple[str, ...]:
    """What the model holds for a slot's list of values: nothing if it says that the slot is unset."""
    if len(forms) != 1:
        return forms
    return () if forms[0] in UNSET else (read_value(forms[0]),)


def spell_value(value: str, spelt: str | None) -> str:
    """Write a value, in the source's spelling if both mean indifference."""
    return spelt if value == DONTCARE and spelt and spelt.lower() in INDIFFERENT else value
