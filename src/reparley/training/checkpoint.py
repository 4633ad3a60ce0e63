"""The state of an unfinished training, kept in one file so that a rerun can go on from it."""

from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from msgspec import Struct
from torch import Tensor

from reparley.training import tensor_file


class History(Struct):
    """How a training has gone so far."""

    step: int = 0
    loss: float = 0.0
    """A running mean."""
    scores: list[tuple[int, float]] = []
    """The step and result of each check on the development set."""
    rate_factor: float = 1.0
    seconds: float = 0.0

    @property
    def best(self) -> tuple[int, float] | None:
        return max(self.scores, key=lambda check: check[1], default=None)

    @property
    def checks_since_best(self) -> int:
        return len(self.scores) - 1 - self.scores.index(self.best) if self.best else 0


@dataclass(frozen=True)
class Checkpoint:
    """A file that belongs to one training. Another training's, or a damaged one, counts as absent."""

    file: Path
    fingerprint: str
    """Of the data and of all settings."""
    seconds: float = field(default=60.0, compare=False)
    """The time between saves."""

    def save(self, history: History, tensors: dict[str, Tensor]) -> None:
        tensor_file.save(
            self.file, tensors, fingerprint=self.fingerprint, history=msgspec.json.encode(history).decode()
        )

    def load(self) -> tuple[History, dict[str, Tensor]] | None:
        tensors, notes = tensor_file.load(self.file) or ({}, {})
        if notes.get("fingerprint") != self.fingerprint:
            return None
        try:
            return msgspec.json.decode(notes.get("history", ""), type=History), tensors
        except msgspec.DecodeError:
            return None
