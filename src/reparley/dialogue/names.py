"""Finds names and stretches of time in text that has no label to point at them."""

import re

from reparley.dialogue.lexicon import MEANINGFUL, PLAIN
from reparley.dialogue.spoken.dates import MONTHS, WEEKDAYS
from reparley.dialogue.spoken.numbers import SMALL
from reparley.dialogue.words import Word, lowered

_CAPITAL = "A-ZÀ-ÖØ-Þ"
_WORD = rf"(?:[a-z]{{1,2}}|\d+)?[{_CAPITAL}]\w*(?:(?:[&.-]|['’](?=[{_CAPITAL}]))\w+)*"
_NAME = re.compile(rf"(?<![\w#@.'’-]){_WORD}(?:(?: (?:&|of|of the|de|la|van|von))? {_WORD})*")
_OPENS_SENTENCE = re.compile(r"""(?:^|[.!?:\n])[\s"'“*-]*$""")
_EVERYDAY = PLAIN | MEANINGFUL
_NO_NAMES = frozenset({"i", "ok", "id", "am", "pm", *WEEKDAYS, *MONTHS})

_UNIT = "|".join(("minute", "hour", "day", "week", "weekend", "fortnight", "month", "quarter", "year"))
_DAY = "|".join((*WEEKDAYS, "morning", "afternoon", "evening", "night"))
_MANY = "|".join((r"\d+", "an?", r"a\ few", "few", r"couple\ of", *SMALL[1:13]))
_PERIOD = re.compile(
    rf"""\b(?:the\ (?:start|beginning|middle|end)\ of\ (?:the\ )?)?(?:
        (?:this|last|next|past|previous|coming)\ (?:(?:{_MANY}|fiscal|calendar)\ )?(?:{_UNIT}|{_DAY})s?
      | (?:{_MANY})\ (?:{_UNIT})s?\ (?:ago|from\ now) | (?:year|month)[\ -]to[\ -]date
      | (?:the\ day\ (?:after|before)\ )?(?:yesterday|today|tonight|tomorrow)(?:\ (?:{_DAY}))?
      | (?<=of\ the\ )(?:{_UNIT}) )\b""",
    re.IGNORECASE | re.VERBOSE,
)
_IN_EVERY_PERIOD = re.compile(f"{_UNIT}|morning|afternoon|evening|night|tomorrow")
"""Several times quicker to look for."""


def find_names(text: str) -> list[Word]:
    """Runs of capitalised words: "Bank of America", "AT&T", "3M". A sentence's first word alone is no evidence."""
    found = []
    for match in _NAME.finditer(text):
        start, words = match.start(), match[0].split(" ")
        opens = _OPENS_SENTENCE.search(text, max(0, start - 6), start) is not None
        first = words[0].lower()
        if opens and (first in _EVERYDAY or (len(words) == 1 and words[0].istitle())):
            start += len(words.pop(0)) + 1
        while words and (words[0].lower() in _NO_NAMES or words[0].islower()):
            start += len(words.pop(0)) + 1
        while words and (words[-1].lower() in _NO_NAMES or words[-1].islower()):
            words.pop()
        if (name := " ".join(words)) and not (name.istitle() and name.lower() in _EVERYDAY):
            found.append(Word(start, start + len(name), name))
    return found


def find_periods(text: str) -> list[Word]:
    """Times that count from now: "last month", "the start of this year", "two days ago"."""
    if not _IN_EVERY_PERIOD.search(lowered(text)):
        return []
    return [Word(*match.span(), match[0]) for match in _PERIOD.finditer(text)]
