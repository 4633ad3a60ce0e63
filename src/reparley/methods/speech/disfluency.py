"""Hesitations, restarts, self-corrections and mishearings. Here a turn's spans are all the values it speaks."""

import re
from collections.abc import Callable, Collection
from random import Random

from reparley.dialogue.edit import Edit
from reparley.dialogue.lexicon import NEGATIONS, QUANTITIES, negates, word_set
from reparley.dialogue.model import Span, Turn
from reparley.dialogue.spoken.heard import HESITATIONS, HOMOPHONES, RETRACTIONS
from reparley.dialogue.stretches import Stretches
from reparley.dialogue.words import Word, match_case, parts, word_before

_WORD = re.compile(r"(?<!\S)(?!n['’]t)[A-Za-z]+(?:['’][a-z]+)?(?=[.,!?;]*(?:\s|$))(?! n['’]t)")
_CLAUSE = re.compile(r"(?:^|(?<=[.,!?] ))[A-Za-z]")
_CORRECTING = re.compile(r"\b(?:i mean|make that|scratch that)\b", re.IGNORECASE)
_BEFORE_A_CHOICE = word_set("a an the some for to in on at from by about of and with like need want")
"""People hesitate where they have something to think of."""
_OPENERS = word_set("i i'm i'd we can could what what's how where is are do does that that's it let's please")


def hesitate(turn: Turn, rng: Random) -> list[Edit]:
    """Say "um" at the start of a clause, or before a word that takes thought."""
    text, spans = turn.text, Stretches.of(turn)
    places = [match.start() for match in _CLAUSE.finditer(text)]
    places += [end + 1 for _, end, word in _words(turn) if word in _BEFORE_A_CHOICE and _goes_on(text, end)]
    if not (places := [at for at in places if not spans.touch(at, at)]):
        return []
    at, sound = rng.choice(places), rng.choices(HESITATIONS, (5, 5, 1, 1, 1))[0]
    if at and text[at - 2].isalpha():
        return [Edit(at, at, f"{sound} ")]
    return _lead_in(turn, at, f"{match_case(sound, text[at])}, ")


def restart(turn: Turn, rng: Random) -> list[Edit]:
    """Break off after the first words of a clause, and begin it again."""
    text, words = turn.text, _words(turn)
    starts = []
    for n, (at, _, first) in enumerate(words):
        if first.lower() in _OPENERS and _CLAUSE.match(text, at):
            done = at - 1
            for start, end, word in words[n : n + 3]:
                if (
                    start != done + 1
                    or not _goes_on(text, end)
                    or negates(parts(word))
                    or word.lower() in QUANTITIES
                ):
                    break
                starts.append((at, done := end))
    if not starts:
        return []
    at, end = rng.choice(starts)
    return _lead_in(turn, at, text[at:end] + rng.choice((", ", ", ", "... ", ", uh, ")))


def correct(turn: Turn, slip: Callable[[Span, str], str | None], rng: Random) -> list[Edit]:
    """Say a wrong value, take it back and say the labelled one. After a "not", that could be read two ways."""
    text = turn.text
    if _CORRECTING.search(text):
        return []
    for span in rng.sample(turn.spans, len(turn.spans)):
        clause = text[max(text.rfind(mark, 0, span.start) for mark in ".,!?") + 1 : span.start]
        alone = text[span.start - 1 : span.start] in ("", " ") and word_before(text, span.start) not in ("a", "an")
        if (
            span.slot
            and alone
            and not negates(parts(clause))
            and (wrong := slip(span, text[span.start : span.end]))
        ):
            return [Edit(span.start, span.start, f"{wrong}, {rng.choice(RETRACTIONS)} ")]
    return []


def mishear(turn: Turn, value_words: Collection[str], rng: Random) -> list[Edit]:
    """Write one word as another that sounds the same."""
    edits = [
        Edit(start, end, match_case(wrong, word))
        for start, end, word in _words(turn)
        if (wrong := HOMOPHONES.get(word.lower())) and wrong not in value_words and word.lower() not in value_words
    ]
    return [rng.choice(edits)] if edits and len(turn.text.split()) > 4 else []


def _words(turn: Turn) -> list[Word]:
    """The whole words that are no part of a value."""
    spans = Stretches.of(turn)
    return [Word(*match.span(), match[0]) for match in _WORD.finditer(turn.text) if not spans.touch(*match.span())]


def _goes_on(text: str, end: int) -> bool:
    return text[end : end + 1] == " " and text[end + 1 : end + 2].isalnum()


def _lead_in(turn: Turn, at: int, said: str) -> list[Edit]:
    """Put words in front of a clause, whose first word loses its capital unless it may be a name."""
    first = next((word for start, _, word in _words(turn) if start == at), "I")
    if first.lower() in _OPENERS | NEGATIONS | {"yes", "thanks", "thank"} and first.istitle() and first[0] != "I":
        return [Edit(at, at + 1, said + first[0].lower())]
    return [Edit(at, at, said)]
