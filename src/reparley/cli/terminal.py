"""How commands speak: results on standard output; progress, messages and errors on standard error."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from typer import Exit
from typer.core import TyperGroup

from reparley.errors import InputError, ReparleyError
from reparley.report.text import printable

FAULTS_FOUND, BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141


class Commands(TyperGroup):
    """Turns what a user can cause into one message and an exit status."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        with _minding_pipes():  # `--help` and `--version` print here
            return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> None:
        with _minding_pipes():
            try:
                super().invoke(ctx)
            except BrokenPipeError:
                raise
            except KeyboardInterrupt as interruption:
                tell(" ".join(["Interrupted.", *getattr(interruption, "__notes__", ())]))
                raise Exit(INTERRUPTED) from None
            except (ReparleyError, OSError, MemoryError) as error:
                tell(f"Error: {_explain(error)}")
                raise Exit(BAD_INPUT) from None


@contextmanager
def _minding_pipes() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # or Python's last flush complains
        raise Exit(PIPE_CLOSED) from None


def _explain(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return ": ".join(map(str, filter(None, (error.filename, error.strerror.lower()))))
    if isinstance(error, MemoryError):
        return "out of memory. A single JSON, YAML or spreadsheet file is read whole; split it into a folder"
    return str(error) + (_likely_file(Path(error.path)) if isinstance(error, InputError) else "")


def _likely_file(path: Path) -> str:
    """For a path that does not exist, the neighbour whose name is most like it."""
    with suppress(OSError):
        names = [] if path.exists() else [other.name for other in path.parent.iterdir()]
        if close := get_close_matches(path.name, names, n=1, cutoff=0.75):
            return f"; did you mean {str(path.with_name(close[0]))!r}?"
    return ""


def tell(*lines: str) -> None:
    """Print messages."""
    for line in lines:
        print(printable(line), file=sys.stderr)


def put(*lines: str) -> None:
    """Print results."""
    for line in lines:
        print(printable(line))
    sys.stdout.flush()


def put_json(result: object) -> None:
    """Print a result for a script to read."""
    put(json.dumps(result))
