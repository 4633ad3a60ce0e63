"""The base of `paraphrase` and `back-translate`, whose models take one sentence and give others."""

import re
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from reparley.backends.extras import require
from reparley.backends.memo import Memo
from reparley.dialogue.edit import Rewrite
from reparley.guard.cues import gist
from reparley.guard.evidence import Latitude
from reparley.guard.passage import Passage
from reparley.methods.base import Context
from reparley.methods.rewriting import Propose, RewriteMethod
from reparley.methods.rewriting.shielding import Shield

if TYPE_CHECKING:
    from reparley.backends.seq2seq import Seq2Seq

Model = Annotated[str, Meta(min_length=1)]
Reword = Callable[[list[str]], list[list[str]]]
"""Other ways to say each of some sentences."""
_WORD = re.compile(r"\s*(?:\w+(?:['.:-]\w+)*|\S)")
"""A word or stop, with the space before it."""


class Seq2SeqMethod(RewriteMethod, frozen=True, kw_only=True):
    """A method that gives a model each distinct sentence once, with its values shielded."""

    by_sentence = True
    strictness = Latitude.CLOSE

    strict: bool = True
    beams: Annotated[int, Meta(ge=1, le=32)] = 4
    """How many rewrites of a sentence to search for."""

    def load(self, model: str) -> "Seq2Seq":
        from reparley.backends import seq2seq

        return seq2seq.load(model)

    def rewording(self) -> Reword:
        """Load the models."""
        raise NotImplementedError

    def proposer(self, context: Context) -> Propose:
        require(self.extra, self.name)
        reword = Memo(self.rewording())

        def propose(passages: Sequence[Passage]) -> list[list[Rewrite]]:
            shields = [Shield(passage, context.inventory) for passage in passages]
            found = reword([shield.text for shield in shields])
            return [
                [shield.restore(text) for text in dict.fromkeys((*texts, *_changes(shield.text, texts)))]
                for shield, texts in zip(shields, found, strict=True)
            ]

        return propose


def _changes(sentence: str, rewrites: list[str]) -> Iterator[str]:
    """The sentence with each change of each rewrite by itself, since one slip spoils a whole rewrite."""
    old = _WORD.findall(sentence)
    for new in map(_WORD.findall, rewrites):
        for kind, start, end, first, last in SequenceMatcher(None, old, new).get_opcodes():
            if kind == "replace" and gist(change := "".join(new[first:last])):
                yield "".join([*old[:start], change, *old[end:]])
