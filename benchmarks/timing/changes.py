"""Counts what an augmenter made of some user turns, by the same rules for reparley and for its peers."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from reparley import Dialogue

_WORD = re.compile(r"[^\W_]+")
_FACT = re.compile(
    r"\d+|\b(?:no|not|never|nothing|none|nope|without|cannot|one|two|three|four|five|six|seven|eight|nine|ten)\b"
    r"|n ?['’] ?t\b"
)


class UserTurn(NamedTuple):
    """An input: a user's text, and the values that its spans cover."""

    text: str
    values: tuple[str, ...]


class Counts(NamedTuple):
    """One timed run."""

    name: str
    seconds: float
    turns: int
    """User turns times the copies asked for, changed or not."""
    changed: int
    """Those whose words differ, case, spacing and punctuation aside."""
    words: int
    usable: int
    """Changed, with every span's value still there, ignoring case, and the same numbers and negations."""
    distinct: int
    """Usable, less turns whose text came earlier in the input and copies that repeat each other."""


def user_turns(dialogues: Iterable[Dialogue]) -> list[UserTurn]:
    return [
        UserTurn(turn.text, tuple(turn.text[span.start : span.end] for span in turn.spans))
        for dialogue in dialogues
        for turn in dialogue.turns
        if turn.speaker == "user"
    ]


def count(name: str, seconds: float, turns: Sequence[UserTurn], outputs: list[list[str]], copies: int) -> Counts:
    """Score the outputs of each turn. There are fewer than `copies` where the augmenter fell short."""
    changed = words = usable = distinct = 0
    seen: set[str] = set()
    for turn, texts in zip(turns, outputs, strict=True):
        sizes = [_words_changed(turn.text, text) for text in texts]
        kept = [text for text, size in zip(texts, sizes, strict=True) if size and _keeps_labels(turn, text)]
        changed, words, usable = changed + sum(map(bool, sizes)), words + sum(sizes), usable + len(kept)
        distinct += 0 if turn.text in seen else len(set(kept))
        seen.add(turn.text)
    return Counts(name, seconds, len(turns) * copies, changed, words, usable, distinct)


def _words_changed(before: str, after: str) -> int:
    matcher = SequenceMatcher(None, _WORD.findall(before.lower()), _WORD.findall(after.lower()), autojunk=False)
    return sum(max(b - a, d - c) for kind, a, b, c, d in matcher.get_opcodes() if kind != "equal")


def _keeps_labels(turn: UserTurn, text: str) -> bool:
    return all(value.lower() in text.lower() for value in turn.values) and _facts(text) == _facts(turn.text)


def _facts(text: str) -> Counter[str]:
    return Counter(fact.replace(" ", "") for fact in _FACT.findall(text.lower()))
