"""The state of an unfinished training, kept in one file so that a rerun can go on from it."""

from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from msgspec import Struct
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor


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
        self.file.parent.mkdir(parents=True, exist_ok=True)
        notes = {"fingerprint": self.fingerprint, "history": msgspec.json.encode(history).decode()}
        try:
            save_file({name: tensor.contiguous() for name, tensor in tensors.items()}, self._partial, notes)
        except SafetensorError as error:
            self._partial.unlink(missing_ok=True)
            raise OSError(None, f"the checkpoint cannot be written ({error})", str(self.file)) from error
        self._partial.replace(self.file)

    def load(self) -> tuple[History, dict[str, Tensor]] | None:
        try:
            with safe_open(self.file, "pt") as saved:
                notes = saved.metadata() or {}
                if notes.get("fingerprint") != self.fingerprint:
                    return None
                tensors = {name: saved.get_tensor(name).clone() for name in saved.keys()}  # noqa: SIM118
                return msgspec.json.decode(notes["history"], type=History), tensors
        except (OSError, SafetensorError, msgspec.DecodeError):
            return None

    def remove(self) -> None:
        self.file.unlink(missing_ok=True)
        self._partial.unlink(missing_ok=True)

    @property
    def _partial(self) -> Path:
        return self.file.with_name(f"{self.file.name}.partial")
