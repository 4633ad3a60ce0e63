"""Remembers which texts and ids exist, in a fixed amount of memory however large the corpus."""

from collections.abc import Iterable, Iterator
from hashlib import blake2b
from struct import Struct

from reparley.dialogue.labels import lone_intent
from reparley.dialogue.model import Dialogue
from reparley.dialogue.words import fold
from reparley.pipeline.likeness import text_key

_BITS = 1 << 27  # 16 MiB; after a million dialogues and four copies of each, one answer in 200 errs
_PROBES = Struct("<4I")


class Seen:
    """A Bloom filter. It never forgets, and errs only by taking something new for old, which costs a redraw."""

    def __init__(self, bits: bytearray | None = None) -> None:
        self._bits = bits or bytearray(_BITS // 8)
        self._skipped_to: dict[str, int] = {}
        self._barred: set[bytes] = set()

    def copy(self) -> "Seen":
        """A filter that knows what this one knows, and learns apart from it."""
        return Seen(self._bits.copy())

    def bar(self, dialogues: Iterable[Dialogue]) -> None:
        """Take these texts for old in any case or punctuation, so that no copy happens to be a test example."""
        self._barred.update(map(text_key, dialogues))

    def add_text(self, dialogue: Dialogue) -> bool:
        """Note what a dialogue says, and tell whether that is new."""
        if self._barred and text_key(dialogue) in self._barred:
            return False
        new = self._add("\0".join([turn.text for turn in dialogue.turns]), b"text")
        if lone_intent(dialogue) and (words := fold(dialogue.turns[0].text)):
            return self._add(words, b"words")  # under any intent, "Bot?" adds nothing to "bot"
        return new

    def add_id(self, name: str) -> None:
        """Note an id, if a copy could be given the same."""
        if "~" in name:
            self._add(name, b"id")

    def free_numbers(self, source_id: str) -> Iterator[int]:
        """Each K for which `SOURCE_ID~K` is not in use, taking it into use."""
        number = self._skipped_to.get(source_id, 0)
        while True:
            number += 1
            if self._add(f"{source_id}~{number}", b"id"):
                yield number
            else:
                self._skipped_to[source_id] = number  # keeps the search linear when many dialogues share an id

    def _add(self, key: str, kind: bytes) -> bool:
        """Whether a key is new; it no longer is afterwards."""
        digest = blake2b(key.encode(errors="surrogatepass"), digest_size=_PROBES.size, person=kind).digest()
        bits, new = self._bits, False
        for probe in _PROBES.unpack(digest):
            byte, bit = probe % _BITS >> 3, 1 << (probe & 7)
            if not bits[byte] & bit:
                bits[byte] |= bit
                new = True
        return new
