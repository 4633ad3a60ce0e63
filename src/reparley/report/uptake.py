"""How many copies took one of the user's own values. A value stays where it cannot change safely, so none may."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.labels import labels
from reparley.dialogue.model import Dialogue
from reparley.dialogue.tools import leaves
from reparley.dialogue.words import fold
from reparley.pipeline.run import Run

_MOST = 5000
"""Copies to look at. This work is not shared among workers."""


@dataclass
class Uptake:
    """Of the copies that were looked at, those that have a given value in its slot, or a given name in a call."""

    copies: int = 0
    with_values: int = 0

    def watch(self, corpus: Corpus, run: Run) -> Corpus:
        """The same corpus, whose copies are counted as they pass."""

        @cache
        def given() -> set[tuple[str, str]]:
            rows = (row for some in run.given.values() for row in some)
            return {key for row in rows for slot, value in row.items() for key in _keys(slot, str(value))}

        def counted(dialogues: Iterable[Dialogue]) -> Iterator[Dialogue]:
            for dialogue in dialogues:
                if dialogue.origin and self.copies < _MOST:
                    self.copies += 1
                    self.with_values += not given().isdisjoint(_values(dialogue))
                yield dialogue

        return corpus.through(counted)


def _values(dialogue: Dialogue) -> Iterator[tuple[str, str]]:
    for label in labels(dialogue):
        yield from ((label.slot, fold(form)) for form in (label.value, label.canonical) if form)
    cells = leaves([(call.arguments, call.results) for turn in dialogue.turns for call in turn.calls])
    yield from (key for cell in cells for key in _keys(cell.slot, str(cell.value)))


def _keys(slot: str, value: str) -> Iterator[tuple[str, str]]:
    """Tools hold a name under any key."""
    yield slot, fold(value)
    if value != value.lower():
        yield "", fold(value)
