"""Contextual words: a masked language model chooses among words that cannot change a label."""

from collections.abc import Sequence
from functools import partial
from random import Random
from typing import Annotated, ClassVar, NamedTuple

from msgspec import Meta

from reparley.backends.extras import require
from reparley.backends.memo import Memo
from reparley.dialogue.edit import Edit
from reparley.dialogue.evidence import Wording
from reparley.dialogue.lexicon import MEANINGFUL, PLAIN
from reparley.dialogue.source import Source
from reparley.methods.base import Context, Draw, Prepare, WordMethod
from reparley.methods.contextual.blanks import Blank, Finder, Sentence
from reparley.methods.contextual.frames import ADDITIONS, SWAPS

VOCABULARY = MEANINGFUL | PLAIN | {option.split()[-1] for frame in SWAPS + ADDITIONS for option in frame.options}
"""What the model scores: the words that may be chosen, and common rivals that show when none of them fits."""

_OPENING = 0.3
"""Nearly any sentence can open with "So" or "Oh", so the blank before one is drawn less often than the others."""


class _Choice(NamedTuple):
    """The words that fit one blank, and the weight to draw each with."""

    blank: Blank
    weights: dict[str, float]


class _Place(NamedTuple):
    """A choice in a turn, whose sentence starts at `offset`."""

    offset: int
    sentence: Sentence
    choice: _Choice


class _Contextual(WordMethod, frozen=True, kw_only=True):
    extra = "neural"
    inserts: ClassVar[bool]

    model: Annotated[str, Meta(min_length=1)] = "FacebookAI/roberta-base"
    """A hub id or folder: RoBERTa, XLM-R, BERT or DistilBERT, with safetensors weights."""
    words: Annotated[int, Meta(ge=1)] = 2
    """The most words to change in a turn."""
    floor: Annotated[float, Meta(ge=0, le=1)] = 0.0005
    """A word needs this share of the likeliest word's chance. Higher is more fluent and less varied."""

    def start(self, context: Context) -> Prepare:
        require(self.extra, self.name)
        finder = Finder(self.inserts, MEANINGFUL | context.inventory.value_words, context.seed)
        judge = _Judge(self.model, self.floor)

        def prepare(sources: Sequence[Source]) -> list[Draw]:
            turns = [
                {
                    wording: list(finder.sentences(wording, s.dialogue.turns[at].spans))
                    for at, wording in s.wordings.items()
                    if at in self.reach(s)
                }
                for s in sources
            ]
            sentences = [sentence for t in turns for found in t.values() for _, sentence in found]
            choices = dict(zip(sentences, judge.choices(sentences), strict=True))
            places = (
                {w: [_Place(at, s, choice) for at, s in found for choice in choices[s]] for w, found in t.items()}
                for t in turns
            )
            return [partial(self.draw, s, partial(self._fill, p)) for s, p in zip(sources, places, strict=True)]

        return prepare

    def _fill(self, places: dict[Wording, list[_Place]], wording: Wording, rng: Random) -> list[Edit]:
        edits: dict[str, Edit] = {}  # by word, so that none comes in twice
        found = sorted(places[wording], key=lambda at: -rng.random() * (1 if at.choice.blank.end else _OPENING))
        for offset, sentence, (blank, weights) in found[: rng.randint(1, self.words)]:
            [word] = rng.choices(list(weights), list(weights.values()))
            edits[word] = sentence.edit(blank, word, offset)
        return list(edits.values())


class ContextualSubstitute(_Contextual, frozen=True, kw_only=True):
    """Swap words for others that a masked language model finds natural there."""

    name = "contextual-substitute"
    inserts = False


class ContextualInsert(_Contextual, frozen=True, kw_only=True):
    """Add words that a masked language model finds natural there."""

    name = "contextual-insert"
    inserts = True


class _Judge:
    """Asks the model which words fit each blank: once for a sentence, however many turns and copies have it."""

    def __init__(self, model: str, floor: float) -> None:
        from reparley.backends import masked_lm

        self._model, self._floor = masked_lm.load(model, VOCABULARY), floor
        self.choices = Memo(self._ask)

    def _ask(self, sentences: list[Sentence]) -> list[list[_Choice]]:
        """For each, the blanks that some word fits."""
        rows = self._model.fill([(s.as_read(), [blank[:2] for blank in s.blanks]) for s in sentences])
        return [
            [choice for choice in map(self._choice, sentence.blanks, shares.tolist()) if choice.weights]
            for sentence, shares in zip(sentences, rows, strict=True)
        ]

    def _choice(self, blank: Blank, shares: list[float]) -> _Choice:
        columns = self._model.columns
        fits = {w: shares[at] for w in blank.words if (at := columns.get(w.split()[-1])) is not None}
        # The cube root flattens the model's preferences, so that copies differ.
        return _Choice(blank, {word: share ** (1 / 3) for word, share in fits.items() if share > self._floor})
