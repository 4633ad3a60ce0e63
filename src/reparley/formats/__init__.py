"""Reading and writing corpora, without loss, in the formats that their makers ship."""

from reparley.formats.api import Written, convert, read, write
from reparley.formats.registry import FORMATS

__all__ = ["FORMATS", "Written", "convert", "read", "write"]
