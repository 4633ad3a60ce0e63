"""Finds the phrases such as "from Ely" and "for 3 people" that can move within their clause, or leave it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reparley.dialogue.lexicon import PLAIN, ROLES, word_set
from reparley.methods.phrases.clauses import VALUE, Clause
from reparley.methods.phrases.forms import find_frame
from reparley.methods.phrases.roles import Detail
from reparley.methods.phrases.utterance import Utterance

_PREPOSITIONS = {
    "origin": "(?:(?:leaving|departing) )?from",
    "destination": "(?:(?:going|heading) )?to",
    "place": "in|around|near",
    "date": "(?:(?:leaving|departing) )?on|for",
    "leave date": "(?:(?:leaving|departing) )?on|for",
    "start date": "starting(?: on| from)?",
    "time": "at|around",
    "leave time": "(?:(?:leaving|departing) )?(?:at|after|by)",
    "arrive time": "(?:arriving )?(?:by|at|before)",
    "people": "for",
    "person": "for",
    "stay": "for",
}
_COMPLETION = re.compile(r"\{\}(?: (?:people|person|nights?|days?|(?:part|side) of town|of town|area))?")
_NEXT = re.compile(
    r"$| (?:,|please|from|to(?= (?:the )?\{)|on|at|in|for|by|after|starting|leaving|going|arriving)\b"
)
_ORIGIN = re.compile("from|leav|depart")
_NOUNS = word_set("people person nights days ticket tickets seats room rooms")
_NEED_MORE = (ROLES | PLAIN) | word_set("""
    , close next live stop somewhere anywhere anything one search find book reserve fly travel visit shown held
""")
"""Words after which a clause cannot do without the phrase."""


class Adjunct(NamedTuple):
    """A value with its preposition."""

    detail: Detail
    start: int
    end: int
    follows: int
    """The end of the word before it."""
    verbal: bool
    """It has a participle, which also governs the phrases after it."""
    optional: bool
    """The clause is whole without it."""


def adjuncts(utterance: Utterance, clause: Clause) -> Iterator[Adjunct]:
    """Those of one clause, in order."""
    words, said = clause.words, clause.text.split(" ")
    frame = find_frame(clause.text)
    first = clause.word_at(frame.length) + 1 if frame else 1
    for detail in utterance.details_in(clause):
        at = next(at for at, word in enumerate(words) if word.start == detail.anchor.start)
        before, after = " ".join(said[:at]), " ".join(said[at:])
        lead = detail.role in _PREPOSITIONS and re.search(rf" (?:{_PREPOSITIONS[detail.role]})(?: the)?$", before)
        tail = _COMPLETION.match(after)
        if not (lead and tail and _NEXT.match(after, tail.end())):
            continue
        start, end = at - lead[0].count(" "), at + tail[0].count(" ")
        previous = said[start - 1]
        if start < first or previous.endswith("ed") or previous in ("looking", "and", "or"):
            continue
        named = frame is not None and previous not in _NEED_MORE and not previous.endswith("ing")
        booked = said[max(start - 2, 0)] in ("book", "reserve") and previous in ("it", "that")
        optional = previous == VALUE or named or booked or (frame is not None and previous in _NOUNS)
        if detail.role == "destination" and previous == VALUE and not _ORIGIN.search(clause.text):
            continue  # in "Ely to York", it is "to" that makes Ely the origin
        yield Adjunct(detail, words[start].start, words[end].end, words[start - 1].end, "ing" in lead[0], optional)
