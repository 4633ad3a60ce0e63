"""Finds the values that a turn speaks, which any other way of saying the turn must carry over."""

import re
from functools import lru_cache
from typing import NamedTuple

from reparley.dialogue.labels import Label
from reparley.dialogue.lexicon import TRUTH_VALUES
from reparley.dialogue.mentions import scan
from reparley.dialogue.model import Dialogue, Speaker
from reparley.dialogue.names import find_names, find_periods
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
    by_turn: dict[int, list[Label]] = {}
    for label in labels:
        if label.value.lower() not in TRUTH_VALUES:
            values.add(label.value, None)
        if label.holder in ("act", "state"):
            by_turn.setdefault(label.turn, []).append(label)
    found = {}
    for at, turn in enumerate(dialogue.turns):
        if turn.speaker != speaker:
            continue
        said, exact = scan(turn.text), any(act.canonical is not None for act in turn.acts)
        spoken = [Anchor(span.start, span.end, span.domain, span.slot) for span in turn.spans]
        stated = [label for label in by_turn.get(at, ()) if label.holder == "act" or not exact]
        for label in stated:
            if not any(anchor[2:] == label[2:4] for anchor in spoken[: len(turn.spans)]):
                spoken += [Anchor(*mention, label.domain, label.slot) for mention in said.find(label.value)]
        located = {anchor[2:] for anchor in spoken}
        spoken += [Anchor(start, end) for start, end, _ in values.find(said.words)]
        spoken += _evident(turn.text)  # even full labels miss a few
        if not turn.acts:
            spoken += [Anchor(*period[:2]) for period in find_periods(turn.text)]
        for quoted in _QUOTED.findall(dialogue.turns[at - 1].text) if at and not turn.acts else ():
            spoken += [Anchor(*mention) for mention in said.find(quoted)]
        spoken += [Anchor(*stretch) for stretch in grounds.get(at, ())]
        if not any(_miscounted(turn.text, anchor) for anchor in spoken if anchor.slot):
            found[at] = Anchors(_merged(spoken), tuple(label for label in stated if label[2:4] not in located))
    return found


@lru_cache(maxsize=1 << 10)
def _evident(text: str) -> tuple[Anchor, ...]:
    """The times, dates, numbers and names that a text shows by itself."""
    said = scan(text)
    numbers = [one for one in said.numbers if text[one.start : one.end].lower() != "one"]
    found: list[tuple[int, int, *tuple[object, ...]]] = [*said.times, *said.dates, *numbers, *find_names(text)]
    return tuple(Anchor(start, end) for start, end, *_ in found)


def _miscounted(text: str, anchor: Anchor) -> bool:
    """Whether a label has "3 nights" for a party's size, or "5 of us" for a stay. Said anew, it would mislead."""
    unit = _UNIT.match(text, anchor.end)
    of_stay, of_party = _STAY.search(anchor.slot), "people" in anchor.slot
    return bool(unit and (of_party if unit["stay"] else of_stay))


def _merged(spoken: list[Anchor]) -> tuple[Anchor, ...]:
    merged: list[Anchor] = []
    for anchor in sorted(spoken, key=lambda anchor: (anchor.start, not anchor.slot)):
        if merged and anchor.start < merged[-1].end:
            named = merged[-1] if merged[-1].slot else anchor
            merged[-1] = named._replace(start=merged[-1].start, end=max(anchor.end, merged[-1].end))
        elif anchor.start < anchor.end:
            merged.append(anchor)
    return tuple(merged)
