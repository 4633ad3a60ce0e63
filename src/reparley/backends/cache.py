"""Keeps converted models, so that only the first run with a model pays for torch and the conversion."""

import hashlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

from reparley.backends import checkpoints
from reparley.backends.home import make_whole, no_room, root


def converted(model: str, layout: str, convert: Callable[[Path, Path], None]) -> Path:
    """The folder that `convert(checkpoint, folder)` made of a model. It appears whole or not at all.

    `layout` names what `convert` writes: change it when that changes.
    """
    checkpoint = checkpoints.locate(model)
    models = root() / "models"
    folder = models / f"{layout}-{identity(checkpoint)}"
    if folder.is_dir():
        return folder
    try:
        make_whole(folder, partial(convert, checkpoint))
    except OSError as error:
        if not folder.is_dir():  # otherwise another run got there first
            raise no_room("the converted model", models, error) from error
    return folder


def identity(checkpoint: Path) -> str:
    """Changes when any of a model's files does, without reading them."""
    stamps = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in checkpoints.files(checkpoint)]
    return hashlib.sha256(repr(stamps).encode()).hexdigest()[:16]
