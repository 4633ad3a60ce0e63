"""The command line: thin commands over the public functions."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence

from reparley.cli.commands import app


def main(arguments: Sequence[str] | None = None) -> None:
    """Run one command, and exit with its status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a corpus may hold what the terminal cannot encode
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # the hub's client reads it as it is imported
    gc.set_threshold(100_000)  # a run makes many objects and few cycles
    atexit.register(gc.freeze)  # spares the interpreter a last walk over every cache
    app(arguments, prog_name="reparley")
