"""Finds the values that a turn speaks, which any other way of saying the turn must carry over."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from reparley.dialogue.labels import Label
from reparley.dialogue.lexicon import TRUTH_VALUES
from reparley.dialogue.mentions import scan
from reparley.dialogue.model import Dialogue, Speaker, Turn
from reparley.dialogue.names import find_names, find_periods
from reparley.dialogue.states import is_exact
from reparley.dialogue.words import Phrases

_QUOTED = re.compile(r"""(?<!\w)['"“\u2018](\w+)['"”’](?!\w)""")
"""A word that the other speaker asks for exactly: "reply 'yes' to confirm"."""
_UNIT = re.compile(r" (?:(?P<stay>nights?|days?)|people|of us)\b")
_STAY = re.compile("stay|nights")


class Anchor(NamedTuple):
    """A stretch of text that speaks a value."""

    start: int
    end: int
    domain: str = ""
    slot: str = ""
    """Empty when no label of the turn says what the value is for: a stray number, a name from an earlier turn."""


class Anchors(NamedTuple):
    """The values of one turn."""

    spoken: tuple[Anchor, ...]
    """In order, and never overlapping."""
    unspoken: tuple[Label, ...]
    """What its acts say in other words ("nothing fancy"); where it has none, what its state gains so."""


def anchors(
    dialogue: Dialogue, labels: list[Label], grounds: dict[int, list[tuple[int, int]]], speaker: Speaker
) -> dict[int, Anchors]:
    """By position, for the turns of one speaker."""
    values: Phrases[None] = Phrases()
    for value in {label.value for label in labels}:
        if value.lower() not in TRUTH_VALUES:
            values.add(value, None)
    by_turn: dict[int, list[Label]] = {}
    for label in labels:
        if label.holder in ("act", "state"):
            by_turn.setdefault(label.turn, []).append(label)
    found = {}
    for at, turn in enumerate(dialogue.turns):
        if turn.speaker != speaker:
            continue
        said = scan(turn.text)
        spoken, unspoken = _labelled(turn, by_turn.get(at, ())) if turn.spans or at in by_turn else ([], ())
        if spoken and any(_miscounted(turn.text, anchor) for anchor in spoken):
            continue
        if values.may_be_in(said.vocabulary):
            spoken += [Anchor(start, end) for start, end, _ in values.find(said.words)]
        spoken += _evident(turn.text)  # even full labels miss a few
        if not turn.acts:
            spoken += [Anchor(*period[:2]) for period in find_periods(turn.text)]
            for quoted in _QUOTED.findall(dialogue.turns[at - 1].text) if at else ():
                spoken += [Anchor(*mention) for mention in said.find(quoted)]
        if at in grounds:
            spoken += [Anchor(*stretch) for stretch in grounds[at]]
        found[at] = Anchors(_merged(spoken) if spoken else (), unspoken)
    return found


def _labelled(turn: Turn, labels: Sequence[Label]) -> tuple[list[Anchor], tuple[Label, ...]]:
    """Where a turn speaks the values of its own labels, and the labels that it says in other words."""
    spoken = [Anchor(span.start, span.end, span.domain, span.slot) for span in turn.spans]
    marked, exact = {(span.domain, span.slot) for span in turn.spans}, is_exact([turn])
    unmarked = [label for label in labels if (label.holder == "act" or not exact) and label[2:4] not in marked]
    if not unmarked:
        return spoken, ()
    for domain, slot, value in dict.fromkeys([label[2:5] for label in unmarked]):
        spoken += [Anchor(*mention, domain, slot) for mention in scan(turn.text).find(value)]
    located = {anchor[2:] for anchor in spoken}
    return spoken, tuple([label for label in unmarked if label[2:4] not in located])


@lru_cache(maxsize=1 << 10)
def _evident(text: str) -> tuple[Anchor, ...]:
    """The times, dates, numbers and names that a text shows by itself."""
    return tuple(Anchor(found[0], found[1]) for found in (*scan(text).figures, *find_names(text)))


def _miscounted(text: str, anchor: Anchor) -> bool:
    """Whether a label has "3 nights" for a party's size, or "5 of us" for a stay. Said anew, it would mislead."""
    unit = _UNIT.match(text, anchor.end)
    return bool(unit and ("people" in anchor.slot if unit["stay"] else _STAY.search(anchor.slot)))


def _merged(spoken: list[Anchor]) -> tuple[Anchor, ...]:
    merged: list[Anchor] = []
    for anchor in sorted(spoken, key=lambda anchor: (anchor.start, not anchor.slot)):
        if merged and anchor.start < merged[-1].end:
            named = merged[-1] if merged[-1].slot else anchor
            merged[-1] = Anchor(merged[-1].start, max(anchor.end, merged[-1].end), named.domain, named.slot)
        elif anchor.start < anchor.end:
            merged.append(anchor)
    return tuple(merged)
