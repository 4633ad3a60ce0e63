"""The settings of the training loop, which each model extends with its own."""

from collections.abc import Mapping
from math import ceil
from os import PathLike, fspath
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self, get_args, get_type_hints

import msgspec
from msgspec import Meta, Struct

from reparley.errors import ReparleyError, invalid, unknown

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
"""The default `base` of the models that read English with an encoder."""

Count = Annotated[int, Meta(ge=1, le=10**9)]
Whole = Annotated[int, Meta(ge=0, le=10**9)]
Positive = Annotated[float, Meta(gt=0, le=1e6)]
Fraction = Annotated[float, Meta(ge=0, le=1)]


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """How a model is trained. A subclass gives the defaults that suit its model."""

    of_running: ClassVar[tuple[str, ...]] = ("device", "precision")
    """The settings that can still be changed when a model has been trained."""

    base: str = ""
    """The pretrained model to start from, by hub id or folder."""
    steps: Count | None = None
    """The number of updates. Left out, it follows from `epochs` and `min_steps`."""
    epochs: Positive = 3.0
    """Counted in original examples, so that a recipe does not change the number of updates."""
    min_steps: Count = 1
    batch: Count = 16
    rate: Positive = 1e-4
    """The peak learning rate."""
    warmup: Fraction = 0.1
    """The share of a cycle's updates over which the rate rises."""
    schedule: Literal["linear", "constant", "one-cycle", "slanted"] = "linear"
    cycles: Annotated[tuple[Positive, ...], Meta(min_length=1)] = (1.0,)
    """The schedule runs once for each of these, and peaks at that multiple of the rate."""
    lowest: Annotated[float, Meta(gt=0, le=1)] = 1.0
    """The share of their rate that the embeddings get. Each layer above them gets more, and the heads all."""
    optimizer: Literal["adamw", "lamb"] = "adamw"
    momentum: Annotated[float, Meta(ge=0, lt=1)] = 0.9
    weight_decay: Fraction = 0.01
    clip: Positive = 1.0
    checks: Count = 10
    """How often the model is scored on the development set, if there is one."""
    patience: Count = 3
    """Training stops after this many checks in a row without a better score."""
    slowdown: Annotated[float, Meta(gt=0, le=1)] = 1.0
    """What each check without a better score multiplies the rate by."""
    precision: Literal["auto", "bf16", "fp32"] = "auto"
    device: Literal["auto", "cpu", "cuda"] = "auto"

    def as_saved(self) -> dict[str, Any]:
        """As they are read back from a card."""
        return msgspec.json.decode(msgspec.json.encode(self), type=dict[str, Any])

    def bases(self) -> list[str]:
        """The pretrained models that training starts from."""
        return [self.base] if self.base else []

    def folders(self) -> list[Path]:
        """The bases that are folders here, and not hub ids."""
        return [folder for base in self.bases() if (folder := Path(base).expanduser()).exists()]

    def updates(self, examples: int) -> int:
        """How long to train on a corpus with this many original examples."""
        return self.steps or max(self.min_steps, ceil(self.epochs * examples / self.batch))

    def changed(self, changes: Mapping[str, object]) -> Self:
        """These settings with a user's changes, which may be text from a command line."""
        for name in changes:
            if name not in self.__struct_fields__:
                raise ReparleyError(unknown("setting", str(name), self.__struct_fields__))
        plain = {name: fspath(value) if isinstance(value, PathLike) else value for name, value in changes.items()}
        if "cycles" in plain and not isinstance(plain["cycles"], list | tuple):
            plain["cycles"] = [peak.strip() for peak in str(plain["cycles"]).split(",")]
        try:
            return msgspec.convert(msgspec.structs.asdict(self) | plain, type(self), strict=False)
        except msgspec.ValidationError as error:
            problem, name = invalid(error)
            name = name.partition("[")[0]
            if problem.startswith("invalid enum"):
                problem = f"choose from {', '.join(_choices(get_type_hints(type(self))[name]))}"
            raise ReparleyError(f"setting {name}={changes.get(name)}: {problem}") from None


def _choices(kind: object) -> list[str]:
    """The words of a `Literal`, or of a union of those."""
    return [kind] if isinstance(kind, str) else [word for inner in get_args(kind) for word in _choices(inner)]
