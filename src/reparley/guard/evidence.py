"""The cheap half of the guard on meaning: what can be told of a rewrite from its words alone."""

import re
from enum import Enum, auto

from reparley.dialogue.anchors import Anchor, Anchors
from reparley.dialogue.edit import Rewrite
from reparley.dialogue.lexicon import AUXILIARIES
from reparley.dialogue.mentions import scan
from reparley.dialogue.remembering import by_text
from reparley.dialogue.states import asked_slots
from reparley.guard.cues import Cues, read_cues
from reparley.guard.passage import Passage
from reparley.guard.rewrite import reject_rewrite
from reparley.guard.skeleton import same_skeleton
from reparley.guard.tone import reject_tone
from reparley.guard.vocabulary import DISPENSABLE, HINTS, WANTING

_AUXILIARY = f"(?:{'|'.join(sorted(AUXILIARIES))})"
_HABITS = {
    # "Can you help me?" comes back as "I would like to help you", and "Book it" as "You can book it".
    "speakers swapped": (
        rf"(?<!\S)(?!(?:{_AUXILIARY}|thank|if|whether|want|need) )\S+ you\b",
        r"\b(?:i|i \w+|want to|need to) (?:help|assist|give|provide|tell|(?:make a )?(?:recommend|suggest))",
        r"\b(?:your|they|he|she)\b",
        r"(?<!do )\byou have\b(?! been)",
        r"\bi (?:can|could)\b",
    ),
    "garbled": (
        r"\b(?:is|am|are|be|has|will|the|an?|of|to|in|on|at|for|with|and|that|i)(?: [.!?])? \.$",
        r"\b(?:will|would|should|can|does|has) (?:all|everything|good|great|fine)\b",
        r"\b(\w+(?: \w+)?) (?:[,.!] )?\1\b",
        r"\b(?:i|we|you) (?:am|are) (?:not )?(?:an?|the|at|in|on|to)\b",
        r"\b(?:want|need)(?: to)? (?:be|do)\b",
        r"\bis one\b",
        r"\beverything (?:your|the|of)\b",
        r"\bnot thank\b",
        r"\bhere\b",
        r"\bwish (?!to\b)|\bwant to (?:want|prefer|need)\b",
        r"\b(?:need|needed|want) (?:it )?(?:all|everything)\b|\bam sure\b",
        r"\ban [^aeiouh#]|\ba [aei]",
    ),
}
"""By reason, turns of phrase that a model may keep but not bring in."""
_INVERTED = re.compile(rf"[.,!?] (?:and |also )?{_AUXILIARY} |\bknow if |\bwhether ")
_WHO_DOES = re.compile(r"\b(?:can|could|may|would|will) (i|we|you) (?:please |also )?(\w+)")
_IDENTIFIER = re.compile(r"[\w.+-]+@[\w.-]*\w|\b(?:https?://|www\.)\S*\w")
"""An e-mail or web address is a value, labelled or not."""


class Latitude(Enum):
    """How far a rewrite may stray from its original's words."""

    FREE = auto()
    """Any word that is no cue may change."""
    STRICT = auto()
    """No word of substance may come or go, but for its everyday equivalents."""
    CLOSE = auto()
    """Small words and the order of words are held too."""


def reject_words(passage: Passage, rewrite: Rewrite, value_words: frozenset[str], latitude: Latitude) -> str | None:
    """Why the words of a rewrite no longer bear out the passage's labels, or None."""
    if reason := reject_rewrite(passage.text, rewrite, Anchors(passage.anchors, ()), value_words):
        return reason
    old, new = _original(passage.text, passage.anchors), read_cues(passage.text, rewrite, passage.anchors)
    return (
        _changed_cue(old, new)
        or _lost_evidence(passage, old, new)
        or _value_from_elsewhere(passage, rewrite)
        or _changed_identifier(passage, rewrite)
        or reject_tone(passage.source, passage.at, passage.text, passage.spell(rewrite))
        or (_drift(old, new) if latitude is not Latitude.FREE else None)
        or ("garbled" if latitude is Latitude.CLOSE and not same_skeleton(old.words, new.words) else None)
    )


@by_text(1 << 8)
def _original(text: str, anchors: tuple[Anchor, ...]) -> Cues:
    return read_cues(text, [(0, len(text))], anchors)


def _changed_cue(old: Cues, new: Cues) -> str | None:
    if old.negated != new.negated:
        return "negation changed"
    if changed := old.ideas.keys() ^ new.ideas.keys():
        return f"{min(changed)[0]} changed"
    for value, was in old.roles.items():
        now = new.roles[value]
        if was[:2] != now[:2] or (was.verb and now.verb and was.verb != now.verb):
            return "role changed"
    return "question changed" if old.asks != new.asks else None


def _lost_evidence(passage: Passage, old: Cues, new: Cues) -> str | None:
    """Where a label is said in words that cannot be located, as in "nothing fancy" or a request, all must stay."""
    turn, unspoken = passage.turn, passage.source.anchors[passage.at].unspoken
    requests = asked_slots(turn) or any(state.requested for state in turn.states)
    if (unspoken or requests) and old.substance.keys() - new.substance.keys() - DISPENSABLE:
        return "evidence lost"
    gone, come = set(old.tokens).difference(new.tokens), set(new.tokens).difference(old.tokens)
    recounted = any(f"{word}s" in come for word in gone) or any(f"{word}s" in gone for word in come)
    return "evidence lost" if unspoken and (recounted or HINTS & gone) else None


def _value_from_elsewhere(passage: Passage, rewrite: Rewrite) -> str | None:
    """A model that sees earlier turns may spell out what "there" or "it" stood for."""
    old, new = scan(passage.text), scan(passage.spell(rewrite))
    added = new.vocabulary - old.vocabulary
    names = {label.value for label in passage.source.labels if " " in label.value} if added else ()
    return "new value" if any(new.find(name) and not old.find(name) for name in names) else None


def _changed_identifier(passage: Passage, rewrite: Rewrite) -> str | None:
    old, new = (set(_IDENTIFIER.findall(text)) for text in (passage.text, passage.spell(rewrite)))
    return "value lost" if old - new else None


def _drift(old: Cues, new: Cues) -> str | None:
    if new.substance - old.substance or new.ideas - old.ideas:
        return "word added"
    if old.substance.keys() - new.substance.keys() - DISPENSABLE:
        return "word lost"
    for value, was in old.roles.items():
        if was.verb != new.roles[value].verb or len({was.link, new.roles[value].link} - {""}) > 1:
            return "role changed"
    if (_wants(old) and not _requests(new)) or (_wants(new) and not _requests(old)):
        return "request changed"
    before, after = (f". {' '.join(cues.tokens)} ." for cues in (old, new))
    if old.asks and bool(_INVERTED.search(before)) != bool(_INVERTED.search(after)):
        return "question changed"
    was_asked, is_asked = ({verb: who for who, verb in _WHO_DOES.findall(text)} for text in (before, after))
    if any(is_asked.get(verb, who) != who for verb, who in was_asked.items()):
        return "speakers swapped"
    for reason, habits in _HABITS.items():
        if any({*re.findall(habit, after)} - {*re.findall(habit, before)} for habit in habits):
            return reason
    return None


def _wants(cues: Cues) -> bool:
    return "find" in cues.substance or "know" in cues.tokens or not WANTING.isdisjoint(cues.tokens)


def _requests(cues: Cues) -> bool:
    return _wants(cues) or not {"please", "can", "could", "get"}.isdisjoint(cues.tokens)
