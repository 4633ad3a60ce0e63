"""Keeps a passage's values through a model that rewrites it, and finds them again in what comes back."""

import re
from collections.abc import Sequence

from reparley.dialogue.edit import Rewrite
from reparley.guard.passage import Passage


def restore(passage: Passage, text: str, forms: Sequence[str] | None = None) -> Rewrite:
    """`text` as a rewrite that carries over each value that it speaks. The guard tells of any that it lacks.

    `forms` are patterns for how the values stand in `text`, where that is not as in the passage.
    """
    spoken = [passage.text[anchor.start : anchor.end] for anchor in passage.anchors]
    forms = forms or [r"\s*".join(map(re.escape, value.split())) for value in spoken]
    found: list[tuple[int, int, int]] = []
    for number in sorted(range(len(forms)), key=lambda number: -len(forms[number])):  # "York" after "New York"
        pattern = rf"(?<![^\W_])(?<!\d[.,:])(?:{forms[number]})(?![^\W_]|[.,:]\d)"
        mentions = (mention.span() for mention in re.finditer(pattern, text, re.IGNORECASE))
        free = [(a, b) for a, b in mentions if not any(a < end and start < b for start, end, _ in found)]
        awaited = forms[number + 1 :].count(forms[number])
        found += [(*mention, number) for mention in (free[:1] if awaited else free)]
    rewrite: list[str | tuple[int, int]] = []
    done = 0
    for start, end, number in sorted(found):
        rewrite += (text[done:start], passage.anchors[number][:2])
        done = end
    return tuple(filter(None, (*rewrite, text[done:])))
