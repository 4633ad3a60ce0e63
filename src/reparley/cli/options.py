"""The arguments and options that commands share, so that each means the same everywhere."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Input = Annotated[Path, Argument(metavar="INPUT", help="A file or folder of dialogues, as its makers ship it.")]
Output = Annotated[
    Path, Option("--output", "-o", metavar="OUTPUT", help="One file if it has a suffix, otherwise a folder.")
]
From = Annotated[str | None, Option("--from", metavar="FORMAT", help="The input's format, if not recognised.")]
Encoding = Annotated[str | None, Option(metavar="NAME", help="The input's encoding, if it is not UTF-8.")]
Force = Annotated[bool, Option("--force", help="Replace the output if it exists.")]
Json = Annotated[bool, Option("--json", help="Print the result as one JSON object on standard output.")]
