"""The unit that is said anew and judged: a turn or one of its sentences, with the values that it speaks."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from reparley.dialogue.anchors import Anchor
from reparley.dialogue.edit import Rewrite, spell
from reparley.dialogue.model import Turn
from reparley.dialogue.source import Source
from reparley.dialogue.stretches import Stretches

_BREAK = re.compile(r"(?<=[.!?])(?<!\b[A-Za-z]\.)(?<!\b(?:Dr|Mr|Ms|St|vs)\.)(?<!\bMrs\.)\s+|\s*\n\s*")


class Passage(NamedTuple):
    """A stretch of a turn. Its anchors, and the stretches that its rewrites carry over, are offsets in `text`."""

    source: Source
    at: int
    """The turn's position."""
    start: int
    """Where `text` starts in the turn."""
    text: str
    anchors: tuple[Anchor, ...]

    @classmethod
    def whole(cls, source: Source, at: int) -> "Passage":
        """All of a turn that is in `source.anchors`."""
        return cls(source, at, 0, source.dialogue.turns[at].text, source.anchors[at].spoken)

    @property
    def turn(self) -> Turn:
        return self.source.dialogue.turns[self.at]

    def sentences(self) -> Iterator["Passage"]:
        """Its sentences, without the space between them. None ends inside a value."""
        values = Stretches(anchor[:2] for anchor in self.anchors)
        gaps = [gap.span() for gap in _BREAK.finditer(self.text) if not values.touch(*gap.span())]
        start = 0
        for end, following in (*gaps, (len(self.text), 0)):
            inside = self.anchors[bisect_left(self.anchors, (start,)) : bisect_left(self.anchors, (end,))]
            moved = tuple(a._replace(start=a.start - start, end=a.end - start) for a in inside)
            if start < end:
                yield self._replace(start=self.start + start, text=self.text[start:end], anchors=moved)
            start = following

    def spell(self, rewrite: Rewrite) -> str:
        """The text of one of its rewrites."""
        return spell(self.text, rewrite)
