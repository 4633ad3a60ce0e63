"""The training, development and test dialogues of a `lift`, kept apart."""

from collections.abc import Collection
from typing import NamedTuple

from msgspec.structs import replace

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue
from reparley.errors import ReparleyError, unknown
from reparley.pipeline.check import overlaps
from reparley.pipeline.disjoint import disjoint
from reparley.pipeline.holdout import split
from reparley.pipeline.survey import well_formed
from reparley.studies.shots import in_memory
from reparley.tasks.base import Task
from reparley.tasks.splits import held_out, own_part, part

_SHARE = 0.2
_ENOUGH = 5000
"""Test examples. More would take longer to predict than a few shots take to train on."""


class Sides(NamedTuple):
    train: Corpus
    test: Corpus
    dev: Corpus | None
    notes: list[str]


def sides(
    task: Task,
    corpus: Corpus,
    test: Corpus | None,
    dev: Corpus | None,
    *,
    domains: Collection[str],
    shots: int | None,
    seed: int,
) -> Sides:
    """Read each corpus once, find a test set if none is given, and refuse any overlap."""
    corpus = well_formed(_about(task, corpus, domains), notes := list[str]())
    test = test and _about(task, own_part(in_memory(test), "test"), domains)
    dev = dev and _about(task, own_part(in_memory(dev), "dev"), domains)
    train = in_memory(part(corpus, "train").where(lambda dialogue: not dialogue.origin))
    task.require_labels(train)
    if copies := sum(1 for dialogue in corpus if dialogue.origin):
        notes.append(f"The training set's {copies:,} earlier copies are left out of both arms.")
    if own := test is None and any(map(task.is_labelled, held_out(corpus, "test"))):
        test = in_memory(held_out(corpus, "test"))
        notes.append("The test set is the dialogues that the corpus itself holds out.")
    elif test is None:
        train, test = _split(task, train, shots, seed)
        notes.append("The test set was split off by dialogue, and no model saw it.")
    assert test
    for held in filter(None, (test, dev)):
        task.require_labels(held)
    train, dev = kept_apart(train, test, dev, notes, published=own)
    return Sides(train, test, dev, notes)


def kept_apart(
    train: Corpus, test: Corpus, dev: Corpus | None, notes: list[str], *, published: bool
) -> tuple[Corpus, Corpus | None]:
    """The training and development sets. Overlap is refused, but for what chance explains: that is taken out.

    A `published` split is not the user's to mend, and MultiWOZ's has dialogues on both sides that open alike.
    """

    def apart(corpus: Corpus, held: Corpus, role: str) -> tuple[Corpus, int]:
        alike = [finding.dialogue for finding in overlaps(corpus, held)] if published else None
        if alike is None or 2 * len(alike) >= sum(1 for _ in held):
            return disjoint(corpus, held, role)
        barred = set(alike)
        return corpus.where(lambda dialogue: dialogue.id not in barred), len(alike)

    train, left_out = apart(train, test, "test")
    if dev:
        unmarked = dev.through(lambda dialogues: (replace(dialogue, held_out=False) for dialogue in dialogues))
        try:
            dev = in_memory(apart(unmarked, test, "test")[0])
        except ReparleyError as error:
            raise ReparleyError(
                f"the development set picks the weights, like a training set, and {error}"
            ) from None
        train, more = apart(train, dev, "development")
        left_out += more
    if left_out:
        notes.append(f"Training dialogues left out for repeating a test or development dialogue: {left_out:,}.")
    return in_memory(train), dev


def _about(task: Task, corpus: Corpus, domains: Collection[str]) -> Corpus:
    if not domains:
        return in_memory(corpus)
    found = set[str]()

    def wanted(dialogue: Dialogue) -> bool:
        found.update(own := task.topics(dialogue))
        return not own.isdisjoint(domains)

    some = in_memory(corpus.where(wanted))
    for domain in domains:
        if domain not in found:
            raise ReparleyError(
                ": ".join([*map(str, corpus.inputs[:1]), unknown(task.topic, domain, found - {""})])
            )
    return some


def _split(task: Task, corpus: Corpus, shots: int | None, seed: int) -> tuple[Corpus, Corpus]:
    """A fifth; or half, when that leaves every kind twice its shots to draw from."""
    kinds = [task.kind(dialogue) for dialogue in corpus if task.is_labelled(dialogue)]
    plenty = shots and min(map(kinds.count, set(kinds))) >= 4 * shots
    share = min(0.5 if plenty else _SHARE, _ENOUGH / max(1, sum(map(task.size, corpus))))
    try:
        train, test = map(in_memory, split(corpus, share, seed=seed))
    except ReparleyError:
        raise ReparleyError(
            f"no test set can be split off {len(kinds):,} labelled dialogues, since every intent and domain must "
            "keep a training example; give more dialogues, or --test"
        ) from None
    return train, test
