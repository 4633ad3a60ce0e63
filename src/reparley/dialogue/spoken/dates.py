"""Calendar dates and days of the week."""

import re
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from reparley.dialogue.words import lowered

# Not the `calendar` module's names, which follow the machine's locale.
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
MONTHS = "january february march april may june july august september october november december".split()
DAYS_AHEAD = {"today": 0, "later today": 0, "tomorrow": 1, "day after tomorrow": 2}

_MONTH = "|".join(MONTHS + [month[:3] for month in MONTHS] + ["sept"])
_DATE = re.compile(
    rf"""\b(?: (?P<before>{_MONTH})\.?\ (?:the\ )?(?P<late>[0-3]?\d)(?:st|nd|rd|th)?
             | (?P<early>[0-3]?\d)(?:(?:st|nd|rd|th)(?:\ of)?|(?!\ may))\ (?P<after>{_MONTH})
             | (?P<bare>[0-3]?\d)(?:st|nd|rd|th) )\b(?!:\d)""",
    re.VERBOSE,
)


_RELATIVE = r"(?:today|tomorrow|later today|(?:next|this) \w+day|the \d\d?[a-z]{2})\b"
_RAISED = re.compile(rf"[a-z,] (?=[A-Z])(?i:{_RELATIVE})")
_LOWERED = re.compile(rf"(?:^|[.?!] ){_RELATIVE}")


class Date(NamedTuple):
    """A day of a month and where a text says it."""

    start: int
    end: int
    month: int | None
    day: int


def find_dates(text: str) -> Iterator[Date]:
    """Every date that names its day of the month: "March 9th", "9 March", "9th"."""
    for match in _DATE.finditer(lowered(text)):
        name = match["before"] or match["after"]
        month = next(n for n, full in enumerate(MONTHS, 1) if full.startswith(name)) if name else None
        yield Date(*match.span(), month, int(match["late"] or match["early"] or match["bare"]))


@lru_cache(maxsize=1 << 14)
def read_date(value: str) -> date | None:
    """The date, if `value` is one in the canonical form `YYYY-MM-DD`."""
    try:
        return date.fromisoformat(value) if len(value) == 10 and value[4] == value[7] == "-" else None
    except ValueError:
        return None


def ordinal(day: int) -> str:
    """A day of the month with its ending: "1st", "12th", "23rd"."""
    return f"{day}{'th' if 10 < day < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(day % 10, 'th')}"


def is_relative(form: str) -> bool:
    """Whether a form names its day by counting from today: "tomorrow", "next Friday"."""
    return not any(map(str.isdigit, form))


def miscases_a_day(old: str, new: str) -> bool:
    """Whether a rewrite leaves a day with a capital inside a sentence, or opens one without: "It is Tomorrow"."""
    patterns = (_RAISED,) if old.islower() else (_RAISED, _LOWERED)
    return any((found := pattern.findall(new)) and len(found) > len(pattern.findall(old)) for pattern in patterns)


def date_forms(day: date, today: date | None) -> list[str]:
    """The ways to say a date, the plainest first. Those that count from today need to know it."""
    month, nth = MONTHS[day.month - 1].title(), ordinal(day.day)
    forms = [f"{month} {nth}", f"{nth} of {month}", f"{month} {day.day}"]
    if today is None or day < today:
        return forms
    ahead, weekday = (day - today).days, WEEKDAYS[day.weekday()].title()
    if (day.year, day.month) == (today.year, today.month):
        forms += (f"the {nth}", f"{nth} of this month")
    forms += (form for form, days in DAYS_AHEAD.items() if days == ahead)
    weeks = (ahead + today.weekday()) // 7
    if weeks == 0 and ahead:
        forms += (f"this {weekday}", f"{weekday} this week")
    elif weeks == 1:
        forms.append(f"{weekday} next week")
        if ahead <= 7:  # further off, "next Sunday" has two readings
            forms.append(f"next {weekday}")
    return forms
