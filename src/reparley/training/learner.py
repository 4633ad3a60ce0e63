"""What the training loop needs of a model."""

from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

import torch
from torch import Tensor, nn

from reparley.dialogue.model import Dialogue
from reparley.training.settings import Settings

Example = TypeVar("Example")
S = TypeVar("S", bound=Settings)


class Learner(nn.Module, Generic[S, Example]):
    """A network that turns dialogues into its own kind of examples, and a batch of those into a loss."""

    def __init__(self, settings: S) -> None:
        super().__init__()
        self.settings = settings

    def examples(self, dialogues: Sequence[Dialogue]) -> Iterable[Example]:
        """What there is to learn from dialogues. Anything random belongs in `loss`, on PyTorch's generator."""
        raise NotImplementedError

    def length(self, example: Example) -> int:
        """Examples of like length are batched together."""
        raise NotImplementedError

    def loss(self, batch: Sequence[Example]) -> Tensor:
        raise NotImplementedError

    def rate_of(self, parameter: str) -> float:
        """The peak learning rate of a parameter. Outside the backbone it is `head_rate`, if there is one."""
        head_rate: float = getattr(self.settings, "head_rate", self.settings.rate)
        return self.settings.rate if parameter.startswith("backbone.") else head_rate

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def padded(self, rows: Sequence[Sequence[int]], filler: int = 0) -> Tensor:
        """Rows of integers as one tensor on the model's device, each filled up to the longest."""
        width = max(1, *map(len, rows))
        return torch.tensor([[*row, *[filler] * (width - len(row))] for row in rows], device=self.device)
