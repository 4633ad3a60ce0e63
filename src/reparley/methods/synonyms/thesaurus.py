"""Finds the words of a text whose sense is plain, and their synonyms in that sense."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from reparley.backends.wordnet import WordNet
from reparley.dialogue.words import parts
from reparley.guard.swaps import reject_synonym
from reparley.methods.synonyms.inflection import stems
from reparley.methods.synonyms.senses import Rule, rules_for

_REACH = 32
"""Characters beside a word that can show its sense."""


class Swap(NamedTuple):
    """A stretch of text, and what can stand there instead."""

    start: int
    end: int
    synonyms: tuple[str, ...]


class Thesaurus:
    """The synonyms for one corpus, none of which would be read as one of its values."""

    def __init__(self, wordnet: WordNet, value_words: frozenset[str]) -> None:
        self._wordnet, self._value_words = wordnet, value_words
        self._rules: Callable[[str], list[Rule]] = lru_cache(maxsize=1 << 15)(self._find_rules)
        self.swaps: Callable[[str], list[Swap]] = lru_cache(maxsize=1 << 12)(self._find_swaps)
        """Those of a text, in order and never overlapping."""

    def _find_swaps(self, text: str) -> list[Swap]:
        lower, found, start, done = text.lower().replace("’", "'"), [], 0, 0
        for token in lower.split(" ") if len(lower) == len(text) else ():
            if (rules := self._rules(token)) and start >= done and (swap := self._match(lower, start, rules)):
                done = swap.end
                if not _is_name(text, swap):
                    found.append(swap)
            start += len(token) + 1
        return found

    def _find_rules(self, token: str) -> list[Rule]:
        rules = []
        for rule in rules_for(self._wordnet, token.rstrip(".,!?;")):
            synonyms = tuple(new for new in rule.synonyms if not reject_synonym(rule.form, new, self._value_words))
            if synonyms and (rule.listed or rule.form not in self._value_words):
                rules.append(rule._replace(synonyms=synonyms))
        return rules

    def _match(self, text: str, start: int, rules: list[Rule]) -> Swap | None:
        """All that the rules offer for the first form that fits."""
        end, offered = 0, tuple[str, ...]()
        for form, synonyms, before, after, listed in rules:
            if (
                end in (0, stop := start + len(form))
                and text.startswith(form, start)
                and after.match(text, stop)
                and (before is None or before.search(text, max(0, start - _REACH), start))
                and (listed or not self._in_compound(text, start, stop))
            ):
                end, offered = stop, offered + synonyms
        return Swap(start, end, offered) if offered and not text.endswith("- ", 0, start) else None

    def _in_compound(self, text: str, start: int, end: int) -> bool:
        """Whether WordNet knows a word together with its neighbour, as it does "auto racing"."""
        before, after = parts(text[max(0, start - _REACH) : end])[-2:], parts(text[start : end + _REACH])[:2]
        pairs = [" ".join(pair) for pair in (before, after) if len(pair) == 2]
        return any(self._wordnet.senses(stem) for pair in pairs for stem in stems(pair))


def _is_name(text: str, swap: Swap) -> bool:
    """Whether it has a capital that the start of a sentence does not account for."""
    written = text[swap.start : swap.end]
    if written.islower() or written == "OK":
        return False
    return written != written.capitalize() or text[: swap.start].rstrip()[-1:] not in ".,!?"
