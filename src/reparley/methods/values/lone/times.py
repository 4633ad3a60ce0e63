"""Another time in the same words: "Monday at 4 pm" becomes "Friday at 2:30 pm", "in two hours" "in five hours"."""

import re
from collections.abc import Iterator, Sequence
from random import Random

from reparley.dialogue.edit import Edit, edit_text
from reparley.dialogue.mentions import scan
from reparley.dialogue.spoken.dates import WEEKDAYS, ordinal
from reparley.dialogue.spoken.numbers import say_number
from reparley.dialogue.spoken.times import DAY, part_of_day, say_time
from reparley.dialogue.words import match_case
from reparley.methods.values.lone.spoken import CHINESE_WEEKDAY

_UNIT = re.compile(r" (?:(seconds|minutes|mins)|hours|days|weeks|months|years)\b", re.IGNORECASE)
_DAY_OF_MONTH = re.compile(r"(?<![\d/.-])\b\d\d?(st|nd|rd|th)?\b(?![/.-]\d)")
_CHINESE: list[tuple[re.Pattern[str], Sequence[object]]] = [
    (CHINESE_WEEKDAY, "一二三四五六"),
    (re.compile(r"(?:上午|早上) ?(\d+) ?点"), range(5, 12)),
    (re.compile(r"下午 ?(\d+) ?点"), range(1, 7)),
    (re.compile(r"晚上 ?(\d+) ?点"), range(7, 12)),
    (re.compile(r"^[^\d分]*(\d+) ?分钟[^\d分]*$"), range(2, 46)),
]


def another_time(value: str, rng: Random) -> str:
    """The value itself where it has two of a kind, which may depend on each other, or none."""
    said, edits = scan(value), []
    if len(said.times) == 1:
        start, end, (meant, *_) = said.times[0]
        minutes = meant + rng.choice((60, 60, 30, 15, 10, 5)) * rng.randint(-4, 4)
        if value[start].isdigit() and 0 < minutes < DAY and part_of_day(minutes) == part_of_day(meant):
            edits.append(Edit(start, end, say_time(minutes, value[start:end], meant)))
    days = [word for word in said.words if word.text in WEEKDAYS]
    if len(days) == 1 and not said.dates and said.vocabulary.isdisjoint(("today", "tomorrow", "tonight")):
        start, end, _ = days[0]
        edits.append(Edit(start, end, match_case(rng.choice(WEEKDAYS), value[start:end])))
    for start, end, amount in said.numbers if len(said.numbers) == 1 else ():
        if amount > 1 and (unit := _UNIT.match(value, end)):
            edits.append(
                Edit(start, end, say_number(float(rng.randint(2, 45 if unit[1] else 10)), value[start:end]))
            )
    for start, end, *_ in said.dates if len(said.dates) == 1 and not days else ():
        if day := _DAY_OF_MONTH.search(value, start, end):
            number = rng.randint(1, 28)
            edits.append(Edit(*day.span(), ordinal(number) if day[1] else str(number)))
    return edit_text(value, sorted([*edits, *_in_chinese(value, rng)]))


def _in_chinese(value: str, rng: Random) -> Iterator[Edit]:
    for pattern, others in _CHINESE:
        if len(found := list(pattern.finditer(value))) == 1:
            yield Edit(*found[0].span(1), str(rng.choice(others)))
