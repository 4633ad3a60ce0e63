"""What a listener hears of a text: the same for "At 7:30 PM." and "at seven thirty p m"."""

import re

from reparley.dialogue.remembering import by_text
from reparley.dialogue.spoken.dates import ordinal
from reparley.dialogue.spoken.numbers import find_numbers, in_words
from reparley.dialogue.spoken.times import find_times
from reparley.dialogue.words import pieces

HESITATIONS = ("um", "uh", "er", "erm", "hmm")
RETRACTIONS = ("I mean", "uh, I mean", "oops, I mean", "wait, I mean", "er, make that", "scratch that,")
"""What stands between a slip of the tongue and the value that was meant."""

HOMOPHONES = dict(
    pair.split(">")
    for pair in """
        their>there they're>their your>you're you're>your it's>its its>it's what's>watts here>hear
        hear>here would>wood be>bee see>sea some>sum please>pleas need>knead been>bean wait>weight whether>weather
        weather>whether fare>fair which>witch made>maid meet>meat whole>hole seems>seams find>fined
        place>plaice hi>high
    """.split()
)
"""Mishearings that bring in no number, negation or role: never "four" for "for", or "no" for "know"."""

PAUSE = ","
_PAUSED = rf"[\s.,;:!?-]+(?:(?:{'|'.join(HESITATIONS)}),?\s)?"
_NEEDED_MARK = re.compile(
    rf"""(?: (?:\bnot|n['’]t|\bnever|\bwithout) \s*(?P<not>[.,;:!?])(?!(?>{_PAUSED}|)(?:$|(?:i|we|thanks?|but)\b))
           | \bno \s*(?P<no>[.,;:!?])(?!(?>{_PAUSED}|)(?:$|(?:
                 i|we|you|it|they|that|thats|this|there|thanks?|please|but|just|not|no|the|a|an|my|sorry|actually|
                 can|could|would|will|do|what|how|let|lets|make|change|find|get|book|give|try)\b))
           | (?:^|[.!?]\s+)(?:(?:so|and|but|oh),?\s)?(?:it|they|that|there|you|he|she)\b[^.,!?]*(?P<asks>\?) )""",
    re.IGNORECASE | re.VERBOSE,
)

_IRREGULAR = {"one": "first", "two": "second", "three": "third", "five": "fifth", "twelve": "twelfth"}


def ordinal_in_words(day: int) -> str:
    """Spell a day of the month: "ninth", "twenty-first"."""
    tens, hyphen, last = in_words(day).rpartition("-")
    regular = re.sub("y$", "ie", last.removesuffix("e").removesuffix("t")) + "th"
    return tens + hyphen + _IRREGULAR.get(last, regular)


_DAYS = {ordinal_in_words(day): ordinal(day) for day in range(31, 0, -1)}
_SPELT_DAY = re.compile(rf"\b(?:{'|'.join(_DAYS).replace('-', '[ -]')})\b", re.IGNORECASE)
_DOLLARS = re.compile(r" dollars?\b", re.IGNORECASE)


def needed_marks(text: str) -> list[int]:
    """Where punctuation decides the meaning: "No, parking is a must", "It has a pool?"."""
    return [match.end() - 1 for match in _NEEDED_MARK.finditer(text)]


@by_text(1 << 12)
def heard(text: str) -> tuple[str, ...]:
    """The words of a text in lower case, with one for each number, time and needed pause, however it is written."""
    text = _SPELT_DAY.sub(lambda day: _DAYS[day[0].lower().replace(" ", "-")], _DOLLARS.sub("", text))
    found = [(start, end, f"at {readings}") for start, end, readings in find_times(text)]
    found += [(start, end, str(amount)) for start, end, amount in find_numbers(text)]
    found += [(at, at + 1, PAUSE) for at in needed_marks(text)]
    words, done = [], 0
    for start, end, word in sorted([*found, *pieces(text)], key=lambda each: (each[0], -each[1])):
        if start >= done:
            words.append(word)
            done = end
    return tuple(words)
