"""Finds the wrong labels of a whole corpus."""

from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from reparley.dialogue.source import Source
from reparley.pipeline.inputs import CorpusLike, as_corpus


class Finding(Struct, frozen=True):
    """A fault and where it is."""

    file: str
    dialogue: str
    turn: int | None
    """Counted from 0; None when it is about the whole dialogue."""
    kind: str
    message: str

    @property
    def place(self) -> str:
        """The dialogue and turn, in words."""
        return f"dialogue {self.dialogue}" + ("" if self.turn is None else f", turn {self.turn}")


class Findings(Struct):
    """How much was checked, and what is wrong with it."""

    dialogues: int = 0
    turns: int = 0
    faults: list[Finding] = []

    def as_dict(self) -> dict[str, Any]:
        """Everything, as `--json` prints it."""
        return asdict(self) | {"faults": [asdict(fault) for fault in self.faults]}


def check(corpus: CorpusLike) -> Findings:
    """List every label that disagrees with its text, its dialogue or the schema, and every id used twice."""
    corpus, found = as_corpus(corpus), Findings()
    files: dict[str, str] = {}
    for part in corpus.parts():
        for dialogue in part.dialogues:
            found.dialogues += 1
            found.turns += len(dialogue.turns)
            if (first := files.get(dialogue.id)) is None:
                files[dialogue.id] = part.file
            else:
                message = "an earlier dialogue has this id" + (f", in {first}" if first != part.file else "")
                found.faults.append(Finding(part.file, dialogue.id, None, "duplicate-id", message))
            found.faults += (Finding(part.file, dialogue.id, *f) for f in Source(dialogue, corpus.schema).faults)
    return found
