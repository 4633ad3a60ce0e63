"""The `synonyms` method: words swapped for others that WordNet gives the same sense."""

from functools import partial
from random import Random
from typing import ClassVar

from reparley.backends.wordnet import load_wordnet
from reparley.dialogue.edit import Edit
from reparley.dialogue.revision import Revision
from reparley.dialogue.source import Source
from reparley.guard.swaps import could_be_value, touches_value
from reparley.methods.base import Context, FluentMethod, Prepare, Share
from reparley.methods.synonyms.thesaurus import Swap, Thesaurus


class Synonyms(FluentMethod, frozen=True, kw_only=True):
    """Swap words for WordNet synonyms of the same part of speech, sense and inflection."""

    name: ClassVar[str] = "synonyms"
    also_needs: ClassVar[str] = "WordNet"

    rate: Share = 0.6
    """The share of a turn's words with a synonym to swap. At least one is."""
    wordnet: str = ""
    """A folder or zip file with WordNet's database. Empty looks where NLTK and the system keep it."""

    def start(self, context: Context) -> Prepare:
        thesaurus = Thesaurus(load_wordnet(self.wordnet), context.inventory.value_words)
        return lambda sources: [
            partial(self._draw, source, self._open_swaps(source, thesaurus)) for source in sources
        ]

    def _draw(self, source: Source, swaps: dict[int, list[Swap]], rng: Random) -> Revision:
        turns = source.dialogue.turns
        picked = self.pick_of_each(source, swaps, lambda at: self._swap(turns[at].text, swaps[at], rng), rng)
        return Revision(swaps=picked)

    def _swap(self, text: str, swaps: list[Swap], rng: Random) -> list[Edit]:
        if len(swaps) > 1:
            swaps = [swap for swap in swaps if rng.random() < self.rate] or [rng.choice(swaps)]
        edits = []
        for start, end, synonyms in swaps:
            new = synonyms[int(rng.random() * len(synonyms))]
            edits.append(Edit(start, end, new.capitalize() if text[start].isupper() else new))
        return edits

    def _open_swaps(self, source: Source, thesaurus: Thesaurus) -> dict[int, list[Swap]]:
        """By turn, the swaps that neither touch a value or what a citation rests on, nor make a value."""
        found, words, grounds = {}, source.label_words, source.grounds
        for at in self.reach(source):
            turn = source.dialogue.turns[at]
            if self.rewrites(turn.speaker) and (swaps := thesaurus.swaps(turn.text)) and at not in source.faulty:
                clear = [
                    swap
                    for swap in swaps
                    if not touches_value(turn, swap.start, swap.end, words)
                    and not any(could_be_value(new, words) for new in swap.synonyms)
                ]
                for start, end in grounds.get(at, ()):
                    clear = [swap for swap in clear if swap.end <= start or end <= swap.start]
                if clear:
                    found[at] = clear
        return found
