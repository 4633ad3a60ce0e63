"""Splits a corpus before it is augmented, so that no copy of a test example is trained on."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, MutableSequence
from dataclasses import replace
from functools import cache
from heapq import merge
from itertools import chain, pairwise, repeat
from operator import itemgetter
from random import Random
from typing import NamedTuple

from msgspec import structs

from reparley.dialogue.corpus import Corpus, Part
from reparley.dialogue.model import Dialogue, Turn
from reparley.errors import ReparleyError
from reparley.formats.scratch import Shelf
from reparley.pipeline.inputs import CorpusLike, as_corpus
from reparley.pipeline.kinship import Kinship
from reparley.pipeline.likeness import text_key


class Split(NamedTuple):
    """The two parts of a corpus."""

    train: Corpus
    test: Corpus


def split(corpus: CorpusLike, share: float, *, seed: int = 0) -> Split:
    """Set aside about `share` of the dialogues, evenly across intents. The work is done when first iterated.

    Copies stay with their source, as do equal texts and prefixes of one dialogue. Every intent and domain
    keeps a training example. Dialogues that the corpus itself holds out stay in `train`, still so marked.
    """
    if not isinstance(share, int | float) or not 0 < share < 1:
        raise ReparleyError(f"--holdout must be a share between 0 and 1, such as 0.2, not {share!r}")
    whole = as_corpus(corpus)
    chosen = cache(lambda: _choose(Kinship(whole), share, Random(seed)))
    return Split(
        replace(whole, parts=lambda: _side(whole, chosen(), inside=False)),
        replace(whole, parts=lambda: _side(whole, chosen(), inside=True)),
    )


def _side(corpus: Corpus, chosen: list[bytearray], *, inside: bool) -> Iterator[Part]:
    def keep(marks: bytearray, dialogues: Iterable[Dialogue]) -> Iterator[Dialogue]:
        return (one for one, mark in zip(dialogues, chain(marks, repeat(0)), strict=False) if mark == inside)

    marked = zip(corpus.parts(), chain(chosen, repeat(bytearray())), strict=False)
    return (Part(part.file, keep(marks, part.dialogues)) for part, marks in marked)


def _choose(kinship: Kinship, share: float, rng: Random) -> list[bytearray]:
    """For each part, a byte for each of its dialogues, which is 1 if that is held out."""
    total, left = 0, Counter[str]()
    strata = defaultdict[str, MutableSequence[int]](lambda: array("I"))
    for members, classes in kinship:
        total += len(members)
        left.update(classes)
        strata[classes[0] if classes else ""].append(members[0])
    wanted, held, chosen = max(1, round(total * share)), 0, bytearray(kinship.bounds[-1])
    for members, classes in map(kinship.group, _interleaved(strata.values(), rng)):
        nearer = held + len(members) / 2 <= wanted and held + len(members) < total
        if nearer and all(left[name] > 1 for name in classes):
            held += len(members)
            left.subtract(classes)
            for member in members:
                chosen[member] = 1
    if not held:
        raise ReparleyError(
            f"--holdout {share} finds nothing to hold out of {total:,} dialogues: copies and equal texts stay "
            "together, and every intent keeps a training example; give more examples, or a larger share"
        )
    return [chosen[start:end] for start, end in pairwise(kinship.bounds)]


def _interleaved(strata: Iterable[MutableSequence[int]], rng: Random) -> Iterator[int]:
    """A random order, of which every beginning has the strata in proportion."""

    def ranked(stratum: MutableSequence[int]) -> Iterator[tuple[float, int]]:
        rng.shuffle(stratum)
        offset = rng.random()
        return (((at + offset) / len(stratum), group) for at, group in enumerate(stratum))

    return (group for _, group in merge(*map(ranked, strata), key=itemgetter(0)))


def without_utterances_of(test: Corpus, train: Corpus, notes: list[str]) -> Corpus:
    """For an output of lone utterances: dialogues on both sides of a split may say "Thanks a lot"."""

    def key(turn: Turn) -> bytes:
        return text_key(Dialogue("", (turn,)))

    def parts() -> Iterator[Part]:
        barred, left_out = Shelf[bytes, None](), 0
        for said in (turn for dialogue in test for turn in dialogue.turns if turn.speaker == "user"):
            barred[key(said)] = None

        def thinned(dialogues: Iterable[Dialogue]) -> Iterator[Dialogue]:
            nonlocal left_out
            for dialogue in dialogues:
                turns = tuple(
                    [turn for turn in dialogue.turns if turn.speaker != "user" or key(turn) not in barred]
                )
                left_out += len(dialogue.turns) - len(turns)
                yield structs.replace(dialogue, turns=turns)

        yield from (Part(part.file, thinned(part.dialogues)) for part in train.parts())
        if left_out:
            notes.append(f"utterances left out because the test set has them too: {left_out:,}")

    return replace(train, parts=parts)
