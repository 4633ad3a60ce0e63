"""Where models and corpora are kept between runs. It needs no extra."""

import os
from pathlib import Path

from platformdirs import user_cache_path

VARIABLE = "REPARLEY_CACHE"


def root() -> Path:
    """The folder for all that is kept between runs."""
    return Path(os.environ.get(VARIABLE) or user_cache_path("reparley")).expanduser()
