"""The part of a corpus that methods take donors, phrasings and pools from. It is all of one that is not large."""

from heapq import heappop, heappush
from zlib import crc32

from msgspec import msgpack

from reparley.dialogue.corpus import Part
from reparley.dialogue.model import Dialogue

MAX_BYTES = 24 << 20
"""About 4,000 dialogues of SGD, or 80,000 lone utterances."""
_KINDS = 1 << 16
_decode = msgpack.Decoder(Dialogue).decode


def packed(dialogue: Dialogue) -> bytes | None:
    """A dialogue as bytes that give it back exactly. None if it holds what they cannot, such as a cell's date."""
    try:
        return data if _decode(data := msgpack.encode(dialogue)) == dialogue else None
    except (TypeError, ValueError, OverflowError):
        return None


class Reservoir:
    """Keeps the first dialogues of each kind, and ever fewer of its later ones, so that rare kinds are not lost."""

    def __init__(self) -> None:
        self._kept: list[tuple[float, int, bytes]] = []
        self._of_kind: dict[int, int] = {}
        self._offered = self._size = 0

    def offer(self, dialogue: Dialogue, data: bytes) -> None:
        first = dialogue.turns[0].intent if dialogue.turns else ""
        kind = crc32(repr((dialogue.domains, first)).encode()) % _KINDS
        self._of_kind[kind] = nth = self._of_kind.get(kind, 0) + 1
        heappush(self._kept, (-nth * crc32(data), self._offered, data))
        self._offered, self._size = self._offered + 1, self._size + len(data)
        while self._size > MAX_BYTES and len(self._kept) > 1:
            self._size -= len(heappop(self._kept)[2])

    def parts(self) -> list[Part]:
        """What is kept, in the corpus's order."""
        return [Part("", (_decode(data) for _, _, data in sorted(self._kept, key=lambda entry: entry[1])))]
