"""The wrong values that a speaker says first, and then takes back."""

import re
from random import Random

from reparley.dialogue.inventory import Inventory
from reparley.dialogue.kinds import PROPER, Kind
from reparley.dialogue.lexicon import TRUTH_VALUES
from reparley.dialogue.model import Span
from reparley.dialogue.source import Source
from reparley.dialogue.spoken.dates import WEEKDAYS, ordinal
from reparley.dialogue.spoken.heard import heard
from reparley.dialogue.spoken.numbers import read_number, say_number
from reparley.dialogue.spoken.times import read_time, say_time
from reparley.dialogue.words import match_case

_WEEKDAY = re.compile("|".join(WEEKDAYS), re.IGNORECASE)
_DAY = re.compile(r"\b(\d\d?)(?:st|nd|rd|th)\b")
_SHORT_NAME = re.compile(r"[A-Za-z]+(?: [A-Za-z]+){0,2}")


def slip(source: Source, inventory: Inventory, rng: Random, span: Span, said: str) -> str | None:
    """Something like `said` that the dialogue has no use for: a number, day or hour beside it, another name."""
    wrong = _beside(said, rng.choice((-1, 1))) or _another(inventory, span, said, rng)
    if wrong is None or any(heard(label.value) == heard(wrong) for label in source.labels):
        return None
    return wrong


def _beside(said: str, step: int) -> str | None:
    if readings := read_time(said):
        hour = readings[0] // 60
        return say_time(readings[0] + 60 * step, said, readings[0]) if 1 < hour < 23 else None
    if (amount := read_number(said)) is not None:
        return say_number(amount + step, said) if min(amount, amount + step) > 1 else None  # "1 seat", "2 seats"
    if weekday := _WEEKDAY.search(said):
        other = WEEKDAYS[(WEEKDAYS.index(weekday[0].lower()) + step) % 7]
        return said.replace(weekday[0], match_case(other, weekday[0]))
    if (day := _DAY.search(said)) and 1 <= int(day[1]) + step <= 28:
        return said.replace(day[0], ordinal(int(day[1]) + step))
    return None


def _another(inventory: Inventory, span: Span, said: str, rng: Random) -> str | None:
    pool = inventory.pool(span.domain, span.slot)
    if not pool or inventory.kind(span.domain, span.slot) not in PROPER | {Kind.CATEGORY}:
        return None
    other = rng.choice(pool)
    distinct = {*heard(other)}.isdisjoint(heard(said)) and other.lower() not in TRUTH_VALUES
    return match_case(other, said) if distinct and _SHORT_NAME.fullmatch(other) else None
