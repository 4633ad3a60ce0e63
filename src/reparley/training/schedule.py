"""How the learning rate and the momentum change over a training, and how the rate differs between layers."""

from collections.abc import Iterable
from math import ceil, cos, pi

from reparley.training.layers import is_embedding, layer_of
from reparley.training.settings import Settings

_ONE_CYCLE_START = 1 / 25
_MOMENTUM_DIP = 0.1
"""Both as in fastai's one-cycle policy."""
_SLANTED_FLOOR = 1 / 32
"""As in Howard and Ruder (2018)."""


def rate_share(settings: Settings, step: int, steps: int) -> float:
    """The learning rate of an update, counted from 0, as a share of the peak."""
    peak, rising, height = _place(settings, step, steps)
    if settings.schedule == "one-cycle":
        floor = _ONE_CYCLE_START if rising else 0.0
        return peak * (floor + (1 - floor) * _eased(height))
    if settings.schedule == "slanted":
        return peak * (_SLANTED_FLOOR + (1 - _SLANTED_FLOOR) * height)
    return peak * (1.0 if settings.schedule == "constant" and not rising else height)


def momentum(settings: Settings, step: int, steps: int) -> float:
    """In a one-cycle schedule it falls while the rate rises, and comes back as the rate falls."""
    if settings.schedule != "one-cycle":
        return settings.momentum
    *_, height = _place(settings, step, steps)
    return max(0.0, settings.momentum - _MOMENTUM_DIP * _eased(height))


def layer_shares(settings: Settings, parameters: Iterable[str]) -> dict[str, float]:
    """Discriminative rates: by name, a share that grows by one factor from the embeddings to the heads."""
    layers = {name: None if (layer := layer_of(name)) is None else layer + 1 for name in parameters}
    top = max(filter(None, layers.values()), default=0) + 1
    depths = {name: depth or (0 if is_embedding(name) else top) for name, depth in layers.items()}
    return {name: settings.lowest ** (1 - depth / top) for name, depth in depths.items()}


def _place(settings: Settings, step: int, steps: int) -> tuple[float, bool, float]:
    """The peak of an update's cycle, whether the rate is rising, and how far up a straight slope it would be."""
    count = len(settings.cycles)
    cycle = step * count // steps
    first, end = ceil(cycle * steps / count), ceil((cycle + 1) * steps / count)
    top = first + ceil(settings.warmup * (end - first))
    height = (step - first + 1) / (top - first) if step < top else (end - step) / (end - top)
    return settings.cycles[cycle], step < top, height


def _eased(height: float) -> float:
    return (1 - cos(pi * height)) / 2
