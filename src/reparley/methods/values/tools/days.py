"""The dates that calls hold as `YYYY-MM-DD`, with the words that name them; or else the days of the week."""

import re
from datetime import date, timedelta
from random import Random

from reparley.dialogue.kinds import Kind
from reparley.dialogue.lexicon import word_set
from reparley.dialogue.mentions import scan
from reparley.dialogue.spoken.dates import MONTHS, WEEKDAYS, date_forms, ordinal, read_date
from reparley.dialogue.words import match_case
from reparley.methods.values import cues
from reparley.methods.values.tools.facts import facts
from reparley.methods.values.tools.lore import Lore
from reparley.methods.values.tools.swaps import Claims, Swap
from reparley.methods.values.value import Mention, Value

_ISO = re.compile(r"(?<!\d)\d{4}-\d\d-\d\d(?!\d)")
_OTHERWISE_DATED = re.compile(r"\b\d\d?/\d\d?\b|\b\d\d?\.\d\d?\.\d\d|\d[月日号]")
_OTHER_DAYS = cues.CALENDAR | word_set("""
    mon tue tues wed weds thu thur thurs fri sat sun christmas easter thanksgiving holiday
""")
_RECKONED = word_set("age until remaining elapsed")
"""Slots whose figures are counted from a date to a today that does not move."""
_MONTH = re.compile(rf"(?i)\b(?:{'|'.join(month[:3] for month in MONTHS)})[a-z]*")
_WEEKDAY = re.compile(rf"(?i)\b(?:{'|'.join(WEEKDAYS)})\b")


def dates(claims: Claims, lore: Lore) -> Swap | None:
    """Dates such as "tomorrow" move only if the system prompt says what day it is."""
    transcript, found = claims.transcript, dict[date, list[Mention]]()
    for mention in transcript.search(_ISO):
        if day := read_date(mention.said):
            found.setdefault(day, []).append(mention)
    if not found:
        return None
    prompted = [day for text in _ISO.findall(transcript.fixed.text) if (day := read_date(text))]
    today = prompted[0] if len(prompted) == 1 else None
    unplaced = _place_spoken_dates(claims, found, today)
    days = sorted(found)
    values = [claims.claim(Kind.DATE, str(day), found[day]) for day in days]
    spoken = [mention for value in values for mention in value.mentions if not _ISO.match(mention.said)]
    in_month = any(m.said[0].isdigit() and not _MONTH.search(m.said) for m in spoken)  # "the 9th"
    named = [mention for mention in transcript.search(_WEEKDAY) if claims.is_free(*mention[:3])]
    given = [
        (day, read_date(new)) for day, value in zip(days, values, strict=True) for new in lore.given_for(value)
    ]
    wanted = [(new - day).days for day, new in given if new]
    steps = wanted or [step for step in range(-28, 29) if step]

    def holds(old: date, new: date) -> bool:
        in_frame = (old.year == new.year or bool(wanted)) and not (in_month and str(old)[:7] != str(new)[:7])
        return in_frame and (today is None or (new != today and (old < today) == (new < today)))

    def draw(rng: Random) -> list[str]:
        by = rng.choice([step for step in steps if not (named and step % 7)] or [0])
        moved = [day + timedelta(by) for day in days] if 1 < days[0].year <= days[-1].year < 9000 else days
        return list(map(str, moved)) if all(map(holds, days, moved)) else []

    def veto() -> bool:
        lone_weekday = not all(any(m.at == d.at and 0 < d.start - m.end < 7 for d in spoken) for m in named)
        harmless = ("this month",) * in_month + ("today",) * bool(today)
        periods = any(m.said.lower() not in harmless and not _is_courtesy(claims, m) for m in claims.stray_periods)
        other_words = claims.spare_prose & _OTHER_DAYS.difference(WEEKDAYS) or transcript.search(_OTHERWISE_DATED)
        unknown_today = today is None and (prompted or transcript.fixed.dates)
        reckoned = any(cell.words & _RECKONED for cell in transcript.cells)
        return bool(unplaced or lone_weekday or periods or other_words or unknown_today or reckoned)

    def say(value: Value, new: str, mention: Mention) -> str:
        return _say_date(date.fromisoformat(new), mention.said, transcript.around(mention)[0], today)

    return Swap(values, draw, veto, say)


def _is_courtesy(claims: Claims, period: Mention) -> bool:
    """As in "Anything else today?"."""
    transcript = claims.transcript
    asks = transcript.cells[period.at].role == "assistant" and transcript.around(period)[1].startswith("?")
    return asks and period.said == "today"


def _place_spoken_dates(claims: Claims, found: dict[date, list[Mention]], today: date | None) -> bool:
    """Add to each date the places where words name it. True if some words name another, or cannot be changed."""
    transcript, unplaced = claims.transcript, False
    for at, cell in enumerate(transcript.cells):
        for start, end, month, number in scan(cell.text).dates:
            meant = [day for day in found if day.day == number and month in (None, day.month)]
            if claims.is_free(at, start, end) and len(meant) == 1:
                found[meant[0]].append(Mention(at, start, end, cell.text[start:end]))
            elif claims.is_free(at, start, end) and (month or cell.spoken):
                unplaced = True
    for day, mentions in found.items():
        for form in (form for form in date_forms(day, today) if not any(map(str.isdigit, form))):
            for mention in transcript.find(form):
                before, after = transcript.around(mention)
                if not (form == "tomorrow" and before.lower().endswith("after ")):
                    mentions.append(mention)
                    unplaced |= re.match(r"['’]s| (?:morning|afternoon|evening|night)", after) is not None
    return unplaced


def _say_date(day: date, like: str, before: str, today: date | None) -> str:
    if _ISO.match(like):
        return str(day)
    if any(map(str.isdigit, like)):
        month = MONTHS[day.month - 1]
        said = re.sub(r"\d+(\w*)", lambda m: ordinal(day.day) if m[1] else str(day.day), like)
        return _MONTH.sub(lambda m: match_case(month if m[0].lower() in MONTHS else month[:3], m[0]), said)
    forms = date_forms(day, today)
    alike = [form for form in forms if _WEEKDAY.sub("", form) == _WEEKDAY.sub("", like).lower()]
    said = forms[1] if before.lower().endswith("the ") else (alike or forms)[0]
    return match_case(said, like[0]) if like[0].isupper() else said


def weekdays(claims: Claims) -> Swap | None:
    """Turn the week, unless a tool told what there is on one of its days."""
    transcript, found = claims.transcript, dict[str, list[Mention]]()
    for mention in transcript.search(_WEEKDAY):
        found.setdefault(mention.said.lower(), []).append(mention)
    values = [claims.claim(Kind.WEEKDAY, day, mentions, listed=True) for day, mentions in found.items()]

    def draw(rng: Random) -> list[str]:
        by = rng.randint(1, 6)
        return [WEEKDAYS[(WEEKDAYS.index(day) + by) % 7] for day in found]

    def veto() -> bool:
        named = claims.spare_prose & _OTHER_DAYS or _WEEKDAY.search(transcript.fixed.text)
        misspelt = any(word.endswith(("day", "days")) and len(word) > 5 for word in claims.spare_prose)
        return bool(named) or misspelt or any(facts(claims, value) for value in values)

    return Swap(values, draw, veto) if values else None
