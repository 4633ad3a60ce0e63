"""Makes sure that a model is not trained on what it is measured on."""

from typing import NamedTuple

from reparley.dialogue.corpus import Corpus
from reparley.errors import ReparleyError
from reparley.pipeline.check import overlaps
from reparley.pipeline.likeness import text_key

_BY_CHANCE = 0.1
"""Two sets of lone utterances may have up to this share of the held-out set's texts in common by chance."""


class Disjoint(NamedTuple):
    train: Corpus
    left_out: int
    """Lone utterances that the held-out set has too."""


def disjoint(train: Corpus, held: Corpus, role: str) -> Disjoint:
    """Refuse a test or development set that overlaps with the training set, except as "play some jazz" will."""
    if not (found := list(overlaps(train, held))):
        return Disjoint(train, 0)
    lone, suspects = [text_key(d) for d in held if len(d.turns) == 1], {finding.dialogue for finding in found}
    keys = [text_key(dialogue) for dialogue in train if dialogue.id in suspects]
    if (shared := set(keys)) <= set(lone) and len(shared) <= _BY_CHANCE * len(lone):
        return Disjoint(train.where(lambda dialogue: text_key(dialogue) not in shared), len(keys))
    first = found[0]
    raise ReparleyError(
        f"the {role} set overlaps with the training set in {len(found):,} dialogues, so its scores would mean "
        f"nothing. The first is {first.dialogue}{first.file and f' in {first.file}'}: {first.message}. "
        "`reparley check TRAIN --against TEST` lists them all"
    )
