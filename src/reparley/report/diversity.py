"""How much variety copies add to what users say: distinct n-grams, self-BLEU and slot combinations."""

import math
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from reparley.dialogue.labels import PSEUDO_SLOTS
from reparley.dialogue.model import Dialogue
from reparley.dialogue.words import parts

Words = tuple[str, ...]
Combination = frozenset[tuple[str, str]]
"""The domains and slots that one turn of the user's informs."""

_ORDERS = (1, 2, 3, 4)
_SMOOTHING = 0.1
"""The matches that an order without any is credited with."""


class Diversity(NamedTuple):
    """Each pair of figures is for the sources, and then for the result."""

    sources: int
    copies: int
    ngrams: dict[int, tuple[int, int]]
    """By length: the distinct ones of the sources, and of the sources with their copies."""
    self_bleu: tuple[float, float]
    """Among the sources' turns, and among those of one copy of each: it rises with the size of a set."""
    version_bleu: float
    """Among the versions of one dialogue. 1 means that they are all alike."""
    new_combinations: Counter[Combination]


def measure(families: Sequence[tuple[Dialogue, Sequence[Dialogue]]], known: Container[Combination]) -> Diversity:
    """Of sources that each have at least one copy. `known` has the combinations of the whole input."""
    copies = [copy for _, made in families for copy in made]
    before, after = _said(source for source, _ in families), _said(copies)
    ngrams = {}
    for n in _ORDERS[:3]:
        old, new = ({gram for words in side for gram in _grams(words, n)} for side in (before, after))
        ngrams[n] = len(old), len(old | new)
    versions = ([sum(_said([each]), ()) for each in (source, *made)] for source, made in families)
    return Diversity(
        len(families),
        len(copies),
        ngrams,
        (self_bleu(before), self_bleu(_said(made[0] for _, made in families))),
        fmean(map(self_bleu, versions)),
        Counter(found for copy in copies for found in combinations(copy) if found not in known),
    )


def combinations(dialogue: Dialogue) -> Iterator[Combination]:
    for turn in dialogue.turns:
        if turn.speaker == "user":
            slots = {(a.domain, a.slot) for a in turn.acts if a.name == "inform" and a.slot not in PSEUDO_SLOTS}
            if slots := slots.union([(span.domain, span.slot) for span in turn.spans]):
                yield frozenset(slots)


def self_bleu(texts: Sequence[Words]) -> float:
    """The mean BLEU-4 of each text with all the others as its references, in time linear in their number."""
    if len(texts) < 2:
        return 0.0
    counts = [Counter(gram for n in _ORDERS for gram in _grams(words, n)) for words in texts]
    highest: dict[Words, tuple[int, int]] = {}  # a gram's two highest counts, one of which may be the text's own
    for gram, count in (item for each in counts for item in each.items()):
        first, second = highest.get(gram, (0, 0))
        highest[gram] = (count, first) if count > first else (first, max(count, second))
    lengths = Counter(map(len, texts))
    return fmean(_bleu(len(words), own, highest, lengths) for words, own in zip(texts, counts, strict=True))


def _bleu(size: int, own: Counter[Words], highest: dict[Words, tuple[int, int]], lengths: Counter[int]) -> float:
    matched = dict.fromkeys(_ORDERS[:size], 0)
    for gram, count in own.items():
        first, second = highest[gram]
        matched[len(gram)] += second if count == first else count
    if not matched.get(1):
        return 0.0
    precision = fmean([math.log((hits or _SMOOTHING) / (size - n + 1)) for n, hits in matched.items()])
    nearest = size if lengths[size] > 1 else min(lengths.keys() - {size}, key=lambda n: (abs(n - size), n))
    return math.exp(precision + min(0, 1 - nearest / size))


def _said(dialogues: Iterable[Dialogue]) -> list[Words]:
    return [parts(turn.text) for dialogue in dialogues for turn in dialogue.turns if turn.speaker == "user"]


def _grams(words: Words, n: int) -> Iterator[Words]:
    return (words[at : at + n] for at in range(len(words) - n + 1))
