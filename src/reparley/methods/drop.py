"""The `drop` method: words left out, as by someone typing in a hurry."""

from functools import lru_cache
from random import Random
from typing import ClassVar

from reparley.dialogue.edit import Edit
from reparley.dialogue.evidence import Wording
from reparley.dialogue.lexicon import FILLERS, word_set
from reparley.methods.base import Share, WordMethod

_LEFT_OUT = FILLERS | word_set(
    "a an i me my we us our you your it their some that this just then and is are am does will would can"
)


class Drop(WordMethod, frozen=True, kw_only=True):
    """Leave out a few small words that carry no label, such as "the", "please" and "I"."""

    name: ClassVar[str] = "drop"
    noise: ClassVar[bool] = True
    draws_on_corpus: ClassVar[bool] = False

    rate: Share = 0.3
    """The share of a turn's small free words to drop. At least one is, and never two side by side."""

    def edit(self, wording: Wording, rng: Random) -> list[Edit]:
        removals = _removals(wording)
        if len(removals) < 2:
            return removals
        if (wanted := int(len(removals) * self.rate + rng.random())) < 2:
            return [removals[int(rng.random() * len(removals))]]
        edits, taken = list[Edit](), set[int]()
        for edit in sorted(removals, key=lambda _: rng.random()):
            if len(edits) < wanted and edit.start not in taken and edit.end not in taken:
                edits.append(edit)
                taken.update(range(edit.start, edit.end + 1))
        return edits


@lru_cache(maxsize=1 << 8)
def _removals(wording: Wording) -> list[Edit]:
    """A word goes with one space, and only if a neighbour is left for its punctuation."""
    text, removals = wording.text, []
    for start, end, word in wording.free:
        if text[end : end + 1] == " " and text[end + 1 : end + 2].isalnum():
            if word.lower() in _LEFT_OUT:
                removals.append(Edit(start, end + 1, ""))
        elif word in FILLERS and start > 1 and text[start - 1] == " " and text[start - 2].isalnum():
            removals.append(Edit(start - 1, end, ""))
    return removals
