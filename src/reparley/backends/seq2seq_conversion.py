"""Converts sequence-to-sequence checkpoints for CTranslate2, and teaches it FSMT, the architecture of WMT19."""

import shutil
from pathlib import Path
from typing import Any

from ctranslate2.converters.transformers import BartLoader, register_loader
from transformers import AutoModelForSeq2SeqLM

from reparley.backends import checkpoints
from reparley.backends.conversion import Converter, load_whole, reading


def convert_seq2seq(checkpoint: Path, folder: Path) -> None:
    """Write the int8 model, and beside it what Transformers needs to open its tokenizer."""
    with reading(checkpoint):
        _Seq2SeqConverter(str(checkpoint)).convert(str(folder), quantization="int8")
    (folder / "transformers").mkdir()
    for file in checkpoints.files(checkpoint):
        if ".safetensors" not in file.name:
            shutil.copyfile(file, folder / "transformers" / file.name)


class _Seq2SeqConverter(Converter):
    def load_model(self, model_class: Any, checkpoint: str, **options: Any) -> Any:
        model = load_whole(Path(checkpoint), AutoModelForSeq2SeqLM, "a sequence-to-sequence model")
        # CTranslate2 reads two settings that only older checkpoints spell out.
        model.config.normalize_before = model.config.model_type == "pegasus"
        model.config.normalize_embedding = model.config.model_type == "bart"
        return model


@register_loader("FSMTConfig")
class _FsmtLoader(BartLoader):  # type: ignore[misc]
    """BART's layers, with fairseq's fixed positions and a vocabulary for each language."""

    architecture_name = "FSMTForConditionalGeneration"

    def get_model_spec(self, model: Any) -> Any:
        model.lm_head = model.model.decoder.output_projection
        return super().get_model_spec(model)

    def set_position_encodings(self, spec: Any, module: Any) -> None:
        table = module.get_embedding(module.num_embeddings, module.embedding_dim, module.padding_idx)
        spec.encodings = table[module.padding_idx + 1 :]

    def get_vocabulary(self, model: Any, tokenizer: Any) -> tuple[list[str], list[str]]:
        source = sorted(tokenizer.encoder, key=tokenizer.encoder.get)
        return source, [token for _, token in sorted(tokenizer.decoder.items())]

    def set_vocabulary(self, spec: Any, tokens: tuple[list[str], list[str]]) -> None:
        spec.register_source_vocabulary(tokens[0])
        spec.register_target_vocabulary(tokens[1])

    def set_config(self, config: Any, model: Any, tokenizer: Any) -> None:
        config.eos_token = config.decoder_start_token = tokenizer.sep_token
        config.bos_token, config.unk_token = tokenizer.bos_token, tokenizer.unk_token
