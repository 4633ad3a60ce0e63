"""Tables for what grows with a corpus. SQLite keeps 2 MB in memory, and the rest in a temporary file."""

import pickle
import weakref
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Generic, TypeVar

from reparley.errors import ReparleyError

K = TypeVar("K", str, bytes)
V = TypeVar("V")

_HELD = 25_000
"""The most entries that a `Shelf` has in memory."""
_MARKS = 1 << 24
"""Bits: 2 MB, of which a million keys set one in 17."""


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
            raise _failure(error) from error
        return row

    def rows(self, query: str) -> Iterator[Sequence[Any]]:
        try:
            yield from self._database.execute(query)
        except self._database.OperationalError as error:
            raise _failure(error) from error

    def fill(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        """Run a statement with each row as its values."""
        try:
            self._database.executemany(statement, rows)
        except self._database.OperationalError as error:
            raise _failure(error) from error


def _failure(error: Exception) -> ReparleyError:
    return ReparleyError(f"a temporary file failed: {error}. Set TMPDIR to a folder with room")


def as_key(key: str | bytes) -> bytes:
    """SQLite refuses a string with a lone surrogate."""
    return key.encode(errors="surrogatepass") if isinstance(key, str) else key


class Ids:
    """A set of ids."""

    def __init__(self) -> None:
        self._scratch = Scratch("CREATE TABLE ids (id TEXT PRIMARY KEY) WITHOUT ROWID")

    def add(self, id: str) -> None:
        self._scratch.run("INSERT OR IGNORE INTO ids VALUES (?)", id)

    def __contains__(self, id: str) -> bool:
        return self._scratch.run("SELECT 1 FROM ids WHERE id = ?", id) is not None


class Shelf(Mapping[K, V]):
    """A dict that moves its entries to a `Scratch` whenever they are many, so a small one needs none."""

    def __init__(self) -> None:
        self._held: dict[K, V] = {}
        self._moved: _Moved[K, V] | None = None

    def __contains__(self, key: Any) -> bool:
        return key in self._held or (self._moved is not None and self._moved.find(key) is not None)

    def __getitem__(self, key: K) -> V:
        if key not in self._held and self._moved and (item := self._moved.find(key)):
            return item[1]
        return self._held[key]

    def __setitem__(self, key: K, value: V) -> None:
        self._held[key] = value
        if len(self._held) > _HELD:
            self._moved = self._moved or _Moved()
            self._moved.update(self._held)
            self._held.clear()

    def __iter__(self) -> Iterator[K]:
        """In no particular order."""
        yield from self._held
        yield from (key for key, _ in self._moved or () if key not in self._held)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def setdefault(self, key: K, value: V) -> V:
        if key in self:
            return self[key]
        self[key] = value
        return value


class _Moved(Generic[K, V]):
    """Items on disk. Each sets a bit by its key's hash, which spares the query for most keys that are absent."""

    def __init__(self) -> None:
        self._scratch = Scratch("CREATE TABLE items (key BLOB PRIMARY KEY, item BLOB) WITHOUT ROWID")
        self._marks = bytearray(_MARKS // 8)

    def update(self, items: Mapping[K, V]) -> None:
        for key in items:
            self._marks[hash(key) % _MARKS >> 3] |= 1 << (hash(key) & 7)
        rows = ((as_key(key), pickle.dumps((key, items[key]))) for key in sorted(items))
        self._scratch.fill("INSERT OR REPLACE INTO items VALUES (?, ?)", rows)

    def find(self, key: K) -> tuple[K, V] | None:
        if not self._marks[hash(key) % _MARKS >> 3] & 1 << (hash(key) & 7):
            return None
        row = self._scratch.run("SELECT item FROM items WHERE key = ?", as_key(key))
        return pickle.loads(row[0]) if row else None

    def __iter__(self) -> Iterator[tuple[K, V]]:
        return (pickle.loads(item) for (item,) in self._scratch.rows("SELECT item FROM items"))
