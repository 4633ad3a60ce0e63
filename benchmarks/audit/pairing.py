"""Line up the labels of a copy with those of its source."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from .model import Dialogue, Fault, Label, Turn
from .speech import TIME, WEEKDAYS


class Link(NamedTuple):
    """One label, as the source has it and as the copy has it."""

    turn: int | None
    old: Label
    new: Label

    @property
    def changed(self) -> bool:
        return self.old.meaning != self.new.meaning

    def fault(self, kind: str, message: str) -> Fault:
        return Fault(kind, self.turn, self.old.slot, f"{self.old} → {'|'.join(self.new.forms)}: {message}")


@dataclass
class Pair:
    source: Dialogue
    copy: Dialogue
    links: list[Link]
    regrouped: frozenset[int] = frozenset()  # the user's turns that stand for several, or were added to

    def turns(self) -> Iterator[tuple[int | None, Turn, Turn]]:
        for (index, old), (_, new) in zip(self.source.parts(), self.copy.parts(), strict=True):
            yield index, old, new


def place(label: Label) -> tuple[str, ...]:
    return label.where, label.role, label.service, label.slot


def shape(turn: Turn) -> list[str]:
    places = (" ".join(filter(None, place(label))) for label in turn.labels)
    calls = (f"{service} {'results' if rows else 'no results'}" for service, rows in turn.results.items())
    spans = (f"span {span.slot}" for span in turn.spans)
    return sorted(["user" if turn.user else "system", *turn.outline, *places, *calls, *spans])


def shape_faults(source: Dialogue, copy: Dialogue) -> Iterator[Fault]:
    """Everything but the values must be as it was: turns, speakers, acts, intents, requests and slots."""
    if len(source.turns) != len(copy.turns):
        yield Fault("structure", None, "", f"{len(source.turns)} turns became {len(copy.turns)}")
        return
    for (index, old), (_, new) in zip(source.parts(), copy.parts(), strict=True):
        before, after = shape(old), shape(new)
        if before != after:
            differing = sorted({item for item in before + after if before.count(item) != after.count(item)})
            yield Fault("structure", index, "", f"labels added or removed: {', '.join(differing)}")


def _unlabelled_links(pair: Pair) -> Iterator[Link]:
    """MultiWOZ leaves many of the system's and the goal's times and days unlabelled. They may change too."""
    labelled = {word for link in pair.links for key in link.old.keys for word in key.split()}
    for index, turn, _ in pair.turns():
        before, after = (
            [word for word in dialogue.words(index).split() if word in WEEKDAYS or TIME.fullmatch(word)]
            for dialogue in (pair.source, pair.copy)
        )
        if not turn.user and len(before) == len(after):
            for words in zip(before, after, strict=True):
                if words[0] not in labelled:
                    yield Link(index, *(Label("text", "", "", "when", (word,), (word,), word) for word in words))


def pair_up(source: Dialogue, copy: Dialogue) -> Pair:
    """Link the labels of two dialogues of one shape. States and bookings are linked only as they change."""
    pair = Pair(source, copy, [])
    standing: dict[tuple[str, ...], tuple[Label, Label]] = {}
    for index, before, after in pair.turns():
        for old, new in zip(sorted(before.labels, key=place), sorted(after.labels, key=place), strict=True):
            if old.where in ("state", "booking"):
                if standing.get(place(old)) == (old, new):
                    continue
                standing[place(old)] = old, new
            pair.links.append(Link(index, old, new))
    if not source.sgd:
        pair.links += list(_unlabelled_links(pair))
    return pair
