"""Find known values in plain text."""

from collections.abc import Container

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
            self.add_form(phrase, key)
            self.add_form(f"{phrase}s", key)
        self._keys[key] = key

    def add_form(self, phrase: str, key: str) -> None:
        """Recognise `phrase` as another way to say `key`, unless it has a meaning already."""
        self._keys.setdefault(phrase, key)
        first, length = phrase.partition(" ")[0], phrase.count(" ") + 1
        self._longest[first] = max(length, self._longest.get(first, 0))

    def _longest_match(self, words: list[str], start: int, skip: Container[str] = ()) -> tuple[int, str]:
        inherited = self._base._longest_match(words, start, skip) if self._base else (0, "")
        longest = min(self._longest.get(words[start], 0), len(words) - start)
        for length in range(longest, max(inherited[0] - 1, 0), -1):
            if (key := self._keys.get(" ".join(words[start : start + length]))) and key not in skip:
                return length, key
        return inherited

    def split(self, text: str, skip: Container[str] = ()) -> tuple[list[str], list[str]]:
        """The keys mentioned, with every number, time and date; and the words, with `MENTION` for each."""
        words, mentions, rest, resume = text.split(), [], [], 0
        inherited = self._base._longest if self._base else ()
        for position, word in enumerate(words):
            if position < resume:
                continue
            key = ""
            if word in self._longest or word in inherited:
                length, key = self._longest_match(words, position, skip)
                resume = position + length
                if (
                    length > 1
                    and words[resume - 1] in PLACE_NOUNS
                    and self._longest_match(words, resume - 1)[0] > 2
                ):
                    resume -= 1  # the noun opens the next name: "Cotto, Restaurant One Seven"
            if key or (word[0].isdigit() and TYPED.fullmatch(word)):
                mentions.append(key or word)
                word = MENTION
            rest.append(word)
        return mentions, rest
