"""Keeps converted models, so that only the first run with a model pays for torch and the conversion."""

import hashlib
import shutil
import zlib
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path

from reparley.backends import checkpoints
from reparley.backends.home import make_whole, no_room, root

_CHECKSUM = "checksum"


def converted(model: str, layout: str, convert: Callable[[Path, Path], None]) -> Path:
    """The folder that `convert(checkpoint, folder)` made of a model. It appears whole, and is made anew if damaged.

    `layout` names what `convert` writes: change it when that changes.
    """
    checkpoint = checkpoints.locate(model)
    models = root() / "models"
    folder = models / f"{layout}-{identity(checkpoint)}"
    if _is_sound(folder):
        return folder
    try:
        if folder.is_dir() and not _is_sound(folder):
            shutil.rmtree(folder)
            _crc.cache_clear()  # A coarse clock may give the new files the times of the old.
        make_whole(folder, partial(_make, convert, checkpoint))
    except OSError as error:
        if not _is_sound(folder):  # otherwise another run got there first
            raise no_room("the converted model", models, error) from error
    return folder


def _make(convert: Callable[[Path, Path], None], checkpoint: Path, folder: Path) -> None:
    convert(checkpoint, folder)
    (folder / _CHECKSUM).write_bytes(_checksum(folder))


def _is_sound(folder: Path) -> bool:
    try:
        return (folder / _CHECKSUM).read_bytes() == _checksum(folder)
    except OSError:
        return False


def _checksum(folder: Path) -> bytes:
    """Hidden files are a file manager's."""
    files = sorted(file for file in folder.rglob("[!.]*") if file.is_file() and file.name != _CHECKSUM)
    return b" ".join(b"%d" % _crc(file, file.stat().st_size, file.stat().st_mtime_ns) for file in files)


@lru_cache(maxsize=256)
def _crc(file: Path, _size: int, _time: int) -> int:
    summed = 0
    with file.open("rb") as opened:
        while block := opened.read(1 << 20):
            summed = zlib.crc32(block, summed)
    return summed


def identity(checkpoint: Path) -> str:
    """Changes when any of a model's files does, without reading them."""
    stamps = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in checkpoints.files(checkpoint)]
    return hashlib.sha256(repr(stamps).encode()).hexdigest()[:16]
