"""Read MultiWOZ 2.0, 2.1 and 2.4 dialogues, and give slots the same names in every release."""

import re
from collections import Counter
from functools import lru_cache
from typing import Any

from .model import Dialogue, Label, Span, Turn, key_of
from .speech import WEEKDAYS

DOMAINS = frozenset({"attraction", "bus", "hospital", "hotel", "police", "restaurant", "taxi", "train"})
UNSET = ("", "not mentioned", "none", "?")

# Some releases keep the text as it was typed, and count their spans in tokens all the same.
_BEFORE_PUNCTUATION = re.compile(r"\w( ?)[,.?!](?!\S)")
_TOKEN = re.compile(
    r"\w+(?=n't\b)|n't\b|'(?:s|m|d|re|ve|ll)\b|\d+(?=[ap]m\b)|\w+(?:[:.]\w+)*|\.+|\S", re.IGNORECASE
)

_RENAMED = {
    "addr": "address",
    "arrive": "arriveby",
    "depart": "departure",
    "dest": "destination",
    "fee": "entrancefee",
    "id": "trainid",
    "leave": "leaveat",
    "post": "postcode",
    "price": "pricerange",
    "ref": "reference",
    "ticket": "price",
}
_STATIONS = (
    "birmingham new street,bishops stortford,broxbourne,cambridge,ely,kings lynn,leicester,"
    "london kings cross,london liverpool street,norwich,peterborough,stansted airport,stevenage"
)
_AREAS, _PRICES, _DAYS = "centre,east,north,south,west", "cheap,moderate,expensive", ",".join(WEEKDAYS)
_COUNTS = "1,2,3,4,5,6,7,8"
_CATEGORIES = {
    "attraction": {
        "area": _AREAS,
        "type": "architecture,boat,cinema,college,concerthall,entertainment,museum,multiple sports,"
        "nightclub,park,swimmingpool,theatre",
    },
    "bus": {"day": "wednesday"},
    "hotel": {
        "area": _AREAS,
        "day": _DAYS,
        "internet": "free,no,yes",
        "parking": "free,no,yes",
        "people": _COUNTS,
        "pricerange": _PRICES,
        "stars": "0,1,2,3,4,5",
        "stay": _COUNTS,
        "type": "guesthouse,hotel",
    },
    "restaurant": {"area": _AREAS, "day": _DAYS, "people": _COUNTS, "pricerange": _PRICES},
    "train": {"day": _DAYS, "departure": _STATIONS, "destination": _STATIONS, "people": f"0,{_COUNTS},9,10,15"},
}
# The categorical slots of MultiWOZ 2.2's schema. Earlier releases ship none.
CATEGORIES = {
    (domain, slot): frozenset(values.split(","))
    for domain, slots in _CATEGORIES.items()
    for slot, values in slots.items()
}


def slot_name(name: str) -> str:
    """`hotel-bookday`, `day` and `Day` are all `day`."""
    return name.lower().rpartition("-")[2].removeprefix("book").replace(" ", "")


def act_slot_name(domain: str, name: str) -> str:
    name = name.lower()
    return "duration" if (domain, name) == ("train", "time") else _RENAMED.get(name, name)


@lru_cache(maxsize=1 << 16)
def label(where: str, role: str, domain: str, slot: str, *forms: str) -> Label:
    slot = slot_name(slot)
    keys = tuple(key_of(form, slot, False) for form in forms)
    return Label(where, role, domain, slot, forms, keys, keys[0])


def _act_label(where: str, name: str, slot: str, value: str) -> Label:
    domain, _, act = name.lower().partition("-")
    return label(where, act.upper(), domain, act_slot_name(domain, slot), value)


def _turn(entry: dict[str, Any], user: bool, tokenised: bool) -> Turn:
    turn = Turn(user, entry["text"])
    for name, pairs in (entry.get("dialog_act") or {}).items():
        for slot, value in pairs:
            if value in UNSET:
                turn.outline.append(f"{name}({slot})")
            else:
                turn.labels.append(_act_label("act", name, slot, value))
    tokens = turn.text.split() if tokenised else _TOKEN.findall(turn.text)
    for name, slot, value, first, last in entry.get("span_info", []):
        covered = " ".join(tokens[first : last + 1]) if 0 <= first <= last < len(tokens) else None
        turn.spans.append(Span(slot, covered, (value,), tokens=True))
        turn.labels.append(_act_label("span", name, slot, value))
    return turn


def _add_metadata(metadata: dict[str, Any], user: Turn, system: Turn) -> None:
    for domain, parts in metadata.items():
        for slot, value in (parts["semi"] | parts["book"]).items():
            if slot == "booked":
                system.labels += [label("booking", "", domain, *item) for row in value for item in row.items()]
            elif value not in UNSET:
                user.labels.append(label("state", "", domain, slot, value))


def _goal(raw: dict[str, Any]) -> Turn:
    message = raw.get("message", [])
    goal = Turn(False, re.sub(r"<[^>]*>", "", message if isinstance(message, str) else ". ".join(message)))
    for domain in sorted(DOMAINS & raw.keys()):
        for part, slots in raw[domain].items():
            if isinstance(slots, dict):
                values = [(slot, value) for slot, value in slots.items() if isinstance(value, str)]
                goal.labels += [label("goal", part, domain, slot, value) for slot, value in values]
            else:
                goal.outline += [f"{domain}.{part}({slot})" for slot in slots]
    return goal


def dialogue(name: str, raw: dict[str, Any]) -> Dialogue:
    gaps = Counter(_BEFORE_PUNCTUATION.findall(" ".join(entry["text"] for entry in raw["log"])))
    tokenised = gaps[" "] >= gaps[""]
    turns = [_turn(entry, index % 2 == 0, tokenised) for index, entry in enumerate(raw["log"])]
    for index in range(1, len(turns), 2):
        _add_metadata(raw["log"][index]["metadata"], turns[index - 1], turns[index])
    return Dialogue(name, False, turns, _goal(raw.get("goal", {})))
