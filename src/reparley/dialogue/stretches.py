"""Tells whether a stretch of text overlaps any of some others, at a cost that hardly grows with their number."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from reparley.dialogue.model import Turn


class Stretches:
    """Starts and ends in one text. They may overlap each other."""

    __slots__ = ("_reach", "_starts")

    def __init__(self, stretches: Iterable[tuple[int, int]]) -> None:
        self._starts, self._reach = list[int](), [reach := 0]
        """`_reach[n]` is the furthest end among the first n."""
        for start, end in sorted(stretches):
            self._starts.append(start)
            self._reach.append(reach := end if end > reach else reach)

    @staticmethod
    def of(turn: Turn) -> "Stretches":
        """A turn's spans."""
        return Stretches([(span.start, span.end) for span in turn.spans])

    def touch(self, start: int, end: int) -> bool:
        """Whether any overlaps this one. An empty one touches those that it lies strictly inside."""
        count = bisect_left(self._starts, end)
        return count > 0 and self._reach[count] > start

    def hold(self, start: int, end: int) -> bool:
        """Whether any one has all of this inside it."""
        count = bisect_right(self._starts, start)
        return count > 0 and self._reach[count] >= end
