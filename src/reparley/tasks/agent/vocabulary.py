"""A pretrained network's tokens, with one more for each symbol in brackets."""

from collections.abc import Sequence
from itertools import groupby
from math import sqrt
from zlib import crc32

import torch
from torch import Tensor, nn

from reparley.dialogue.placeholders import PLACEHOLDER
from reparley.training.backbone import Backbone

_MARKS = frozenset(".,?!")


class Vocabulary(nn.Module):
    """The network's own embeddings stay as they are, and those of the symbols learn."""

    def __init__(self, backbone: Backbone, symbols: Sequence[str]) -> None:
        super().__init__()
        network, self._writes = backbone.network, backbone.writes
        self._tables = [layer.weight for layer in (network.get_input_embeddings(), network.get_output_embeddings())]
        for table in self._tables:
            table.requires_grad_(False)
        self._splitter = backbone.splitter()
        self._scales = [table[:2000].std().item() for table in self._tables]
        self.base: int = len(self._tables[0])
        """The number of the first symbol."""
        self.symbols: list[str] = []
        self.ids: dict[str, int] = {}
        self.vectors = nn.Parameter(torch.empty(2, 0, backbone.width))
        """For reading and for writing, at a scale at which the usual learning rates move them."""
        self.extend(symbols)

    def extend(self, symbols: Sequence[str]) -> None:
        for symbol in symbols:
            if symbol not in self.ids:
                self.ids[symbol] = self.base + len(self.symbols)
                self.symbols.append(symbol)
                self.vectors = nn.Parameter(torch.cat([self.vectors.detach(), self._first(symbol)[:, None]], 1))

    def encode(self, text: str) -> list[int]:
        """Brackets around anything but a symbol are only text."""
        tokens = []
        for at, part in enumerate(PLACEHOLDER.split(text)):
            if (piece := f"[{part}]" if at % 2 else part.strip()) in self.ids:
                tokens.append(self.ids[piece])
            elif tokens and piece[:1] in _MARKS and part == part.lstrip():  # On its own, T5 would add a space.
                tokens += self._split(f"a{piece}")[len(self._split("a")) :]
            elif piece:
                tokens += self._split(f" {piece}" if tokens else piece)
        return tokens

    def decode(self, tokens: Sequence[int]) -> str:
        runs = groupby(tokens, lambda token: token >= self.base)
        parts = [
            " ".join(self.symbols[token - self.base] for token in run) if own else self._splitter.decode(list(run))
            for own, run in runs
        ]
        return " ".join(" ".join(parts).split())

    def read(self, tokens: Tensor) -> Tensor:
        """The embeddings of tokens, among which -1 is padding."""
        return self._rows(0, tokens.clamp(min=0))

    def head(self, tokens: Tensor) -> Tensor:
        """The output layer's rows for these tokens."""
        return self._rows(1, tokens)

    def logits(self, states: Tensor) -> Tensor:
        """Of every token."""
        return torch.cat([states @ self._tables[1].T, states @ (self.vectors[1] * self._scales[1]).T], -1)

    def _first(self, symbol: str) -> Tensor:
        """For T5, halfway between its name and a direction of its own. GPT-2's logits cannot bear such noise."""
        tokens = self._split(symbol[1:-1] if self._writes else symbol) or [0]
        meant = torch.stack([table[tokens].mean(0) for table in self._tables])
        if not self._writes:
            return meant / meant.new_tensor(self._scales)[:, None]
        own = torch.randn(meant.shape[1], generator=torch.Generator().manual_seed(crc32(symbol.encode())))
        return (meant / meant.std(1, keepdim=True) + own.to(meant.device)).div(sqrt(2))

    def _split(self, text: str) -> list[int]:
        tokens: list[int] = self._splitter.encode(text, add_special_tokens=False).ids
        return tokens

    def _rows(self, side: int, tokens: Tensor) -> Tensor:
        own = tokens >= self.base
        rows: Tensor = self._tables[side][tokens.masked_fill(own, 0)]
        return rows.masked_scatter(own[..., None], self.vectors[side][tokens[own] - self.base] * self._scales[side])
