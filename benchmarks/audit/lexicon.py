"""Find known values in plain text."""

from collections.abc import Iterator

from .model import PLACE_NOUNS
from .speech import TYPED

MENTION = "◊"


class Lexicon:
    def __init__(self, base: "Lexicon | None" = None) -> None:
        self._base = base
        self._keys: dict[str, str] = {}  # by phrase
        self._longest: dict[str, int] = {}  # the most words in a phrase, by its first word

    def add(self, key: str, place: bool = False) -> None:
        """Recognise `key` and its plural or possessive; for a `place`, also "Avalon hotel" for `avalon`."""
        if self._keys.get(key) == key and not place:
            return
        for phrase in [key, *(f"{key} {noun}" for noun in PLACE_NOUNS if place)]:
            for variant in (phrase, f"{phrase}s"):
                self._keys.setdefault(variant, key)
                first, length = variant.partition(" ")[0], variant.count(" ") + 1
                self._longest[first] = max(length, self._longest.get(first, 0))
        self._keys[key] = key

    def _matches(self, words: list[str], start: int) -> Iterator[tuple[int, str]]:
        for length in range(min(self._longest.get(words[start], 0), len(words) - start), 0, -1):
            if key := self._keys.get(" ".join(words[start : start + length])):
                yield length, key
        if self._base:
            yield from self._base._matches(words, start)

    def split(self, text: str) -> tuple[list[str], list[str]]:
        """The keys mentioned, with every number, time and date; and the words, with `MENTION` for each."""
        words, mentions, rest, position = text.split(), [], [], 0
        while position < len(words):
            word = words[position]
            length, key = max(self._matches(words, position), key=lambda match: match[0], default=(1, ""))
            if key or TYPED.fullmatch(word):
                mentions.append(key or word)
                word = MENTION
            rest.append(word)
            position += length
        return mentions, rest
