"""Words and phrases in running text, matched on word boundaries and whatever their case or spacing."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import accumulate
from typing import Generic, NamedTuple, TypeVar

from reparley.dialogue.remembering import by_text

T = TypeVar("T")

KANA, HAN = "\u3040-\u30ff", "\u3400-\u9fff"  # ranges, for a pattern's brackets
UNSPACED = KANA + HAN  # Chinese and Japanese: each character is a piece
_PIECE = re.compile(rf"[{UNSPACED}&]|(?:[^\W_{UNSPACED}]+|[\u0300-\u036f]|(?<=\d)[.,:](?=\d))+")
_ASCII_PIECE = re.compile(r"[a-z0-9]++(?:(?<=[0-9])[.,:][0-9][a-z0-9]*+)*+")  # the same, several times quicker
_SENTENCE_END = re.compile(r"(?<=[.?!])\s")
_BEGINNING = 64
"""The characters of a phrase whose every prefix is kept."""


class Word(NamedTuple):
    """A stretch of text and its offsets."""

    start: int
    end: int
    text: str


new_word: Callable[[tuple[int, int, str]], Word] = partial(tuple.__new__, Word)
"""`Word(*fields)` for hot loops, where a named tuple's own constructor, which is Python code, would show."""


def pieces(text: str) -> list[Word]:
    """Split into lower-case runs of letters and digits. "18:40" and "8.25" are one piece, "John's" two."""
    if text.isascii() and "&" not in text:
        return [new_word((m.start(), m.end(), m[0])) for m in _ASCII_PIECE.finditer(text.lower())]
    return [Word(*m.span(), "and" if m[0] == "&" else m[0].lower()) for m in _PIECE.finditer(text)]


def bare_pieces(text: str) -> list[str]:
    """The pieces without their offsets, which take most of the time to find."""
    if text.isascii() and "&" not in text:
        return _ASCII_PIECE.findall(text.lower())
    return [piece.text for piece in pieces(text)]


def lowered(text: str) -> str:
    """In lower case and with the same offsets. A pattern searches that twice as fast as it ignores case."""
    return text.replace("İ", "i").lower()


@by_text(1 << 16)
def parts(value: str) -> tuple[str, ...]:
    """The bare pieces of a value, or of any other short text that comes again and again."""
    return tuple(bare_pieces(value))


@by_text(1 << 16)
def fold(value: str) -> str:
    """What two spellings of one value share: "Kettle 's Yard" and "kettles yard" fold alike."""
    return "".join(parts(value))


@lru_cache(maxsize=1 << 11)
def _beginnings(key: str) -> tuple[str, ...]:
    return tuple(accumulate(key))


class Phrases(Generic[T]):
    """Phrases to look for all at once, each standing for something."""

    def __init__(self) -> None:
        self._meanings: dict[str, T] = {}
        self._prefixes: set[str] = set()
        self._longest = 0

    def add(self, phrase: str, meaning: T) -> None:
        """Add a phrase, unless it already has a meaning."""
        if (key := fold(phrase)) and key not in self._meanings:
            self._meanings[key] = meaning
            self._prefixes.update(_beginnings(key[:_BEGINNING]), parts(phrase)[:1])
            self._longest = max(self._longest, len(key))

    def get(self, phrase: str) -> T | None:
        """What a whole phrase stands for, if anything."""
        return self._meanings.get(fold(phrase))

    def find(self, words: Sequence[Word]) -> list[tuple[int, int, T]]:
        """Every occurrence among a text's pieces, overlapping ones included: start, end and meaning."""
        prefixes, meanings, found = self._prefixes, self._meanings, []
        for at, word in enumerate(words):
            if word[2] not in prefixes:
                continue
            start, end, key = word
            while key[:_BEGINNING] in prefixes and len(key) <= self._longest:
                if key in meanings:
                    found.append((start, end, meanings[key]))
                if (at := at + 1) == len(words):
                    break
                key, end = key + words[at].text, words[at].end
        return found

    def may_be_in(self, vocabulary: set[str]) -> bool:
        """Whether any phrase begins with one of these pieces."""
        return not self._prefixes.isdisjoint(vocabulary)


def sentences(text: str) -> list[str]:
    """A text cut after every stop, an abbreviation's too, so that no statement hides in a question."""
    return _SENTENCE_END.split(text)


def word_before(text: str, offset: int) -> str:
    """The lower-case word that ends one space before `offset`, if there is one."""
    if offset < 2 or text[offset - 1] != " ":
        return ""
    return text[text.rfind(" ", 0, offset - 1) + 1 : offset - 1].lower()


def match_case(text: str, like: str) -> str:
    """Write `text` as `like` is written: all lower, all upper, or with a capital first."""
    if like.islower():
        return text.lower()
    if like.isupper() and len(like) > 4:  # shorter ones are abbreviations: "SF", "IMAX"
        return text.upper()
    return text[:1].upper() + text[1:] if like[:1].isupper() else text
