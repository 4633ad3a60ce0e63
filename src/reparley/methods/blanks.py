"""Finds the blanks in a turn that a masked language model may fill, and the words that it may fill them with."""

import re
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from reparley.dialogue.edit import Edit
from reparley.dialogue.evidence import Wording
from reparley.dialogue.model import Span
from reparley.dialogue.words import match_case, parts
from reparley.methods.frames import ADDITIONS, SWAPS

_SENTENCE = re.compile(r"\S(?:.{0,400}?(?:[.!?](?=\s)|$)|.{400}\S*)", re.MULTILINE)
_PRONOUN_I = re.compile(r"I\b")
_MOST_BLANKS = 3
"""For each sentence. They are hidden together, so more would leave the model too little to go by."""


class Blank(NamedTuple):
    """A word to replace or, with equal offsets, a gap. Offsets are within its sentence."""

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
            word = f" {word}" if text[start - 1 : start].isalnum() and start else f"{word} "
        return Edit(offset + start, offset + end, word.upper() if text.isupper() else word)


class Finder:
    """Matches one table of frames against turns."""

    def __init__(self, inserts: bool, banned: frozenset[str], seed: int) -> None:
        self._inserts, self._seed = inserts, seed
        self._frames = []
        for before, words, after in ADDITIONS if inserts else SWAPS:
            blank = "" if inserts else words.replace(" ", "|")
            pattern = rf"(?:{before})(?P<blank>{blank})(?=(?:{after})(?!['’]?\w))"
            self._frames.append((re.compile(pattern, re.I), [w for w in words.split() if w not in banned]))

    def sentences(self, wording: Wording, spans: Sequence[Span]) -> Iterator[tuple[int, Sentence]]:
        """The sentences that have blanks, each with its offset in the turn."""
        said = set(parts(wording.text)) if self._inserts else set()
        covered = {at for span in spans for at in range(span.start, span.end)}
        free = {word[:2] for word in wording.free}
        beside_free = {at for start, end in free for at in (start, end + 1)}
        for match in _SENTENCE.finditer(wording.text):
            offset, text = match.start(), match[0].rstrip()
            found: dict[tuple[int, int], dict[str, None]] = {}
            for pattern, words in self._frames:
                for start, end in (blank.span("blank") for blank in pattern.finditer(text)):
                    at = offset + start
                    if not self._inserts:
                        allowed = (at, offset + end) in free
                    elif text[start - 1 : start].isalnum():  # after the last word: "St." may not end a sentence
                        allowed = not wording.text[match.end() :].strip() and at not in covered
                    else:
                        allowed = (at in beside_free or start == 0) and at not in covered
                    if allowed:
                        new = (word for word in words if word not in said and word != text[start:end].lower())
                        found.setdefault((start, end), {}).update(dict.fromkeys(new))
            if blanks := [Blank(*place, tuple(words)) for place, words in found.items() if words]:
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
