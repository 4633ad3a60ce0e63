"""Finds where a text speaks a value that has no span."""

import re
from collections.abc import Iterable
from datetime import date
from functools import lru_cache
from itertools import accumulate

from reparley.dialogue.model import Turn
from reparley.dialogue.remembering import by_text, lazy
from reparley.dialogue.spoken.dates import Date, find_dates, read_date
from reparley.dialogue.spoken.numbers import NUMBER_WORDS, Number, find_numbers, read_number
from reparley.dialogue.spoken.times import Time, find_times, read_time
from reparley.dialogue.words import Word, bare_pieces, fold, pieces

_DIGIT = re.compile(r"\d")
_NUMERALS = NUMBER_WORDS | {"noon", "midday", "midnight"}


class Scan:
    """One text, searched at most once for each kind of value. Get it from `scan`."""

    def __init__(self, text: str) -> None:
        self.text, self.pieces = text, bare_pieces(text)
        self.vocabulary, self.folded = set(self.pieces), "".join(self.pieces)
        has_digits = _DIGIT.search(text) is not None
        self.has_numerals = has_digits or not _NUMERALS.isdisjoint(self.vocabulary)
        if not has_digits:
            self.dates = []
        if not self.has_numerals:
            self.times, self.numbers = [], []

    @lazy
    def words(self) -> list[Word]:
        return pieces(self.text)

    @lazy
    def times(self) -> list[Time]:
        return list(find_times(self.text))

    @lazy
    def dates(self) -> list[Date]:
        return list(find_dates(self.text))

    @lazy
    def numbers(self) -> list[Number]:
        """The numbers that are no part of a time or a date."""
        if not (numbers := list(find_numbers(self.text))) or not (self.times or self.dates):
            return numbers
        ranges = [time[:2] for time in self.times] + [day[:2] for day in self.dates]
        taken = {at for start, end in ranges for at in range(start, end)}
        return [number for number in numbers if number.start not in taken]

    @property
    def figures(self) -> list[Time | Date | Number]:
        """Its times, dates and numbers, but for "one", which is mostly a pronoun."""
        return [*self.times, *self.dates, *[n for n in self.numbers if self.text[n.start : n.end].lower() != "one"]]

    def find(self, value: str) -> list[tuple[int, int]]:
        """The offsets of each mention of `value`: "4" is in "four seats", and "8:40" is not in "18:40"."""
        key, readings, day, amount = _read(value)
        if readings:
            return [time[:2] for time in self.times if not readings.isdisjoint(time.readings)]
        if (
            day
            and self.dates
            and (found := [d[:2] for d in self.dates if d.day == day.day and d.month in (day.month, None)])
        ):
            return found
        if amount is not None:
            return [number[:2] for number in self.numbers if number.amount == amount]
        return self._find_phrase(key) if key and key in self.folded else []

    def _find_phrase(self, key: str) -> list[tuple[int, int]]:
        found, edges, at = [], self._edges, -1
        while (at := self.folded.find(key, at + 1)) >= 0:
            if at in edges and at + len(key) in edges:
                found.append((self.words[edges[at]].start, self.words[edges[at + len(key)] - 1].end))
        return found

    @lazy
    def _edges(self) -> dict[int, int]:
        """Each offset of `folded` at which pieces meet, with the number of those before it."""
        return {offset: count for count, offset in enumerate(accumulate(map(len, self.pieces), initial=0))}


@lru_cache(maxsize=1 << 14)
def _read(value: str) -> tuple[str, frozenset[int], date | None, float | None]:
    """A value as a phrase, a time, a date and a number, as far as it is each."""
    amount = read_number(value) if len(value) < 24 else None
    return fold(value), frozenset(read_time(value)), read_date(value), amount


def is_figure(value: str) -> bool:
    """Whether a value is a time, a date or a number, which a text can speak with none of its pieces."""
    _, readings, day, amount = _read(value)
    return bool(readings or day) or amount is not None


@by_text(1 << 12)
def scan(text: str) -> Scan:
    """The scan of a text, shared by all who ask for it soon after one another."""
    return Scan(text)


def find_mentions(text: str, value: str) -> list[tuple[int, int]]:
    """Where `text` speaks `value`, in any case, in digits or words, and only on word boundaries."""
    return scan(text).find(value)


def words_in(turns: Iterable[Turn]) -> set[str]:
    """Every piece that any of these turns has."""
    return {word for turn in turns for word in scan(turn.text).vocabulary}
