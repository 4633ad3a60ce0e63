"""What the models that run on CTranslate2 share: the device, the size of a batch, and how they are opened."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from reparley.errors import ReparleyError

Floats = NDArray[np.float32]

DEVICE = "cuda" if ctranslate2.get_cuda_device_count() else "cpu"
BATCH_TOKENS = 16384 if DEVICE == "cuda" else 512
COMPUTE_TYPE = "int8_float32"


class Encoder:
    """A converted encoder in int8."""

    def __init__(self, folder: Path) -> None:
        self._model = ctranslate2.Encoder(str(folder), DEVICE, compute_type=COMPUTE_TYPE)

    def states(self, tokens: list[list[int]], segments: list[list[int]] | None = None) -> Floats:
        """The last layer's output: texts × tokens × width."""
        output = self._model.forward_batch(tokens, token_type_ids=segments).last_hidden_state
        return np.array(output if DEVICE == "cpu" else output.to_device(ctranslate2.Device.cpu))


def read_tokenizer(folder: Path) -> Tokenizer:
    """A converted model's tokenizer, which neither pads nor truncates."""
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # a "<mask>" that a user typed is only text
    return tokenizer


@contextmanager
def opening(folder: Path) -> Iterator[None]:
    """Blame a converted model that cannot be read, and say how to mend it."""
    try:
        yield
    except Exception as error:  # tokenizers raises nothing narrower
        raise ReparleyError(
            f"cannot load the converted model ({error}). Delete {folder} to make it anew"
        ) from error
