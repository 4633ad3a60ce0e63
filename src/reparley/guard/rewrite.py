"""The guard on the values of a turn that was said anew. What its other words mean is for `meaning` to judge."""

import re
from functools import lru_cache
from typing import NamedTuple

from reparley.dialogue.anchors import Anchor, Anchors
from reparley.dialogue.edit import Rewrite, spell
from reparley.dialogue.lexicon import MEANINGFUL, word_set
from reparley.dialogue.mentions import scan
from reparley.dialogue.words import lowered

_WORD = re.compile(r"\w+")
_NEGATIONS = word_set("not never nothing nobody nowhere none neither nor without cannot") | {
    f"{verb}nt" for verb in "do does did is are was were ca wo ai has have would could should".split()
}
_NOT = re.compile(r"n['’]t\b")
_NO = word_set("no nope nah")
_THERE = re.compile(r"\b(?:from|to) t?here\b")
"""A place that is given by pointing at it."""
_NAMING = word_set("name named call called title titled")


class _Marks(NamedTuple):
    """Whether a text has each sort of word that may neither come nor go."""

    negation: bool
    no: bool
    one: bool
    """No anchor holds it, as it is mostly a pronoun; but it can be a count."""
    there: bool


_NOUNS = ("negation", "negation", "number", "value")
"""What a reason calls each of the marks."""


@lru_cache(maxsize=1 << 10)
def _marks(text: str) -> tuple[_Marks, bool]:
    """And whether it tells that a value is a name which the user gives: "name it Grocery run"."""
    words = set(_WORD.findall(text := lowered(text)))
    negated = not words.isdisjoint(_NEGATIONS) or ("t" in words and bool(_NOT.search(text)))
    points = "here" in text and bool(_THERE.search(text))
    return _Marks(negated, not words.isdisjoint(_NO), "one" in words, points), not words.isdisjoint(_NAMING)


def reject_rewrite(text: str, rewrite: Rewrite, anchors: Anchors, value_words: frozenset[str]) -> str | None:
    """Why a rewrite of `text` does not speak the same values and negations, or None."""
    return _reject(text, tuple(rewrite), anchors.spoken, value_words)


@lru_cache(maxsize=1 << 8)
def _reject(text: str, rewrite: Rewrite, spoken: tuple[Anchor, ...], value_words: frozenset[str]) -> str | None:
    """Remembered, since a method asks before it proposes, and the pipeline asks again."""
    carried = [piece for piece in rewrite if not isinstance(piece, str)] if spoken else []
    for anchor in spoken:
        if (times := sum(start <= anchor.start and anchor.end <= end for start, end in carried)) != 1:
            return "value repeated" if times else "value lost"
    old, new = scan(text), scan(" | ".join([piece for piece in rewrite if isinstance(piece, str)]))
    if new.has_numerals and new.figures:
        return "new number"
    if (new.vocabulary & value_words) - old.vocabulary - MEANINGFUL:
        return "new value"
    (before, named), (after, names) = _marks(text), _marks(spell(text, rewrite))
    for noun, had, has in zip(_NOUNS, before, after, strict=True) if before != after else ():
        if had != has:
            return f"{noun} lost" if had else f"new {noun}"
    return "role lost" if spoken and named and not names else None
