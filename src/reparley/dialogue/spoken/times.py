"""Times of day, held as minutes after midnight."""

import re
from collections.abc import Iterator
from functools import lru_cache
from random import Random
from typing import NamedTuple

from reparley.dialogue.spoken.numbers import SMALL, read_number
from reparley.dialogue.words import lowered, match_case

DAY, NOON = 24 * 60, 12 * 60

_PARTS = "morning|afternoon|evening|night"
_FRACTIONS = {"half past": 30, "quarter past": 15, "quarter to": -15}
_UNITS = "|".join(SMALL[1:10])
_SPELT_MINUTES = (
    rf"(?:oh\ (?:{_UNITS})|{'|'.join(SMALL[10:])}|(?:twenty|thirty|forty|fifty)(?:[\ -](?:{_UNITS}))?)\b"
    r"(?!\ (?:hundred|thousand|dollar|buck))"
)
_TIME = re.compile(
    rf"""(?<![a-z\d$£€])(?<!\d[.,:])(?:
        (?P<named>(?:12\ )?noon|midday|midnight)
      | (?:(?P<lead>{_PARTS}),?\ )? (?:(?P<fraction>half\ past|quarter\ past|quarter\ to)\ )?
        (?P<hour>\d\d?|{"|".join(SMALL[1:13])})
        (?:(?::|\.(?=\d\d\ ?[ap]\.?m\b)|(?<=[a-z])\ (?=[a-z]))(?P<minute>[0-5]\d|(?<=\ ){_SPELT_MINUTES}))?
        (?P<oclock>\ o\ ?['"’]?\ ?clock)?
        (?:\ ?(?P<half>[ap])(?:\ ?m|\.m\.?))?
        (?:\ (?:in\ the|at)\ (?P<part>{_PARTS}))?
    )(?![a-z\d]|[:,.]\d)""",
    re.VERBOSE,
)


class Time(NamedTuple):
    """A time and where a text says it."""

    start: int
    end: int
    readings: tuple[int, ...]
    """As written, then the other half of the day where the text leaves that open ("2:15")."""


def find_times(text: str) -> Iterator[Time]:
    """Every time that is marked as one: "17:15", "5 pm", "seven thirty p m", "half past 11", but not "at 5"."""
    for match in _TIME.finditer(lowered(text)):
        if readings := _readings(match):
            yield Time(*match.span(), readings)


@lru_cache(maxsize=1 << 14)
def read_time(value: str) -> tuple[int, ...]:
    """The readings of `value`, if the whole of it is a time."""
    return _readings(match) if (match := _TIME.fullmatch(lowered(value))) else ()


def _readings(match: re.Match[str]) -> tuple[int, ...]:
    if match["named"]:
        return (0, DAY) if match[0] == "midnight" else (NOON,)
    part, fraction, said = match["part"] or match["lead"], match["fraction"], match["hour"]
    if not (part or fraction or match["minute"] or match["oclock"] or match["half"]):
        return ()
    hour = int(said) if said.isdigit() else SMALL.index(said)
    minute = match["minute"] or "0"
    past = int(minute) if minute.isdigit() else read_number(minute.removeprefix("oh ")) or 0
    minutes = int(past) + (_FRACTIONS[fraction] if fraction else 0)
    if hour > 12:
        return (hour * 60 + minutes,) if hour <= 24 else ()
    early, late = (hour % 12 * 60 + minutes) % DAY, hour % 12 * 60 + minutes + NOON
    if match["half"]:
        return (late,) if match["half"] == "p" else (early,)
    if part:
        small_hours = part == "night" and hour % 12 < 5
        return (early,) if part == "morning" or small_hours else (late,)
    return (early,) if said[0] == "0" else (late,) if hour == 12 else (early, late)


def part_of_day(minutes: int) -> str:
    """Morning, afternoon, evening or night."""
    hour = minutes // 60
    return "morning" if hour < 12 else "afternoon" if hour < 17 else "evening" if hour < 21 else "night"


def clock(minutes: int) -> str:
    """The canonical form, `HH:MM`."""
    return f"{minutes // 60:02}:{minutes % 60:02}"


def say_time(minutes: int, like: str, meant: int) -> str:
    """Say a time in the manner of `like`, a form that stood for the time `meant`."""
    match = _TIME.fullmatch(lowered(like))
    if match is None or match["named"]:
        return _am_pm(minutes)
    if match["lead"]:
        return f"{part_of_day(minutes)} {_twelve_hour(minutes)}"
    if match["part"]:
        return _in_part_of_day(minutes, _twelve_hour(minutes, spelt=not match["hour"].isdigit()))
    if match["half"]:
        marker = like[match.end("minute" if match["minute"] else "hour") :]
        half = like[match.start("half")]
        marker = marker.replace(half, match_case("p" if minutes >= NOON else "a", half), 1)
        if match["oclock"] or (minutes % 60 and not match["hour"].isdigit()):
            return _am_pm(minutes)
        return _twelve_hour(minutes, not match["hour"].isdigit(), zeros=match["minute"] == "00") + marker
    if not match["minute"] or (read_time(like)[0] != meant and minutes < NOON):
        return _am_pm(minutes)
    if read_time(like)[0] != meant:  # "2:15" for the afternoon
        return _twelve_hour(minutes, zeros=True)
    return clock(minutes).removeprefix("0") if len(match["hour"]) == 1 else clock(minutes)


def say_time_anyhow(minutes: int, rng: Random) -> str:
    """Say a time in one of the many ways that leave no doubt about it."""
    plain = _twelve_hour(minutes)
    forms = [_am_pm(minutes), _in_part_of_day(minutes, plain)]
    if minutes >= 10 * 60:
        forms.append(clock(minutes))
    if minutes % 60 == 0:
        spelt = _twelve_hour(minutes, spelt=True)
        forms += (_in_part_of_day(minutes, f"{plain} o'clock"), _in_part_of_day(minutes, spelt))
        forms.append(f"{spelt} {'pm' if minutes >= NOON else 'am'}")
    for fraction, offset in _FRACTIONS.items():
        if (hour := minutes - offset) % 60 == 0 and hour % NOON:
            forms.append(_in_part_of_day(hour, f"{fraction} {_twelve_hour(hour)}"))
    return rng.choice(forms)


def _twelve_hour(minutes: int, spelt: bool = False, zeros: bool = False) -> str:
    hour = (minutes // 60 - 1) % 12 + 1
    if minutes % 60 or zeros:
        return f"{hour}:{minutes % 60:02}"
    return SMALL[hour] if spelt else str(hour)


def _am_pm(minutes: int) -> str:
    return f"{_twelve_hour(minutes)} {'pm' if NOON <= minutes < DAY else 'am'}"


def _in_part_of_day(minutes: int, said: str) -> str:
    part = part_of_day(minutes)
    return f"{said} at night" if part == "night" else f"{said} in the {part}"
