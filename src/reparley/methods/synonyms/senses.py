"""What WordNet offers for a word: by a listed use, or because the word has one sense to speak of."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from reparley.backends.wordnet import Sense, WordNet
from reparley.dialogue.lexicon import MEANINGFUL, PLAIN
from reparley.methods.synonyms.inflection import inflect, stems
from reparley.methods.synonyms.uses import USES, Use

_WORD_END = r"(?![\w'-]| -)"
_THIRD_PERSON = re.compile(r"\b(?:it|that|which|he|she|event|show) \Z")
_DOMINANCE = 0.9
"""The share of a word's uses that one sense must have, where no context says which is meant."""
_COMMON = 5
"""Uses in WordNet's tagged texts, below which a word sounds bookish."""


class Rule(NamedTuple):
    """An inflected word or phrase, its synonyms in the same form, and the surroundings in which they hold."""

    form: str
    synonyms: tuple[str, ...]
    before: re.Pattern[str] | None = None
    after: re.Pattern[str] = re.compile(_WORD_END)
    listed: bool = True


@lru_cache(maxsize=1 << 15)
def rules_for(wordnet: WordNet, word: str) -> list[Rule]:
    """The rules whose form begins with a lower-case word."""
    if listed := _listed(wordnet).get(word):
        return listed
    synonyms = _unambiguous(wordnet, word)
    return [Rule(word, synonyms, listed=False)] if synonyms else []


def linked(wordnet: WordNet, one: str, other: str, part: str) -> bool:
    """Whether two words share a sense, or have senses one link apart. WordNet has "search for" as "search"."""
    return one != other and any(
        word.lower() in (other, other.removesuffix(" for"))
        for sense in wordnet.senses(one) or wordnet.senses(one.removesuffix(" for"))
        if sense.part == part
        for word in wordnet.synset(sense) + wordnet.neighbours(sense)
    )


@cache
def _listed(wordnet: WordNet) -> dict[str, list[Rule]]:
    rules: dict[str, list[Rule]] = {}
    for use in USES:
        for rule in _expand(wordnet, use):
            rules.setdefault(rule.form.partition(" ")[0], []).append(rule)
    return rules


def _expand(wordnet: WordNet, use: Use) -> Iterator[Rule]:
    words = use.words.split(", ")
    clause = "|(?:^|[.,!?;] +)" if "^" in use.before else ""
    before = re.compile(rf"(?:\b(?:{use.before.replace('^', '(?!)')}) {clause})\Z") if use.before else None
    after = re.compile(f"{_WORD_END}(?:{use.after})")
    for word in words:
        others = [other for other in (*words, *use.others.split(", ")) if linked(wordnet, word, other, use.part)]
        for ending, form in inflect(wordnet, word, use.part).items():
            synonyms = _inflected(wordnet, others, use.part, ending)
            if (use.part, ending) != ("v", "s"):
                yield Rule(form, synonyms, before, after)
            elif before is None or before.search("it "):  # "books" is seldom a verb
                yield Rule(form, synonyms, _THIRD_PERSON, after)


def _unambiguous(wordnet: WordNet, word: str) -> tuple[str, ...]:
    """The synonyms of a word that has one sense, if they have no other either and are in common use.

    Verbs are left out, as synonyms need not take the same objects and prepositions.
    """
    if not _is_content(word) or (sense := _dominant(wordnet, word)) is None or sense.part == "v":
        return ()
    endings = {form: ending for ending, form in inflect(wordnet, sense.lemma, sense.part).items()}
    others = [
        other
        for other in wordnet.synset(sense)
        if sense.lemma not in stems(other)
        and _is_content(other)
        and (own := _dominant(wordnet, other))
        and (own.part, own.offset) == (sense.part, sense.offset)
        and own.uses >= max(_COMMON, sense.uses if sense.part == "n" else 0)
    ]
    return _inflected(wordnet, others, sense.part, endings[word]) if word in endings else ()


def _dominant(wordnet: WordNet, word: str) -> Sense | None:
    senses = [sense for stem in stems(word) for sense in wordnet.senses(stem)]
    top = max(senses, key=lambda sense: sense.uses, default=None)
    weight = sum(sense.uses + 0.5 for sense in senses)  # a sense that the texts lack is rare, not impossible
    return top if top and top.uses and top.uses + 0.5 >= _DOMINANCE * weight else None


def _inflected(wordnet: WordNet, lemmas: Iterable[str], part: str, ending: str) -> tuple[str, ...]:
    return tuple(filter(None, (inflect(wordnet, lemma, part).get(ending) for lemma in lemmas)))


def _is_content(word: str) -> bool:
    """WordNet has no pronouns or prepositions, so for it "I" is iodine and "it" is information technology."""
    return len(word) > 3 and word.isalpha() and word.islower() and word not in MEANINGFUL and word not in PLAIN
