"""The training loop."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from math import ceil, isfinite
from random import Random
from time import monotonic
from typing import Any

import torch
from torch import Tensor

from reparley.backends.progress import Progress
from reparley.errors import ReparleyError
from reparley.training.checkpoint import Checkpoint, History
from reparley.training.hardware import device_for, mixed_precision, seeded
from reparley.training.lamb import Lamb
from reparley.training.learner import Example, Learner
from reparley.training.schedule import layer_shares, momentum, rate_share
from reparley.training.settings import Settings


def fit(
    learner: Learner[Any, Example],
    batches: Iterator[Sequence[Example]],
    steps: int,
    *,
    seed: int = 0,
    score: Callable[[], float] | None = None,
    checkpoint: Checkpoint | None = None,
    progress: Progress | None = None,
) -> History:
    """Make up to `steps` updates. With `score`, where higher is better, stop early and keep the best weights.

    A run that goes on from `checkpoint` ends with the weights of one that was never interrupted.
    """
    settings: Settings = learner.settings
    run = _Run(learner.to(device_for(settings)), steps)
    if checkpoint and (saved := checkpoint.load()):
        run.restore(*saved)
    history, saved_at = run.history, monotonic()
    began = saved_at - history.seconds
    for batch in islice(batches, history.step, steps):
        if history.checks_since_best >= settings.patience:
            break
        with seeded(Random(f"{seed} {history.step}").getrandbits(63)):
            run.update(batch)
        if score and (history.step % ceil(steps / settings.checks) == 0 or history.step == steps):
            run.check(score)
        history.seconds = monotonic() - began
        if checkpoint and monotonic() - saved_at >= checkpoint.seconds:
            checkpoint.save(history, run.tensors())
            saved_at = monotonic()
        if progress:
            progress(history.step, steps)
    learner.load_state_dict(run.best, strict=False)
    learner.eval()
    return history


def _optimizer(learner: Learner[Any, Any], weights: Mapping[str, Tensor]) -> torch.optim.Optimizer:
    """Frozen layers count among the layers, so that freezing some leaves the others' rates as they were."""
    settings: Settings = learner.settings
    shares, alike = layer_shares(settings, dict(learner.named_parameters())), defaultdict(list)
    for name, weight in weights.items():
        alike[learner.rate_of(name) * shares[name], settings.weight_decay if weight.ndim > 1 else 0.0].append(
            weight
        )
    groups = [{"params": some, "peak": peak, "weight_decay": decay} for (peak, decay), some in alike.items()]
    return Lamb(groups) if settings.optimizer == "lamb" else torch.optim.AdamW(groups, fused=True)


class _Run:
    """Everything that changes while a model trains."""

    def __init__(self, learner: Learner[Any, Any], steps: int) -> None:
        self.learner, self.steps, self.history = learner, steps, History()
        self.settings: Settings = learner.settings
        self.weights = {name: weight for name, weight in learner.named_parameters() if weight.requires_grad}
        self.best: dict[str, Tensor] = {}
        self.optimizer = _optimizer(learner, self.weights)
        learner.train()

    def update(self, batch: Sequence[Any]) -> None:
        history = self.history
        now = self.settings, history.step, self.steps
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak"] * history.rate_factor * rate_share(*now)
            group["betas"] = momentum(*now), group["betas"][1]
        with mixed_precision(self.settings):
            loss = self.learner.loss(batch)
        if not isfinite(latest := loss.item()):
            raise ReparleyError(f"training diverged at update {history.step + 1}; try a lower `rate` setting")
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self.weights.values(), self.settings.clip, foreach=True)
        self.optimizer.step()
        self.optimizer.zero_grad()
        history.step += 1
        history.loss += (latest - history.loss) / min(history.step, 50)

    def check(self, score: Callable[[], float]) -> None:
        self.learner.eval()
        self.history.scores.append((self.history.step, score()))
        self.learner.train()
        if self.history.checks_since_best:
            self.history.rate_factor *= self.settings.slowdown
        else:
            self.best = {name: weight.detach().clone() for name, weight in self.weights.items()}

    def tensors(self) -> dict[str, Tensor]:
        found = {f"best/{name}": weight for name, weight in self.best.items()}
        for name, weight in self.weights.items():
            found[f"weight/{name}"] = weight.detach()
            found |= {f"{kind}/{name}": moment for kind, moment in self.optimizer.state[weight].items()}
        return found

    def restore(self, history: History, tensors: dict[str, Tensor]) -> None:
        self.history = history
        for key, tensor in tensors.items():
            kind, _, name = key.partition("/")
            weight = self.weights[name]
            if kind == "weight":
                weight.data.copy_(tensor)
            elif kind == "best":
                self.best[name] = tensor
            else:
                self.optimizer.state[weight][kind] = tensor.to(weight.device)
