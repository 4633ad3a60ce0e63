"""Converts Transformers checkpoints for CTranslate2. The one backend module that needs torch."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from logging import ERROR
from pathlib import Path
from typing import Any

from ctranslate2.converters import TransformersConverter
from safetensors import SafetensorError
from safetensors.torch import save_file
from transformers import AutoConfig, AutoModelForMaskedLM, AutoTokenizer
from transformers.utils import logging

from reparley.errors import InputError

_HEADS = {
    "bert": ("cls.predictions.transform.dense", "cls.predictions.transform.LayerNorm"),
    "distilbert": ("vocab_transform", "vocab_layer_norm"),
    "roberta": ("lm_head.dense", "lm_head.layer_norm"),
    "xlm-roberta": ("lm_head.dense", "lm_head.layer_norm"),
}
"""By architecture, the layers between the encoder and the output embeddings."""


def convert_masked_lm(checkpoint: Path, folder: Path) -> None:
    """Write the int8 encoder, the tokenizer, and the output head, which CTranslate2 has no place for."""
    with _reading(checkpoint):
        config = AutoConfig.from_pretrained(checkpoint, trust_remote_code=False)
        if config.model_type not in _HEADS:
            raise InputError(checkpoint, f"a {config.model_type} model cannot be used; choose {', '.join(_HEADS)}")
        tokenizer: Any = AutoTokenizer.from_pretrained(checkpoint, trust_remote_code=False)
        if tokenizer.mask_token_id is None or len(tokenizer) <= len(tokenizer.all_special_ids):
            raise InputError(checkpoint, "the model has no tokenizer with a mask token")
        model, loading = AutoModelForMaskedLM.from_pretrained(
            checkpoint, use_safetensors=True, trust_remote_code=False, output_loading_info=True
        )
        if loading["missing_keys"]:
            raise InputError(checkpoint, f"not a masked language model: it lacks {min(loading['missing_keys'])}")
        _Converter(str(checkpoint)).convert(str(folder), quantization="int8")

    dense, norm = map(model.get_submodule, _HEADS[config.model_type])
    layers = {"dense": dense, "norm": norm, "output": model.get_output_embeddings()}
    head = {f"{name}.{part}": getattr(layers[name], part).half() for name in layers for part in ("weight", "bias")}
    save_file(head, folder / "head.safetensors")
    tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
    # RoBERTa keeps its first two positions for padding.
    facts = {"mask": tokenizer.mask_token_id, "tokens": config.max_position_embeddings - 2, "epsilon": norm.eps}
    (folder / "masked_lm.json").write_text(json.dumps(facts))


class _Converter(TransformersConverter):  # type: ignore[misc]
    """Never falls back on pickled weights."""

    def load_model(self, model_class: Any, checkpoint: str, **options: Any) -> Any:
        return model_class.from_pretrained(checkpoint, use_safetensors=True, **options)


@contextmanager
def _reading(checkpoint: Path) -> Iterator[None]:
    """Keep Transformers' progress bars and reports off the terminal, and blame a damaged checkpoint by name."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity(ERROR)
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        yield
    except (OSError, ValueError, SafetensorError) as error:
        if isinstance(error, OSError) and error.errno:
            raise  # the disk's fault, not the checkpoint's
        raise InputError(checkpoint, f"cannot load the model: {str(error).splitlines()[0]}") from error
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()  # type: ignore[no-untyped-call]
