"""What a corpus's raters were asked, which labels they could choose from, and how they answered."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from msgspec import Struct

from reparley.dialogue.model import Dialogue, conversation
from reparley.errors import InputError
from reparley.formats import uss
from reparley.formats.dialeval import labels as dialeval
from reparley.metrics.distances import shares

ACTION = "action"
"""The criterion that a turn's `intent` counts as, with one vote."""

_NUMBER = re.compile(r"[-+]?\d{1,9}(\.\d+)?")
_WIDEST = 100
"""Whole numbers that lie further apart are not taken for the ends of one scale."""


class Question(NamedTuple):
    """A criterion on which whole dialogues are rated, or one speaker's turns."""

    criterion: str
    speaker: str = ""


class Votes(NamedTuple):
    """One rating: the count of each label, or its chance."""

    question: Question
    counts: Mapping[str, float]
    turn: int | None = None
    """Among the dialogue's `spoken` turns."""

    def fault(self, dialogue: Dialogue, problem: str, file: str = "") -> InputError:
        place = f"dialogue {dialogue.id}" + ("" if self.turn is None else f", turn {self.turn}")
        return InputError(file, f"its {self.question.criterion} rating {problem}", place)


class Scale(Struct, frozen=True):
    """The labels that are open for a question. Numbers are in rising order."""

    question: Question
    labels: tuple[str, ...]

    @property
    def ordered(self) -> bool:
        return self.question.criterion != ACTION and are_numbers(self.labels)

    def shares(self, counts: Mapping[str, float]) -> tuple[float, ...]:
        """Of those votes that are on the scale."""
        return shares([counts.get(label, 0) for label in self.labels])

    def nearest(self, label: str) -> str:
        """Itself, unless it is a number beside a scale of numbers."""
        if label in self.labels or not self.ordered or not are_numbers([label]):
            return label
        return min(self.labels, key=lambda own: abs(float(own) - float(label)))


_PUBLISHED = {
    **{Question(criterion): dialeval.SCALE for criterion in dialeval.CRITERIA},
    **{Question(dialeval.NUGGET, speaker): labels for speaker, labels in dialeval.NUGGETS.items()},
    **{Question(uss.CRITERION, speaker): uss.SCALE for speaker in ("", "user", "system")},
}


def votes_on_dialogue(dialogue: Dialogue) -> Iterator[Votes]:
    return (Votes(Question(criterion), counts) for criterion, counts in (dialogue.ratings or {}).items())


def votes_on_turns(dialogue: Dialogue) -> Iterator[Votes]:
    for at, turn in enumerate(conversation(dialogue.turns)):
        action = {ACTION: {turn.intent: 1.0}} if turn.intent else {}
        for criterion, counts in (action | (turn.ratings or {})).items():
            yield Votes(Question(criterion, turn.speaker), counts, at)


def scales_of(votes: Iterable[Votes]) -> dict[Question, Scale]:
    """DialEval's and USS's scales are known. Any other is the labels that occur, if only with a count of 0."""
    seen = defaultdict[Question, set[str]](set)
    for some in votes:
        seen[some.question].update(some.counts)
    return {question: Scale(question, _completed(question, labels)) for question, labels in seen.items()}


def is_published(scale: Scale) -> bool:
    return _PUBLISHED.get(scale.question) == scale.labels


def are_numbers(labels: Iterable[str]) -> bool:
    return all(map(_NUMBER.fullmatch, labels))


def mean_rating(counts: Mapping[str, float]) -> float:
    """Of votes for labels that are numbers."""
    return sum(float(label) * count for label, count in counts.items()) / sum(counts.values())


def check(dialogue: Dialogue, votes: Votes, file: str = "") -> None:
    """Raise `InputError` unless the votes make a distribution, and on a whole dialogue one over numbers."""
    try:
        shares(list(votes.counts.values()))
    except ValueError as error:
        raise votes.fault(dialogue, str(error), file) from None
    for label in votes.counts if votes.turn is None else ():
        if not are_numbers([label]):
            raise votes.fault(dialogue, f"has the label {label!r}, and the scale must be one of numbers", file)


def _completed(question: Question, labels: Collection[str]) -> tuple[str, ...]:
    if set(labels) <= set(published := _PUBLISHED.get(question, ())):
        return published
    if question.criterion == ACTION or not are_numbers(labels):
        return tuple(sorted(labels))
    found = sorted(labels, key=lambda label: (float(label), label))
    low, high = int(float(found[0])), int(float(found[-1]))
    between = tuple(map(str, range(low, high + 1))) if high - low <= _WIDEST else ()
    return between if set(found) <= set(between) else tuple(found)
