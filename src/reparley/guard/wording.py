"""The guard on a turn that was reworded."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import filterfalse

from reparley.dialogue.edit import Edit
from reparley.dialogue.evidence import Wording
from reparley.dialogue.lexicon import MEANINGFUL, NEGATIONS, QUANTITIES
from reparley.dialogue.model import Turn
from reparley.dialogue.remembering import by_text

_TOKEN = re.compile(r"\w++(?:['’]\w++)*+|\S")
_ARTICLES = frozenset({"a", "an"})


def only_removes_free_words(edits: Sequence[Edit], wording: Wording) -> bool:
    """Whether each edit takes out one free word and one space, which needs no closer look."""
    text, free = wording
    for start, end, new in edits:
        word = text[start:end].strip(" ")
        at = start + (text[start : start + 1] == " ")
        nearest = bisect_left(free, (at,))
        if new or len(word) != end - start - 1 or (at, at + len(word), word) not in free[nearest : nearest + 1]:
            return False
    return True


def reject_wording(before: Turn, after: Turn, wording: Wording, value_words: frozenset[str]) -> str | None:
    """Why a reworded turn may no longer have its labels, or None. Only words that `wording` frees may go."""
    for was, now in zip(before.spans, after.spans, strict=True):
        if before.text[was.start : was.end] != after.text[now.start : now.end]:
            return "value damaged"
    known, fixed, evidence, quotas = _expect(before.text, wording)
    new = _TOKEN.findall(after.text.lower())
    for word in filterfalse(known.__contains__, new):
        if reason := _reject_new(word, value_words):
            return reason
    if (remaining := list(filter(fixed.__contains__, new))) != evidence:
        added = Counter(remaining) - Counter(evidence)
        if reason := next(filter(None, (_reject_new(word, value_words) for word in added)), None):
            return reason
        in_order = iter(remaining)
        if not all(word in in_order for word in evidence):
            return "evidence lost"
    return "evidence lost" if quotas and quotas - Counter(new) else None


@by_text(1 << 8)
def _expect(text: str, wording: Wording) -> tuple[set[str], set[str], list[str], Counter[str]]:
    """For all rewordings of a text: its words, those that are fixed, these in order, and the least of the rest."""
    old, free = _TOKEN.findall(text.lower()), [word.text.lower() for word in wording.free]
    known = {*old, *_ARTICLES}
    fixed = known.difference(free, _ARTICLES)
    # A word can be free in one place and evidence in another: "the table at the old mill".
    quotas = Counter([word for word in old if word not in fixed and word not in _ARTICLES]) - Counter(free)
    return known, fixed, list(filter(fixed.__contains__, old)), quotas


def _reject_new(word: str, value_words: frozenset[str]) -> str | None:
    if word in NEGATIONS or word.endswith(("n't", "n’t")):
        return "new negation"
    if word in QUANTITIES or (not word.isalpha() and any(map(str.isdigit, word))):
        return "new number"
    if word in value_words:
        return "new value"
    if word in MEANINGFUL or not word[0].isalpha():
        return "new meaning"
    return None
