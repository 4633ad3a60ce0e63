"""Writes a turn as a speech recogniser does: numbers in words, no capitals, no punctuation."""

import re

from reparley.dialogue.edit import Edit
from reparley.dialogue.mentions import scan
from reparley.dialogue.model import Turn
from reparley.dialogue.spoken.dates import find_dates
from reparley.dialogue.spoken.heard import heard, needed_marks, ordinal_in_words
from reparley.dialogue.spoken.numbers import in_words

_CLOCK = re.compile(r"(\d\d?)(?:[:.](\d\d))?(?: ?([ap])(?:m|\.m\.?))?", re.IGNORECASE)
_DAY = re.compile(r"(\d\d?)(?:st|nd|rd|th)", re.IGNORECASE)
_AMOUNT = re.compile(r"(?<![^\s(])(\$?)([1-9]\d{0,3}|[1-9]\d?\d?,\d{3}|0)(?=[.,!?;)]*(?:\s|$)|-[a-z])(?! ?%)")
_AROUND_A_NUMBER = re.compile(
    r"(?:\W|\b(?:the|of|this|month|at|after|by|before|dollars?|bucks?|stars?|nights?|days?|people)\b)*", re.I
)
_MARK = re.compile(
    r"""[.,!?;:"“”()…](?=[.,!?;:"“”()…]*(?:\s|$)) | (?<!\S)["“(] | (?<!\S)[-–—]+(?!\S)
      | (?P<joins> (?<=[^\W\d])[-,;!?](?=[^\W\d]) | (?<=\b[^\W\d])\.(?=[^\W\d]\b) )""",  # noqa: RUF001
    re.VERBOSE,
)


def spell_numbers(turn: Turn) -> list[Edit]:
    """Say times, dates, counts and prices in words. Digits in a name, an address or a code stay."""
    text, said = turn.text, scan(turn.text)
    edits = [Edit(start, end, _time(text[start:end])) for start, end, _ in said.times]
    edits += [Edit(start, end, _date(text[start:end])) for start, end, _, _ in said.dates]
    numbers = {number.start for number in said.numbers}
    for match in _AMOUNT.finditer(text):
        if match.start(2) in numbers:
            amount = int(match[2].replace(",", ""))
            named = not match[1] or text.startswith((" dollar", " buck"), match.end())
            edits.append(Edit(*match.span(), in_words(amount) + ("" if named else " dollar" + "s" * (amount != 1))))
    return [edit for edit in edits if heard(edit.text) == heard(text[edit.start : edit.end]) and _free(turn, edit)]


def _free(turn: Turn, edit: Edit) -> bool:
    """Whether every value that an edit touches holds all of it, and is little else."""
    return all(
        span.start <= edit.start
        and edit.end <= span.end
        and _AROUND_A_NUMBER.fullmatch(f"{turn.text[span.start : edit.start]} {turn.text[edit.end : span.end]}")
        for span in turn.spans
        if span.start < edit.end and edit.start < span.end
    )


def _time(written: str) -> str:
    if not (clock := _CLOCK.search(written)):
        return written
    hour, minute, half = int(clock[1]), int(clock[2] or 0), (clock[3] or "").lower()
    before, after = written[: clock.start()], written[clock.end() :]
    if not (half or before or after) and (hour > 12 or clock[1][0] == "0"):
        half = "p" if hour > 12 else "a"
    words = [in_words((hour - 1) % 12 + 1)]
    if minute:
        words.append(f"oh {in_words(minute)}" if minute < 10 else in_words(minute))
    if half:
        words.append(f"{half} m")
    elif clock[2] == "00" and not after:
        words.append("o'clock")
    return before + " ".join(words) + after


def _date(written: str) -> str:
    date = next(find_dates(written))
    if not 1 <= date.day <= 31 or (date.day <= 3 and not date.month):  # "the second" could be the second offer
        return written
    return _DAY.sub(ordinal_in_words(date.day), written)


def lower(turn: Turn) -> list[Edit]:
    """Take away the capitals."""
    return [Edit(at, at + 1, c.lower()) for at, c in enumerate(turn.text) if c.isupper() and len(c.lower()) == 1]


def unpunctuate(turn: Turn) -> list[Edit]:
    """Take away the punctuation, but for marks inside a number or an address and those that decide the meaning."""
    text, needed = turn.text, needed_marks(turn.text)
    marks = [mark for mark in _MARK.finditer(text) if mark.start() not in needed]
    edits = [Edit(*mark.span(), " " if mark["joins"] else "") for mark in marks]
    alone = (run.span() for run in re.finditer(r"(?<=\s)\S+", text) if not _MARK.sub("", run[0]))
    edits += [Edit(start - 1, start, "") for start, end in alone if not any(start <= at < end for at in needed)]
    return edits if any(map(str.isalnum, text)) else []
