"""The `crop` and `rotate` methods: a sentence's chunks, from its dependency parse, left out or reordered."""

from collections.abc import Iterable, Sequence
from typing import Annotated, ClassVar

from msgspec import Meta

from reparley.backends.spacy_pipeline import ENGLISH, load_pipeline
from reparley.dialogue.edit import Rewrite
from reparley.guard.passage import Passage
from reparley.methods.base import Context
from reparley.methods.chunks.cropping import crops
from reparley.methods.chunks.rotating import rotations
from reparley.methods.chunks.sentence import Order, Sentence
from reparley.methods.rewriting import Propose, RewriteMethod

_WORDS = range(3, 61)
"""A shorter sentence has no chunks to speak of, and the parse of a longer one cannot be trusted."""
_CLITICS = ("'m", "'d", "'ll", "'re", "'ve", "n't")
"""Tokenised corpora have "I 'm", which spaCy would split further."""


class _ChunkMethod(RewriteMethod, frozen=True, kw_only=True):
    by_sentence: ClassVar[bool] = True
    also_needs: ClassVar[str] = f"reparley[spacy] with {ENGLISH}"

    pipeline: str = ENGLISH
    """The spaCy pipeline: an installed package or a folder."""

    def orders(self, sentence: Sentence) -> Iterable[Order]:
        """Other ways to say a sentence with its own tokens."""
        raise NotImplementedError

    def proposer(self, context: Context) -> Propose:
        parser = load_pipeline(self.pipeline, "tagger", "parser")
        if add_token := getattr(parser.tokenizer, "add_special_case", None):
            for clitic in _CLITICS:
                add_token(clitic, [{"ORTH": clitic}])

        def propose(passages: Sequence[Passage]) -> list[list[Rewrite]]:
            texts = list(dict.fromkeys(passage.text for passage in passages if _can_parse(passage.text)))
            docs = {
                text: doc for text, doc in zip(texts, parser.pipe(texts), strict=True) if len([*doc.sents]) == 1
            }
            sentences = (Sentence(p, docs[p.text]) if p.text in docs else None for p in passages)
            return [[s.spell(order) for order in self.orders(s)] if s else [] for s in sentences]

        return propose


class Crop(_ChunkMethod, frozen=True, kw_only=True):
    """Cut a sentence down to its verb and the chunks that carry labels: "Looking for a hotel in Oslo"."""

    name: ClassVar[str] = "crop"

    keep: Annotated[float, Meta(ge=0, lt=1)] = 0.6
    """A crop keeps more than this share of a sentence's words."""

    @property
    def spoils_ratings(self) -> str:
        return "makes turns curt"

    def orders(self, sentence: Sentence) -> Iterable[Order]:
        return crops(sentence, self.keep)


class Rotate(_ChunkMethod, frozen=True, kw_only=True):
    """Reorder a sentence's chunks around its verb: "On Monday, I need a train to Ely"."""

    name: ClassVar[str] = "rotate"

    def orders(self, sentence: Sentence) -> Iterable[Order]:
        return rotations(sentence)


def _can_parse(text: str) -> bool:
    words = text.split()
    return len(words) in _WORDS and " ".join(words) == text and not text.endswith((":", ","))
