"""The entity matching of DSTC11's baseline, which the paper keeps, without its list of aliases for Cambridge."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache

from rapidfuzz import fuzz, process

from reparley.dialogue.model import Subject, Turn, conversation

_THRESHOLD = 0.95
_TOKEN = re.compile(r"\w+")


class PaperMatcher:
    """All the subjects of the latest turn that mentions any; failing that, the best fuzzy match of any turn."""

    def __init__(self, subjects: Sequence[Subject]) -> None:
        self._names = {at: subject.name.lower() for at, subject in enumerate(subjects) if subject.name.strip()}
        self._closest = lru_cache(maxsize=1 << 14)(self._scores)

    def match(self, history: Sequence[Turn]) -> list[int]:
        texts = [turn.text.lower() for turn in reversed(conversation(history))]
        for text in texts:
            if named := list(self._closest(text, _THRESHOLD)):
                return named
        best, found = 0.0, []
        for text in texts:
            for subject, score in self._closest(text, best).items():
                if score > best:
                    best, found = score, [subject]
        return found

    def _scores(self, text: str, least: float) -> dict[int, float]:
        """The subjects whose names match better than `least`."""
        tokens, scores = _TOKEN.findall(text), {}
        windows = lru_cache(lambda size: [" ".join(tokens[at : at + size]) for at in range(len(tokens) - size + 1)])
        for subject, name in self._names.items():
            size = len(name.split())
            if name in (text if size > 1 else tokens):
                scores[subject] = 1.0
                continue
            # RapidFuzz's ratio is never below difflib's, so it can spare most of difflib's work.
            near = process.extract(
                name, windows(size + size // 5), scorer=fuzz.ratio, score_cutoff=100 * least, limit=None
            )
            if (score := max((SequenceMatcher(None, said, name).ratio() for said, *_ in near), default=0)) > least:
                scores[subject] = score
        return scores
