"""The file in which a long run keeps its finished shards, so that a rerun need not make them again."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from struct import Struct
from zlib import crc32

_FRAME = Struct("<QI")
"""The length and checksum of the entry that follows."""


class Journal:
    """Entries in the order of their shards. The first is a fingerprint of the input and the settings.

    Args:
        notes: Gets a sentence for the user, if an earlier run left the file.
    """

    def __init__(self, file: Path, notes: list[str]) -> None:
        self.file, self._notes, self._end = file, notes, 0

    def resume(self, fingerprint: str) -> Iterator[bytes]:
        """The entries of an earlier run with this fingerprint, up to any that is cut short or damaged."""
        self._end, entries, count = 0, self._entries(), 0
        if list(islice(entries, 1)) == [fingerprint.encode()]:
            for entry in entries:
                count += 1
                yield entry
        else:
            if self.file.exists():
                self._notes.append(f"started afresh: {self.file.name} was of other input or settings, or damaged")
            self._end = 0
            self.add(fingerprint.encode())
        if count:
            self._notes.append(f"resumed from {self.file.name}, which held {count:,} finished shards")

    def add(self, entry: bytes) -> None:
        """Write after the last whole entry, once `resume` has given them all."""
        with self.file.open("ab") as file:
            file.truncate(self._end)
            self._end += file.write(_FRAME.pack(len(entry), crc32(entry))) + file.write(entry)

    def remove(self) -> None:
        self.file.unlink(missing_ok=True)

    def _entries(self) -> Iterator[bytes]:
        if not self.file.exists():
            return
        size = self.file.stat().st_size
        with self.file.open("rb") as file:
            while size - self._end >= _FRAME.size:
                length, checksum = _FRAME.unpack(file.read(_FRAME.size))
                if not 0 < length <= size - file.tell() or crc32(entry := file.read(length)) != checksum:
                    return
                self._end = file.tell()
                yield entry
