"""Makes sure that a model is not trained on what it is measured on."""

from typing import NamedTuple

from reparley.dialogue.corpus import Corpus
from reparley.errors import ReparleyError
from reparley.pipeline.check import overlaps
from reparley.pipeline.likeness import text_key
from reparley.pipeline.overlap import OPENS_ALIKE

_BY_CHANCE = 0.1
"""Lone utterances, and dialogues' openings, may repeat up to this share of a held-out set by chance."""


class Disjoint(NamedTuple):
    train: Corpus
    left_out: int
    """Dialogues that repeat one of the held-out set by chance."""


def disjoint(train: Corpus, held: Corpus, role: str) -> Disjoint:
    """Refuse a test or development set that overlaps with the training set, except as "play some jazz" will."""
    if not (found := list(overlaps(train, held))):
        return Disjoint(train, 0)
    texts, suspects = [(len(d.turns), text_key(d)) for d in held], {finding.dialogue for finding in found}
    lone, alike = (
        {key for turns, key in texts if turns == 1},
        {f.dialogue for f in found if OPENS_ALIKE in f.message},
    )
    chance = {text_key(d) for d in train if d.id in suspects and (d.id in alike or text_key(d) in lone)}
    rest = train.where(lambda dialogue: text_key(dialogue) not in chance)
    if len(chance) <= _BY_CHANCE * len(texts) and not any(overlaps(rest, held)):
        return Disjoint(rest, len(found))
    first = found[0]
    raise ReparleyError(
        f"the {role} set overlaps with the training set in {len(found):,} of the dialogues, so its scores would "
        f"mean nothing. The first is {first.dialogue}{first.file and f' in {first.file}'}: {first.message}. "
        "`reparley check TRAIN --against TEST` lists them all"
    )
