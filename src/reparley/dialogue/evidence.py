"""Sorts the words of a user's turn into the evidence for its labels and the words that may change."""

import re
from typing import NamedTuple

from reparley.dialogue.labels import PSEUDO_SLOTS, Label
from reparley.dialogue.lexicon import ANSWERS, AUXILIARIES, FILLERS, MEANINGFUL, NEGATIONS, PLAIN, word_set
from reparley.dialogue.mentions import scan
from reparley.dialogue.model import DONTCARE, Dialogue, Turn
from reparley.dialogue.names import find_names, find_periods
from reparley.dialogue.remembering import by_text
from reparley.dialogue.stretches import Stretches
from reparley.dialogue.words import Word, new_word, parts

# Letters between spaces, so no part of "don't", "do n't", "one-way" or "5pm"; nor of "in the morning" or "a few";
# nor a word of "get there by" or "get in by", which tells an arrival from a departure.
_LONE_WORD = re.compile(
    r"""(?<!\S)(?<!-\ ) [A-Za-z]++ (?=[.,!?;]*+(?!\S))
    (?<!do\ so)(?<!think\ so)(?<!hope\ so)(?<!guess\ so)(?<!suppose\ so)(?<![Tt]hank\ you)(?<![Nn]ot\ really)
    (?!(?:(?<=\bget)|(?<=\bbe))\ there\b)(?!(?<=\bget)\ in\b)
    (?!\ (?:n['’]t|['’-]|(?:morning|afternoon|evening|hundred|thousand|million|few|couple|day|date|night)\b))""",
    re.VERBOSE,
)
_SENTENCE = re.compile(r"[^\s.!?][^.!?]*+")
_ANSWERING = word_set("affirm affirm_intent negate negate_intent select thank_you thank goodbye bye")
_OUTRIGHT = re.compile(rf"\b(?:{'|'.join(sorted(ANSWERS | NEGATIONS))})\b")
_ASSENT_FILLERS = FILLERS - {"please"}
_NO_DEGREE = FILLERS - word_set("very quite really so")
"""Where a value is said in other words, a degree may be part of it: "not very costly" is moderate."""


class Wording(NamedTuple):
    """A user's turn as a method that edits words sees it."""

    text: str
    free: tuple[Word, ...]
    """The words, as written, that carry no label. A method may change or drop them, or insert before them."""


def wordings(
    dialogue: Dialogue, labels: list[Label], grounds: dict[int, list[tuple[int, int]]] | None = None
) -> dict[int, Wording]:
    """By position, the user's turns that have a free word."""
    values = {label.value for label in labels}
    taboo = set[str]().union(*map(parts, values | {label.slot for label in labels})) - PLAIN
    phrases = [value for value in values if not PLAIN.isdisjoint(parts(value))]
    in_other_words = _turns_in_other_words(dialogue, labels)
    found = {}
    for at, turn in enumerate(dialogue.turns):
        if turn.speaker != "user":
            continue
        text, allowed = turn.text, _NO_DEGREE if at in in_other_words else _allowed(turn)
        words = _loose_words(text, allowed)
        if allowed is None:  # no other set of allowed words has any that is taboo
            words = [word for word in words if word.text.lower() not in taboo]
        if words:
            taken = [(span.start, span.end) for span in turn.spans]
            taken += grounds.get(at, ()) if grounds else ()
            if phrases:  # "the" is plain, but not in "the old mill"
                taken += _mentions_among(text, words, phrases)
            if not turn.acts:
                taken += [found[:2] for found in (*find_names(text), *find_periods(text))]
            if allowed is None and len(turn.spans) < len(turn.acts):  # for the words beside "four" or "economy"
                taken += [
                    at for value in {v for act in turn.acts for v in act.values} for at in scan(text).find(value)
                ]
            if free := _clear_of(words, taken) if taken else words:
                found[at] = Wording(text, tuple(free))
    return found


def _turns_in_other_words(dialogue: Dialogue, labels: list[Label]) -> set[int]:
    """The user's turns with a value that they do not speak as it is: "just me", "nothing fancy", "you choose"."""
    turns, stated = dialogue.turns, dict[tuple[int, str, str], list[str]]()
    for at, holder, domain, slot, value, _ in labels:
        if (
            holder in ("act", "state")
            and turns[at].speaker == "user"
            and (holder == "act" or not _acts_tell_all(turns[at]))
        ):
            stated.setdefault((at, domain, slot), []).append(value)
    found = set()
    for (at, _, _), forms in stated.items():
        turn = turns[at]
        for span in turn.spans:
            if turn.text[span.start : span.end] in forms:
                break
        else:
            if not any(map(scan(turn.text).find, forms)):
                found.add(at)
    indifferent: dict[tuple[str, str], int] = {}
    for at, turn in enumerate(turns):
        for state in turn.states:
            for slot, forms_held in state.values.items():
                if DONTCARE in forms_held:
                    indifferent.setdefault((state.domain, slot), at)
    return found.union(indifferent.values())


def _acts_tell_all(turn: Turn) -> bool:
    """Corpora with canonical values label every act, so a new state value without one was carried over."""
    return bool(turn.acts) and turn.acts[0].canonical is not None


def _allowed(turn: Turn) -> frozenset[str] | None:
    """The only words that can be free, where a label's evidence could be any of the others."""
    only_values, answers = _acts_tell_all(turn), False
    for act in turn.acts:
        if DONTCARE in act.values:
            return FILLERS
        answers = answers or act.name in _ANSWERING
        only_values = only_values and bool(act.values) and act.slot not in PSEUDO_SLOTS
    if answers:  # "that will do" and "please go ahead" have no word that says yes outright
        return PLAIN if _OUTRIGHT.search(turn.text.lower()) else _ASSENT_FILLERS
    if only_values and not (turn.intent or "?" in turn.text or any(state.requested for state in turn.states)):
        return None
    return PLAIN


@by_text(1 << 12)
def _loose_words(text: str, allowed: frozenset[str] | None) -> list[Word]:
    """The allowed words that stand alone in a sentence of some length, and neither name nor ask anything."""
    words = []
    for sentence in _SENTENCE.finditer(text):
        first, last = sentence.span()
        if len(sentence[0].split(None, 2)) < 3:
            continue
        for match in _LONE_WORD.finditer(text, first, last):
            word = (written := match[0]).lower()
            if word in MEANINGFUL if allowed is None else word not in allowed:
                continue
            start, end = match.span()
            asks_or_names = word in AUXILIARIES if start == first else written != word and word != "i"
            glued = end == last and text[end + 1 : end + 2].isalnum()  # "a.m."
            if not (asks_or_names or glued):
                words.append(new_word((start, end, written)))
    return words


def _mentions_among(text: str, words: list[Word], phrases: list[str]) -> list[tuple[int, int]]:
    lowered, found = text.lower(), []
    for value in phrases:
        for part in parts(value):
            if part[:3] not in lowered:
                break
        else:
            if any(word.text.lower() in PLAIN and word.text.lower() in parts(value) for word in words):
                found += scan(text).find(value)
    return found


def _clear_of(words: list[Word], taken: list[tuple[int, int]]) -> list[Word]:
    """The words that are outside every value and, unless they are plain, not beside one."""
    touch, ends, clear = Stretches(taken).touch, {end for _, end in taken}, []
    for word in words:
        start, end, written = word
        if start - 1 in ends and written in ("a", "an"):
            continue  # without it, the noun of "Is [Allenbell] a guesthouse?" would join the name
        margin = 0 if written.lower() in PLAIN else 2
        if not touch(start - margin, end + margin):
            clear.append(word)
    return clear
