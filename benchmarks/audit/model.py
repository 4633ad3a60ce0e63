"""The audit's own view of a dialogue, the same for SGD and both MultiWOZ layouts."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from .speech import plain

Row = dict[str, str]
Slot = tuple[str, str]  # (service, slot name)

DONTCARE = "dontcare"
FLAGS = frozenset({"true", "false", "yes", "no", "none", DONTCARE, ""})  # meant, but not said in these words
PLACE_SLOTS = frozenset({"name", "departure", "destination"})  # in MultiWOZ
ARTICLES = frozenset({"a", "an", "the"})
PLACE_NOUNS = ("hotel", "guesthouse", "restaurant")
# Values that are also everyday words: "book the hotel", "free wifi", "a place to stay".
EVERYDAY = frozenset({"ask", "diner", "free", "hotel", "j", "place", "restaurant", "to go", "pick up", "fit"})

_INDIFFERENT = re.compile(r"do ?not care")
_PLACE_NOUN = re.compile(rf" (?:{'|'.join(PLACE_NOUNS)})$")


@lru_cache(maxsize=1 << 16)
def key_of(value: str, slot: str, sgd: bool) -> str:
    """What identifies a value however it is written: "The Gonville Hotel" is `gonville`."""
    key = _INDIFFERENT.sub(DONTCARE, plain(value, sgd)).removeprefix("the ")
    return _PLACE_NOUN.sub("", key) if not sgd and slot in PLACE_SLOTS else key


class Label(NamedTuple):
    where: str  # act, span, state, call, booking, goal, or text for a value that no label covers
    role: str  # the act, the method called or the part of the goal
    service: str
    slot: str
    forms: tuple[str, ...]  # as written
    keys: tuple[str, ...]  # the key of each form
    meaning: str  # the key of the canonical value, or else of the first form

    def __str__(self) -> str:
        return f"{self.where} {self.service}.{self.slot}={'|'.join(self.forms)}"


class Span(NamedTuple):
    slot: str
    covered: str | None  # None if the offsets lie outside the text or cut a word
    values: tuple[str, ...]  # it should cover one of these
    tokens: bool  # counted in tokens, not characters


class Fault(NamedTuple):
    kind: str
    turn: int | None  # None for the goal or the dialogue as a whole
    about: str  # names the place without its value, so that a copy's fault can be matched to its source's
    message: str


@dataclass
class Turn:
    user: bool
    text: str
    labels: list[Label] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    results: dict[str, list[Row]] = field(default_factory=dict)  # by service; absent if there was no call
    outline: list[str] = field(default_factory=list)  # labels with no value: intents, requests, bare acts

    def labelled(self, where: str) -> list[Label]:
        return [label for label in self.labels if label.where == where]


@dataclass
class Dialogue:
    id: str
    sgd: bool  # SGD proper: canonical values, service calls and a known today
    turns: list[Turn]
    goal: Turn  # the goal's values as labels and its message as text; empty outside MultiWOZ 2.1
    methods: frozenset[str] = frozenset()  # that a copy claims; they tell only whether its turns are its source's
    donors: tuple[str, ...] = ()

    def parts(self) -> list[tuple[int | None, Turn]]:
        return [*enumerate(self.turns), (None, self.goal)]

    def words(self, index: int | None) -> str:
        return plain((self.goal if index is None else self.turns[index]).text, self.sgd)


@dataclass
class Corpus:
    dialogues: list[Dialogue]
    categories: dict[Slot, frozenset[str]]  # the keys that each categorical slot allows
