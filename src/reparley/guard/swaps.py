"""The guard on words that give way to their synonyms. Evidence may do so, but no value, negation or role."""

from collections.abc import Sequence, Set
from functools import lru_cache

from reparley.dialogue.edit import Edit, touches_span
from reparley.dialogue.lexicon import MEANINGFUL, NEGATIONS, QUANTITIES, QUESTIONS, ROLES, TIME_WORDS, word_set
from reparley.dialogue.model import Turn
from reparley.dialogue.words import parts

_HAVE_SYNONYMS = word_set("start starting pick about too much all")
_FIXED = (NEGATIONS | QUANTITIES | QUESTIONS | ROLES | TIME_WORDS | {"t"}) - _HAVE_SYNONYMS


def reject_swaps(
    turn: Turn, swaps: Sequence[Edit], label_words: Set[str], value_words: frozenset[str]
) -> str | None:
    """Why a turn may lose its labels by these swaps, or None. `label_words` are those of the dialogue's values."""
    for start, end, new in swaps:
        if touches_value(turn, start, end, label_words):
            return "value damaged"
        if new and could_be_value(new, label_words):
            return "new value"
        if reason := reject_synonym(turn.text[start:end], new, value_words):
            return reason
    return None


def touches_value(turn: Turn, start: int, end: int, label_words: Set[str]) -> bool:
    """Whether a stretch is in a span, or could be part of a value that has none."""
    return touches_span(turn, start, end) or could_be_value(turn.text[start:end], label_words)


def could_be_value(words: str, label_words: Set[str]) -> bool:
    """Whether each word is in one of the dialogue's values, as in "thank you" where a song has that name."""
    return all(map(label_words.__contains__, parts(words)))


@lru_cache(maxsize=1 << 12)
def reject_synonym(old: str, new: str, value_words: frozenset[str]) -> str | None:
    """Why one word or phrase can never stand in for another, or None."""
    lost, added = {*parts(old)} - {*parts(new)}, {*parts(new)} - {*parts(old)}
    if not parts(new) or not _is_wording(lost):
        return "evidence lost"
    if not _is_wording(added):
        return "new meaning"
    return "new value" if (added - MEANINGFUL) & value_words else None


def _is_wording(words: set[str]) -> bool:
    return _FIXED.isdisjoint(words) and all(map(str.isalpha, words))
