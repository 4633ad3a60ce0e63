"""Keeps the vectors of snippets, so that a question costs one short pass through the encoder."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from torch import Tensor

from reparley.backends.cache import identity
from reparley.backends.home import root
from reparley.pipeline.identity import fingerprint
from reparley.training import tensor_file

_IN_MEMORY = 2048
"""Lists of texts. One subject's take about 250 kB."""


class Vectors:
    """The vectors of a list of texts, made when first asked for.

    Those of a saved model, which is in `folder`, are also kept on disk. A damaged file counts as absent.
    """

    def __init__(
        self, encode: Callable[[Sequence[str]], Tensor], folder: Path | None = None, *variant: object
    ) -> None:
        self._encode = encode
        self._folder = folder and root() / "vectors" / fingerprint(identity(folder), *variant)
        self.of = lru_cache(_IN_MEMORY)(self._of)

    def _of(self, texts: tuple[str, ...]) -> Tensor:
        if self._folder is None:
            return self._encode(texts).cpu()
        file = self._folder / f"{fingerprint(texts)}.safetensors"
        if saved := tensor_file.load(file):
            return saved[0]["vectors"]
        vectors = self._encode(texts).cpu()
        with suppress(OSError):  # without room for them, they are only made again
            tensor_file.save(file, {"vectors": vectors})
        return vectors
