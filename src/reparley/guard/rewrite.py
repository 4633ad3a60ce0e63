"""The guard on the values of a turn that was said anew. What its other words mean is for `meaning` to judge."""

import re
from functools import lru_cache

from reparley.dialogue.anchors import Anchors
from reparley.dialogue.edit import Rewrite, spell
from reparley.dialogue.lexicon import MEANINGFUL
from reparley.dialogue.mentions import scan

_NEGATION = re.compile(
    r"""\b(?:not|never|nothing|nobody|nowhere|none|neither|nor|without|cannot)\b | n['’]t\b
      | \b(?:do|does|did|is|are|was|were|ca|wo|ai|has|have|would|could|should)nt\b""",
    re.IGNORECASE | re.VERBOSE,
)
_NO = re.compile(r"\b(?:no|nope|nah)\b", re.I)
_ONE = re.compile(r"\bone\b", re.I)
"""No anchor holds it, as it is mostly a pronoun; but it can be a count, so it neither comes nor goes."""
_THERE = re.compile(r"\b(?:from|to) t?here\b", re.I)
"""A place that is given by pointing at it."""
_NAMING = re.compile(r"\b(?:named?|call(?:ed)?|titled?)\b", re.I)
"""What tells that a value is a name which the user gives: "name it Grocery run"."""
_KEPT = ((_NEGATION, "negation"), (_NO, "negation"), (_ONE, "number"), (_THERE, "value"))


@lru_cache(maxsize=1 << 10)
def _kept_in(text: str) -> tuple[bool, ...]:
    return tuple(bool(words.search(text)) for words, _ in _KEPT)


def reject_rewrite(text: str, rewrite: Rewrite, anchors: Anchors, value_words: frozenset[str]) -> str | None:
    """Why a rewrite of `text` does not speak the same values and negations, or None."""
    carried = [piece for piece in rewrite if not isinstance(piece, str)]
    for anchor in anchors.spoken:
        if (times := sum(start <= anchor.start and anchor.end <= end for start, end in carried)) != 1:
            return "value repeated" if times else "value lost"
    old, new = scan(text), scan(" | ".join(piece for piece in rewrite if isinstance(piece, str)))
    if new.times or new.dates or any(new.text[start:end].lower() != "one" for start, end, _ in new.numbers):
        return "new number"
    if (new.vocabulary - old.vocabulary - MEANINGFUL) & value_words:
        return "new value"
    said = spell(text, rewrite)
    for (_, noun), had, has in zip(_KEPT, _kept_in(text), _kept_in(said), strict=True):
        if had != has:
            return f"{noun} lost" if had else f"new {noun}"
    if anchors.spoken and _NAMING.search(text) and not _NAMING.search(said):
        return "role lost"
    return None
