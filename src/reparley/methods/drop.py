"""The `drop` method: words left out, as by someone typing in a hurry."""

from functools import lru_cache
from random import Random
from typing import ClassVar

from reparley.dialogue.edit import Edit
from reparley.dialogue.evidence import Wording
from reparley.dialogue.lexicon import FILLERS, word_set
from reparley.methods.base import Share, WordMethod

_OFTEN_LEFT_OUT = FILLERS | word_set("a an i me my our some that just then and is are am be do does there")
_PREFERENCE = 5
"""How much likelier those words are to go than others."""


class Drop(WordMethod, frozen=True, kw_only=True):
    """Leave out a few words that carry no label, such as "the", "please" and "I"."""

    name: ClassVar[str] = "drop"
    noise: ClassVar[bool] = True

    rate: Share = 0.3
    """The share of a turn's free words to drop. At least one is, and never two side by side."""

    def edit(self, wording: Wording, rng: Random) -> list[Edit]:
        edits: list[Edit] = []
        touched: set[int] = set()
        waiting = list(_removals(wording))
        wanted = int(len(wording.free) * self.rate + rng.random()) or 1
        while waiting and len(edits) < wanted:
            edit = waiting.pop(int(rng.random() * len(waiting)))
            if touched.isdisjoint(reach := range(edit.start, edit.end + 1)):
                touched.update(reach)
                edits.append(edit)
        return edits


@lru_cache(maxsize=1 << 10)
def _removals(wording: Wording) -> tuple[Edit, ...]:
    """The lots to draw from. A word goes with one space, and only if a neighbour is left for its punctuation."""
    likely: list[Edit] = []
    others: list[Edit] = []
    text = wording.text
    for start, end, word in wording.free:
        if text[end : end + 1] == " " and text[end + 1 : end + 2].isalnum():
            (likely if word.lower() in _OFTEN_LEFT_OUT else others).append(Edit(start, end + 1, ""))
        elif word in FILLERS and start > 1 and text[start - 1] == " " and text[start - 2].isalnum():
            likely.append(Edit(start - 1, end, ""))
    return tuple(likely * _PREFERENCE + others)
