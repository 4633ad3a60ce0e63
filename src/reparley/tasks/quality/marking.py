"""The paper's input: turns in one row of tokens, with special tokens for the length, each turn and its sender.

    xxlen 3 <s> xxtrn 1 xxsdr customer TEXT </s> </s> xxtrn 2 xxsdr helpdesk TEXT … </s>

The special tokens are numbers below -1, which no text can spell.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from reparley.dialogue.model import Dialogue, Turn, conversation
from reparley.errors import ReparleyError
from reparley.training.backbone import Backbone

MARKS = LENGTH, TURN, SENDER, BLANK = range(-2, -6, -1)
"""`xxlen`, `xxtrn`, `xxsdr`, and `xxblk` for an empty utterance."""

_SENDERS = {"user": "customer", "system": "helpdesk"}


class Window(NamedTuple):
    """As many of a dialogue's turns as the encoder reads at once."""

    tokens: list[int]
    spans: dict[int, tuple[int, int]]
    """Where the turns that it is to judge lie among the tokens, by their place in the dialogue."""
    start: int
    """Where `<s>` is."""


def endings(backbone: Backbone, texts: Sequence[str], most: int) -> list[list[int]]:
    """The last tokens of each text. A `</s>` that a user typed is only text."""
    options = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
    return [row[-most:] for row in backbone.tokenizer(list(texts), **options)["input_ids"]] if texts else []


class Marker:
    """Lays dialogues out in windows, with the special tokens or without."""

    def __init__(self, backbone: Backbone, *, marks: bool) -> None:
        self._backbone, self._marks, self._room = backbone, marks, backbone.tokens
        self._word = cache(lambda word: endings(backbone, [str(word)], self._room)[0])
        if len(frame := backbone.encode([("", "")])[0].ids) < 3:
            raise ReparleyError("this base has no tokens to put around and between texts, as BERT and RoBERTa have")
        self._open, self._between, self._close = frame[:1], frame[1:-1], frame[-1:]

    def ending(self, dialogue: Dialogue) -> Window:
        """The whole dialogue, or as much of its end as fits."""
        turns = self._turns(dialogue)
        return self._window(turns, self._fitting(turns, len(turns)), range(len(turns)))

    def windows(self, dialogue: Dialogue) -> Iterator[Window]:
        """Each turn is judged in one. In a long dialogue, they have the turns before and after them as context."""
        turns = self._turns(dialogue)
        end = len(turns)
        while end:
            read = self._fitting(turns, end + (end < len(turns)))
            if end - 1 not in read:
                read = self._fitting(turns, end)
            judged = range(read.start and min(read.start + len(read) // 4, end - 1), end)
            yield self._window(turns, read, judged)
            end = judged.start

    def singles(self, dialogue: Dialogue) -> Iterator[Window]:
        """Each turn by itself, as in the paper: `xxlen 3 xxtrn 1 xxsdr customer <s> ONE </s> </s> TWO </s>`."""
        for at, turn in enumerate(turns := conversation(dialogue.turns)):
            head = [*self._length(len(turns)), *self._heading(at, turn)]
            body = self._utterances(turn, self._between)[-max(1, self._room - len(head) - 2) :]
            tokens = [*head, *self._open, *body, *self._close]
            yield Window(tokens, {at: (len(head), len(tokens))}, len(head))

    def _length(self, turns: int) -> list[int]:
        return [LENGTH, *self._word(turns)] if self._marks else []

    def _heading(self, at: int, turn: Turn) -> list[int]:
        return [TURN, *self._word(at + 1), SENDER, *self._word(_SENDERS[turn.speaker])] if self._marks else []

    def _utterances(self, turn: Turn, between: list[int]) -> list[int]:
        rows = [row or [BLANK] * self._marks for row in endings(self._backbone, turn.text.split("\n"), self._room)]
        return [token for row in rows for token in (*between, *row)][len(between) :]

    def _turns(self, dialogue: Dialogue) -> list[list[int]]:
        """Each with its heading, and cut so that it fits into a window by itself."""
        turns, rows = conversation(dialogue.turns), []
        for at, turn in enumerate(turns):
            heading = self._heading(at, turn)
            room = self._room - self._frame(len(turns)) - len(self._between) - len(heading)
            rows.append([*heading, *self._utterances(turn, [])[-max(1, room) :]])
        return rows

    def _frame(self, turns: int) -> int:
        return len(self._length(turns)) + 2 - len(self._between)

    def _fitting(self, turns: list[list[int]], end: int) -> range:
        """The turns before `end` that fit, and one at least."""
        sizes = accumulate(
            len(turn) + len(self._between) for turn in reversed(turns[max(0, end - self._room) : end])
        )
        return range(max(0, end - max(1, sum(size <= self._room - self._frame(len(turns)) for size in sizes))), end)

    def _window(self, turns: list[list[int]], read: range, judged: range) -> Window:
        tokens, spans = [*self._length(len(turns)), *self._open], {}
        start = len(tokens) - 1
        for at in read:
            first = len(tokens)
            tokens += turns[at] + (self._close if at == read[-1] else self._between)
            if at in judged:
                spans[at] = first, len(tokens)
        return Window(tokens, spans, start)
