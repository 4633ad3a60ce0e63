"""A turn that is being written: the state, then the result that is looked up, the act, and the utterance."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from reparley.formats.multiwoz.canonical import detokenised
from reparley.tasks.agent.notation import DB, SAY, Lesson
from reparley.tasks.agent.vocabulary import Vocabulary

_PHRASE, _REPEATS = 4, 3
"""A draft that has had the same few tokens so often is stuck, and is ended."""


class Request(NamedTuple):
    """A prompt. The rest must follow from it, so that like prompts need be answered only once."""

    prompt: str
    look_up: Callable[[str], str] | None = None
    """The result for a state that has been written."""
    barred: Collection[str] = ()
    """Symbols that are not to be written."""
    opening: str = ""
    """What it must begin with."""


class Draft:
    def __init__(self, request: Request, vocabulary: Vocabulary, end: int) -> None:
        self._look_up, self._vocabulary, self._end = request.look_up, vocabulary, end
        self._lesson, self._opening = Lesson(request.prompt), vocabulary.encode(request.opening)
        self._tokens: list[int] = []
        self.stating, self.saying = request.look_up is not None, False

    @property
    def acting(self) -> bool:
        return not (self.stating or self.saying)

    def add(self, token: int, *, pause: bool) -> int | None:
        """The token to feed next, or None at the end. With `pause`, the state is an end too."""
        token = self._opening.pop(0) if self._opening else token
        token = self._vocabulary.ids[SAY] if self.acting and token == self._end else token
        if token == self._end or (self.stating and token == self._vocabulary.ids[DB]) or self._is_stuck():
            return self.look_up() if self.stating and not pause else None
        self._tokens.append(token)
        self.saying |= self.acting and token == self._vocabulary.ids[SAY]
        return token

    def look_up(self) -> int:
        """Close the state, and give the token of its result."""
        assert self._look_up
        state, self._tokens, self.stating = self._vocabulary.decode(self._tokens), [], False
        self._lesson = self._lesson._replace(state=state, result=self._look_up(state))
        return self._vocabulary.ids[self._lesson.result]

    def lesson(self) -> Lesson:
        return self._lesson._replace(said=detokenised(self._vocabulary.decode(self._tokens)))

    def _is_stuck(self) -> bool:
        tokens, last = self._tokens, self._tokens[-_PHRASE:]
        return sum(tokens[at : at + _PHRASE] == last for at in range(len(tokens))) >= _REPEATS
