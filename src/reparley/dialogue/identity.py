"""Tells when two labels hold the same value, however each writes it."""

from datetime import date
from functools import lru_cache

from reparley.dialogue.kinds import NUMERIC, Kind
from reparley.dialogue.spoken.dates import read_date
from reparley.dialogue.spoken.numbers import find_numbers
from reparley.dialogue.spoken.times import read_time
from reparley.dialogue.words import fold

Identity = int | date | tuple[float] | str
"""Minutes after midnight, a date, an amount (boxed, so as not to equal a time) or folded text."""


@lru_cache(maxsize=1 << 16)
def identify(kind: Kind, value: str) -> Identity:
    """What all ways to write a value share. One that cannot be read as its kind counts as text."""
    if kind is Kind.TIME and (readings := read_time(value)):
        return readings[0]
    if kind is Kind.DATE and (day := read_date(value)):
        return day
    if kind in NUMERIC and len(numbers := list(find_numbers(value))) == 1:
        return (numbers[0].amount,)
    return fold(value)
