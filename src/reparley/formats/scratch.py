"""Tables for what grows with a corpus. SQLite keeps 2 MB in memory, and the rest in a temporary file."""

import weakref
from collections.abc import Sequence
from typing import Any

from reparley.errors import ReparleyError


class Scratch:
    """A database that goes when this object does."""

    def __init__(self, *tables: str) -> None:
        import sqlite3  # most runs need none

        self._database = sqlite3.connect("", isolation_level=None, check_same_thread=False)
        weakref.finalize(self, self._database.close)
        self._database.executescript(";".join(("PRAGMA journal_mode = OFF", *tables, "BEGIN")))

    def run(self, statement: str, *values: object) -> Sequence[Any] | None:
        """The first row of the result, if there is one."""
        try:
            row: Sequence[Any] | None = self._database.execute(statement, values).fetchone()
        except self._database.OperationalError as error:
            raise ReparleyError(f"a temporary file failed: {error}. Set TMPDIR to a folder with room") from error
        return row


class Ids:
    """A set of ids."""

    def __init__(self) -> None:
        self._scratch = Scratch("CREATE TABLE ids (id TEXT PRIMARY KEY) WITHOUT ROWID")

    def add(self, id: str) -> None:
        self._scratch.run("INSERT OR IGNORE INTO ids VALUES (?)", id)

    def __contains__(self, id: str) -> bool:
        return self._scratch.run("SELECT 1 FROM ids WHERE id = ?", id) is not None
