"""Tensors that can be made again, so that a file which is damaged in any way counts as absent."""

import os
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from reparley.backends.home import system_errors

_CHECKSUM = "checksum"


def save(file: Path, tensors: Mapping[str, Tensor], **notes: str) -> None:
    """Replace a file whole, or raise `OSError` and leave it as it was. Other processes may be doing the same."""
    file.parent.mkdir(parents=True, exist_ok=True)
    plain = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    partial = file.with_name(f"{file.name}.partial-{os.getpid()}")
    try:
        with system_errors(file):
            save_file(plain, partial, notes | {_CHECKSUM: _checksum(plain, notes)})
        with suppress(FileNotFoundError):  # another run has finished, and cleared up
            partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)


def load(file: Path) -> tuple[dict[str, Tensor], dict[str, str]] | None:
    """The tensors and the notes."""
    try:
        with safe_open(file, "pt") as saved:
            notes = saved.metadata() or {}
            tensors = {name: saved.get_tensor(name).clone() for name in saved.keys()}  # noqa: SIM118
    except (OSError, SafetensorError):
        return None
    recorded = notes.pop(_CHECKSUM, None)
    return (tensors, notes) if recorded == _checksum(tensors, notes) else None


def _checksum(tensors: Mapping[str, Tensor], notes: Mapping[str, str]) -> str:
    summed = zlib.crc32(repr((sorted(tensors), sorted(notes.items()))).encode())
    for name in sorted(tensors):
        summed = zlib.crc32(tensors[name].reshape(-1).view(torch.uint8).numpy().data, summed)
    return str(summed)
