"""Numbers in digits and in English words."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from reparley.dialogue.remembering import by_text
from reparley.dialogue.words import lowered, match_case

SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_SCALES = {"million": 1_000_000, "thousand": 1000, "hundred": 100}
_WORTH = {word: n for n, word in enumerate(SMALL)} | {word: 20 + 10 * n for n, word in enumerate(_TENS)}
NUMBER_WORDS = frozenset(_WORTH) | frozenset(_SCALES)

_GROUP = rf"(?:(?:{'|'.join(_TENS)})(?:[ -](?:{'|'.join(SMALL[1:10])}))?|{'|'.join(SMALL)})\b"
_SCALED = rf"(?:{_GROUP}|a)(?: (?:{'|'.join(_SCALES)})\b)+"
_NUMBER = re.compile(
    rf"""(?<![a-z\d])(?:
        (?<!\d[.,:]) (?:\d{{1,3}}(?:,\d{{3}}){{1,4}}|\d{{1,15}}) (?:\.\d+)? (?![a-z\d]|[.,:]\d)
      | (?-x:{_SCALED}(?:(?: and)? (?:{_SCALED}|{_GROUP})){{0,4}}|{_GROUP}))""",
    re.VERBOSE,
)


class Number(NamedTuple):
    """A number and where a text says it."""

    start: int
    end: int
    amount: float


def find_numbers(text: str) -> Iterator[Number]:
    """Every whole number token: "1,200.50" and "twenty-one", but nothing in "18:40", "3rd" or "TR12"."""
    for match in _NUMBER.finditer(lowered(text)):
        said = match[0]
        yield Number(*match.span(), float(said.replace(",", "")) if said[0].isdigit() else _add_up(said))


@by_text(1 << 14)
def read_number(value: str) -> float | None:
    """The amount, if the whole of `value` is a number."""
    return next(find_numbers(value)).amount if _NUMBER.fullmatch(lowered(value)) else None


def _add_up(words: str) -> float:
    total = group = 0
    for word in re.split("[ -]", words):
        if word == "hundred":
            group = (group or 1) * 100
        elif word in _SCALES:
            total, group = total + (group or 1) * _SCALES[word], 0
        else:
            group += _WORTH.get(word, 0)
    return float(total + group)


def in_words(n: int) -> str:
    """Spell a whole number: 1240 is "one thousand two hundred and forty"."""
    for name, size in _SCALES.items():
        if n >= size:
            head, rest = f"{in_words(n // size)} {name}", n % size
            return f"{head}{' and ' if rest < 100 else ' '}{in_words(rest)}" if rest else head
    if n < 20:
        return SMALL[n]
    return _TENS[n // 10 - 2] + (f"-{SMALL[n % 10]}" if n % 10 else "")


@lru_cache(maxsize=1 << 12)
def say_number(amount: float, like: str) -> str:
    """Put `amount` in place of the number in `like` ("$1,200", "forty bucks"), written in the same way."""
    start, end, _ = next(find_numbers(like))
    old = like[start:end]
    if not old[0].isdigit() and amount.is_integer():
        new = match_case(in_words(int(amount)), old)
    else:
        needed = len(f"{amount:.6f}".rstrip("0").partition(".")[2])
        cents = 2 if needed and start else 0  # after a currency sign
        places = max(needed, cents, len(old.partition(".")[2]))
        new = f"{amount:,.{places}f}" if "," in old or (start and len(old) < 4) else f"{amount:.{places}f}"
    return like[:start] + new + like[end:]
