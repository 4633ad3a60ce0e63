"""Losses against the raters' distribution, and the chances that each loss's outputs stand for."""

import torch
from torch import Tensor, nn

from reparley.tasks.quality.settings import RaterSettings


def chances(logits: Tensor, settings: RaterSettings) -> Tensor:
    return (nn.functional.logsigmoid(logits) if settings.loss == "sigmoid" else logits).softmax(-1)


def losses(logits: Tensor, true: Tensor, settings: RaterSettings, *, ordered: bool) -> Tensor:
    """One for each row. Each is linear in `true`, so it is the mean loss of the raters' single votes."""
    true = true.lerp(torch.full_like(true, 1 / true.shape[-1]), settings.smoothing)
    if settings.loss == "sigmoid":
        return nn.functional.binary_cross_entropy_with_logits(logits, true, reduction="none").sum(-1)
    logs = logits.log_softmax(-1)
    if settings.loss == "ordinal" and ordered:
        return _at_each_cut(logs, true)
    return -(true * logs).sum(-1)


def _at_each_cut(logs: Tensor, true: Tensor) -> Tensor:
    """The cross-entropy of "below or above?", wherever the scale can be cut. A far miss is wrong at more cuts."""
    below, above = logs.logcumsumexp(-1)[:, :-1], logs.flip(-1).logcumsumexp(-1).flip(-1)[:, 1:]
    share = true.cumsum(-1)[:, :-1]
    return -(share * below + (1 - share) * above).sum(-1)
