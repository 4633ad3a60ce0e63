"""A masked language model that says how well each word of a small vocabulary fills the blanks in a text.

The encoder runs in int8 on CTranslate2. The output head runs here, at the blanks only and for that vocabulary
only, which makes it all but free.
"""

import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors.numpy import load_file

from reparley.backends.batching import map_batched
from reparley.backends.cache import converted
from reparley.backends.runtime import BATCH_TOKENS, Encoder, Floats, opening, read_tokenizer
from reparley.errors import ReparleyError

Cloze = tuple[str, Sequence[tuple[int, int]]]
"""A text, and the offsets of the words to hide in it, in order. Equal offsets open a gap."""


class _Masked(NamedTuple):
    tokens: list[int]
    masks: list[int]


class MaskedLM:
    """Get one from `load`."""

    def __init__(self, folder: Path, vocabulary: frozenset[str]) -> None:
        facts = json.loads((folder / "masked_lm.json").read_text())
        self._mask, self._longest, self._epsilon = facts["mask"], facts["tokens"], facts["epsilon"]
        self._tokenizer, self._encoder = read_tokenizer(folder), Encoder(folder)

        spellings = {word: tokens for word in sorted(vocabulary) if (tokens := self._spellings(word))}
        self.columns = {word: at for at, word in enumerate(spellings)}
        """Where `fill` puts each word. One that the model would have to build from pieces is left out."""
        self._first_spellings = np.cumsum([0, *map(len, spellings.values())])[:-1]
        rows = [token for tokens in spellings.values() for token in tokens]
        self._head = {
            name: (tensor[rows] if name.startswith("output") else tensor).astype(np.float32)
            for name, tensor in load_file(folder / "head.safetensors").items()
        }

    def fill(self, clozes: Sequence[Cloze]) -> list[Floats]:
        """For each text, blanks × words: how likely a word is there, as a share of the likeliest word's chance.

        A text's blanks are all hidden in one pass. Those past the model's longest input get no row.
        """
        masked = [self._hide(*cloze) for cloze in clozes]
        return map_batched(self._run, masked, lambda one: len(one.tokens), BATCH_TOKENS)

    def _spellings(self, word: str) -> list[int]:
        """The single tokens that are this whole word, inside a sentence or opening one."""
        tokens = set()
        for spelling in (f" {word}", f" {word.capitalize()}", word.capitalize()):
            ids = self._tokenizer.encode(spelling, add_special_tokens=False).ids
            if len(ids) == 1 and self._tokenizer.decode(ids).strip().lower() == word:
                tokens.add(ids[0])
        return sorted(tokens)

    def _hide(self, text: str, blanks: Sequence[tuple[int, int]]) -> _Masked:
        encoding = self._tokenizer.encode(text)
        (first, *ids, closing), offsets = encoding.ids, encoding.offsets[1:-1]
        tokens, masks, at = [first], [], 0
        for start, end in blanks:
            while at < len(ids) and offsets[at][1] <= start:
                tokens.append(ids[at])
                at += 1
            while start < end and at < len(ids) and offsets[at][0] < end:
                at += 1
            masks.append(len(tokens))
            tokens.append(self._mask)
        tokens = [*tokens, *ids[at:]][: self._longest - 1]
        return _Masked([*tokens, closing], [mask for mask in masks if mask < len(tokens)])

    def _run(self, batch: list[_Masked]) -> list[Floats]:
        states = self._encoder.states([one.tokens for one in batch])
        logits = self._logits(np.concatenate([row[one.masks] for row, one in zip(states, batch, strict=True)]))
        by_word = np.maximum.reduceat(logits, self._first_spellings, axis=1)
        shares = np.exp(by_word - by_word.max(axis=1, keepdims=True))
        return np.split(shares, np.cumsum([len(one.masks) for one in batch])[:-1])

    def _logits(self, states: Floats) -> Any:
        """The head that all four architectures share: dense, GELU, layer norm, output embeddings."""
        head = self._head
        x = states @ head["dense.weight"].T + head["dense.bias"]
        x *= 0.5 + 0.5 * np.tanh(0.7978846 * (x + 0.044715 * x * x * x))
        x = (x - x.mean(axis=1, keepdims=True)) / np.sqrt(x.var(axis=1, keepdims=True) + self._epsilon)
        return (x * head["norm.weight"] + head["norm.bias"]) @ head["output.weight"].T + head["output.bias"]


def load(model: str, vocabulary: frozenset[str]) -> MaskedLM:
    """A model by hub id or folder, for lower-case words. It is converted once, and loaded once in a process."""
    masked_lm = _open(converted(model, "masked-lm-1", _convert), vocabulary)
    if not masked_lm.columns:
        raise ReparleyError(f"model {model!r} has no English words in its vocabulary")
    return masked_lm


def _convert(checkpoint: Path, folder: Path) -> None:
    from reparley.backends.conversion import convert_masked_lm

    convert_masked_lm(checkpoint, folder)


@lru_cache(maxsize=2)
def _open(folder: Path, vocabulary: frozenset[str]) -> MaskedLM:
    with opening(folder):
        return MaskedLM(folder, vocabulary)
