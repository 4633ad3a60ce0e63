"""Finds where a text names the subjects of a knowledge base: in full, for short, or misspelt.

A name is a core and then, often, words that say what the place is: "Acorn" and "Guest House". Whether a short
form is also an everyday word ("bridge", "ask") is learnt from what is written about the other subjects.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import combinations, product, takewhile
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from reparley.dialogue.kinds import STREET_WORDS
from reparley.dialogue.lexicon import MEANINGFUL, PLAIN, word_set
from reparley.dialogue.model import Subject
from reparley.dialogue.words import Phrases, Word, parts, pieces, word_before

HEADS = word_set("""
    hotel house guest guesthouse lodge inn bed breakfast b bnb hostel motel resort suites apartments restaurant
    restaurants bar cafe bistro brasserie grill steakhouse chop chophouse cookhouse kitchen cucina diner pub tavern
    pizzeria pizza noodle tandoori burger coffee wine shop takeaway
""")
_TAILS = HEADS | word_set("and food chinese family")
_FUNCTION_WORDS = PLAIN | MEANINGFUL | {"s"}
_ORDINARY = _FUNCTION_WORDS | _TAILS
_STREETS = STREET_WORDS - {"way", "real"} | word_set("terrace close place common yard parade")
_TOWARDS = word_set("in into to from near around leaving leave visiting visit")
_SPELLINGS = {"saint": "st", "centre": "center"}
_VERB = re.compile("(?:s|ed|ly|ing)$")
_NEXT_WORD = re.compile(r" (\w+)")
_OPENS_SENTENCE = re.compile(r"""(?:^|[.!?])[\s"“(]*$""")
_EVERYDAY = 2
"""The number of other subjects in whose documents a word must occur to be an everyday one."""
NAMESAKES = 3
"""Words that more names than this have in them point to none."""
_AMPLE = 50_000
"""Words. That a smaller knowledge base lacks a word does not show it to be rare."""


class Certainty(IntEnum):
    """How sure it is that some words are a name."""

    DOUBTFUL = 0
    POSSIBLE = 1
    """They are, in the subject's own documents."""
    LIKELY = 2
    """They are, if the subject is known to be under discussion."""
    FIRM = 3


class Naming(NamedTuple):
    """A stretch of text that may name a subject."""

    start: int
    end: int
    core_end: int
    """Where the words that say what the place is begin."""
    subjects: tuple[int, ...]
    """The positions of those that it could name. A firm one is the name of the first, and a part of the rest."""
    certainty: Certainty


class _Form(NamedTuple):
    """One way to name one subject."""

    subject: int
    words: tuple[str, ...]
    core: int
    """How many letters its core has."""
    rank: int
    """0 for the whole name, 1 for one with the whole core, 2 for a likely part of the core and 3 for any other."""


class Directory:
    """The names of a knowledge base."""

    def __init__(self, subjects: Sequence[Subject]) -> None:
        self.subjects = subjects
        self.positions = {(subject.domain, subject.id): at for at, subject in enumerate(subjects)}
        self._forms: dict[str, list[_Form]] = defaultdict(list)
        self._phrases: Phrases[str] = Phrases()
        for form in sorted((f for at, s in enumerate(subjects) for f in _forms(at, s.name)), key=lambda f: f.rank):
            self._forms[key := "".join(form.words)].append(form)
            self._phrases.add(" ".join(form.words), key)
        self._cores: dict[str, list[str]] = defaultdict(list)
        """By first letter, which people seldom get wrong."""
        for key, (form, *_) in self._forms.items():
            if len(key) == form.core > 3 and len(self._owners(key)) <= NAMESAKES:
                self._cores[key[0]].append(key)
        self._words: Counter[str] = Counter()
        self._elsewhere: Counter[str] = Counter()
        self._ample = sum(self._learn(at, subject) for at, subject in enumerate(subjects)) >= _AMPLE
        self.find = lru_cache(maxsize=1 << 12)(self._find)
        """Every naming in a text, in order. None overlaps another."""
        self._nearest = lru_cache(maxsize=1 << 14)(self._look_up)

    def __reduce__(self) -> tuple[type["Directory"], tuple[Sequence[Subject]]]:
        return Directory, (self.subjects,)  # for a worker, which cannot be sent the caches

    def is_everyday(self, word: str) -> bool:
        return word in _ORDINARY or self._words[word] > _EVERYDAY

    def _learn(self, at: int, subject: Subject) -> int:
        """Count the words and names in a subject's documents, and tell how many words there are."""
        words = pieces("\n".join(text for document in subject.documents for text in document.sentences.values()))
        self._words.update({word.text for word in words})
        named = {key for _, _, key in self._phrases.find(words)}
        self._elsewhere.update(key for key in named if all(form.subject != at for form in self._forms[key]))
        return len(words)

    def _find(self, text: str) -> tuple[Naming, ...]:
        words = pieces(text)
        chosen: list[Naming] = []
        found = [*self._exact(text, words), *self._misspelt(text, words)]
        for _, naming in sorted(found, key=lambda one: (-one[1].certainty, -one[0], one[1].start)):
            if all(naming.end <= other.start or other.end <= naming.start for other in chosen):
                chosen.append(naming)
        return tuple(sorted(chosen))

    def _exact(self, text: str, words: list[Word]) -> Iterator[tuple[int, Naming]]:
        """With the number of letters that each matches."""
        for start, end, key in self._phrases.find(words):
            form, subjects = self._forms[key][0], self._owners(key)
            said = [word for word in words if start <= word.start < end]
            if not (re.search("[,;!?]", text[start:end]) or (form.rank and self._is_place(key, text, end))):
                certainty = self._certainty(text, said, form, key)
                if subjects[1:] and form.rank:
                    certainty = min(certainty, Certainty.LIKELY)
                yield len(key), Naming(start, end, _core_end(said, form.core), subjects, certainty)

    def _owners(self, key: str) -> tuple[int, ...]:
        return tuple(dict.fromkeys(form.subject for form in self._forms[key]))

    def _is_place(self, key: str, text: str, end: int) -> bool:
        """Whether a short form is the street's name, or one that many names have in them, such as the town's."""
        return _word_after(text, end).lower() in _STREETS or len(self._owners(key)) > NAMESAKES

    def _certainty(self, text: str, said: list[Word], form: _Form, key: str) -> Certainty:
        start, end = said[0].start, said[-1].end
        capital, bare = _is_capitalised(text, start), len(key) == form.core
        common = self._elsewhere[key] >= _EVERYDAY or key in _ORDINARY
        if form.rank == 0 and len(form.words) > 1:
            return Certainty.FIRM
        if form.rank == 3 or (form.rank == 2 and (common or not text[start].isupper())):
            return Certainty.DOUBTFUL
        commonplace = form.rank == 2 and all(map(self.is_everyday, form.words))  # "City Centre"
        if commonplace or (form.rank and bare and not _stands_alone(text, start, end, form)):
            alone = text[start].isupper() and not common and not _word_after(text, end).istitle()
            return Certainty.POSSIBLE if alone else Certainty.DOUBTFUL
        if common:
            return Certainty.LIKELY if capital and len(said) == len(form.words) else Certainty.DOUBTFUL
        if form.rank and bare and not (self._ample or capital):
            return Certainty.POSSIBLE
        return Certainty.FIRM if form.rank < 2 else Certainty.LIKELY

    def _misspelt(self, text: str, words: list[Word]) -> Iterator[tuple[int, Naming]]:
        """Runs of words, one of them unusual, that are nearly the core of a name."""
        for at, word in enumerate(words):
            if len(word.text) < 3 or not word.text.isalpha() or self.is_everyday(word.text):
                continue
            for first, last in product(range(max(at - 2, 0), at + 1), range(at + 1, min(at + 3, len(words)) + 1)):
                start, end = words[first].start, words[last - 1].end
                found = self._nearest("".join([one.text for one in words[first:last]]))
                if found and _word_after(text, end).lower() not in _STREETS:
                    (key, slips), owners = found, self._owners(found[0])
                    heads = _TAILS.intersection(parts(self.subjects[owners[0]].name))
                    tail = [one for one in takewhile(_among(heads), words[last:]) if one.text != "and"]
                    certainty = self._misspelling(key, slips, bool(tail), _is_capitalised(text, start))
                    yield len(key) - 2 * slips, Naming(start, tail[-1].end if tail else end, end, owners, certainty)

    def _misspelling(self, key: str, slips: int, headed: bool, capital: bool) -> Certainty:
        rank, rare = self._forms[key][0].rank, self._elsewhere[key] < _EVERYDAY
        if rank > 1 or not (headed or (rare and (capital or len(key) > 5))):
            return Certainty.DOUBTFUL  # "code" is one slip from "Cote"
        if slips > 1 + (len(key) > 8) or not (headed or self._ample or capital):
            return Certainty.POSSIBLE if capital and len(key) > 5 else Certainty.DOUBTFUL
        sure = len(self._owners(key)) == 1 and (headed or (capital and len(key) > 8))
        return Certainty.FIRM if sure else Certainty.LIKELY

    def _look_up(self, said: str) -> tuple[str, int] | None:
        """The core that some letters are a misspelling of, and the number of slips."""
        most = 1 if len(said) < 5 else 2 if len(said) < 9 else 3
        found = process.extractOne(said, self._cores.get(said[0], ()), scorer=OSA.distance, score_cutoff=most)
        return (found[0], int(found[1])) if found and found[1] else None


def _stands_alone(text: str, start: int, end: int, form: _Form) -> bool:
    """Whether a short form is used as a name, unlike "in Cambridge", "Peking duck" and "the university library"."""
    before, after = word_before(text, start), _word_after(text, end)
    goes_on = after.isalpha() and after.lower() not in _ORDINARY and not (after.islower() and _VERB.search(after))
    if after.lower() in HEADS:
        return True
    return not goes_on and (before == "the" or len(form.words) > 1 or (form.rank < 2 and before not in _TOWARDS))


def _is_capitalised(text: str, start: int) -> bool:
    return text[start].isupper() and not _OPENS_SENTENCE.search(text, max(0, start - 5), start)


def _among(texts: frozenset[str]) -> Callable[[Word], bool]:
    return lambda word: word.text in texts


def _word_after(text: str, end: int) -> str:
    return found[1] if (found := _NEXT_WORD.match(text, end)) else ""


def _forms(subject: int, name: str) -> Iterator[_Form]:
    whole = parts(name)[parts(name)[:1] == ("the",) :]
    spellings = (whole, tuple([_SPELLINGS.get(word, word) for word in whole]))
    for words in dict.fromkeys(spellings) if whole else ():
        size = next((at for at in range(len(words), 1, -1) if words[at - 1] not in _TAILS), 1)
        core, letters = words[:size], len("".join(words[:size]))
        for end in range(size, len(words) + 1):
            if end == len(words) or words[end - 1] != "and":
                yield _Form(subject, words[:end], letters, int(end < len(words)))
        if words[-3:] in (("bed", "and", "breakfast"), ("b", "and", "b")):
            yield from (
                _Form(subject, (*core, *head.split()), letters, 1) for head in ("b and b", "bed and breakfast")
            )
        for start, end in combinations(range(size + 1), 2):
            part = core[start:end]
            edges_fit = _FUNCTION_WORDS.isdisjoint((part[0], part[-1]))
            if len(part) < size and edges_fit and not _ORDINARY.issuperset(part):
                yield _Form(subject, part, len("".join(part)), 2 if start == 0 or size == 2 else 3)


def _core_end(said: list[Word], letters: int) -> int:
    for word in said:
        if (letters := letters - len(word.text)) <= 0:
            return word.end
    return said[-1].end
