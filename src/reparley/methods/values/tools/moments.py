"""Dates, weekdays and times of day. All of one kind move by the same step, so their order and gaps hold."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from random import Random

from reparley.dialogue.kinds import Kind
from reparley.dialogue.lexicon import word_set
from reparley.dialogue.mentions import scan
from reparley.dialogue.spoken.dates import MONTHS, WEEKDAYS, date_forms, ordinal, read_date
from reparley.dialogue.spoken.times import DAY, clock, part_of_day, read_time, say_time
from reparley.dialogue.words import match_case
from reparley.methods.values import cues
from reparley.methods.values.tools.facts import facts
from reparley.methods.values.tools.lore import Lore
from reparley.methods.values.tools.swaps import Claims, Swap
from reparley.methods.values.tools.transcript import Transcript
from reparley.methods.values.value import Mention, Value

_ISO = re.compile(r"(?<!\d)\d{4}-\d\d-\d\d(?!\d)")
_STAMP = re.compile(r"(?:\d{4}-\d\d-\d\d[T ])?(\d\d:\d\d)(?::\d\d\S*|Z|[+-]\d\d:\d\d)?")
_OTHERWISE_DATED = re.compile(r"\b\d\d?/\d\d?\b|\b\d\d?\.\d\d?\.\d\d|\d[月日号]")
_SHORT_DAYS = word_set("mon tue tues wed weds thu thur thurs fri sat sun christmas easter thanksgiving holiday")
_MONTH = re.compile(rf"(?i)\b(?:{'|'.join(month[:3] for month in MONTHS)})[a-z]*")
_WEEKDAY = re.compile(rf"(?i)\b(?:{'|'.join(WEEKDAYS)})\b")
_BOUNDS = ("00:00", "23:59")


def moments(claims: Claims, lore: Lore) -> Iterator[Swap]:
    """The swaps of a transcript in which the user names a day or a time that a call then takes."""
    dated = any(read_date(m.said) for m in claims.transcript.search(_ISO))
    for swap in (_dates(claims, lore) if dated else _weekdays(claims), _times(claims, lore)):
        if swap and any(_is_asked(claims.transcript, value) for value in swap.values):
            if not all(_is_founded(claims.transcript, value) for value in swap.values):
                swap.values[0].keep("an argument is said in other words")
            yield swap


def _is_asked(transcript: Transcript, value: Value) -> bool:
    return {"user", "argument"} <= {transcript.cells[mention.at].role for mention in value.mentions}


def _is_founded(transcript: Transcript, value: Value) -> bool:
    """An argument that nobody has said may rest on other words, unless it is an end that follows from a start."""
    first = transcript.cells[min(value.mentions).at] if value.mentions else None
    return first is None or first.role != "argument" or (value.kind is Kind.TIME and "end" in first.words)


def _given(lore: Lore, values: list[Value]) -> list[tuple[Value, str]]:
    return [(value, row[slot]) for value in values for tool, slot in value.slots for row in lore.given(tool, slot)]


def _dates(claims: Claims, lore: Lore) -> Swap | None:
    transcript, found = claims.transcript, dict[date, list[Mention]]()
    for mention in transcript.search(_ISO):
        if day := read_date(mention.said):
            found.setdefault(day, []).append(mention)
    prompted = [day for text in _ISO.findall(transcript.fixed.text) if (day := read_date(text))]
    today = prompted[0] if len(prompted) == 1 else None
    unplaced = _place_spoken_dates(claims, found, today)
    days = sorted(found)
    values = [claims.claim(Kind.DATE, str(day), found[day]) for day in days]
    spoken = [mention for value in values for mention in value.mentions if not _ISO.match(mention.said)]
    in_month = any(not _MONTH.search(m.said) and m.said[0].isdigit() for m in spoken)
    weekdays = [m for m in transcript.search(_WEEKDAY) if claims.is_free(*m[:3])]
    steps = [(day - date.fromisoformat(v.name)).days for v, new in _given(lore, values) if (day := read_date(new))]

    def draw(rng: Random) -> list[str]:
        by = (
            rng.choice(steps)
            if steps
            else rng.choice((-1, 1)) * rng.randint(1, 4 if weekdays else 24) * (7 if weekdays else 1)
        )
        moved = [day + timedelta(by) for day in days] if 1 < days[0].year <= days[-1].year < 9000 else days
        holds = all(
            (steps or old.year == new.year)
            and (not in_month or str(old)[:7] == str(new)[:7])
            and (today is None or (new != today and (old < today) == (new < today)))
            for old, new in zip(days, moved, strict=True)
        )
        return list(map(str, moved)) if holds and not (weekdays and by % 7) else []

    def veto() -> bool:
        beside_a_date = all(any(m.at == d.at and 0 < d.start - m.end < 7 for d in spoken) for m in weekdays)
        harmless = ("this month",) * in_month + ("today",) * bool(today)
        periods = any(
            m.said.lower() not in harmless
            and not (
                m.said == "today"
                and transcript.around(m)[1][:1] == "?"
                and transcript.cells[m.at].role == "assistant"
            )
            for m in claims.stray_periods
        )
        named = claims.spare_prose & ((cues.CALENDAR | _SHORT_DAYS) - set(WEEKDAYS))
        unknown_today = today is None and bool(prompted or transcript.fixed.dates)
        return (
            unplaced
            or periods
            or bool(named)
            or not beside_a_date
            or unknown_today
            or bool(transcript.search(_OTHERWISE_DATED))
        )

    def say(value: Value, new: str, mention: Mention) -> str:
        return _say_date(date.fromisoformat(new), mention.said, transcript.around(mention)[0], today)

    return Swap(values, draw, veto, say)


def _place_spoken_dates(claims: Claims, found: dict[date, list[Mention]], today: date | None) -> bool:
    """Add to each date the places where words name it. True if some words name another, or cannot be changed."""
    transcript, unplaced = claims.transcript, False
    for at, cell in enumerate(transcript.cells):
        for start, end, month, number in scan(cell.text).dates if not cell.numeric else ():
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


def _weekdays(claims: Claims) -> Swap | None:
    transcript, found = claims.transcript, dict[str, list[Mention]]()
    for mention in transcript.search(_WEEKDAY):
        found.setdefault(mention.said.lower(), []).append(mention)
    values = [claims.claim(Kind.WEEKDAY, day, mentions, listed=True) for day, mentions in found.items()]

    def draw(rng: Random) -> list[str]:
        by = rng.randint(1, 6)
        return [WEEKDAYS[(WEEKDAYS.index(day) + by) % 7] for day in found]

    def veto() -> bool:
        named = claims.spare_prose & (cues.CALENDAR | _SHORT_DAYS) or _WEEKDAY.search(transcript.fixed.text)
        misspelt = any(word.endswith(("day", "days")) and len(word) > 5 for word in claims.spare_prose)
        return bool(named) or misspelt or any(facts(claims, value) for value in values)

    return Swap(values, draw, veto) if values else None


def _times(claims: Claims, lore: Lore) -> Swap | None:
    transcript, found, unplaced = claims.transcript, dict[int, list[Mention]](), False
    stamps = {at: _STAMP.fullmatch(cell.text) for at, cell in enumerate(transcript.cells) if not cell.spoken}
    for at, stamp in stamps.items():
        written = transcript.cells[at].text
        mention = Mention(at, *stamp.span(1), stamp[1]) if stamp else Mention(at, 0, len(written), written)
        if mention.said not in _BOUNDS and (readings := read_time(mention.said)):
            found.setdefault(readings[0], []).append(mention)
            stamps[at] = stamp or re.match("", "")
            unplaced |= bool(
                transcript.cells[at].words
                & {"open", "opening", "opens", "closing", "closes", "duration", "in", "out"}
            )
    for at, cell in enumerate(transcript.cells):
        for start, end, readings in scan(cell.text).times if found and not stamps.get(at) else ():
            meant = [minutes for minutes in readings if minutes in found]
            if len(meant) == 1:
                found[meant[0]].append(Mention(at, start, end, cell.text[start:end]))
            unplaced |= len(meant) != 1
    times = sorted(found)
    values = [claims.claim(Kind.TIME, clock(minutes), found[minutes]) for minutes in times]
    spoken = {m for m in times if any(transcript.cells[mention.at].spoken for mention in found[m])}
    steps = [new[0] - read_time(v.name)[0] for v, text in _given(lore, values) if (new := read_time(text))]

    def draw(rng: Random) -> list[str]:
        by = rng.choice(steps) if steps else 15 * rng.choice((-1, 1)) * rng.randint(1, 10)
        anytime = steps and claims.spare_prose.isdisjoint(cues.PARTS_OF_DAY)
        likely = anytime or all(part_of_day(m) == part_of_day(m + by) and min(m, 7 * 60) <= m + by for m in spoken)
        return [clock(m + by) for m in times] if likely and times[0] + by > 0 and times[-1] + by < DAY else []

    def veto() -> bool:
        hours = {hour for m in spoken for hour in (m // 60, m // 60 - 12, m // 60 * 100 + m % 60)}
        bare = any(amount in hours and _may_be_hour(*transcript.around(m)) for m, amount in claims.stray_numbers)
        return unplaced or bare or bool(transcript.fixed.times)

    def say(value: Value, new: str, mention: Mention) -> str:
        if (stamp := stamps.get(mention.at)) and stamp[0]:
            return new
        said = say_time(read_time(new)[0], mention.said, read_time(value.name)[0])
        return match_case(said, mention.said[0]) if mention.said[0].isupper() else said

    return Swap(values, draw, veto, say) if values else None


def _may_be_hour(before: str, after: str) -> bool:
    counts = after.split()[:1] and after.split()[0].strip(".,?!") in cues.MEASURES
    return (
        not counts
        and re.search(r"(?i)\b(?:at|by|after|before|around|about|until|to|for|from|say) $", before) is not None
    )
