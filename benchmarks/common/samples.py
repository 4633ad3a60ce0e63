"""Seeded samples of a corpus."""

from dataclasses import replace
from random import Random

from reparley import Corpus, Dialogue
from reparley.dialogue.corpus import Part


def shuffled(corpus: Corpus) -> list[Dialogue]:
    dialogues = [dialogue for dialogue in corpus if not dialogue.held_out]
    Random(0).shuffle(dialogues)
    return dialogues


def part_of(corpus: Corpus, dialogues: list[Dialogue], file: str = "") -> Corpus:
    """These dialogues, with the corpus's format and companions."""
    return replace(corpus, parts=lambda: [Part(file, dialogues)])
