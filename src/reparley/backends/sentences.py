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
from reparley.errors import InputError

Vector = NDArray[np.float16]

_ARCHITECTURES = ("bert", "camembert", "distilbert", "roberta", "xlm-roberta")
_FACTS = "sentences.json"
_REMEMBERED = 400_000
_FEWEST_TOKENS = 8


class Sentences:
    """Get one from `load`. A text that is longer than `tokens` keeps its ending."""

    def __init__(self, folder: Path, tokens: int) -> None:
        facts = json.loads((folder / _FACTS).read_text())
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
    from transformers import AutoConfig, AutoModel, AutoTokenizer

    from reparley.backends.conversion import Converter, reading

    with reading(checkpoint):
        config = AutoConfig.from_pretrained(checkpoint, trust_remote_code=False)
        if config.model_type not in _ARCHITECTURES:
            kinds = ", ".join(_ARCHITECTURES)
            raise InputError(checkpoint, f"it is a {config.model_type}, and the quick model needs one of {kinds}")
        tokenizer = AutoTokenizer.from_pretrained(checkpoint, trust_remote_code=False)
        if len(tokenizer) <= len(tokenizer.all_special_ids):
            raise InputError(checkpoint, "the model has no vocabulary")
        _, report = AutoModel.from_pretrained(
            checkpoint, use_safetensors=True, trust_remote_code=False, output_loading_info=True
        )
        if lacking := [name for name in report["missing_keys"] if "pooler" not in name]:
            raise InputError(checkpoint, f"its weights do not fit its config.json: {min(lacking)} is missing")
        Converter(str(checkpoint)).convert(str(folder), quantization="int8")
    tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
    facts = {"width": config.hidden_size, "tokens": config.max_position_embeddings - 2}
    (folder / _FACTS).write_text(json.dumps(facts))


@lru_cache(maxsize=2)
def _open(folder: Path, tokens: int) -> Sentences:
    with opening(folder):
        return Sentences(folder, tokens)
