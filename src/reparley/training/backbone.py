"""A pretrained network with its tokenizer, as the models of every task load, tune and save it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from tokenizers import Encoding, Tokenizer
from torch import Tensor, nn
from transformers import AutoConfig, AutoTokenizer

from reparley.backends.checkpoints import locate
from reparley.backends.quiet import quietly
from reparley.errors import ReparleyError
from reparley.training.card import FILE
from reparley.training.hardware import device_for
from reparley.training.layers import is_embedding, layer_of
from reparley.training.settings import Settings

BASE = "base"
"""The folder, inside a saved model's, that holds its backbone."""
_FEWEST_TOKENS = 8
"""Fewer would leave no room beside the special tokens."""


class Backbone(nn.Module):
    """The model that `settings.base` names.

    Args:
        tokens: Where texts are cut off.
        dropout: In place of every rate in the model's configuration. On a CPU it costs a fifth of the time.
        encoder, writer: Transformers' `AutoModel…` class for an encoder, and for an encoder-decoder.
            A base of a kind that is left out is refused.
    """

    def __init__(
        self,
        settings: Settings,
        tokens: int,
        dropout: float | None = None,
        *,
        encoder: Any = None,
        writer: Any = None,
    ) -> None:
        super().__init__()
        self.folder = folder = locate_base(settings.base)
        # PyTorch's fused attention has a slow backward pass on CPUs.
        attention = "eager" if device_for(settings).type == "cpu" else None
        with _opening(settings.base):
            config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
            if dropout is not None:
                rates = (name for name, rate in config.to_dict().items() if isinstance(rate, float))
                config.update({name: dropout for name in rates if "dropout" in name})
            self.writes: bool = getattr(config, "is_encoder_decoder", False)
            if (auto := writer if self.writes else encoder) is None:
                needed = "an encoder such as BERT" if encoder else "an encoder-decoder such as T5"
                raise ValueError(f"it is a {config.model_type}, and this --model needs {needed}")
            self.network, report = auto.from_pretrained(
                folder,
                config=config,
                dtype=torch.float32,
                use_safetensors=True,
                trust_remote_code=False,
                attn_implementation=attention,
                output_loading_info=True,
            )
            self.fresh = set(report["missing_keys"]) & {name for name, _ in self.network.named_parameters()}
            """The names of the network's weights that its checkpoint lacked."""
            self.tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            self._require_whole(folder)
        self.width: int = config.hidden_size
        self.tokens = max(tokens, _FEWEST_TOKENS)
        self.tokens = min(self.tokens, getattr(config, "max_position_embeddings", self.tokens + 2) - 2)
        self._splitter = self.splitter()
        self._splitter.enable_truncation(self.tokens)

    def splitter(self) -> Tokenizer:
        """A copy of its tokenizer that neither pads nor truncates, and takes a typed "[SEP]" for text."""
        splitter = Tokenizer.from_str(self.tokenizer.backend_tokenizer.to_str())
        splitter.no_padding()
        splitter.no_truncation()
        splitter.encode_special_tokens = True
        return splitter

    def encode(self, texts: Sequence[str | tuple[str, str]]) -> list[Encoding]:
        """Texts, or pairs of them, as tokens with their offsets."""
        encodings: list[Encoding] = self._splitter.encode_batch(list(texts))
        return encodings

    def ids(self, texts: Sequence[str]) -> list[list[int]]:
        """Each text's tokens alone."""
        return [encoding.ids for encoding in self.encode(texts)]

    def decode(self, rows: Sequence[Sequence[int]]) -> list[str]:
        texts: list[str] = self._splitter.decode_batch(list(rows), skip_special_tokens=True)
        return texts

    def freeze(self, layers: int = 0) -> None:
        """Keep the embeddings and the lowest `layers` as they are, which saves time. The top two always learn."""
        layers = min(layers, self.network.config.num_hidden_layers - 2)
        for name, weight in self.network.named_parameters():
            layer = layer_of(name)
            if is_embedding(name) if layer is None else layer < layers:
                weight.requires_grad_(False)

    def inputs(self, tokens: Tensor) -> dict[str, Tensor]:
        """The network's arguments, for rows that are filled up with -1."""
        filled = tokens.masked_fill(tokens < 0, self.tokenizer.pad_token_id or 0)
        return {"input_ids": filled, "attention_mask": (tokens >= 0).long()}

    def states(self, tokens: Tensor, segments: Tensor | None = None) -> Tensor:
        """An encoder's last layer, for rows that are filled up with -1: texts × tokens × width."""
        inputs = self.inputs(tokens)
        if segments is not None and getattr(self.network.config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = segments
        states: Tensor = self.network(**inputs).last_hidden_state
        return states

    def meanings(self, names: Sequence[str]) -> Tensor:
        """The mean word embedding of each name, at length 1. It gives a new label something to start from."""
        table = self.network.get_input_embeddings().weight.detach()
        encodings = self._splitter.encode_batch(list(names), add_special_tokens=False)
        centre = table.mean(0)
        rows = torch.stack([(table[encoding.ids] - centre).sum(0) for encoding in encodings])
        return nn.functional.normalize(rows, dim=-1)

    def save(self, folder: Path) -> None:
        """Write a folder that Transformers can load, and that can be another model's `base`."""
        with quietly():
            self.network.save_pretrained(folder)
            self.tokenizer.save_pretrained(folder)

    def _require_whole(self, folder: Path) -> None:
        """Without a word, Transformers puts random weights and an empty vocabulary in place of missing ones."""
        if lacking := sorted(name for name in self.fresh if layer_of(name) is not None):
            raise ValueError(f"its weights do not fit its config.json: {lacking[0]} is missing")
        names = {"tokenizer.json", *self.tokenizer.vocab_files_names.values()}
        if not any((folder / name).is_file() for name in names):
            raise ValueError(f"it has no vocabulary: {' or '.join(sorted(names))} is missing")


def locate_base(name: str) -> Path:
    """A folder that `pretrain` or `train` wrote stands for the backbone in it."""
    folder = Path(name).expanduser()
    return locate(str(folder / BASE) if (folder / FILE).is_file() and (folder / BASE).is_dir() else name)


@contextmanager
def _opening(name: str) -> Iterator[None]:
    try:
        with quietly():
            yield
    except Exception as error:  # Transformers, tokenizers and safetensors share no narrower class
        cause = str(error).strip().partition("\n")[0]
        raise ReparleyError(f"model {name!r} cannot be loaded: {cause}") from error
