"""The guard on a lone utterance's intent: no copy may come nearer to another intent's examples than to its own."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from math import hypot, log

from reparley.dialogue.labels import lone_intent
from reparley.dialogue.model import Dialogue, Turn
from reparley.dialogue.remembering import by_text
from reparley.dialogue.stretches import Stretches
from reparley.dialogue.words import pieces

_MAX_EXAMPLES = 1000
"""For each intent. More would move its average little, and memory would grow with the corpus."""


class Intents:
    """Each intent's average example, as TF-IDF weights. The corpus is read when the first copy has to be judged."""

    def __init__(self, dialogues: Iterable[Dialogue]) -> None:
        self._dialogues = dialogues

    def reject_drift(self, source: Dialogue, copy: Dialogue) -> str | None:
        """Why a copy may have left its source's intent, or None. One that was astray may not stray further."""
        if not (lone_intent(source) and lone_intent(copy)):
            return None
        (before,), (after,) = source.turns, copy.turns
        if (old := _words(before)) == (new := _words(after)):
            return None
        lead = self._lead(new, after.intent)
        return "nearer another intent" if lead < 0 and lead < self._lead(old, before.intent) else None

    def _lead(self, words: list[str], intent: str) -> float:
        """By how much these words are nearer to an intent than to its nearest rival."""
        scores = defaultdict[str, float](float)
        for word in words:
            for other, weight in self._weights.get(word, ()):
                scores[other] += weight
        return scores.pop(intent, 0) - max(scores.values(), default=0)

    @cached_property
    def _weights(self) -> dict[str, list[tuple[str, float]]]:
        """A word → what it adds to a text's nearness to each intent that has it."""
        sizes, counts = Counter[str](), defaultdict[str, Counter[str]](Counter)
        for turn in (d.turns[0] for d in self._dialogues if lone_intent(d) and not d.held_out):
            sizes[turn.intent] += 1
            if sizes[turn.intent] <= _MAX_EXAMPLES:
                counts[turn.intent].update(_words(turn))
        spread = Counter(word for seen in counts.values() for word in seen)
        rarity = {word: log(1 + len(counts) / intents) for word, intents in spread.items()}
        weights = defaultdict[str, list[tuple[str, float]]](list)
        for intent, seen in counts.items():
            # The root keeps an intent's rarer words from counting for nothing beside its commonest.
            average = {word: count**0.5 * rarity[word] for word, count in seen.items()}
            length = hypot(*average.values())
            for word, weight in average.items():
                weights[word].append((intent, rarity[word] * weight / length))
        return weights


def _words(turn: Turn) -> list[str]:
    """Each once. A value counts as its slot, since `values` has its own care for intents."""
    return _words_around(turn.text, *[(span.start, span.end, span.slot) for span in turn.spans])


@by_text(1 << 4)
def _words_around(text: str, *spans: tuple[int, int, str]) -> list[str]:
    """Remembered, for the source that each of its copies is held against."""
    touch = Stretches([span[:2] for span in spans]).touch
    around = [word for start, end, word in pieces(text) if not touch(start, end)]
    return sorted({*around, *[f"<{slot}>" for _, _, slot in spans]})
