"""Keeps a passage's values through a model that rewrites it, and finds them again in what comes back.

Models translate names and reformat times, so each such value is swapped for a short stand-in of its kind that
they leave alone. Sentences that differ only in their values then become one, and are rewritten once.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from reparley.dialogue.anchors import Anchor
from reparley.dialogue.edit import Edit, Rewrite, edit_text
from reparley.dialogue.inventory import Inventory
from reparley.dialogue.kinds import Kind
from reparley.dialogue.mentions import scan
from reparley.dialogue.spoken.numbers import read_number
from reparley.dialogue.spoken.times import read_time
from reparley.guard.passage import Passage
from reparley.methods.rewriting.spacing import as_prose, as_written

_HOUR = r"(?:\s?[ap]\.?m\b(?:\.(?=\s[a-z]|[,?!]))?|\so'clock)?"
_DAY = r"{0} {1}(?:th)?|(?:the )?{1}(?:th|\.)? (?:of )?{0}"
_NAMES = {name: name for name in ("Belmont", "Dalton", "Kensington")}
_STAND_INS = {
    Kind.TIME: {"11:45": f"11[:.] ?45{_HOUR}", "10:20": f"10[:.] ?20{_HOUR}"},
    Kind.DATE: {f"{month} {day}": _DAY.format(month, day) for month, day in (("April", 12), ("August", 15))},
    Kind.COUNT: {"4": "4|four", "6": "6|six", "7": "7|seven"},
    Kind.PRICE: {"$80": r"\$\s?80|80\s?(?:\$|dollars)"},
    Kind.PLACE: {"Boston": "Boston", "Denver": "Denver", "Dallas": "Dallas"},
    Kind.PERSON: {"Anna": "Anna", "Martin": "Martin"},
    Kind.TITLE: {"Avatar": "Avatar", "Casablanca": "Casablanca"},
    Kind.CODE: {"AB12": "AB12", "XY35": "XY35"},
    Kind.NAME: _NAMES,
    Kind.ADDRESS: _NAMES,
}
"""By kind, each stand-in and a pattern for the ways in which it comes back. Other values stand for themselves."""
_ONE = {"1": "1|one"}
_NEAR_DAYS = {"tomorrow": "tomorrow", "today": "today"}
_TAKES_NO_PREPOSITION = re.compile(r"today|tomorrow|tonight|^(?:next|this|later)\b", re.IGNORECASE)


class _Form(NamedTuple):
    """A pattern for a value in a model's text, and the stretch of the passage that belongs there."""

    pattern: str
    stretch: tuple[int, int]


class Shield:
    """A passage with stand-ins for its values."""

    def __init__(self, passage: Passage, inventory: Inventory) -> None:
        text, edits = passage.text, list[Edit]()
        self._forms: list[_Form] = []
        for anchor in passage.anchors:
            start, end, value = anchor.start, anchor.end, text[anchor.start : anchor.end]
            taken = " ".join([text, *(edit.text for edit in edits)]).lower()
            stand_ins = _stand_ins(anchor, value, inventory)
            if stand_in := next((word for word in stand_ins if word == value or word.lower() not in taken), ""):
                if stand_ins is _STAND_INS[Kind.DATE] and text.endswith(" the ", 0, start):
                    start -= len("the ")  # "on the 9th" is "on April 12"
                edits.append(Edit(start, end, stand_in))
            self._forms.append(_Form(stand_ins.get(stand_in) or _as_spoken(value), (start, end)))
        self._passage, self.text = passage, as_prose(edit_text(text, edits))
        """What a model gets to see."""

    def restore(self, text: str) -> Rewrite:
        """A model's text, with the values in place of their stand-ins."""
        return as_written(self._passage, _carry(text, self._forms))


def restore(passage: Passage, text: str) -> Rewrite:
    """`text` as a rewrite that carries over each value that it speaks. The guard tells of any that it lacks."""
    forms = [_Form(_as_spoken(passage.text[a.start : a.end]), a[:2]) for a in passage.anchors]
    return as_written(passage, _carry(text, forms))


def _stand_ins(anchor: Anchor, value: str, inventory: Inventory) -> dict[str, str]:
    if (amount := read_number(value)) is not None and value[0].isalnum() and " " not in value:
        return _ONE if amount == 1 else _STAND_INS[Kind.COUNT]
    if anchor.slot:
        kind = inventory.kind(anchor.domain, anchor.slot)
    elif read_time(value):
        kind = Kind.TIME
    else:
        kind = Kind.DATE if scan(value).dates else Kind.CATEGORY if value.islower() else Kind.NAME
    if kind == Kind.COUNT:  # more than a number: "two nights"
        return {}
    if kind in (Kind.DATE, Kind.WEEKDAY):
        return _NEAR_DAYS if _TAKES_NO_PREPOSITION.search(value) else _STAND_INS[Kind.DATE]
    return _STAND_INS.get(kind, {})


def _as_spoken(value: str) -> str:
    return r"\s*".join(map(re.escape, value.split())) or "(?!)"


def _carry(text: str, forms: Sequence[_Form]) -> Rewrite:
    found: list[tuple[int, int, tuple[int, int]]] = []
    waiting = sorted(forms, key=lambda form: -len(form.pattern))  # "New York" before "York"
    while waiting:
        pattern, stretch = waiting.pop(0)
        whole = rf"(?<![^\W_])(?<!\d[.,:])(?:{pattern})(?![^\W_]|[.,:]\d)"
        mentions = (mention.span() for mention in re.finditer(whole, text, re.IGNORECASE))
        free = [(a, b, stretch) for a, b in mentions if not any(a < end and start < b for start, end, _ in found)]
        found += free[:1] if any(form.pattern == pattern for form in waiting) else free
    rewrite: list[str | tuple[int, int]] = []
    done = 0
    for start, end, stretch in sorted(found):
        rewrite += (text[done:start], stretch)
        done = end
    return tuple(filter(None, (*rewrite, text[done:])))
