"""What each value of a turn is for, going by the kind of its slot and the words of the slot's name."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from reparley.dialogue.anchors import Anchor
from reparley.dialogue.inventory import Inventory
from reparley.dialogue.kinds import Kind, slot_words
from reparley.dialogue.lexicon import word_set
from reparley.dialogue.spoken.dates import DAYS_AHEAD, MONTHS, WEEKDAYS
from reparley.dialogue.spoken.numbers import read_number
from reparley.dialogue.words import Word

_NEUTRAL = r"(?:(?:book|appointment|visit|event|show|reservation|booking|of) ?)*"
_DAY_ROLES = {
    r"return|inbound": "return date",
    r"check ?in": "check in",
    r"check ?out": "check out",
    r"pick ?up": "pickup date",
    r"drop ?off": "dropoff date",
    r"leav|depart|outbound|journey|travel": "leave date",
    r"\bstart": "start date",
    r"\bend\b": "end date",
    rf"^{_NEUTRAL}(?:date|day) ?{_NEUTRAL}$": "date",
}
_TIME_ROLES = {
    r"return|inbound": "",
    r"arriv": "arrive time",
    r"pick ?up": "pickup time",
    r"leav|depart|journey": "leave time",
    rf"^{_NEUTRAL}time ?{_NEUTRAL}$": "time",
}
_END_ROLES = {r"^(?:from|origin|departure|source)\b": "origin", r"^(?:to|destination)\b|^where to$": "destination"}
_PLACE_ROLES = _END_ROLES | {rf"^(?:pickup )?{_NEUTRAL}(?:city|town|location|area) ?{_NEUTRAL}$": "place"}
_COUNT_ROLES = {
    r"people|party|group|passenger|travell?er|adult|guest|rider": "people",
    r"stay|night|days": "stay",
    r"^(?:number|num) (?:of )?\w+s$": "count",
}
_ROLES = {
    Kind.DATE: _DAY_ROLES,
    Kind.WEEKDAY: _DAY_ROLES,
    Kind.TIME: _TIME_ROLES,
    Kind.PLACE: _PLACE_ROLES,
    Kind.ADDRESS: _END_ROLES,
    Kind.NAME: _END_ROLES | {r"name$": "name"},
    Kind.TITLE: {r"(?:name|title)$": "name"},
    Kind.COUNT: _COUNT_ROLES,
    Kind.NUMBER: _COUNT_ROLES,
    Kind.CATEGORY: {r"cuisine|food": "food", r"^area$": "place", r"": "choice"},
}
_UNITS = word_set("ticket seat room night day bed bedroom bath bathroom")
_BOUNDS = word_set("after before by around about")
_HEADS = word_set("food cuisine class ride car music movie film seat seats ticket tickets fare")
_NO_NOUNS = word_set("is has by to from at for with where")
_COMPOUNDS = {"pricerange": "price range", "bookday": "day", "booktime": "time", "leaveat": "", "arriveby": ""}
_COMPOUNDS |= {"starring": "cast"}
_NAMED = frozenset(MONTHS + WEEKDAYS)
_COMPASS = word_set("north south east west centre center")


class Detail(NamedTuple):
    """A value in a turn's text, and how to speak of it."""

    anchor: Anchor
    role: str
    """A section of the bank; empty if only its slot's name can say what it is for."""
    noun: str
    """The slot's name in words; empty if that is no noun."""
    pieces: list[str | tuple[int, int]]
    """The value, with its article and its noun."""
    preposition: str = ""
    """For a time, the "after" or "by" that it had; for a date, "on" if it can take that."""
    unit: str = ""
    leads: bool | None = None
    """Whether its first letter makes it open a sentence (True) or bars it from that (False)."""


@lru_cache(maxsize=1 << 10)
def slot_noun(slot: str) -> str:
    """A slot's name as a noun, if it is one."""
    words = slot_words(slot)
    if slot in _COMPOUNDS or not _NO_NOUNS.isdisjoint(words) or not "".join(words).isalpha():
        return _COMPOUNDS.get(slot, "")
    if words[:1] == ("number",) and words[-1].endswith("s") and "of" not in words:
        return " ".join(("number of", *words[1:]))
    return "" if slot.startswith("book") and len(words) == 1 else " ".join(words)


class Roles:
    """The roles of a corpus's slots."""

    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        self._known: dict[tuple[str, str], str] = {}

    def of(self, domain: str, slot: str) -> str:
        """The section of the bank that gives a value of this slot."""
        if (domain, slot) not in self._known:
            kind, name = self.inventory.kind(domain, slot), " ".join(slot_words(slot))
            role = next((role for cue, role in _ROLES.get(kind, {}).items() if re.search(cue, name)), "")
            if role == "destination" and kind is Kind.PLACE and not self._has_origin(domain):
                role = "place"  # where a hotel is
            elif role == "choice" and self._has_twin(domain, slot):
                role = ""
            self._known[domain, slot] = role
        return self._known[domain, slot]

    def _has_origin(self, domain: str) -> bool:
        slots = [slot for owner, slot in self.inventory.values if owner == domain]
        return any(re.match("from|origin|source|departure$|departure.?(?:city|st|air)", slot) for slot in slots)

    def _has_twin(self, domain: str, slot: str) -> bool:
        """Whether another slot takes the same values, as the accounts that money goes from and to."""
        values = self.inventory.values
        own = {*values.get((domain, slot), ()), *self.inventory.declared(domain, slot).values}
        return any(key[0] == domain and key[1] != slot and not own.isdisjoint(values[key]) for key in values)

    def detail(self, text: str, anchor: Anchor, words: Sequence[Word], cased: bool) -> Detail | None:
        """How to speak of the value at `anchor`, given the words of its clause. None for a yes or a no."""
        kind = self.inventory.kind(anchor.domain, anchor.slot)
        if not anchor.slot or kind is Kind.FLAG:
            return None
        at = next(at for at, word in enumerate(words) if word.start == anchor.start)
        near = ["", "", *[word.text for word in words], ""]
        article = near[at + 1] if near[at + 1] in ("the", "a", "an", "my") else ""
        before, after = near[at] if article else near[at + 1], near[at + 3]
        said, role = text[anchor.start : anchor.end], self.of(anchor.domain, anchor.slot)
        noun, end, preposition, unit = slot_noun(anchor.slot), anchor.end, "", ""
        if kind is Kind.TIME:
            preposition = before if before in _BOUNDS else ""
            article = "a" if article == "a" else ""  # "a quarter past"
        elif kind in (Kind.DATE, Kind.WEEKDAY):
            # A date that had no "on" may have become "tomorrow" by the time that this is said.
            dated = (before == "on" and said.lower() not in DAYS_AHEAD) or kind is Kind.WEEKDAY
            preposition = "on" if dated and not said.lower().startswith(("next", "this")) else ""
            article = "the" if article == "the" else ""
            role = "start date" if role == "date" and before in ("starting", "from", "beginning") else role
        elif role in ("people", "stay", "count"):
            role, unit = _counted(role, anchor.slot, after, read_number(said))
            article = ""
        elif role in ("choice", "food") and (after in _HEADS or (article and after in slot_words(anchor.slot))):
            end, noun = words[at + 1].end, ""
        elif after.isalpha() and (article in ("a", "an") or kind in (Kind.PLACE, Kind.CATEGORY)):
            article = ""  # it belongs to the noun that follows
        if role == "place" and said.lower() in _COMPASS:
            article = "the"
        leads = None
        if cased and not article and said[0].isalpha():
            proper = kind not in (Kind.TIME, Kind.DATE, Kind.COUNT) or said.split()[0].lower() in _NAMED
            leads = False if said[0].islower() else None if proper else True
        pieces: list[str | tuple[int, int]] = [f"{article} "] if article else []
        return Detail(anchor, role, noun, [*pieces, (anchor.start, end)], preposition, unit, leads)


def _counted(role: str, slot: str, after: str, amount: float | None) -> tuple[str, str]:
    """The role of a count, and its unit. The user's own unit comes before the slot's."""
    if amount is None or amount < 1:
        return "", ""
    unit = after.removesuffix("s")
    if unit in _UNITS:
        role = "stay" if role == "stay" else "count"
    elif role == "people":
        return "person" if amount == 1 else role, ""
    elif role == "stay":
        unit = "day" if "day" in slot else "night"
    else:
        unit = slot_words(slot)[-1].removesuffix("s")
    return role, unit if amount == 1 else f"{unit}s"
