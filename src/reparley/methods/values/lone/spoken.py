"""A value as one utterance speaks it, and the traits by which another can be told to fit in its place."""

import re
from bisect import bisect_left
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from reparley.dialogue.lexicon import NEGATIONS, TIME_WORDS, word_set
from reparley.dialogue.mentions import scan
from reparley.dialogue.model import Span, Turn
from reparley.dialogue.spoken.dates import MONTHS, WEEKDAYS
from reparley.dialogue.spoken.numbers import read_number
from reparley.dialogue.words import UNSPACED, parts

POSSESSIVES = word_set("my our your his her their s")
DETERMINERS = POSSESSIVES | word_set("a an the this that these those some any all every each")
PREPOSITIONS = word_set("in on at to from for by near around within with of into onto about after before until not")
_NO_NAMES = word_set("""
    here there nearby close closest nearest neighboring neighbouring faraway far local locally home downtown outside
    current me i both all everything either neither none full complete
""")
_NO_CHINESE_NAMES = re.compile("[这那][里儿]|[附最邻]近|外面|周[边围]|当前|位置|区域|[我这]")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_GRAMMAR = DETERMINERS | PREPOSITIONS | word_set("and or but please is are now today tomorrow") | {""}
_PAST = word_set("last ago yesterday past previous")
_LENGTHS = re.compile(r"(second|minute|min|hour|day|week|month|year)s?")
_OF_CLOCKS = word_set("noon midnight am pm clock")
_OF_DAYS = frozenset(WEEKDAYS + MONTHS)
CHINESE_WEEKDAY = re.compile("(?:周|星期)([一二三四五六])")
CHINESE_PART_OF_DAY = re.compile(" ?(?:[上中下]午|[早晚]上)")
PARTS_OF_DAY = word_set("morning afternoon evening night tonight")


class Spoken(NamedTuple):
    """A value in its setting. Among the neighbours, another value is `<its slot>` and the text's edge is empty."""

    text: str
    canonical: str = ""
    """Empty if the utterance gives none."""
    before: tuple[str, str] = ("", "")
    after: str = ""

    @property
    def determiner(self) -> str:
        """The kind of determiner that it follows, if any: "my brother" takes other values than "Bill"."""
        word = self.before[1]
        return "my" if word in POSSESSIVES else word if word in DETERMINERS else ""

    @property
    def modifies(self) -> bool:
        """Whether a noun may follow, as in "the nearest cinema"."""
        return self.after not in _GRAMMAR and not self.after.startswith("<")


def spoken_values(turn: Turn) -> list[Spoken]:
    """The value of each span."""
    canonicals: dict[tuple[str, tuple[str, ...]], str] = {}
    for act in turn.acts:
        if act.canonical and act.canonical != act.values:
            canonicals.setdefault((act.slot, act.values), act.canonical[0])
    setting, values = _setting(turn) if turn.spans else [], []
    for span in turn.spans:
        said = turn.text[span.start : span.end]
        before, after = (bisect_left(setting, edge, key=itemgetter(0)) for edge in (span.start, span.end))
        *_, second, first = "", "", *(word for _, word in setting[max(before - 2, 0) : before])
        following = setting[after][1] if after < len(setting) else ""
        values.append(Spoken(said, canonicals.get((span.slot, (said,)), ""), (second, first), following))
    return values


def _setting(turn: Turn) -> list[tuple[int, str]]:
    """A turn's words with their offsets, and one stand-in for those of each span."""
    owners = {at: span for span in reversed(turn.spans) for at in range(span.start, span.end)}
    found: dict[tuple[int, str], None] = {}
    for start, end, word in scan(turn.text).words:
        owner = next((owners[at] for at in range(start, end) if at in owners), None)
        found[(owner.start, _stand_in(turn, owner)) if owner else (start, "a" if word == "an" else word)] = None
    return sorted(found, key=itemgetter(0))


def _stand_in(turn: Turn, span: Span) -> str:
    """A value that works as a determiner is one to its neighbours: "[my] [jazz] playlist"."""
    last = parts(turn.text[span.start : span.end])[-1:]
    return last[0] if last and last[0] in POSSESSIVES | {"this"} else f"<{span.slot}>"


def is_unspaced(value: str) -> bool:
    """Whether it has Chinese or Japanese in it."""
    return _UNSPACED.search(value) is not None


@lru_cache(maxsize=1 << 16)
def is_name(value: str) -> bool:
    """Whether a value could stand wherever a name does, as "here" and "my hotel" cannot."""
    words = parts(value)
    titled = sum(word[0].isupper() for word in value.split()) > 1 and words[-1:] != ("i",)  # "Here Comes the Sun"
    if not words or (words[0] in _NO_NAMES and not titled) or _NO_CHINESE_NAMES.search(value):
        return False
    return value[0].isupper() or words[0] not in (DETERMINERS - {"the", "a", "an"}) | PREPOSITIONS


@lru_cache(maxsize=1 << 16)
def timing(value: str) -> frozenset[str]:
    """What a value says of time: "6 am" and "noon" say alike, "tomorrow" and "in an hour" otherwise."""
    words, said = {*parts(value)}, scan(value)
    traits = {
        "clock": said.times or words & _OF_CLOCKS or "点" in value,
        "day": said.dates or words & _OF_DAYS or CHINESE_WEEKDAY.search(value),
        "length": any(map(_LENGTHS.fullmatch, words)) or "分钟" in value,
        "part of day": words & PARTS_OF_DAY,
        "past": words & _PAST,
        "relative": words & TIME_WORDS & {"today", "tomorrow", "now"},
    }
    return frozenset(name for name, has in traits.items() if has)


@lru_cache(maxsize=1 << 16)
def form(value: str) -> tuple[object, ...]:
    """What the words around a value that is no name must agree with."""
    words = parts(value) or ("",)
    if (amount := read_number(value)) is not None:
        return "number", amount == 1, 1900 < amount < 2100
    first, last = words[0], words[-1]
    if first.isdigit() and is_unspaced(last) and not timing(value):
        return "counted", last  # 10人 and 6个 take other words after them
    if first in POSSESSIVES or last == "s":
        opening = "my"
    else:
        opening = first if first in DETERMINERS | PREPOSITIONS else "5" if first.isdigit() else ""
    plural = len(last) > 3 and last.endswith("s") and not last.endswith(("ss", "us", "is"))
    return opening, plural and not timing(value), timing(value), not NEGATIONS.isdisjoint(words)
