"""The formats by name. A new one is a module that fits `Format`, and a line in `FORMATS`."""

from importlib import import_module
from pathlib import Path
from typing import Protocol, cast

from reparley.dialogue.corpus import Corpus
from reparley.errors import ReparleyError, unknown
from reparley.formats.output import Output

FORMATS = {
    "reparley": "reparley.formats.native",
    "sgd": "reparley.formats.sgd",
    "multiwoz": "reparley.formats.multiwoz",
    "convlab": "reparley.formats.convlab",
    "dstc11": "reparley.formats.dstc11",
    "dialeval": "reparley.formats.dialeval",
    "chat": "reparley.formats.chat",
    "rasa": "reparley.formats.rasa",
    "bio": "reparley.formats.bio",
    "uss": "reparley.formats.uss",
    "conll": "reparley.formats.conll",
    "table": "reparley.formats.table",
}
"""Name → module, in the order of recognition. A module is imported when first needed."""


class Format(Protocol):
    """What the module of a format defines."""

    FILES: tuple[str, ...]
    """Patterns for all that it writes into a folder. `force` replaces no folder that holds anything else."""

    LACKS: tuple[str, ...]
    """The keys of `losses.FEATURES` that it has no room for."""

    def recognise(self, path: Path) -> bool:
        """Whether a file or folder looks like this format, at a glance."""

    def read(self, path: Path) -> Corpus:
        """Read the companion files now, and the dialogues on demand."""

    def write(self, corpus: Corpus, output: Output) -> None:
        """Write the files of `output`, in one pass over the dialogues."""


def get(name: str) -> Format:
    if name not in FORMATS:
        raise ReparleyError(unknown("format", name, FORMATS))
    return cast(Format, import_module(FORMATS[name]))
