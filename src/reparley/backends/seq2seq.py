"""Models that turn one text into others, by beam search: in int8 on CTranslate2 wherever it can run them."""

import json
from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import ctranslate2

from reparley.backends.batching import map_batched
from reparley.backends.cache import converted
from reparley.backends.checkpoints import locate
from reparley.backends.runtime import BATCH_TOKENS, COMPUTE_TYPE, DEVICE, opening

_LONGEST = 256
"""Tokens. A longer text is no sentence, and gets no output."""
_PATIENCE = 1.5
"""With 1, CTranslate2 stops as soon as enough short outputs have ended, which can be before the best one has."""
_LONGEST_REPEAT = 7
"""Tokens. A name may be said twice, but not a sentence."""


class Seq2Seq:
    """Get one from `load`."""

    def __init__(self, folder: Path) -> None:
        from transformers import AutoConfig, AutoTokenizer

        self._tokenizer: Any = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
        self._longest = min(getattr(config, "max_position_embeddings", _LONGEST), _LONGEST)
        self.instructed = config.model_type.endswith("t5")
        """It expects to be told its task in words."""

    def generate(self, texts: Sequence[str], beams: int) -> list[list[str]]:
        """For each text, an output for each beam, best first, less any cut short or with an unknown token."""
        encoded = list(map(self._encode, texts))
        readable = [tokens for tokens in encoded if len(tokens) <= self._longest]
        found = iter(map_batched(partial(self._run, beams), readable, len, BATCH_TOKENS))
        return [next(found) if len(tokens) <= self._longest else [] for tokens in encoded]

    def _run(self, beams: int, batch: list[list[Any]]) -> list[list[str]]:
        tokenizer = self._tokenizer
        special = set(tokenizer.all_special_tokens)
        return [
            [
                tokenizer.convert_tokens_to_string([token for token in tokens if token not in special]).strip()
                for tokens in hypotheses
                if {tokenizer.eos_token, tokenizer.sep_token} & {*tokens} and tokenizer.unk_token not in tokens
            ]
            for hypotheses in self._search(batch, beams, min(2 * len(batch[-1]) + 4, self._longest))
        ]

    def _encode(self, text: str) -> list[Any]:
        raise NotImplementedError

    def _search(self, batch: list[list[Any]], beams: int, limit: int) -> list[list[list[str]]]:
        """For each input, the tokens of its best outputs, with the closing token of those that got so far."""
        raise NotImplementedError


class Quantised(Seq2Seq):
    """On CTranslate2."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder / "transformers")
        self._model = ctranslate2.Translator(str(folder), DEVICE, compute_type=COMPUTE_TYPE)
        *self._opening, self._closing = self._tokenizer.convert_ids_to_tokens(self._tokenizer.encode(""))

    def _encode(self, text: str) -> list[Any]:
        return [*self._opening, *self._tokenizer.tokenize(text), self._closing]

    def _search(self, batch: list[list[Any]], beams: int, limit: int) -> list[list[list[str]]]:
        results = self._model.translate_batch(
            batch,
            beam_size=beams,
            num_hypotheses=beams,
            patience=_PATIENCE,
            max_decoding_length=limit,
            return_end_token=True,
        )
        return [result.hypotheses for result in results]

    def ranked(
        self, sources: Sequence[Sequence[int]], beams: int, limit: int, penalty: float
    ) -> list[list[list[int]]]:
        """Each source's beams as tokens, best first. A higher `penalty` on their length favours long ones."""
        results = self._model.translate_batch(
            list(map(self._tokenizer.convert_ids_to_tokens, sources)),
            beam_size=beams,
            num_hypotheses=beams,
            length_penalty=penalty,
            max_input_length=0,
            max_decoding_length=limit,
            no_repeat_ngram_size=_LONGEST_REPEAT + 1,
        )
        return [list(map(self._tokenizer.convert_tokens_to_ids, result.hypotheses)) for result in results]


class Plain(Seq2Seq):
    """On Transformers' own `generate`, in fp32, for the architectures that CTranslate2 lacks."""

    def __init__(self, folder: Path) -> None:
        from transformers import AutoModelForSeq2SeqLM

        from reparley.backends.conversion import load_whole, reading

        with reading(folder):
            super().__init__(folder)
            self._model = load_whole(folder, AutoModelForSeq2SeqLM, "a sequence-to-sequence model").float()

    def _encode(self, text: str) -> list[Any]:
        return list(self._tokenizer.encode(text))

    def _search(self, batch: list[list[Any]], beams: int, limit: int) -> list[list[list[str]]]:
        inputs = self._tokenizer.pad({"input_ids": batch}, return_tensors="pt")
        settings = {"num_beams": beams, "num_return_sequences": beams, "min_length": 0, "max_length": limit + 1}
        rows = self._model.generate(**inputs, **settings, do_sample=False, forced_eos_token_id=None)[:, 1:].tolist()
        tokens = [self._tokenizer.convert_ids_to_tokens(row) for row in rows]
        return [tokens[at : at + beams] for at in range(0, len(tokens), beams)]


ARCHITECTURES = frozenset({"bart", "fsmt", "marian", "mt5", "pegasus", "t5"})
"""Those that run on CTranslate2."""


def architecture(checkpoint: Path) -> str:
    """What Transformers calls a checkpoint's kind of model, if its configuration says."""
    try:
        return str(json.loads((checkpoint / "config.json").read_bytes())["model_type"])
    except (ValueError, LookupError, TypeError):
        return ""


def load(model: str) -> Seq2Seq:
    """A model by hub id or folder. It is converted once, and loaded once in a process."""
    if architecture(checkpoint := locate(model)) in ARCHITECTURES:
        return quantised(checkpoint)
    return _open_plain(checkpoint)


def quantised(checkpoint: Path, scratch: Path | None = None) -> Quantised:
    """A checkpoint that will not be used again is converted into `scratch`, and not kept."""
    if scratch is None:
        return _open(converted(str(checkpoint), "seq2seq-1", _convert))
    _convert(checkpoint, scratch)
    return Quantised(scratch)


def _convert(checkpoint: Path, folder: Path) -> None:
    from reparley.backends.seq2seq_conversion import convert_seq2seq

    convert_seq2seq(checkpoint, folder)


_open_plain = lru_cache(maxsize=1)(Plain)


@lru_cache(maxsize=4)
def _open(folder: Path) -> Quantised:
    with opening(folder):
        return Quantised(folder)
