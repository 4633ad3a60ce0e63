"""Splits an utterance into clauses, spelt so that one pattern fits "I'd", "I 'd" and "i would"."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from reparley.dialogue.anchors import Anchor
from reparley.dialogue.lexicon import word_set
from reparley.dialogue.words import Word, new_word
from reparley.methods.phrases import forms

VALUE = "{}"
"""The word that stands for an anchor."""

_TOKEN = re.compile(r"n['’]t\b|['’](?:s|m|d|ll|re|ve)\b|\w+?(?=n['’]t\b)|\w+(?:-\w+)*|[.!?]+|\S", re.IGNORECASE)
_IN_FULL = {"n't": "not", "'m": "am", "'d": "would", "'ll": "will", "'re": "are", "'ve": "have", "wo": "will"}
_IN_FULL |= {"im": "i am", "thats": "that is", "whats": "what is", "dont": "do not", "doesnt": "does not"}
_TAKE_IS = word_set("that it what there where how everything")
_ABBREVIATIONS = word_set("st dr mr mrs ms vs etc approx a e g i m p")
_JOINERS = word_set(", and but so")


class Clause(NamedTuple):
    """A clause, without the punctuation and conjunctions around it."""

    words: Sequence[Word]
    text: str
    """Its words, in lower case and in full, with a space between them."""
    formula: str
    """The section of the bank that says the same, if it is a set phrase."""
    opens: bool
    """It is the first of its sentence."""
    free: bool
    """It ends a sentence in which only set phrases precede it, so it decides the closing mark."""
    mark: Word | None
    """The punctuation that follows it and ends the sentence."""

    @property
    def start(self) -> int:
        return self.words[0].start

    @property
    def end(self) -> int:
        return self.words[-1].end

    def word_at(self, offset: int) -> int:
        """Which word is at an offset of `text`."""
        return self.text.count(" ", 0, offset)


@lru_cache(maxsize=1 << 9)
def split_clauses(text: str, anchors: tuple[Anchor, ...]) -> list[Clause]:
    """The clauses of a turn, in order. A restructured copy shares them with its source, so do not change them."""
    clauses = []
    for words, mark in _sentences(text, _words(text, anchors)):
        found, plain = list(_split(words)), True
        for at, (part, formula) in enumerate(found):
            last = at == len(found) - 1
            questioned = last and mark is not None and "?" in mark.text and formula not in forms.QUESTIONS
            if questioned or not (plain or formula in forms.PARTING):
                formula = ""
            opens = part[0] is words[0]
            clauses.append(Clause(part, _spell(part), formula, opens, last and plain, mark if last else None))
            plain = plain and bool(formula)
    return clauses


def _spell(words: Sequence[Word]) -> str:
    return " ".join([word.text for word in words])


def _words(text: str, anchors: Sequence[Anchor]) -> list[Word]:
    words: list[Word] = []
    done = 0
    for start, end, *_ in (*anchors, Anchor(len(text), len(text))):
        for match in _TOKEN.finditer(text, done, start):
            said = match[0].lower().replace("’", "'")
            if said == "'s" and words and words[-1].text in _TAKE_IS:
                said = "is"
            for word in _IN_FULL[said].split() if said in _IN_FULL else (said,):
                words.append(new_word((match.start(), match.end(), word)))  # noqa: PERF401 (a comprehension costs a call)
        words.append(Word(start, end, VALUE))
        done = end
    return words[:-1]


def _sentences(text: str, words: list[Word]) -> Iterator[tuple[list[Word], Word | None]]:
    first, broken = 0, "\n" in text
    for at, word in enumerate(words):
        if broken and first < at and "\n" in text[words[at - 1].end : word.start]:
            yield words[first:at], None
            first = at
        if word.text[0] in ".!?":
            shortened = word.text == "." and at and words[at - 1].text in _ABBREVIATIONS and at + 1 < len(words)
            after = text[word.end : word.end + 1]
            if not (shortened or after.islower() or after.isdigit()):
                if first < at:
                    yield words[first:at], word
                first = at + 1
    if first < len(words):
        yield words[first:], None


def _split(words: list[Word]) -> Iterator[tuple[list[Word], str]]:
    """The clauses of one sentence, each with its formula."""
    text, first = _spell(words), 0
    offsets = [0, *accumulate([len(word.text) + 1 for word in words])]
    while first < len(words):
        if words[first].text in _JOINERS:
            first += 1
            continue
        formula, stop = forms.formula_at(text, offsets[first])
        last = text.count(" ", 0, stop) + 1 if formula else first + 1
        while not formula and last < len(words):
            if words[last].text in _JOINERS and forms.opens_clause(text, offsets[last + 1]):
                break
            last += 1
        end = last
        while words[end - 1].text in _JOINERS and not formula:
            end -= 1
        yield words[first:end], formula
        first = last
