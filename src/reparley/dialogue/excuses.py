"""Tells the faults that a person would mend from labels that only put a value in other words.

Both keep methods away from a turn, since neither shows where its value is. Only the first are reported.
"""

import re

from rapidfuzz import fuzz

from reparley.dialogue.faults import Fault, held_forms
from reparley.dialogue.labels import Label
from reparley.dialogue.lexicon import word_set
from reparley.dialogue.mentions import find_mentions
from reparley.dialogue.model import DONTCARE, Dialogue, Span
from reparley.dialogue.source import Source
from reparley.dialogue.spoken.times import read_time
from reparley.dialogue.words import fold, parts, pieces

_ENDINGS = ("s", "es", "ly", "er", "ern", "ing")
_REFERENCES = word_set("same similar")
_GENERIC = word_set("the s hotel guesthouse guest house restaurant train station airport")
_MISSPELT = 85
"""The similarity, out of 100, from which two names are spellings of one."""


def real_faults(source: Source) -> list[Fault]:
    """The faults to tell the user of."""
    return [fault for fault in source.faults if not _is_excused(fault, source.dialogue)]


def _is_excused(fault: Fault, dialogue: Dialogue) -> bool:
    turn = dialogue.turns[fault.turn or 0]
    match fault.kind, fault.about:
        case "span-mismatch", Span(start=start, end=end, value=str(value)):
            return _is_whole(turn.text, start, end) and _stands_for(turn.text[start:end], value)
        case "state-disagrees", Label(domain=domain, slot=slot, value=value):
            return any(
                _same_name(value, form) or _shortens(form, value) for form in held_forms(turn, domain, slot) or ()
            )
        case "value-not-spoken", Label(turn=at, value=value):
            return any(_says_loosely(said.text, value) for said in reversed(dialogue.turns[: at + 1]))
    return False


def _is_whole(text: str, start: int, end: int) -> bool:
    """Whether a range is not empty and cuts no word."""
    return start < end and not any(0 < at < len(text) and text[at - 1 : at + 1].isalnum() for at in (start, end))


def _stands_for(said: str, value: str) -> bool:
    """As "any" does for `dontcare`, "the same day" for `tuesday`, and "moderately" for `moderate`."""
    if value == DONTCARE or not _REFERENCES.isdisjoint(parts(said)):
        return True
    if read_time(value):
        return bool(find_mentions(said, value))  # "after 9:45"
    return _core(said) == _core(value) or any(fold(said) == fold(value) + ending for ending in _ENDINGS)


def _core(name: str) -> str:
    """A name without the words that it may as well lack."""
    return ("".join([part for part in parts(name) if part not in _GENERIC]) or fold(name)).replace(
        "center", "centre"
    )


def _same_name(one: str, other: str) -> bool:
    """Whether they differ only by an article, a word such as "hotel", or a slip of spelling."""
    one, other = _core(one), _core(other)
    return one == other or (len(one) > 5 and (one + other).isalpha() and fuzz.ratio(one, other) >= _MISSPELT)


def _shortens(short: str, name: str) -> bool:
    return len(parts(short)) > 1 and _core(name).startswith(_core(short))


def _says_loosely(text: str, value: str) -> bool:
    if readings := read_time(value):  # "1515hrs", "10.30", "12 30"
        hour, minute = divmod(readings[0], 60)
        return re.search(rf"(?<![\d:])0?{hour}\s?\D?\s?{minute:02}(?!\d)", text) is not None
    words, size = [word.text for word in pieces(text) if word.text not in _GENERIC], len(parts(value))
    if fuzz.partial_ratio(_core(value), "".join(words), score_cutoff=_MISSPELT - 10) == 0:
        return False
    stretches = (words[at : at + length] for at in range(len(words)) for length in range(1, size + 2))
    return any(_same_name(" ".join(stretch), value) for stretch in stretches)
