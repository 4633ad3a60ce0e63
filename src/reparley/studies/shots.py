"""Draws the few dialogues that a model may learn from, and closes every other way to the corpus's values."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from random import Random

from reparley.dialogue.corpus import Corpus, Part
from reparley.dialogue.model import Dialogue
from reparley.errors import ReparleyError
from reparley.tasks.base import Task


def in_memory(corpus: Corpus) -> Corpus:
    """A corpus that is read once, however often it is iterated, and can be sent to a worker."""
    return _with_parts(corpus, [Part(part.file, tuple(part.dialogues)) for part in corpus.parts()])


def holding(corpus: Corpus, dialogues: Iterable[Dialogue]) -> Corpus:
    """These dialogues, with a corpus's schema and other companions."""
    return _with_parts(corpus, [Part("", tuple(dialogues))])


def _with_parts(corpus: Corpus, parts: list[Part]) -> Corpus:
    return replace(corpus.through(iter), parts=lambda: parts)  # `through` sheds what a subclass adds


def seed_of(seed: int, *draw: object) -> int:
    """The seed of one draw. Neighbouring seeds share no draws."""
    return Random(repr((seed, *draw))).getrandbits(31)


class Pool:
    """The dialogues that shots are drawn from: labelled originals that are not held out."""

    def __init__(self, task: Task, corpus: Corpus, *, ontology: bool = False) -> None:
        self._corpus, self._ontology = corpus, ontology
        self.kinds: dict[str, list[Dialogue]] = defaultdict(list)
        for dialogue in corpus:
            if task.is_labelled(dialogue) and not (dialogue.held_out or dialogue.origin):
                self.kinds[task.kind(dialogue)].append(dialogue)

    def __len__(self) -> int:
        return sum(map(len, self.kinds.values()))

    def draw(self, shots: int, seed: int) -> Corpus:
        """`shots` dialogues of each kind. With one seed, fewer shots are among more."""
        kind, fewest = min(self.kinds.items(), key=lambda pair: len(pair[1]), default=("", []))
        if len(fewest) < shots:
            of = f" of {kind!r}" if kind else ""
            raise ReparleyError(
                f"{shots:,} shots need {shots:,} labelled dialogues{of} to train on, and there are {len(fewest):,} "
                "(copies and test dialogues do not count); ask for fewer shots"
            )
        drawn = [
            dialogue
            for kind, some in sorted(self.kinds.items())
            for dialogue in Random(f"{seed} {kind}").sample(some, len(some))[:shots]
        ]
        corpus = holding(self._corpus, drawn)
        return corpus if self._ontology else _closed(corpus)


def _closed(corpus: Corpus) -> Corpus:
    """No database, value lists, synonyms or lookup tables, and of a knowledge base only what the dialogues cite."""
    schema = {domain: service.without_values() for domain, service in corpus.schema.items()}
    cited = {(c.domain, c.entity) for dialogue in corpus for turn in dialogue.turns for c in turn.citations}
    knowledge = tuple(subject for subject in corpus.knowledge if (subject.domain, subject.id) in cited)
    return Corpus(parts=corpus.parts, schema=schema, knowledge=knowledge, format=corpus.format)
