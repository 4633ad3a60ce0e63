"""Counting what is written, and what the target format has no room for."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from reparley.dialogue.corpus import Corpus, Part
from reparley.dialogue.model import Dialogue, Extra, State
from reparley.dialogue.tools import parameters
from reparley.formats.wire import note


def _states(dialogue: Dialogue) -> Iterator[State]:
    return (state for turn in dialogue.turns for state in turn.states)


def _extras(dialogue: Dialogue) -> Iterator[Extra]:
    yield dialogue.extra
    for turn in dialogue.turns:
        yield turn.extra
        for labels in (turn.spans, turn.acts, turn.states, turn.calls):
            yield from (label.extra for label in labels)


FEATURES: dict[str, Callable[[Dialogue], bool]] = {
    "spans, acts and states": lambda d: any(turn.spans or turn.acts or turn.states for turn in d.turns),
    "goals": lambda d: d.goal is not None,
    "bookings": lambda d: any(state.bookings for state in _states(d)),
    "active intents": lambda d: any(state.intent for state in _states(d)),
    "requested slots in states": lambda d: any(state.requested for state in _states(d)),
    "several forms of a state value": lambda d: any(len(v) > 1 for s in _states(d) for v in s.values.values()),
    "canonical values": lambda d: any(act.canonical for turn in d.turns for act in turn.acts),
    "service calls": lambda d: any(turn.calls for turn in d.turns),
    "two calls to a service in one turn": lambda d: any(
        len({call.domain for call in turn.calls}) < len(turn.calls) for turn in d.turns
    ),
    "intents of whole utterances": lambda d: any(turn.intent for turn in d.turns),
    "system prompts": lambda d: any(turn.speaker == "instructions" for turn in d.turns),
    "citations": lambda d: any(turn.citations for turn in d.turns),
    "ratings": lambda d: bool(d.ratings) or any(turn.ratings for turn in d.turns),
    "origin": lambda d: False,  # Never lost: `origins` writes it to a file of its own.
    "states": lambda d: any(turn.states for turn in d.turns),
    "acts other than informing a value": lambda d: any(
        act.name != "inform" or act.domain for turn in d.turns for act in turn.acts
    ),
    "system turns": lambda d: any(turn.speaker == "system" for turn in d.turns),
    "the order of a dialogue's turns": lambda d: sum(turn.speaker == "user" for turn in d.turns) > 1,
    "roles and groups of entities": lambda d: any(note(s.extra, "entity") for turn in d.turns for s in turn.spans),
    "acts": lambda d: any(turn.acts for turn in d.turns),
    "spans": lambda d: any(turn.spans for turn in d.turns),
    "the unknown fields of a convlab file": lambda d: any(note(extra, "convlab") for extra in _extras(d)),
    "tool definitions": lambda d: bool(parameters(d)),
    "held-out marks": lambda d: d.held_out,
    "the unknown fields of an sgd file": lambda d: any(note(extra, "sgd") for extra in _extras(d)),
    "the unknown fields of a multiwoz file": lambda d: any(note(extra, "multiwoz") for extra in _extras(d)),
}
"""What a format may lack, as messages call it, and whether a dialogue has it."""

_HELD_ONLY_BY = {
    "tool definitions": ("chat",),
    "roles and groups of entities": ("rasa", "table"),
    "the unknown fields of a convlab file": ("convlab",),
    "the unknown fields of an sgd file": ("sgd",),
    "the unknown fields of a multiwoz file": ("multiwoz",),
}
"""Features that all other formats lack, `reparley` aside, so that they need not say so."""

SKIPPED = "skipped"
"""The key of a corpus's `extra` that lists what its reader passed over: a file and a message for each."""

TASK_LABELS = ("spans", "acts", "states", "goals", "service calls")
"""What formats of plain conversations lack."""


def lacking(format: str, declared: Sequence[str]) -> list[str]:
    """All that a format has no room for."""
    foreign = [feature for feature, holders in _HELD_ONLY_BY.items() if format not in (*holders, "reparley")]
    return [*declared, *foreign]


def counted(format: str, lost: Counter[str]) -> list[str]:
    """The notes on what a writer itself found that it had to leave out, of how many dialogues."""
    return [f"{format} cannot hold {what}: left out for {count:,} of the dialogues" for what, count in lost.items()]


def companions(format: str, corpus: Corpus) -> list[str]:
    """The notes of a format that has neither a schema nor a database."""
    had = {"a schema": corpus.schema, "a database": corpus.database}
    return [f"{format} cannot hold {what}: left out" for what, there in had.items() if there]


class Tally:
    """Watches the dialogues on their way to a format that lacks some features."""

    def __init__(self, format: str, lacks: Sequence[str]) -> None:
        self.dialogues = 0
        self._format, self._lacks = format, lacks
        self._lost: Counter[str] = Counter()
        self._whole: list[str] = []

    def watch(self, corpus: Corpus) -> Corpus:
        if corpus.knowledge and "citations" in self._lacks:
            self._whole = [f"{self._format} cannot hold a knowledge base: left out"]
        return replace(corpus, parts=lambda: (Part(p.file, self._count(p.dialogues)) for p in corpus.parts()))

    def notes(self) -> list[str]:
        return self._whole + [
            f"{self._format} cannot hold {feature}: left out of {count:,} of {self.dialogues:,} dialogues"
            for feature, count in self._lost.items()
        ]

    def _count(self, dialogues: Iterable[Dialogue]) -> Iterator[Dialogue]:
        for dialogue in dialogues:
            self.dialogues += 1
            for feature in self._lacks:
                if FEATURES[feature](dialogue):
                    self._lost[feature] += 1
            yield dialogue
