"""The guard on a turn that was reworded."""

import re
from collections import Counter

from reparley.dialogue.evidence import Wording
from reparley.dialogue.lexicon import MEANINGFUL, NEGATIONS, QUANTITIES
from reparley.dialogue.model import Turn

_TOKEN = re.compile(r"\w+(?:['’]\w+)*|\S")
_ARTICLES = frozenset({"a", "an"})


def reject_wording(before: Turn, after: Turn, wording: Wording, value_words: frozenset[str]) -> str | None:
    """Why a reworded turn may no longer have its labels, or None. Only words that `wording` frees may go."""
    for was, now in zip(before.spans, after.spans, strict=True):
        if before.text[was.start : was.end] != after.text[now.start : now.end]:
            return "value damaged"
    old, new = _TOKEN.findall(before.text.lower()), _TOKEN.findall(after.text.lower())
    free = [word.text.lower() for word in wording.free]
    known = set(old)
    for word in new:
        if word not in known and word not in _ARTICLES and (reason := _reject_new(word, value_words)):
            return reason
    open_to_change = _ARTICLES.union(free)
    evidence = [word for word in old if word not in open_to_change]
    remaining = [word for word in new if word not in open_to_change and word in known]
    if remaining != evidence:
        added = Counter(remaining) - Counter(evidence)
        if reason := next(filter(None, (_reject_new(word, value_words) for word in added)), None):
            return reason
        in_order = iter(remaining)
        if not all(word in in_order for word in evidence):
            return "evidence lost"
    # A word can be free in one place and evidence in another: "the table at the old mill".
    if any(old.count(word) - new.count(word) > free.count(word) for word in free if word not in _ARTICLES):
        return "evidence lost"
    return None


def _reject_new(word: str, value_words: frozenset[str]) -> str | None:
    if word in NEGATIONS or word.endswith(("n't", "n’t")):
        return "new negation"
    if word in QUANTITIES or any(map(str.isdigit, word)):
        return "new number"
    if word in value_words:
        return "new value"
    if word in MEANINGFUL or not word[0].isalpha():
        return "new meaning"
    return None
