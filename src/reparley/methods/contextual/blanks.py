"""Finds the blanks in a turn that a masked language model may fill, and the words that it may fill them with."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random
from typing import NamedTuple

from reparley.dialogue.edit import Edit
from reparley.dialogue.evidence import Wording
from reparley.dialogue.model import Span
from reparley.dialogue.words import match_case, parts
from reparley.methods.contextual.frames import ADDITIONS, SWAPS

_SENTENCE = re.compile(r"\S(?:.{0,400}?(?:[.!?](?=\s)|$)|.{400}\S*)", re.MULTILINE)
"""One that runs on is cut after 400 characters, so a turn's cost grows in step with its length."""
_PRONOUN_I = re.compile(r"I\b")
_MOST_BLANKS = 3
"""For each sentence. They are hidden together, so more would leave the model too little to go by."""


class Blank(NamedTuple):
    """Words to replace or, with equal offsets, a gap. Offsets are within its sentence."""

    start: int
    end: int
    words: tuple[str, ...]


class Sentence(NamedTuple):
    """A sentence and its blanks, in order. Equal ones need only one pass through the model."""

    text: str
    blanks: tuple[Blank, ...]

    def as_read(self) -> str:
        """The text that the model sees: one that gets a new first word no longer opens with a capital."""
        opens = self.blanks[0].end == 0 and not _PRONOUN_I.match(self.text)
        return self.text[0].lower() + self.text[1:] if opens else self.text

    def edit(self, blank: Blank, word: str, offset: int) -> Edit:
        """The edit that fills a blank, in a turn where this sentence starts at `offset`."""
        start, end, text = blank.start, blank.end, self.text
        if start < end:
            word = match_case(word, text[start:end])
        elif start == 0 and text[0].isupper() and not text.isupper():
            word = f"{word.capitalize()} "
            if not _PRONOUN_I.match(text):
                word, end = word + text[0].lower(), 1
        else:
            word = f" {word}" if text[start - 1 : start].isalnum() else f"{word} "
        return Edit(offset + start, offset + end, word.upper() if text.isupper() else word)


class Finder:
    """Matches the frames for insertion, or those for substitution, against turns."""

    def __init__(self, inserts: bool, banned: frozenset[str], seed: int) -> None:
        self._inserts, self._seed = inserts, seed
        self._frames: list[tuple[re.Pattern[str], list[str]]] = []
        for frame in ADDITIONS if inserts else SWAPS:
            blank = "" if inserts else "|".join(frame.options)
            pattern = rf"(?:{frame.before})(?P<blank>{blank})(?=(?:{frame.after})(?!['’]?\w))"
            options = [option for option in frame.options if banned.isdisjoint(option.split())]
            self._frames.append((re.compile(pattern, re.IGNORECASE), options))

    def sentences(self, wording: Wording, spans: Sequence[Span]) -> Iterator[tuple[int, Sentence]]:
        """The sentences that have blanks, each with its offset in the turn."""
        places = _gaps(wording, spans) if self._inserts else _free_stretches(wording)
        said = set(parts(wording.text)) if self._inserts else set()
        for sentence in _SENTENCE.finditer(wording.text):
            offset, text = sentence.start(), sentence[0].rstrip()
            found: dict[tuple[int, int], list[str]] = {}
            for pattern, options in self._frames:
                for start, end in (match.span("blank") for match in pattern.finditer(text)):
                    if (offset + start, offset + end) in places:
                        old = text[start:end].lower()
                        found.setdefault((start, end), []).extend(w for w in options if w != old and w not in said)
            if blanks := [Blank(*place, tuple(dict.fromkeys(words))) for place, words in found.items() if words]:
                yield offset, Sentence(text, self._spread(text, blanks))

    def _spread(self, text: str, blanks: list[Blank]) -> tuple[Blank, ...]:
        """A few blanks with a word between each two, so that no edit changes the context that allowed another."""
        if len(blanks) > 1:
            Random(repr((self._seed, text))).shuffle(blanks)
        kept: list[Blank] = []
        for blank in blanks:
            between = (text[min(blank.end, other.end) : max(blank.start, other.start)] for other in kept)
            if len(kept) < _MOST_BLANKS and all(map(str.strip, between)):
                kept.append(blank)
        return tuple(sorted(kept))


def _free_stretches(wording: Wording) -> set[tuple[int, int]]:
    """Each free word, and each two in a row."""
    pairs = {(one.start, two.end) for one, two in pairwise(wording.free) if one.end + 1 == two.start}
    return pairs.union(word[:2] for word in wording.free)


def _gaps(wording: Wording, spans: Sequence[Span]) -> set[tuple[int, int]]:
    """Where a new word splits no value: beside a free word, before a sentence, or at the very end."""
    text = wording.text
    offsets = {at for start, end, _ in wording.free for at in (start, end + 1)}
    offsets.update(sentence.start() for sentence in _SENTENCE.finditer(text))
    offsets.add(len(text.rstrip().rstrip(".!? ")))
    return {(at, at) for at in offsets.difference(*(range(span.start, min(span.end, len(text))) for span in spans))}
