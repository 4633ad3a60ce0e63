"""A parsed sentence, and the rewrite that says some of its tokens in some order."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from reparley.dialogue.edit import Rewrite
from reparley.guard.passage import Passage

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

Order = Sequence[int | str]
"""The positions of tokens, and new words or marks between them."""

_MARKS = frozenset(".,!?")
_CLAUSAL = frozenset({"advcl", "relcl", "acl", "ccomp", "conj", "parataxis", "dep", "pcomp"})


class Sentence:
    """A passage and its dependency parse, which has one root."""

    def __init__(self, passage: Passage, doc: "Doc") -> None:
        self.passage, self.doc = passage, doc
        self.root = next(token for token in doc if token.dep_ == "ROOT")
        self.words = [token.lower_.replace("’", "'") for token in doc]
        self.values = {
            token.i: anchor
            for token in doc
            for anchor in passage.anchors
            if anchor.start < token.idx + len(token) and token.idx < anchor.end
        }
        """By the position of each token that is part of a value."""
        self.end = len(doc)
        """The position of the closing punctuation."""
        while self.end and doc[self.end - 1].is_punct and self.end - 1 not in self.values:
            self.end -= 1
        self.start = 0
        """The position after an opening such as "Yes," or "Okay, thanks,"."""
        for token in doc[: self.root.i]:
            if token.text == ",":
                self.start = token.i + 1
            elif token.dep_ not in ("intj", "punct") and not (token.i == 0 and self.words[1] == ","):
                break

    @property
    def simple(self) -> bool:
        """Whether it is one clause, give or take infinitives."""
        verbs = (token for token in self.doc if token.tag_.startswith("V") and token.i not in self.values)
        return not any(verb.dep_ in _CLAUSAL and self.words[verb.i - 1] != "to" for verb in verbs)

    def spell(self, order: Order) -> Rewrite:
        """Tokens that stay side by side are carried over as they were. The capital goes to the new first word."""
        doc, pieces = self.doc, list[str | tuple[int, int]]()
        tokenised = any(token.text in _MARKS and token.i and doc[token.i - 1].whitespace_ for token in doc)
        last: int | str | None = None
        for item in order:
            written = item if isinstance(item, str) else doc[item].text
            word = self._cased(item, written, last is None)
            if isinstance(item, int) and last == item - 1:
                gap = doc[item - 1].whitespace_
                if word == written and isinstance(carried := pieces[-1], tuple):
                    pieces[-1], last = (carried[0], doc[item].idx + len(word)), item
                    continue
            else:
                gap = "" if last is None or (word in _MARKS and not tokenised) else " "
            unchanged = isinstance(item, int) and word == written
            pieces += (gap, (doc[int(item)].idx, doc[int(item)].idx + len(word)) if unchanged else word)
            last = item
        return [piece for piece in pieces if piece]

    def _cased(self, item: int | str, word: str, first: bool) -> str:
        if item in self.values or word == "I" or not self.passage.text[0].isupper():
            return word
        if first:
            return word[0].upper() + word[1:]
        return (
            word.lower()
            if item in (0, self.start) and word.istitle() and self.doc[int(item)].tag_ != "NNP"
            else word
        )


def children(token: "Token", *relations: str) -> list["Token"]:
    """Those of a token's dependants that have one of these relations to it."""
    return [child for child in token.children if child.dep_ in relations]


def positions(tokens: Iterable["Token"]) -> set[int]:
    """The positions of some tokens and of all that depend on them."""
    return {each.i for token in tokens for each in token.subtree}
