"""Reduce text to a plain form in which all the ways of saying one value are equal.

"Half past eleven in the morning" becomes `11:30`, "two" becomes `2`, "don't" becomes `do not`.
"""

import re
from collections import Counter
from datetime import date, timedelta
from functools import lru_cache

TODAY = date(2019, 3, 1)  # the Friday on which every SGD dialogue takes place
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

NUMBER = re.compile(r"\d+(?:\.\d+)?")
TIME = re.compile(r"\d\d:\d\d")
DATE = re.compile(r"\d{4}-\d\d-\d\d")
TYPED = re.compile(f"{DATE.pattern}|{TIME.pattern}|{NUMBER.pattern}")


def _numbered(names: str, start: int, step: int = 1) -> dict[str, int]:
    return {name: start + step * index for index, name in enumerate(names.split())}


_UNITS = _numbered("one two three four five six seven eight nine", 1)
_TEENS = _numbered("ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 10)
_TENS = _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
_NUMBER_WORDS = {"zero": 0} | _UNITS | _TEENS | _TENS
_MONTHS = _numbered("january february march april may june july august september october november december", 1)

_UNIT, _MONTH, _WEEKDAY = "|".join(_UNITS), "|".join(_MONTHS), "|".join(WEEKDAYS)
_TO_99 = rf"(?:(?:{'|'.join(_TENS)})(?:[ -](?:{_UNIT}))?|{'|'.join(_TEENS)}|{_UNIT})\b"
_TO_999 = rf"{_TO_99}(?: hundred(?:(?: and)? {_TO_99})?)?"
_SPELT_NUMBER = re.compile(rf"\b(?:zero\b|{_TO_999}(?: thousand(?:,?(?: and)? {_TO_999})?)?)")

_SPELT_CLOCK = re.compile(
    rf"\b({_UNIT}|ten|eleven|twelve) "
    rf"(?:oh (?=(?:{_UNIT})\b)|(?=(?:{'|'.join(_TEENS)}|twenty|thirty|forty|fifty)\b))"
    rf"({_TO_99})(?! (?:hundred|thousand|dollar|buck))"
)
_NTH = _numbered(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth",
    1,
) | {"thirtieth": 30}
_SPELT_DAY = re.compile(
    rf"\b(?P<month>(?:{_MONTH}) (?:the )?)?(?:(?P<tens>twenty|thirty)[ -])?(?P<nth>{'|'.join(_NTH)})\b"
    rf"(?! class)(?=(?P<of> of (?:this month|{_MONTH}))?)"
)
_HESITATION = re.compile(r"\b(?:uh|um|erm?|hmm)\b,? ")
_RETRACTION = re.compile(r"(?:\b(?:oops|wait) )?(?:i mean|make that|scratch that)\b")
_REFUSAL = frozenset({"no", "nope", "nah", "oh", "sorry", "actually", "wait"})

_PART = "morning|afternoon|evening|night"
_CLOCK = re.compile(
    rf"\b(?:(?P<before>{_PART}) )?(?:(?P<shift>half past|quarter past|quarter to) )?"
    r"(?<![:.])(?P<hour>[012]?\d)(?::(?P<minute>[0-5]\d))?(?![:.]?\d)(?P<oclock> o ?['\"]? ?clock)?"
    rf"(?: ?(?P<half>[ap])[. ]?m\b| (?:in the|at(?= night(?! \d))) (?P<after>{_PART})\b(?! \d\d?:)|\b)"
)
_NOON = re.compile(r"\b(?:12 )?noon\b")
_SHIFTS = {None: 0, "half past": 30, "quarter past": 15, "quarter to": -15}

_ORDINAL = "(?:st|nd|rd|th)"
_DAY = re.compile(
    r"\b(?:on )?(?:the )?(?:(?P<relative>day after tomorrow|tomorrow|(?:later )?today)"
    rf"|(?P<week>this|next) (?P<weekday>{_WEEKDAY})"
    rf"|(?P<weekday_first>{_WEEKDAY}),? (?P<week_last>this|next) week"
    rf"|(?:(?P<month_first>{_MONTH}) (?:the )?(?P<day_last>\d\d?)(?!:\d){_ORDINAL}?"
    rf"|(?P<day>[123]?\d){_ORDINAL}(?! (?:street|avenue))"
    rf"(?: of (?:this month|(?P<month>{_MONTH})))?)(?:,? (?P<year>20\d\d))?)\b"
)
_DAYS_AHEAD = {"today": 0, "later today": 0, "tomorrow": 1, "day after tomorrow": 2}
_POLITE_TODAY = re.compile(r"\b(you|else|with|help|assistance|(?:be|is|'s) (?:all|it) for) today\b(?!'s)")

_AREA = "centre|north|south|east|west"
_SPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r" ?n't\b|(?<=\bcan)not\b|(?:(?<=\bdo)|(?<=\bca)|(?<=\bwo)|(?<=\bis)|(?<=\bdoes))nt\b", " not"),
        (r" ?'s\b", "s"),
        (r"center\b", "centre"),
        (r"\btr (?=\d{4}\b)", "tr"),
        (r"theater", "theatre"),
        (r"(guest|swimming|night|concert) (?=house|pool|club|hall)", r"\1"),
        (r"(moderate|cheap|expensive)(?:ly)?(?:[ -]+priced)?\b", r"\1"),
        (r"(?:city|town) centre", "centre"),
        (rf"({_AREA})(?:ern)?(?: (?:side|part|area|end))? of (?:the )?(?:town|city)\b", r"\1"),
        (rf"\b({_AREA})(?:ern)? (?:side|part|area|end)\b", r"\1"),
        (r" ?& ?", " and "),
    ]
]
_DIGITS = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+\.\d+")
_PHONE = re.compile(r"\b(0\d{4})[ -]?(\d{3})[ -]?(\d{3})\b")
_CURRENCY = re.compile(r"(?<=\d) (?:dollar|buck)s?\b")
_TOKEN = re.compile(rf"{DATE.pattern}|{TIME.pattern}|\d+\.\d+|\w+")


def _spelt_number(match: re.Match[str]) -> str:
    total = group = 0
    for word in re.findall(r"\w+", match[0]):
        if word == "thousand":
            total, group = group * 1000, 0
        elif word == "hundred":
            group *= 100
        elif word != "and":
            group += _NUMBER_WORDS[word]
    return str(total + group)


def _spelt_clock(match: re.Match[str]) -> str:
    return f"{_NUMBER_WORDS[match[1]]}:{sum(_NUMBER_WORDS[word] for word in re.split('[ -]', match[2])):02}"


def _spelt_day(match: re.Match[str]) -> str:
    """ "The second" is a day only beside its month."""
    day = _TENS.get(match["tens"], 0) + _NTH[match["nth"]]
    return f"{match['month'] or ''}{day}th" if day > 3 or match["month"] or match["of"] else match[0]


def _digits(match: re.Match[str]) -> str:
    digits = match[0].replace(",", "")
    return digits.rstrip("0").rstrip(".") if "." in digits else digits


def _clock(match: re.Match[str]) -> str:
    part = match["half"] or match["after"] or match["before"]
    if not (part or match["minute"] or match["shift"] or match["oclock"]):
        return match[0]
    hour = int(match["hour"])
    if part and hour <= 12:
        early = part in ("a", "morning") or (part == "night" and hour % 12 < 4)
        # "Quarter to 12 in the morning" is 11:45: the part of the day is that of the result.
        minutes = (hour * 60 + int(match["minute"] or 0) + _SHIFTS[match["shift"]]) % 720
        minutes += 0 if early else 720
    else:
        minutes = hour * 60 + int(match["minute"] or 0) + _SHIFTS[match["shift"]]
    unused = f"{match['before']} " if match["before"] and part != match["before"] else ""
    return f"{unused}{minutes // 60:02}:{minutes % 60:02}"


def _day(match: re.Match[str]) -> str:
    if match["relative"]:
        return f"{TODAY + timedelta(_DAYS_AHEAD[match['relative']])}"
    if weekday := match["weekday"] or match["weekday_first"]:
        weeks = (match["week"] or match["week_last"]) == "next"
        return f"{TODAY + timedelta(WEEKDAYS.index(weekday) - TODAY.weekday(), weeks=weeks)}"
    month = _MONTHS.get(match["month"] or match["month_first"], TODAY.month)
    return f"{match['year'] or TODAY.year}-{month:02}-{int(match['day'] or match['day_last']):02}"


@lru_cache(maxsize=1 << 17)
def plain(text: str, dated: bool) -> str:
    """The plain words of `text`, joined by spaces. Dates are resolved only if the corpus is `dated`."""
    text = " ".join(text.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").split())
    text = _HESITATION.sub("", text)
    text = _SPELT_CLOCK.sub(_spelt_clock, _SPELT_DAY.sub(_spelt_day, text) if dated else text)
    text = _NOON.sub("12:00", _SPELT_NUMBER.sub(_spelt_number, text))
    if NUMBER.search(text):
        text = _PHONE.sub(r"\1\2\3", text)
        text = _CURRENCY.sub("", _DIGITS.sub(_digits, _CLOCK.sub(_clock, text)))
    if dated:
        # "Anything else today?" names no date; the underscore keeps it from being read as one.
        text = _DAY.sub(_day, _POLITE_TODAY.sub(r"\1 today_", text))
    for pattern, replacement in _SPELLINGS:
        text = pattern.sub(replacement, text)
    return " ".join(_TOKEN.findall(text))


def without_retractions(source: str, copy: str) -> str:
    """Plain `copy` less what its speaker takes back: "for 3 i mean 4 people" says "for 4 people"."""
    if _RETRACTION.search(source) or not (found := _RETRACTION.search(copy)):
        return copy
    old, before = source.split(), copy[: found.start()].split()
    if set(before) <= _REFUSAL:  # "No, scratch that" takes back what the other speaker said
        return copy
    after = copy[found.end() :].split()
    readings = [before[:-size] + after for size in range(1, 9)]
    return " ".join(max(readings, key=lambda words: (_shared(old, words), -len(words))))


def _shared(old: list[str], new: list[str]) -> int:
    return (Counter(old) & Counter(new)).total()


def on_a_dial(time: str) -> str:
    """People say "1:45" for 13:45."""
    return f"{(int(time[:2]) - 1) % 12 + 1:02}{time[2:]}"


def says(text: str, phrase: str) -> bool:
    """Whether plain `text` holds plain `phrase` as whole words, perhaps plural or possessive."""
    padded = f" {text} "
    return f" {phrase} " in padded or f" {phrase}s " in padded
