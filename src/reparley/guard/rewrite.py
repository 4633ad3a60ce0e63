"""The guard on the values of a turn that was said anew. What its other words mean is for `meaning` to judge."""

from reparley.dialogue.anchors import Anchors
from reparley.dialogue.edit import Rewrite
from reparley.dialogue.lexicon import MEANINGFUL
from reparley.dialogue.mentions import scan


def reject_rewrite(text: str, rewrite: Rewrite, anchors: Anchors, value_words: frozenset[str]) -> str | None:
    """Why a rewrite of `text` does not speak the same values, or None."""
    carried = [piece for piece in rewrite if not isinstance(piece, str)]
    for anchor in anchors.spoken:
        if (times := sum(start <= anchor.start and anchor.end <= end for start, end in carried)) != 1:
            return "value repeated" if times else "value lost"
    old, new = scan(text), scan(" | ".join(piece for piece in rewrite if isinstance(piece, str)))
    if new.times or new.dates or any(new.text[start:end].lower() != "one" for start, end, _ in new.numbers):
        return "new number"
    if (new.vocabulary - old.vocabulary - MEANINGFUL) & value_words:
        return "new value"
    return None
