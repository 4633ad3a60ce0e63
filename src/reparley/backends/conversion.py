"""Converts Transformers encoders for CTranslate2. It needs torch, so it is imported only to convert."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ctranslate2.converters import TransformersConverter
from safetensors import SafetensorError
from safetensors.torch import save_file
from transformers import (
    AutoConfig,
    AutoModel,
    AutoModelForMaskedLM,
    AutoModelForSequenceClassification,
    AutoTokenizer,
)

from reparley.backends.quiet import quietly
from reparley.errors import InputError

_HEADS = {
    "bert": ("cls.predictions.transform.dense", "cls.predictions.transform.LayerNorm"),
    "distilbert": ("vocab_transform", "vocab_layer_norm"),
    "roberta": ("lm_head.dense", "lm_head.layer_norm"),
    "xlm-roberta": ("lm_head.dense", "lm_head.layer_norm"),
}
"""By architecture, the layers between the encoder and the output embeddings."""
_CLASSIFIERS = {
    "bert": ("bert.pooler.dense", "classifier"),
    "roberta": ("classifier.dense", "classifier.out_proj"),
    "xlm-roberta": ("classifier.dense", "classifier.out_proj"),
}
"""By architecture, the layers between the first token's state and the labels."""

_ENCODERS = ("bert", "camembert", "distilbert", "roberta", "xlm-roberta")


def convert_masked_lm(checkpoint: Path, folder: Path) -> None:
    """Write the int8 encoder, the tokenizer, and the output head, which CTranslate2 has no place for."""
    model, tokenizer = _convert_encoder(checkpoint, folder, AutoModelForMaskedLM, _HEADS, "a masked language model")
    dense, norm = map(model.get_submodule, _HEADS[model.config.model_type])
    _save_head({"dense": dense, "norm": norm, "output": model.get_output_embeddings()}, folder)
    facts = {"mask": tokenizer.mask_token_id, "tokens": _longest(model), "epsilon": norm.eps}
    (folder / "masked_lm.json").write_text(json.dumps(facts))


def convert_entailment(checkpoint: Path, folder: Path) -> None:
    """Write the int8 encoder, the tokenizer and the classifier of a model that has the label `entailment`."""
    kind = AutoModelForSequenceClassification
    model, _ = _convert_encoder(checkpoint, folder, kind, _CLASSIFIERS, "an entailment model")
    labels = {label.lower(): number for number, label in model.config.id2label.items()}
    if "entailment" not in labels:
        raise InputError(checkpoint, f"not an entailment model: its labels are {', '.join(labels)}")
    dense, output = map(model.get_submodule, _CLASSIFIERS[model.config.model_type])
    _save_head({"dense": dense, "output": output}, folder)
    segmented = model.config.model_type == "bert"
    facts = {"label": labels["entailment"], "tokens": _longest(model), "segmented": segmented}
    (folder / "entailment.json").write_text(json.dumps(facts))


def convert_sentences(checkpoint: Path, folder: Path) -> None:
    """Write the int8 encoder and the tokenizer. No head is needed, so the checkpoint may lack its pooler."""
    with reading(checkpoint):
        config = AutoConfig.from_pretrained(checkpoint, trust_remote_code=False)
        if config.model_type not in _ENCODERS:
            kinds = ", ".join(_ENCODERS)
            raise InputError(checkpoint, f"it is a {config.model_type}, and the quick model needs one of {kinds}")
        tokenizer = AutoTokenizer.from_pretrained(checkpoint, trust_remote_code=False)
        if len(tokenizer) <= len(tokenizer.all_special_ids):
            raise InputError(checkpoint, "the model has no vocabulary")
        model, report = AutoModel.from_pretrained(
            checkpoint, use_safetensors=True, trust_remote_code=False, output_loading_info=True
        )
        if lacking := [name for name in report["missing_keys"] if "pooler" not in name]:
            raise InputError(checkpoint, f"its weights do not fit its config.json: {min(lacking)} is missing")
        Converter(str(checkpoint)).convert(str(folder), quantization="int8")
    tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
    facts = {"width": config.hidden_size, "tokens": _longest(model)}
    (folder / "sentences.json").write_text(json.dumps(facts))


def _convert_encoder(checkpoint: Path, folder: Path, kind: Any, known: Collection[str], what: str) -> Any:
    """Write the encoder and its tokenizer, and return the whole model and the tokenizer."""
    with reading(checkpoint):
        config = AutoConfig.from_pretrained(checkpoint, trust_remote_code=False)
        if config.model_type not in known:
            raise InputError(checkpoint, f"a {config.model_type} model cannot be used; choose {', '.join(known)}")
        tokenizer: Any = AutoTokenizer.from_pretrained(checkpoint, trust_remote_code=False)
        if tokenizer.mask_token_id is None or len(tokenizer) <= len(tokenizer.all_special_ids):
            raise InputError(checkpoint, "the model has no tokenizer with a mask token")
        model = load_whole(checkpoint, kind, what)
        Converter(str(checkpoint)).convert(str(folder), quantization="int8")
    tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
    return model, tokenizer


def load_whole(checkpoint: Path, kind: Any, what: str) -> Any:
    """A model of this kind, none of whose weights are left random."""
    model, loading = kind.from_pretrained(
        checkpoint, use_safetensors=True, trust_remote_code=False, output_loading_info=True
    )
    if loading["missing_keys"]:
        raise InputError(checkpoint, f"not {what}: it lacks {min(loading['missing_keys'])}")
    return model


def _save_head(layers: dict[str, Any], folder: Path) -> None:
    head = {f"{name}.{part}": getattr(layers[name], part).half() for name in layers for part in ("weight", "bias")}
    save_file(head, folder / "head.safetensors")


def _longest(model: Any) -> int:
    return int(model.config.max_position_embeddings) - 2  # RoBERTa keeps its first two positions for padding


class Converter(TransformersConverter):  # type: ignore[misc]
    """Never falls back on pickled weights."""

    def load_model(self, model_class: Any, checkpoint: str, **options: Any) -> Any:
        return model_class.from_pretrained(checkpoint, use_safetensors=True, **options)


@contextmanager
def reading(checkpoint: Path) -> Iterator[None]:
    """Keep Transformers' progress bars and reports off the terminal, and blame a damaged checkpoint by name."""
    try:
        with quietly():
            yield
    except (OSError, ValueError, SafetensorError) as error:
        if isinstance(error, OSError) and error.errno:
            raise  # the disk's fault, not the checkpoint's
        raise InputError(checkpoint, f"cannot load the model: {str(error).splitlines()[0]}") from error
