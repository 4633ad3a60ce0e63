"""Remembers a model's latest answers, since dialogues say the same sentences over and over."""

from collections.abc import Callable, Hashable, Sequence
from typing import Generic, TypeVar

In = TypeVar("In", bound=Hashable)
Out = TypeVar("Out")

_REMEMBERED = 50_000


class Memo(Generic[In, Out]):
    """A function of a batch that is run once for each distinct input, in bounded memory."""

    def __init__(self, run: Callable[[list[In]], Sequence[Out]], size: int = _REMEMBERED) -> None:
        self._run, self._size = run, size
        self._known: dict[In, Out] = {}

    def __call__(self, inputs: Sequence[In]) -> list[Out]:
        if len(self._known) > self._size:
            self._known = {}
        if new := [one for one in dict.fromkeys(inputs) if one not in self._known]:
            self._known.update(zip(new, self._run(new), strict=True))
        return [self._known[one] for one in inputs]
