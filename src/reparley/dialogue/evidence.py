"""Sorts the words of a user's turn into the evidence for its labels and the words that may change."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reparley.dialogue.labels import PSEUDO_SLOTS, Label
from reparley.dialogue.lexicon import ANSWERS, FILLERS, MEANINGFUL, NEGATIONS, PLAIN, word_set
from reparley.dialogue.mentions import scan
from reparley.dialogue.model import DONTCARE, Dialogue, Turn
from reparley.dialogue.words import Phrases, Word, parts

# Letters between spaces, so no part of "don't", "do n't", "one-way" or "5pm".
_LONE_WORD = re.compile(r"(?<!\S)(?<!- )[A-Za-z]+(?=[.,!?;]*(?:\s|$))(?! n['’]t| ['’-])")
_SENTENCE = re.compile(r"[^\s.!?][^.!?]*")
_ASKING = word_set("is are was were do does did have has can could would will shall should")
_ANSWERING = word_set("affirm affirm_intent negate negate_intent select thank_you thank goodbye bye")


class Wording(NamedTuple):
    """A user's turn as a method that edits words sees it."""

    text: str
    free: tuple[Word, ...]
    """The words, as written, that carry no label. A method may change or drop them, or insert before them."""


def wordings(dialogue: Dialogue, labels: list[Label]) -> dict[int, Wording]:
    """By position, the user's turns that have a free word."""
    values: Phrases[None] = Phrases()
    value_words: set[str] = set()
    for value in {label.value for label in labels}:
        values.add(value, None)
        value_words.update(parts(value))
    value_words.update(*map(parts, {label.slot for label in labels}))
    taboo = MEANINGFUL | (value_words - PLAIN)
    spoken = {at: turn for at, turn in enumerate(dialogue.turns) if turn.speaker == "user"}
    told = {at for at, turn in spoken.items() if _acts_tell_all(turn)}
    stated: dict[int, dict[tuple[str, str], list[str]]] = {at: {} for at in spoken}
    for at, holder, domain, slot, value, _ in labels:
        if at in spoken and (holder == "act" or (holder == "state" and at not in told)):
            stated[at].setdefault((domain, slot), []).append(value)

    found, indifferent = {}, set[tuple[str, str]]()
    for at, turn in spoken.items():
        said, known = scan(turn.text), len(indifferent)
        indifferent.update([(s.domain, k) for s in turn.states for k, v in s.values.items() if DONTCARE in v])
        spanned = {turn.text[span.start : span.end] for span in turn.spans}
        in_other_words = len(indifferent) > known or not all(
            not spanned.isdisjoint(forms) or any(map(said.find, forms)) for forms in stated[at].values()
        )
        allowed = _allowed(turn, in_other_words)
        if not (eligible := (said.vocabulary if allowed is None else said.vocabulary & allowed) - taboo):
            continue
        taken = [(span.start, span.end) for span in turn.spans]
        taken += [mention[:2] for mention in (*values.find(said.words), *said.times, *said.numbers)]
        if free := tuple(_free_words(turn.text, [word for word in said.words if word.text in eligible], taken)):
            found[at] = Wording(turn.text, free)
    return found


def _acts_tell_all(turn: Turn) -> bool:
    """Corpora with canonical values label every act, so a new state value without one was carried over."""
    return any(act.canonical is not None for act in turn.acts)


def _allowed(turn: Turn, in_other_words: bool) -> frozenset[str] | None:
    """The only words that can be free, where a label's evidence could be any of the others."""
    if in_other_words or any(DONTCARE in act.values for act in turn.acts):
        return FILLERS  # "just me", "nothing fancy", "you choose"
    if any(act.name in _ANSWERING for act in turn.acts):
        vocabulary = scan(turn.text).vocabulary
        plainly = not (vocabulary.isdisjoint(ANSWERS) and vocabulary.isdisjoint(NEGATIONS))
        return PLAIN if plainly else FILLERS - {"please"}  # "that will do", "please go ahead"
    only_values = turn.acts and all(act.values and act.slot not in PSEUDO_SLOTS for act in turn.acts)
    asks = turn.intent or "?" in turn.text or any(state.requested for state in turn.states)
    return None if only_values and _acts_tell_all(turn) and not asks else PLAIN


def _free_words(text: str, words: list[Word], taken: list[tuple[int, int]]) -> Iterator[Word]:
    """Those of `words` that stand alone in a sentence of some length, clear of the stretches that are taken."""
    covered: set[int] = set()
    for start, end in taken:
        covered.update(range(max(start, 0), min(end, len(text))))
    sentences, first, last, brief = _SENTENCE.finditer(text), 0, 0, False
    for start, end, word in words:
        while last <= start:
            sentence = next(sentences)
            (first, last), brief = sentence.span(), len(sentence[0].split(maxsplit=2)) < 3
        if brief or not _LONE_WORD.match(text, start, last + 4):
            continue
        written, opens = text[start:end], start == first
        is_name = not opens and written != word and word != "i"
        gives_role = word not in PLAIN and (start - 2 in covered or end + 1 in covered)
        if not (is_name or gives_role or (opens and word in _ASKING)) and covered.isdisjoint(range(start, end)):
            yield Word(start, end, written)
