"""The subjects that one turn names: the directory's firm names, and the weaker ones that a reader would accept."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA

from reparley.dialogue.model import Subject
from reparley.dialogue.subjects import HEADS, NAMESAKES, Certainty, Directory, Naming
from reparley.dialogue.words import parts, pieces

_LETTERS_PER_SLIP = 9
_INTRODUCED = re.compile(r"\b(?:called|named|recommend|suggest|(?:how|what) about) (?:the )?$", re.IGNORECASE)
_CLAUSE_START = re.compile(r"(?:^|[.!?,:]\s*|\byes )(?:the )?$", re.IGNORECASE)
_DESCRIBED = re.compile(r" (?:is|has|serves|offers)\b")
_LANDMARK = re.compile(r"['’]s? [A-Z]")
"""What follows "Queen" in "Queen's College"."""
_LIST_GAP = re.compile(r"\s*(?:,|,? ?(?:and|or))\s+(?:the )?", re.IGNORECASE)
_ITEM_END = re.compile(r"\s*(?:$|[.,!?]|(?:and|or)\b)")


class Mention(NamedTuple):
    """Where a turn names a subject."""

    start: int
    end: int
    subjects: tuple[int, ...]
    """More than one if they share the name; the likeliest first."""


class Namings:
    """Finds the mentions in a text, and remembers them."""

    def __init__(self, subjects: Sequence[Subject]) -> None:
        self._directory = Directory(subjects)
        self._names = [(words := parts(subject.name))[words[:1] == ("the",) :] for subject in subjects]
        shared = Counter(word for name in self._names for word in set(name))
        self._generic = HEADS | {word for word, count in shared.items() if count > NAMESAKES}
        self._by_first_word = defaultdict[str, list[int]](list)
        for at, name in enumerate(self._names):
            if len(name) > 1 and len("".join(name)) >= _LETTERS_PER_SLIP:
                self._by_first_word[name[0]].append(at)
        self.find = lru_cache(maxsize=1 << 14)(self._find)
        """In order. None overlaps another."""

    def _find(self, text: str) -> tuple[Mention, ...]:
        found = self._directory.find(text)
        firm = [Mention(n.start, n.end, n.subjects[:1]) for n in found if n.certainty == Certainty.FIRM]
        weak = [
            Mention(naming.start, naming.end, self._branches(text, naming))
            for naming in found
            if naming.certainty < Certainty.FIRM and self._is_credible(text, naming, firm)
        ]
        chosen: list[Mention] = []
        for mention in (*firm, *(mention for _, mention in sorted(self._nearly_whole(text))), *weak):
            if all(mention.end <= other.start or other.end <= mention.start for other in chosen):
                chosen.append(mention)
        return tuple(sorted(chosen))

    def _nearly_whole(self, text: str) -> Iterator[tuple[int, Mention]]:
        """Whole names with slips after their first word, as in "Bridge Gue House", and the number of slips."""
        words = pieces(text)
        for at, word in enumerate(words):
            for subject in self._by_first_word.get(word.text, ()):
                size, name = len(self._names[subject]), "".join(self._names[subject])
                most = round(len(name) / _LETTERS_PER_SLIP)
                for end in range(at + max(size - 1, 2), min(at + size + 1, len(words)) + 1):
                    said = "".join([one.text for one in words[at:end]])
                    if (slips := OSA.distance(said, name, score_cutoff=most)) <= most:
                        yield slips, Mention(word.start, words[end - 1].end, (subject,))

    def _is_credible(self, text: str, naming: Naming, firm: Sequence[Mention]) -> bool:
        said, name = parts(text[naming.start : naming.end]), self._names[naming.subjects[0]]
        if naming.certainty == Certainty.LIKELY or (len(said) > 1 and said[-1] in HEADS):  # "Holiday Inn"
            return True
        if naming.subjects[1:]:  # a chain's name, which all its branches begin with
            return len(said) > 1 and all(self._names[one][: len(said)] == said for one in naming.subjects)
        if naming.end - naming.start < 3 or _LANDMARK.match(text, naming.end):
            return False
        if naming.certainty == Certainty.POSSIBLE and set(name) - self._generic == set(said):  # "Zizzi", in a town
            return not all(map(self._directory.is_everyday, said))
        return OSA.distance(said[0], name[0]) <= 1 and _is_used_as_name(text, naming, firm)

    def _branches(self, text: str, naming: Naming) -> tuple[int, ...]:
        """Of the subjects that share a name, those whose other words are in the turn too, as in an address."""
        if not naming.subjects[1:]:
            return naming.subjects
        said = set(parts(text))
        return tuple(one for one in naming.subjects if said.issuperset(self._names[one])) or naming.subjects


def _is_used_as_name(text: str, naming: Naming, firm: Sequence[Mention]) -> bool:
    """Whether words are described, introduced or listed as a name is: "Ask is", "called ask", "Cote, ask or"."""
    lead = text, max(naming.start - 20, 0), naming.start
    if _DESCRIBED.match(text, naming.end):
        return bool(_CLAUSE_START.search(*lead) or _INTRODUCED.search(*lead))
    listed = any(_LIST_GAP.fullmatch(text, min(naming.end, one.end), max(naming.start, one.start)) for one in firm)
    return bool(_ITEM_END.match(text, naming.end) and (listed or _INTRODUCED.search(*lead)))
