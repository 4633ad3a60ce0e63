"""An utterance as the words that are tagged, and as the encoder's tokens for those."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple

from reparley.dialogue.model import Dialogue
from reparley.dialogue.words import UNSPACED
from reparley.formats.conll.layout import NAME as CONLL
from reparley.formats.conll.layout import LineError, detect, read_sentence
from reparley.formats.wire import note
from reparley.training.backbone import Backbone

Range = tuple[int, int]

_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0dff\ufe0f"
_THAI = "\u0e00-\u0eff"
_WORD = re.compile(rf"\d+|(?:[^\W\d_{UNSPACED}{_THAI}]|[{_MARKS}])+|\S[{_MARKS}]*")
"""Fine enough for "[4]-star", "[5]pm" and "[Ann]'s", and for scripts that are written without spaces."""


class Reading(NamedTuple):
    """As much of an utterance as the encoder takes at once."""

    words: list[Range]
    tokens: list[int]
    segments: list[int]
    owners: list[int]
    """For each token, the position of its word, or -1."""


def read(backbone: Backbone, places: Sequence[tuple[Dialogue, int]]) -> list[list[Reading]]:
    """Each of these turns, beside the turn before it. Only a very long one takes several readings."""
    readings: list[list[Reading]] = [[] for _ in places]
    unread = {n: [word.span() for word in _WORD.finditer(d.turns[at].text)] for n, (d, at) in enumerate(places)}
    while unread:
        waiting, unread = unread, {}
        texts = [_input(*places[n], words) for n, words in waiting.items()]
        for (n, words), encoding in zip(waiting.items(), backbone.encode(texts), strict=True):
            starts = [0, *accumulate(end - start + 1 for start, end in words)]
            owners = [
                bisect_right(starts, max(start, end - 1)) - 1 if words and sequence == 0 else -1
                for (start, end), sequence in zip(encoding.offsets, encoding.sequence_ids, strict=True)
            ]
            seen = max(1, max(owners, default=0) + 1) if len(encoding) >= backbone.tokens else len(words)
            readings[n].append(Reading(words[:seen], encoding.ids, encoding.type_ids, owners))
            if words[seen:]:
                unread[n] = words[seen:]
    return readings


def _input(dialogue: Dialogue, at: int, words: Sequence[Range]) -> str | tuple[str, str]:
    """With a space between each two words, no tokenizer makes a token of parts of two."""
    text = " ".join(dialogue.turns[at].text[start:end] for start, end in words)
    before = dialogue.turns[at - 1] if at else None
    return (text, before.text) if before and before.speaker == "system" else text


def joined(dialogue: Dialogue, at: int, words: Sequence[Range]) -> list[bool]:
    """For each word, whether the file has one token for it and the word before, so that no span may part them."""
    if not (tokens := _tokens(dialogue, at)):
        return [False] * len(words)
    starts = {*_starts(dialogue.turns[at].text, tokens)}
    return [start not in starts for start, _ in words]


def _tokens(dialogue: Dialogue, at: int) -> list[str]:
    if note(dialogue.extra, "bio") is not None:
        return dialogue.turns[at].text.split()
    if (block := note(dialogue.extra, CONLL)) and (layout := detect([block])):
        with suppress(LineError):
            if sentence := read_sentence(block, layout):
                tokens = sentence.cells[layout.token :: layout.width]
                return tokens if sentence.turn.text == dialogue.turns[at].text else []
    return []


def _starts(text: str, tokens: Sequence[str]) -> Iterator[int]:
    end = 0
    for token in tokens:
        yield (start := text.find(token.strip(), end))
        end = start + len(token.strip())
