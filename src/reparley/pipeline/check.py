"""Finds the wrong labels of a whole corpus, and mends those that leave no doubt."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

from msgspec import Struct, structs, to_builtins

from reparley.dialogue.corpus import Corpus, Part
from reparley.dialogue.excuses import real_faults
from reparley.dialogue.labels import lone_intent
from reparley.dialogue.model import Dialogue
from reparley.dialogue.repairs import repair
from reparley.dialogue.source import Source
from reparley.dialogue.tools import call_faults
from reparley.formats.api import StrPath, Written, write
from reparley.formats.losses import SKIPPED
from reparley.formats.scratch import Shelf
from reparley.formats.wire import note
from reparley.pipeline.inputs import CorpusLike, as_corpus
from reparley.pipeline.likeness import text_key
from reparley.pipeline.overlap import Overlap, with_nearby_origins


class Finding(Struct, frozen=True):
    """A fault and where it is."""

    file: str
    dialogue: str
    """Empty for a line that was not read as one."""
    turn: int | None
    """Counted from 0; None when it is about the whole dialogue."""
    kind: str
    message: str

    @property
    def place(self) -> str:
        """The dialogue and turn, in words."""
        if not self.dialogue:
            return ""
        return f"dialogue {self.dialogue}" + ("" if self.turn is None else f", turn {self.turn}")


class Findings(Struct):
    """How much was checked, and what is wrong with it."""

    dialogues: int = 0
    turns: int = 0
    faults: list[Finding] = []

    def as_dict(self) -> dict[str, Any]:
        """Everything, as `--json` prints it."""
        found: dict[str, Any] = to_builtins(self)
        return found


class Fixed(NamedTuple):
    """The outcome of `fix`."""

    repairs: list[Finding]
    """The faults that were mended. Each message ends with what was done."""
    remaining: Findings
    """What is left for a person."""
    written: Written

    def as_dict(self) -> dict[str, Any]:
        """Everything, as `--json` prints it."""
        return self.remaining.as_dict() | {"repairs": to_builtins(self.repairs)}


def check(corpus: CorpusLike, *, against: CorpusLike | None = None) -> Findings:
    """List the labels that disagree with their text, their dialogue or the schema, and examples that clash.

    With `against`, a test set, also list each dialogue that has the text of one there or shares its origin.
    """
    corpus = as_corpus(corpus)
    checker = _Checker(corpus)
    for part in corpus.parts():
        for dialogue in part.dialogues:
            checker.add(part.file, Source(dialogue, corpus.schema))
    if against is not None:
        checker.found.faults += overlaps(corpus, as_corpus(against))
    return checker.found


def fix(corpus: CorpusLike, output: StrPath, *, against: CorpusLike | None = None, force: bool = False) -> Fixed:
    """Write a copy with the safe repairs, and list them and the faults that remain. No text is changed."""
    corpus, test = as_corpus(corpus), None if against is None else as_corpus(against)
    checker, repairs, taken = _Checker(corpus), list[Finding](), Shelf[str, None]()

    def mended(file: str, dialogues: Iterable[Dialogue]) -> Iterator[Dialogue]:
        for dialogue in dialogues:
            source, made = repair(Source(dialogue, corpus.schema))
            repairs.extend(Finding(file, dialogue.id, *f[:2], f"{f.message}; {done}") for f, done in made)
            if clash := checker.id_clash(file, dialogue.id):
                id = _free_id(dialogue.id, taken)
                taken[id] = None
                repairs.append(Finding(file, dialogue.id, None, "duplicate-id", f"{clash}; renamed it {id}"))
                source = Source(structs.replace(source.dialogue, id=id), corpus.schema)
            checker.add(file, source)
            yield source.dialogue

    def parts() -> Iterator[Part]:
        for dialogue in corpus:
            taken[dialogue.id] = None
        if test is not None:
            checker.found.faults += overlaps(corpus, test)
        yield from (Part(part.file, mended(part.file, part.dialogues)) for part in corpus.parts())

    inputs = (*corpus.inputs, *(test.inputs if test is not None else ()))
    written = write(replace(corpus, parts=parts, inputs=inputs), output, force=force)
    return Fixed(repairs, checker.found, written)


class _Checker:
    """What one pass has found, and what it must remember to find clashes."""

    def __init__(self, corpus: Corpus) -> None:
        skipped = note(corpus.extra, SKIPPED, ())
        self.found = Findings(faults=[Finding(file, "", None, "skipped-line", why) for file, why in skipped])
        self._files: Shelf[str, str] = Shelf()
        self._intents: Shelf[bytes, tuple[str, str]] = Shelf()

    def add(self, file: str, source: Source) -> None:
        dialogue = source.dialogue
        self.found.dialogues += 1
        self.found.turns += len(dialogue.turns)
        clashes = {"duplicate-id": self.id_clash(file, dialogue.id), "two-intents": self._intent_clash(dialogue)}
        if not clashes["duplicate-id"]:
            self._files[dialogue.id] = file
        faults = [
            *((None, kind, message) for kind, message in clashes.items() if message),
            *(fault[:3] for fault in real_faults(source)),
            *call_faults(dialogue),
        ]
        self.found.faults += (Finding(file, dialogue.id, *fault) for fault in faults)

    def id_clash(self, file: str, id: str) -> str | None:
        if id not in self._files:
            return None
        return "an earlier dialogue has this id" + (f", in {first}" if (first := self._files[id]) != file else "")

    def _intent_clash(self, dialogue: Dialogue) -> str | None:
        """Only lone utterances can clash: in a dialogue, the same words may rightly mean something else."""
        if not lone_intent(dialogue):
            return None
        (turn,) = dialogue.turns
        intent, id = self._intents.setdefault(text_key(dialogue), (turn.intent, dialogue.id))
        return (
            None if intent == turn.intent else f"{turn.text!r} is {turn.intent} here, and {intent} in dialogue {id}"
        )


def overlaps(train: Corpus, test: Corpus) -> Iterator[Finding]:
    """The training dialogues that give away a test dialogue."""
    traced = with_nearby_origins(train)
    overlap = Overlap(traced, with_nearby_origins(test))
    for part, same in zip(train.parts(), traced.parts(), strict=True):
        for dialogue, with_origin in zip(part.dialogues, same.dialogues, strict=True):
            if not dialogue.held_out and (message := overlap.describe(with_origin)):
                yield Finding(part.file, dialogue.id, None, "test-overlap", message)


def _free_id(id: str, taken: Container[str]) -> str:
    return next(name for number in count(2) if (name := f"{id}-{number}") not in taken)
