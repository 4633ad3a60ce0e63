"""A frozen encoder in int8 that gives each text one vector. A text that comes again is not read again."""

import json
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from reparley.backends.batching import map_batched
from reparley.backends.cache import converted
from reparley.backends.memo import Memo
from reparley.backends.runtime import BATCH_TOKENS, Encoder, opening, read_tokenizer

Vector = NDArray[np.float16]

_REMEMBERED = 400_000
_FEWEST_TOKENS = 8


class Sentences:
    """Get one from `load`. A text that is longer than `tokens` keeps its ending."""

    def __init__(self, folder: Path, tokens: int) -> None:
        facts = json.loads((folder / "sentences.json").read_text())
        self.width: int = facts["width"]
        self._tokenizer, self._encoder = read_tokenizer(folder), Encoder(folder)
        self._tokenizer.enable_truncation(min(max(tokens, _FEWEST_TOKENS), facts["tokens"]), direction="left")
        self.vectors = Memo(self._encode, _REMEMBERED)

    def _encode(self, texts: list[str]) -> list[Vector]:
        rows = [encoding.ids for encoding in self._tokenizer.encode_batch_fast(texts)]
        return map_batched(self._means, rows, len, BATCH_TOKENS)

    def _means(self, rows: list[list[int]]) -> list[Vector]:
        states = self._encoder.states(rows)
        return [own[: len(row)].mean(0).astype(np.float16) for own, row in zip(states, rows, strict=True)]


def load(checkpoint: Path, tokens: int) -> Sentences:
    """It is converted once, and loaded once in a process."""
    return _open(converted(str(checkpoint), "sentences-1", _convert), tokens)


def _convert(checkpoint: Path, folder: Path) -> None:
    from reparley.backends.conversion import convert_sentences

    convert_sentences(checkpoint, folder)


@lru_cache(maxsize=2)
def _open(folder: Path, tokens: int) -> Sentences:
    with opening(folder):
        return Sentences(folder, tokens)
