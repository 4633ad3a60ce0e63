"""Words and phrases in running text, matched on word boundaries and whatever their case or spacing."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Chinese and Japanese: each character is a piece
_PIECE = re.compile(rf"[{UNSPACED}&]|(?:[^\W_{UNSPACED}]+|[\u0300-\u036f]|(?<=\d)[.,:](?=\d))+")
_ASCII_PIECE = re.compile(r"[a-z0-9]++(?:(?<=[0-9])[.,:][0-9][a-z0-9]*+)*+")  # the same, several times quicker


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


@lru_cache(maxsize=1 << 16)
def parts(value: str) -> tuple[str, ...]:
    """The pieces of a value, without their offsets."""
    return tuple(piece.text for piece in pieces(value))


@lru_cache(maxsize=1 << 16)
def fold(value: str) -> str:
    """What two spellings of one value share: "Kettle 's Yard" and "kettles yard" fold alike."""
    return "".join(parts(value))


class Phrases(Generic[T]):
    """Phrases to look for all at once, each standing for something."""

    def __init__(self) -> None:
        self._meanings: dict[str, T] = {}
        self._prefixes: set[str] = set()

    def add(self, phrase: str, meaning: T) -> None:
        """Add a phrase, unless it already has a meaning."""
        if (key := fold(phrase)) and key not in self._meanings:
            self._meanings[key] = meaning
            self._prefixes.update(key[:size] for size in range(1, len(key) + 1))

    def get(self, phrase: str) -> T | None:
        """What a whole phrase stands for, if anything."""
        return self._meanings.get(fold(phrase))

    def find(self, words: Sequence[Word]) -> Iterator[tuple[int, int, T]]:
        """Every occurrence among a text's pieces, overlapping ones included: start, end and meaning."""
        prefixes, meanings, count = self._prefixes, self._meanings, len(words)
        for at, (start, end, key) in enumerate(words):
            while key in prefixes:
                if key in meanings:
                    yield start, end, meanings[key]
                at += 1
                if at == count:
                    break
                key, end = key + words[at].text, words[at].end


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
