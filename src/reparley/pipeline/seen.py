"""Remembers which texts and ids exist, in a fixed amount of memory however large the corpus."""

from collections.abc import Collection, Iterable, Iterator
from hashlib import blake2b
from struct import Struct

from reparley.dialogue.labels import lone_intent
from reparley.dialogue.model import Dialogue
from reparley.dialogue.words import fold
from reparley.pipeline.likeness import text_key

_BITS = 1 << 27  # 16 MiB
_CAPACITY = 8_000_000  # keys in that many bits, with which one answer in 500 errs
_PROBES = Struct("<4I")
_MAX_SKIPS = 10_000


class Keys:
    """A Bloom filter of the last 8 to 16 million keys. It may take a new one for old, which costs a redraw."""

    def __init__(self) -> None:
        self._generations: list[bytearray] = []
        self._room = 0

    def __contains__(self, key: bytes) -> bool:
        for bits in self._generations:
            for probe in _PROBES.unpack(key):
                if not bits[probe % _BITS >> 3] & 1 << (probe & 7):
                    break
            else:
                return True
        return False

    def update(self, keys: Iterable[bytes]) -> None:
        for key in keys:
            if not self._room:
                self._generations, self._room = [*self._generations[-1:], bytearray(_BITS // 8)], _CAPACITY
            bits, self._room = self._generations[-1], self._room - 1
            for probe in _PROBES.unpack(key):
                bits[probe % _BITS >> 3] |= 1 << (probe & 7)


class Originals:
    """The input's texts and ids, which no copy may have."""

    def __init__(self) -> None:
        self.keys = Keys()
        self.barred: set[bytes] = set()

    def add(self, dialogue: Dialogue) -> None:
        self.keys.update(_text_keys(dialogue))
        if "~" in dialogue.id:  # or no copy could be given the same
            self.keys.update([_key(dialogue.id, b"id")])

    def bar(self, dialogues: Iterable[Dialogue]) -> None:
        """Take these texts for old in any case or punctuation, so that no copy happens to be a test example."""
        self.barred.update(map(text_key, dialogues))


class Seen:
    """What one process knows to exist: the originals, the copies that it has admitted, and one source's claims.

    A worker admits nothing, so what it makes of a source depends on that source alone. If no earlier copy holds any
    of the keys that it claimed, a process that knew of them all would have made just the same.
    """

    def __init__(self, originals: Originals) -> None:
        self._originals, self._admitted = originals, Keys()
        self._claimed: dict[bytes, None] = {}
        self._skipped_to: dict[str, int] = {}

    def claim_text(self, dialogue: Dialogue) -> bool:
        """Note what a dialogue says, and tell whether that is new."""
        if self._originals.barred and text_key(dialogue) in self._originals.barred:
            return False
        return all(map(self._claim, _text_keys(dialogue)))

    def free_numbers(self, source_id: str) -> Iterator[int]:
        """Each K for which `SOURCE_ID~K` is not in use, claiming it."""
        number = self._skipped_to.get(source_id, 0)
        while True:
            number += 1
            if self._claim(key := _key(f"{source_id}~{number}", b"id")):
                yield number
            elif key in self._admitted:  # keeps the search linear when many dialogues share an id
                if len(self._skipped_to) == _MAX_SKIPS:
                    self._skipped_to.clear()
                self._skipped_to[source_id] = number

    def take_claims(self) -> list[bytes]:
        """What has been claimed since the last call, which is forgotten until it is admitted."""
        claims, self._claimed = list(self._claimed), {}
        return claims

    def admit(self, claims: Collection[bytes]) -> bool:
        """Remember all of a source's claims, or none if an earlier source has any of them."""
        if any(map(self._admitted.__contains__, claims)):
            return False
        self._admitted.update(claims)
        return True

    def _claim(self, key: bytes) -> bool:
        if key in self._claimed or key in self._originals.keys or key in self._admitted:
            return False
        self._claimed[key] = None
        return True


def _text_keys(dialogue: Dialogue) -> list[bytes]:
    if lone_intent(dialogue) and (words := fold(dialogue.turns[0].text)):
        return [_key(words, b"words"), _key(dialogue.turns[0].text, b"text")]  # "Bot?" adds nothing to "bot"
    return [_key("\0".join([turn.text for turn in dialogue.turns]), b"text")]


def _key(text: str, kind: bytes) -> bytes:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=_PROBES.size, person=kind).digest()
