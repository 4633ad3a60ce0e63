"""Entity matching: which subjects of a knowledge base the user's last turn is about. Nothing is trained."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from reparley.dialogue.model import Subject, Turn, conversation
from reparley.dialogue.words import parts
from reparley.tasks.knowledge.namings import Mention, Namings

_SEVERAL = re.compile(r"\b(?:either|neither|both|which (?:one|place|of)|of (?:them|these|those))\b", re.IGNORECASE)
_REACH = 2
"""How many turns before a lone name its companions may be, if the question is about several."""
_POINTERS = ("the", "this", "that")
_CLAUSE_END = re.compile(r"[.!?;]\s|\b(?:but|however|so)\b", re.IGNORECASE)
_REFUSAL = re.compile(
    r"(?:\bun|n[o'’]t )(?:available|able|successful)\b|n[o'’]t work\b|\bfully booked\b", re.IGNORECASE
)


class Matcher:
    """Takes the subjects of the latest turn that names any, with three exceptions.

    A question about "the hotel" passes over other domains. A subject that is said to be unavailable gives way
    to the others of its turn. A question about "either" or "both" adds those named just before to a lone name.
    """

    def __init__(self, subjects: Sequence[Subject]) -> None:
        self._namings = Namings(subjects)
        self._domains = [subject.domain for subject in subjects]
        self._all = set(self._domains)
        self._by_word = {domain.lower(): domain for domain in self._all}

    def match(self, history: Sequence[Turn]) -> list[int]:
        """The positions of the subjects that the user's last turn is about; none if no turn names any."""
        if not (texts := [turn.text for turn in conversation(history)]):
            return []
        if asked := self._named(texts, len(texts) - 1):
            return list(dict.fromkeys(asked.values()))
        for domains in (self._pointed_at(texts[-1]), self._all):
            for at, named in self._backwards(texts, len(texts) - 1, domains):
                if len(named) == 1 and _SEVERAL.search(texts[-1]):
                    return self._with_companions(texts, at, named[0])
                return named
        return []

    def _pointed_at(self, question: str) -> set[str]:
        words = parts(question)
        domains = {self._by_word[word] for word in words if word in self._by_word}
        pointed = any(before in _POINTERS and word in self._by_word for before, word in pairwise(words))
        return domains if pointed else set()

    def _backwards(
        self, texts: Sequence[str], end: int, domains: Collection[str], start: int = 0
    ) -> Iterator[tuple[int, list[int]]]:
        """Each turn before `end` that names subjects of some domains, with those that it offers."""
        for at in reversed(range(start, end) if domains else ()):
            named = {
                m: subject for m, subject in self._named(texts, at).items() if self._domains[subject] in domains
            }
            if named:
                yield at, _offered(texts[at], named)

    def _with_companions(self, texts: Sequence[str], at: int, subject: int) -> list[int]:
        for _, earlier in self._backwards(texts, at, [self._domains[subject]], max(at - _REACH, 0)):
            if earlier != [subject]:
                return list(dict.fromkeys([*earlier, subject]))
        return [subject]

    def _named(self, texts: Sequence[str], at: int) -> dict[Mention, int]:
        return {mention: self._resolve(mention, texts, at) for mention in self._namings.find(texts[at])}

    def _resolve(self, mention: Mention, texts: Sequence[str], at: int) -> int:
        """A name that several share means the one that was last named in full."""
        for text in reversed(texts[:at] if mention.subjects[1:] else ()):
            for other in self._namings.find(text):
                if not other.subjects[1:] and other.subjects[0] in mention.subjects:
                    return other.subjects[0]
        return mention.subjects[0]


def _offered(text: str, named: dict[Mention, int]) -> list[int]:
    kept = [subject for m, subject in named.items() if not _is_refused(text, m)] if len(named) > 1 else ()
    return list(dict.fromkeys(kept or named.values()))


def _is_refused(text: str, mention: Mention) -> bool:
    cuts = [0, *(end.end() for end in _CLAUSE_END.finditer(text)), len(text)]
    return any(start <= mention.start < end and _REFUSAL.search(text, start, end) for start, end in pairwise(cuts))
