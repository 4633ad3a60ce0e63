"""The `typos` method: slips of the finger on a QWERTY keyboard."""

from functools import lru_cache
from random import Random
from typing import ClassVar

from reparley.dialogue.edit import Edit
from reparley.dialogue.evidence import Wording
from reparley.dialogue.lexicon import MEANINGFUL, PLAIN
from reparley.methods.base import Share, WordMethod

_ROWS = (("qwertyuiop", 0), ("asdfghjkl", 0.25), ("zxcvbnm", 0.75))
_KEYS = {key: (x + indent, y) for y, (keys, indent) in enumerate(_ROWS) for x, key in enumerate(keys)}
_NEIGHBOURS = {
    key: [other for other, (u, v) in _KEYS.items() if other != key and abs(u - x) <= 1 and abs(v - y) <= 1]
    for key, (x, y) in _KEYS.items()
}
_SHORTEST = 3


class Typos(WordMethod, frozen=True, kw_only=True):
    """Mistype a few words that carry no label: a neighbouring key, or letters swapped, doubled or omitted."""

    name: ClassVar[str] = "typos"
    noise: ClassVar[bool] = True

    rate: Share = 0.2
    """The share of a turn's free words to mistype, once each. At least one is."""

    def edit(self, wording: Wording, rng: Random) -> list[Edit]:
        edits: list[Edit] = []
        waiting = list(wording.free)
        wanted = int(len(waiting) * self.rate + rng.random()) or 1
        while waiting and len(edits) < wanted:
            start, end, word = waiting.pop(int(rng.random() * len(waiting)))
            if kinds := _slips(word):
                slips = kinds[int(rng.random() * len(kinds))]
                edits.append(Edit(start + 1, end, slips[int(rng.random() * len(slips))]))
        return edits


@lru_cache(maxsize=1 << 12)
def _slips(word: str) -> list[list[str]]:
    """For each kind of slip, what can follow the first letter. That one stays, so "a" and "an" stay right."""
    if not _SHORTEST <= len(word) <= 30:
        return []
    first, rest = word[0], word[1:]
    cuts = [(rest[:at], rest[at], rest[at + 1 :]) for at in range(len(rest))]
    kinds = (
        [
            a + (near.upper() if key.isupper() else near) + b
            for a, key, b in cuts
            for near in _NEIGHBOURS[key.lower()]
        ],
        [a + b[0] + key + b[1:] for a, key, b in cuts if b and b[0] != key],
        [a + key + key + b for a, key, b in cuts],
        [a + b for a, _, b in cuts],
    )
    harmless = ([slip for slip in slips if not _is_word(first + slip)] for slips in kinds)
    return [slips for slips in harmless if slips]


def _is_word(slip: str) -> bool:
    """A slip that makes another word ("how" for "hoe", "then" for "the") would be read as that word."""
    return slip.lower() in MEANINGFUL or slip.lower() in PLAIN
