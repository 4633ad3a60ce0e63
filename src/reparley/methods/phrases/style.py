"""Writes new words as the user of a dialogue writes theirs, and puts them into a turn."""

import re
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import NamedTuple

from reparley.dialogue.edit import Rewrite
from reparley.dialogue.source import Source

Pieces = list[str | tuple[int, int]]

_SPACED = re.compile(r"\w (?:[.,?!](?: |$)|['’](?:s|m|d|ll|re|ve)\b|n['’]t\b)")
_SPACE_BEFORE = re.compile(r" (?:[.,?!'’]|n['’])")
"""A part of that, which is much quicker to rule out."""
_ATTACHED = re.compile(r"[a-z][.,?!](?: |$)|[a-z]['’](?:s|m|d|ll|re|ve|t)\b(?<! n['’]t)")
_CLITIC = re.compile(r"(?<! )(?:[.,?!:]|n't\b|(?<!n)'(?=[a-z]))")
_PLACE = itemgetter(0, 1)
_MARKS = re.compile(r"[.,?!:]")
_PRONOUN = re.compile(r"I\b")


class Splice(NamedTuple):
    """New pieces for a stretch of a turn."""

    start: int
    end: int
    pieces: Pieces


class Style(NamedTuple):
    """The conventions of a user's text."""

    tokenised: bool = False
    """As in "I 'd like that , please ." """
    lower: bool = False
    upper: bool = False
    unpunctuated: bool = False

    @staticmethod
    def of(source: Source) -> "Style":
        texts = [turn.text for turn in source.dialogue.turns if turn.speaker == "user"]
        text = " ".join(texts)
        lower = not any(said[:1].isupper() for said in texts) and not _PRONOUN.search(text)
        tokenised = _SPACE_BEFORE.search(text) and len(_SPACED.findall(text)) > len(_ATTACHED.findall(text))
        return Style(bool(tokenised), lower, text.isupper(), lower and not re.search(r"[.,?!](?: |$)", text))

    def write(self, words: str) -> str:
        """Standard English in this style."""
        if self.unpunctuated:
            words = _MARKS.sub("", words)
        if self.tokenised:
            words = _CLITIC.sub(r" \g<0>", words)
        return words.lower() if self.lower else words.upper() if self.upper else words

    def can_open(self, line: str) -> bool:
        """Whether an opener reads well in this style: with no comma after it, only a single word does."""
        return not self.unpunctuated or " " not in line.partition(",")[0]

    def written(self, pieces: Pieces) -> Pieces:
        """Pieces with their new words in this style."""
        return [self.write(piece) if isinstance(piece, str) else piece for piece in pieces]

    def splice(self, text: str, splices: Iterable[Splice]) -> Rewrite:
        """The rewrite that makes these changes, which must not overlap, and carries the rest over."""
        rewrite: Pieces = []
        done = 0
        for start, end, pieces in sorted(splices, key=_PLACE):
            if self.tokenised and not text[end : end + 1].isalnum():  # its own space comes with a new mark
                start = max(done, len(text[:start].rstrip())) if _is_mark(pieces) else start
            rewrite.append((done, start))
            rewrite += self.written(pieces)
            done = end
        rewrite.append((done, len(text)))
        return [piece for piece in rewrite if (piece if isinstance(piece, str) else piece[0] < piece[1])]


def _is_mark(pieces: Pieces) -> bool:
    return bool(pieces) and isinstance(pieces[0], str) and _MARKS.match(pieces[0]) is not None


def cased(pieces: Sequence[str | tuple[int, int]], capital: bool) -> Pieces:
    """Begin with a capital, or without one. "I", "OK" and what is carried over stay as they are."""
    first, *rest = filter(None, pieces)
    if isinstance(first, str) and not (_PRONOUN.match(first) or first.startswith("OK")):
        first = (first[0].upper() if capital else first[0].lower()) + first[1:]
    return [first, *rest]


def fill(line: str, pieces: Pieces) -> Pieces:
    """Put pieces in a phrasing's blank."""
    before, _, after = line.partition("{}")
    return [piece for piece in (before, *pieces, after) if piece]


def unmarked(pieces: Pieces) -> tuple[Pieces, str]:
    """A sentence without its closing mark, and that mark."""
    *rest, last = pieces
    if isinstance(last, str) and last[-1] in ".?!":
        return [*rest, last[:-1]] if last[:-1] else rest, last[-1]
    return pieces, ""
