"""One spelling for the slots, values and placeholders that MultiWOZ and its published systems spell in several."""

import re
from functools import lru_cache

from reparley.formats.multiwoz.names import DOMAINS, read_value, slot_of_key

TIMES = ("arriveby", "leaveat", "booktime", "time")

_SLOTS = {"arrive": "arriveby", "leave": "leaveat"}
_PLACES = {
    "cafe uno": "caffe uno",
    "christ college": "christ's college",
    "parkside pools": "parkside swimming pool",
    "restaurant 1 7": "restaurant one seven",
    "restaurant 17": "restaurant one seven",
    "restaurant 2 two": "restaurant two two",
    "restaurant 22": "restaurant two two",
    "the junction": "junction theatre",
}
_VARIANTS = {
    **dict.fromkeys(("name", "departure", "destination"), _PLACES),
    **dict.fromkeys(("parking", "internet"), {"free": "yes"}),  # noqa: RUF024
    "area": {"center": "centre"},
    "food": {"brazilian": "portuguese", "portugese": "portuguese", "modern american": "north american"},
    "type": {  # The evaluation does not take "concert hall" for the database's "concerthall".
        "guest house": "guesthouse",
        "mutliple sports": "multiple sports",
        "night club": "nightclub",
        "swimming pool": "swimmingpool",
    },
}
_DAYTIMES = {"morning": "08:00", "noon": "12:00", "lunch": "12:00", "afternoon": "13:00"}
_CLOCK = re.compile(r"(?:by |after |before |at )?(\d\d?)(?:[:. ]*(\d\d))? ?(?:([ap])\.?m\.?)?[.,]?")

_CLASSES = {
    "ADDRESS": "address",
    "AREA": "area",
    "COUNT": "bookpeople bookstay choice count people stars stay",
    "DAY": "bookday day",
    "DEPARTMENT": "department",
    "FOOD": "food",
    "INTERNET": "internet",
    "NAME": "name",
    "OPEN": "openhours",
    "PARKING": "parking",
    "PHONE": "phone",
    "PLACE": "departure destination place",
    "POST": "post postcode",
    "PRICE": "entrancefee price pricerange",
    "REFERENCE": "ref",
    "TIME": "arriveby booktime duration leaveat time",
    "TRAINID": "id train trainid",
    "TYPE": "car type",
}
_CLASS_OF = {slot: name for name, slots in _CLASSES.items() for slot in slots.split()}
_PREFIX = re.compile(rf"^(?:value|{'|'.join(DOMAINS)})_")
_PLACEHOLDER = re.compile(r"\[([^\[\]]+)\](?:-?e?s\b)?")
_LOOSE = re.compile(
    r" (?=[.,?!:;)%]|n't\b|'(?:s|m|d|ll|re|ve|t)\b)|(?<=[(#$£]) |(?<=\bcan) (?=not\b)", re.IGNORECASE
)


def slot_name(spelt: str) -> str:
    slot = slot_of_key(spelt)
    return _SLOTS.get(slot, slot)


@lru_cache(maxsize=1 << 14)
def canonical_value(slot: str, spelt: str) -> str:
    """In lower case and in the database's words. A time is HH:MM, if it can be read as one."""
    value = read_value(" ".join(spelt.lower().split())).replace(" '", "'")
    if slot not in TIMES:
        return _VARIANTS.get(slot, {}).get(value, value)
    if not (clock := _CLOCK.fullmatch(value)):
        return _DAYTIMES.get(value, value)
    hour = int(clock[1]) % 12 + 12 * (clock[3] == "p") if clock[3] else int(clock[1])
    return f"{hour:02}:{clock[2] or '00'}"


def class_of(placeholder: str) -> str:
    """`NAME` for `value_name`, `hotel_name` and `name`. It is empty for one that is unknown."""
    return _CLASS_OF.get(slot_name(_PREFIX.sub("", placeholder.lower())), "")


def detokenised(text: str) -> str:
    """Without the spaces that version 2.1 puts around punctuation and in "do n't"."""
    return _LOOSE.sub("", " ".join(text.split()))


def canonical_response(text: str) -> str:
    """In lower case but for the placeholders, which become their classes."""
    classed = _PLACEHOLDER.sub(lambda found: class_of(found[1]), text.lower())
    return detokenised(re.sub(r"-(?:s|ly)\b", "", classed))
