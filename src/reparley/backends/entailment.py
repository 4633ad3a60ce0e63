"""A model of natural language inference, which says how likely it is that one text follows from another."""

import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Encoding

from reparley.backends.batching import map_batched
from reparley.backends.cache import converted
from reparley.backends.runtime import BATCH_TOKENS, Encoder, opening, read_tokenizer


class Entailment:
    """Get one from `load`."""

    def __init__(self, folder: Path) -> None:
        facts = json.loads((folder / "entailment.json").read_text())
        self._label, self._longest, self._segmented = facts["label"], facts["tokens"], facts["segmented"]
        self._tokenizer, self._encoder = read_tokenizer(folder), Encoder(folder)
        self._head = {
            name: part.astype(np.float32) for name, part in load_file(folder / "head.safetensors").items()
        }

    def chances(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each premise and hypothesis, the chance of entailment. It is 0 for a pair too long to read."""
        encodings = [self._tokenizer.encode(*pair) for pair in pairs]
        readable = [encoding for encoding in encodings if len(encoding) <= self._longest]
        chances = iter(map_batched(self._run, readable, len, BATCH_TOKENS))
        return [next(chances) if len(encoding) <= self._longest else 0.0 for encoding in encodings]

    def _run(self, batch: list[Encoding]) -> list[float]:
        segments = [one.type_ids for one in batch] if self._segmented else None
        first, head = self._encoder.states([one.ids for one in batch], segments)[:, 0], self._head
        pooled = np.tanh(first @ head["dense.weight"].T + head["dense.bias"])
        logits = pooled @ head["output.weight"].T + head["output.bias"]
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return list(map(float, odds[:, self._label] / odds.sum(axis=1)))


def load(model: str) -> Entailment:
    """A model by hub id or folder. It is converted once, and loaded once in a process."""
    return _open(converted(model, "entailment-1", _convert))


def _convert(checkpoint: Path, folder: Path) -> None:
    from reparley.backends.conversion import convert_entailment

    convert_entailment(checkpoint, folder)


@lru_cache(maxsize=2)
def _open(folder: Path) -> Entailment:
    with opening(folder):
        return Entailment(folder)
