"""LAMB (You et al., 2020), which PyTorch lacks: Adam, with each tensor's step scaled to the tensor's own size."""

from typing import Any

import torch
from torch import Tensor

_EPSILON = 1e-6
_MOST_TRUST = 10.0


class Lamb(torch.optim.Optimizer):
    """Its groups and its state have the keys of AdamW's."""

    def __init__(self, groups: list[dict[str, Any]]) -> None:
        super().__init__(groups, {"lr": 1e-3, "betas": (0.9, 0.999), "weight_decay": 0.0})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in group["params"]:
                if weight.grad is not None:
                    change = self._adam(weight, weight.grad, *group["betas"]) + group["weight_decay"] * weight
                    size, stride = weight.norm(), change.norm()
                    trust = torch.where(size * stride > 0, size / stride, 1.0).clamp(max=_MOST_TRUST)
                    weight -= group["lr"] * trust * change

    def _adam(self, weight: Tensor, gradient: Tensor, first: float, second: float) -> Tensor:
        if not (state := self.state[weight]):
            state.update(
                step=torch.zeros(()), exp_avg=torch.zeros_like(weight), exp_avg_sq=torch.zeros_like(weight)
            )
        step = int(state["step"].add_(1))
        mean: Tensor = state["exp_avg"].lerp_(gradient, 1 - first) / (1 - first**step)
        square: Tensor = state["exp_avg_sq"].lerp_(gradient.square(), 1 - second) / (1 - second**step)
        return mean / (square.sqrt() + _EPSILON)
