"""Where models and corpora are kept between runs. It needs no extra."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from reparley.errors import ReparleyError

VARIABLE = "REPARLEY_CACHE"


def root() -> Path:
    """The folder for all that is kept between runs."""
    return Path(os.environ.get(VARIABLE) or user_cache_path("reparley")).expanduser()


def make_whole(folder: Path, make: Callable[[Path], None]) -> None:
    """Have `make` create a folder under another name, so that it appears whole or not at all."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".partial-", dir=folder.parent) as scratch, system_errors(folder):
        make(made := Path(scratch, "made"))
        made.rename(folder)


@contextmanager
def system_errors(path: Path) -> Iterator[None]:
    """safetensors and tokenizers report a full disk by errors of their own. Make an `OSError` of those."""
    try:
        yield
    except Exception as error:
        if isinstance(error, OSError | ReparleyError) or not (code := re.search(r"\(os error (\d+)\)", str(error))):
            raise
        raise OSError(int(code[1]), os.strerror(int(code[1])), str(path)) from error


def no_room(what: str, folder: Path, cause: object) -> ReparleyError:
    """The error for something that could not be written to the cache."""
    return ReparleyError(f"cannot keep {what} in {folder}: {cause}. Set {VARIABLE} to a folder with room")
