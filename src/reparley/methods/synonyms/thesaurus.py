"""Finds the words of a text whose sense is plain, and their synonyms in that sense."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from reparley.backends.wordnet import Sense, WordNet
from reparley.dialogue.lexicon import MEANINGFUL, PLAIN
from reparley.dialogue.words import parts
from reparley.guard.swaps import reject_synonym
from reparley.methods.synonyms.inflection import inflect, stems
from reparley.methods.synonyms.uses import USES, Use

_WORD = re.compile(r"(?<!\S)(?<!- )[a-z]++(?=[.,!?;]*+(?!\S))(?! -)")
_REACH = 32
"""Characters before a word that can show its sense."""
_THIRD_PERSON = r"(?:it|that|which|he|she|event|show) \Z"
_DOMINANCE = 0.9
"""The share of a word's uses that one sense must have, where no context says which is meant."""
_COMMON = 5
"""Uses in WordNet's tagged texts, below which a word sounds bookish."""


class Swap(NamedTuple):
    """A stretch of text, and what can stand there instead."""

    start: int
    end: int
    synonyms: tuple[str, ...]


class _Rule(NamedTuple):
    form: str
    synonyms: tuple[str, ...]
    before: re.Pattern[str] | None
    after: re.Pattern[str]


class Thesaurus:
    """Offers no word that would be read as a value."""

    def __init__(self, wordnet: WordNet, value_words: frozenset[str]) -> None:
        self._wordnet, self._value_words = wordnet, value_words
        self._rules: dict[str, list[_Rule]] = {}
        for use in USES:
            for rule in self._expand(use):
                self._rules.setdefault(rule.form.partition(" ")[0], []).append(rule)
        self._unambiguous: Callable[[str], tuple[str, ...]] = lru_cache(maxsize=1 << 15)(self._look_up)

    def swaps(self, text: str) -> list[Swap]:
        """In order, and never overlapping."""
        lower, found, done = text.lower().replace("’", "'"), [], 0
        for match in _WORD.finditer(lower) if len(lower) == len(text) else ():
            if (rules := self._rules.get(word := match[0])) is None:
                if (synonyms := self._unambiguous(word)) and match.start() >= done and self._alone(lower, match):
                    found.append(Swap(*match.span(), synonyms))
            elif (start := match.start()) >= done:
                end, offered = 0, tuple[str, ...]()
                for form, synonyms, before, after in rules:
                    if (
                        end in (0, stop := start + len(form))
                        and lower.startswith(form, start)
                        and after.match(lower, stop)
                        and (before is None or before.search(lower, max(0, start - _REACH), start))
                    ):
                        end, offered = stop, offered + synonyms
                if offered:
                    found.append(Swap(start, done := end, offered))
        return found

    def _expand(self, use: Use) -> Iterator[_Rule]:
        words = use.words.split(", ")
        pattern = rf"(?:\b(?:{use.before.replace('^', '(?!)')}) "
        pattern += r"|(?:^|[.,!?;] +))\Z" if "^" in use.before else r")\Z"
        before, after = re.compile(pattern) if use.before else None, re.compile(rf"(?![\w'-])(?:{use.after})")
        for word in words:
            others = [other for other in (*words, *use.others.split(", ")) if self.linked(word, other, use.part)]
            for ending, form in inflect(self._wordnet, word, use.part).items():
                if synonyms := self._inflected(form, others, use.part, ending):
                    singular = use.part == "v" and ending == "s"  # "books" is seldom a verb
                    if not singular:
                        yield _Rule(form, synonyms, before, after)
                    elif before is None or any(before.search(f"{subject} ") for subject in ("it", "that")):
                        yield _Rule(form, synonyms, re.compile(rf"\b{_THIRD_PERSON}"), after)

    def linked(self, one: str, other: str, part: str) -> bool:
        """Whether two words share a sense, or have senses one link apart. WordNet has "search for" as "search"."""
        wordnet = self._wordnet
        return one != other and any(
            word.lower() in (other, other.removesuffix(" for"))
            for sense in wordnet.senses(one) or wordnet.senses(one.removesuffix(" for"))
            if sense.part == part
            for word in wordnet.synset(sense) + wordnet.neighbours(sense)
        )

    def _inflected(self, old: str, lemmas: Iterable[str], part: str, ending: str) -> tuple[str, ...]:
        forms = (inflect(self._wordnet, lemma, part).get(ending) for lemma in lemmas)
        return tuple(form for form in forms if form and not reject_synonym(old, form, self._value_words))

    def _look_up(self, word: str) -> tuple[str, ...]:
        """The synonyms of a word that has one sense to speak of, if they have no other either.

        Verbs are left out, as synonyms need not take the same objects and prepositions.
        """
        if (
            not _is_content(word)
            or word in self._value_words
            or (sense := self._dominant(word)) is None
            or sense.part == "v"
        ):
            return ()
        endings = {form: ending for ending, form in inflect(self._wordnet, sense.lemma, sense.part).items()}
        others = [
            other
            for other in self._wordnet.synset(sense)
            if sense.lemma not in stems(other)
            and _is_content(other)
            and (own := self._dominant(other))
            and (own.part, own.offset) == (sense.part, sense.offset)
            and own.uses >= max(_COMMON, sense.uses if sense.part == "n" else 0)
        ]
        return self._inflected(word, others, sense.part, endings[word]) if word in endings else ()

    def _dominant(self, word: str) -> Sense | None:
        senses = [sense for stem in stems(word) for sense in self._wordnet.senses(stem)]
        top = max(senses, key=lambda sense: sense.uses, default=None)
        weight = sum(sense.uses + 0.5 for sense in senses)
        return top if top and top.uses and top.uses + 0.5 >= _DOMINANCE * weight else None

    def _alone(self, text: str, word: re.Match[str]) -> bool:
        """Whether a word is no part of a compound that WordNet knows, such as "baby sitter"."""
        before, after = text[: word.start()].split()[-1:], parts(text[word.end() : word.end() + _REACH])[:1]
        pairs = [" ".join(pair) for pair in ((*before, word[0]), (word[0], *after)) if len(pair) == 2]
        return not any(self._wordnet.senses(stem) for pair in pairs for stem in stems(pair))


def _is_content(word: str) -> bool:
    """WordNet has no pronouns or prepositions, so for it "I" is iodine and "it" is information technology."""
    return len(word) > 3 and word.isalpha() and word.islower() and word not in MEANINGFUL and word not in PLAIN
