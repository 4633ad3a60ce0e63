"""What came of a shard, as bytes for the journal or the way back from a worker.

Whoever unpacks it has the sources, so a copy's turn is only a reference to its source's where it can be.
"""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import msgpack
from msgspec.structs import replace

from reparley.dialogue.model import Dialogue, Span, Turn
from reparley.pipeline.summary import Copied

_Turn = tuple[str, tuple[Span, ...] | None] | Turn | None
"""The source's turn at that position with another text, and other spans if any; a whole turn; or the source's."""

_decode = msgpack.Decoder(list[tuple[Copied, list[list[_Turn]]]]).decode


def pack(sources: Sequence[Dialogue], results: Iterable[Copied]) -> bytes:
    return msgpack.encode(
        [
            (
                replace(copied, copies=[replace(copy, turns=()) for copy in copied.copies]),
                [_shortened(copy.turns, source.turns) for copy in copied.copies],
            )
            for source, copied in zip(sources, results, strict=True)
        ]
    )


def unpack(sources: Sequence[Dialogue], parcel: bytes) -> Iterator[Copied]:
    for source, (copied, turns) in zip(sources, _decode(parcel), strict=True):
        pairs = zip(copied.copies, turns, strict=True)
        copied.copies = [replace(copy, turns=_restored(own, source.turns)) for copy, own in pairs]
        yield copied


def _shortened(turns: Sequence[Turn], before: Sequence[Turn]) -> list[_Turn]:
    shortened = [None if new is old else _difference(new, old) for new, old in zip(turns, before, strict=False)]
    return [*shortened, *turns[len(before) :]]


def _difference(new: Turn, old: Turn) -> _Turn:
    if not new.rewords(old):
        return new
    return new.text, None if new.spans is old.spans else new.spans


def _restored(turns: list[_Turn], before: Sequence[Turn]) -> tuple[Turn, ...]:
    restored = []
    for at, turn in enumerate(turns):
        if isinstance(turn, tuple):
            (text, spans), old = turn, before[at]
            restored.append(replace(old, text=text, spans=old.spans if spans is None else spans))
        else:
            restored.append(turn or before[at])
    return tuple(restored)
