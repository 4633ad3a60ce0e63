"""The `sgd` format: the Schema-Guided Dialogue corpus, and MultiWOZ 2.2, which has its layout."""

from reparley.formats.multiwoz import database
from reparley.formats.sgd import dialog_acts, schema
from reparley.formats.sgd.reader import PATTERN, read, recognise
from reparley.formats.sgd.writer import write

__all__ = ["FILES", "LACKS", "read", "recognise", "write"]

FILES = (PATTERN, schema.FILE, dialog_acts.FILE, *database.FILES)
LACKS = (
    "goals",
    "bookings",
    "two calls to a service in one turn",
    "intents of whole utterances",
    "system prompts",
    "citations",
    "ratings",
    "held-out marks",
)
