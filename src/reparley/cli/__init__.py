"""The command line: thin commands over the public functions."""

import io
import sys
from collections.abc import Sequence

from reparley.cli.commands import app


def main(arguments: Sequence[str] | None = None) -> None:
    """Run one command, and exit with its status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a corpus may hold what the terminal cannot encode
    app(arguments, prog_name="reparley")
