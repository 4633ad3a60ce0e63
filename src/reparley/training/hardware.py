"""Where a model runs, and in what precision."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from reparley.errors import ReparleyError
from reparley.training.settings import Settings


def device_for(settings: Settings) -> torch.device:
    """CUDA when it is present, unless the settings say otherwise."""
    present = torch.cuda.is_available()
    if settings.device == "cuda" and not present:
        raise ReparleyError("setting device=cuda: PyTorch finds no CUDA device")
    return torch.device("cuda" if present and settings.device != "cpu" else "cpu")


def pass_tokens(device: torch.device) -> int:
    """How many an encoder reads at once. On a CPU, small passes waste least on padding."""
    return 16384 if device.type == "cuda" else 384


def mixed_precision(settings: Settings) -> torch.autocast:
    """Matrix products in bf16, where the hardware does them natively. Emulated, they are slower than fp32."""
    device = device_for(settings)
    if settings.precision != "auto":
        wanted = settings.precision == "bf16"
    elif device.type == "cuda":
        wanted = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        wanted = torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=wanted)


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """PyTorch draws from its global generators. Seed them for a while, and leave the caller's as they were."""
    with torch.random.fork_rng(devices=range(torch.cuda.device_count())):
        torch.manual_seed(seed % 2**63)
        yield


@contextmanager
def predicting(settings: Settings) -> Iterator[None]:
    """No gradients. Inference mode would stop autocast from keeping its bf16 copies of the weights."""
    with torch.no_grad(), mixed_precision(settings):
        yield
