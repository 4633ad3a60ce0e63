"""Small corpora and helpers for the tests of workers, clusters and resuming."""

from pathlib import Path

import reparley
from reparley import Corpus, Dialogue, Turn
from reparley.demo.corpus import demo_corpus
from reparley.pipeline import shards

DEMO = demo_corpus()
SOME = Corpus.of(list(DEMO)[::4], DEMO.schema)
ALIKE = [
    Dialogue(f"{at % 20}", (Turn("user", f"please could you just {verb} my {thing}", intent=verb),))
    for at, (verb, thing) in enumerate([(v, t) for v in ("cancel", "check") for t in ("order", "card", "plan")] * 5)
]
"""Whose copies and ids collide."""


def contents(folder):
    return {file.name: file.read_bytes() for file in Path(folder).iterdir()}


def made(corpus, **options):
    augmented = reparley.augment(corpus, **options)
    return list(augmented), augmented.summary


def counting_sources(monkeypatch):
    copied, copy = [], shards.Copier.copy
    monkeypatch.setattr(shards.Copier, "copy", lambda *given: copied.append(copy(*given)))
    return copied
