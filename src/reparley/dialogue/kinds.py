"""Tells what kind of thing a slot holds, from its name and the values seen in it."""

import re
from collections.abc import Callable, Collection
from enum import Enum, auto
from functools import cache, lru_cache
from importlib.resources import files

from reparley.dialogue.lexicon import TRUTH_VALUES, word_set
from reparley.dialogue.spoken.dates import WEEKDAYS, find_dates, read_date
from reparley.dialogue.spoken.numbers import find_numbers
from reparley.dialogue.spoken.times import read_time
from reparley.dialogue.words import fold, parts


class Kind(Enum):
    """What a slot holds."""

    TIME = auto()
    DATE = auto()
    WEEKDAY = auto()
    COUNT = auto()
    """How many the user wants: seats, nights."""
    TALLY = auto()
    """How many results the system found."""
    PRICE = auto()
    NUMBER = auto()
    """Any other figure: a rating, a duration."""
    FLAG = auto()
    CODE = auto()
    """A phone number, postcode, id or reference."""
    ADDRESS = auto()
    PLACE = auto()
    """A city or town."""
    PERSON = auto()
    TITLE = auto()
    """The name of something that is nowhere in particular: a film, a song, a model of car."""
    NAME = auto()
    """The name of a business, venue or event."""
    CATEGORY = auto()
    """A cuisine, a genre, a price range; also whatever is not recognised."""

    __hash__ = object.__hash__  # Enum's own is written in Python, and kinds are looked up in hot loops


NUMERIC = frozenset({Kind.COUNT, Kind.TALLY, Kind.PRICE, Kind.NUMBER})
PROPER = frozenset({Kind.CODE, Kind.ADDRESS, Kind.PLACE, Kind.PERSON, Kind.TITLE, Kind.NAME})
"""Kinds whose values are spoken as they are, or not at all: nobody says them in other words."""

STREET_WORDS = word_set("street st road rd avenue ave boulevard blvd drive lane way highway plaza square real")
_FLAGS = TRUTH_VALUES | {"free"}
_COUNTED = re.compile(
    "people|party|group|seat|passenger|travell?er|adult|guest|rider|ticket|night|stay|days|(?<![dh])room|quantity"
)
_PRICED = re.compile("amount|price|fare|cost|rent|balance|fee|budget|total")
_CODES = word_set("phone postcode zip zipcode id trainid ref reference code email")
_PEOPLE = word_set("recipient receiver contact person director directed starring cast actor artist author customer")
_TITLES = word_set("movie film song track album title book car show")
_NAMES = word_set("name station airport venue location destination departure restaurant hotel place")
_IN_ENGLISH = {
    "名称": "name",
    "地址": "address",
    "电话": "phone",
    "出发地": "departure",
    "目的地": "destination",
} | (dict.fromkeys(("周边景点", "周边餐馆", "周边酒店"), "nearby place"))
_GOODS = word_set("type category genre vehicle pizza drink")


@cache
def city_aliases() -> dict[str, list[str]]:
    """Well-known cities, and what else people call them: "Reno, NV", "Philly".

    A name that several places share has no region: a corpus's Dublin may be the one in California.
    """
    lines = files(__package__).joinpath("cities.txt").read_text("utf-8").splitlines()
    return {name: aliases for name, *aliases in (line.split("|") for line in lines)}


@cache
def cities() -> tuple[str, ...]:
    """Those cities, to recognise slots that hold cities and to draw new ones from."""
    return tuple(city_aliases())


@cache
def _folded_cities() -> frozenset[str]:
    return frozenset(map(fold, cities()))


@lru_cache(maxsize=1 << 12)
def slot_words(slot: str) -> tuple[str, ...]:
    """The words of a slot's name: `fromCity` and `from_city` both have "from" and "city"."""
    return parts(_IN_ENGLISH.get(slot) or re.sub("(?<=[a-z])(?=[A-Z])", " ", slot))


def is_address(value: str) -> bool:
    """Whether a value opens with a house number and names a street."""
    return value[:1].isdigit() and not STREET_WORDS.isdisjoint(parts(value))


def kind_of(slot: str, values: Collection[str], categorical: bool = False) -> Kind:
    """The kind of a slot. Most of its values decide, since real corpora hold a few strays in every slot."""

    def share(test: Callable[[str], object]) -> float:
        return sum(1 for value in values if test(value)) / max(len(values), 1)

    words = set(slot_words(slot))
    if slot in ("count", "choice"):
        return Kind.TALLY
    if words & _CODES:
        return Kind.CODE
    if share(lambda value: value.lower() in _FLAGS) > 0.6:
        return Kind.FLAG
    if share(read_time) > 0.5:
        return Kind.TIME
    if share(lambda value: value.lower() in WEEKDAYS) > 0.5:
        return Kind.WEEKDAY
    if "date" in words or share(lambda v: read_date(v) or any(d.month for d in find_dates(v))) > 0.5:
        return Kind.DATE
    if "address" in words or share(is_address) > 0.8:
        return Kind.ADDRESS
    if "name" not in words and share(lambda v: len(parts(v)) < 3 and any(find_numbers(v))) > 0.5:
        priced, counted = _PRICED.search(slot.lower()), _COUNTED.search(slot.lower())
        return Kind.PRICE if priced else Kind.COUNT if counted else Kind.NUMBER
    if words & {"city", "town"} or (
        "name" not in words and share(lambda value: fold(value) in _folded_cities()) > 0.2
    ):
        return Kind.PLACE
    if categorical or words & _GOODS or slot.startswith("location."):
        return Kind.CATEGORY
    for kind, cues in ((Kind.PERSON, _PEOPLE), (Kind.TITLE, _TITLES), (Kind.NAME, _NAMES)):
        if words & cues:
            return kind
    return Kind.CATEGORY
