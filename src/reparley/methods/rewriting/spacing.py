"""Models read and write ordinary prose, while some corpora are tokenised, in lower case or without stops."""

import re
from functools import lru_cache

from reparley.dialogue.edit import Rewrite
from reparley.guard.passage import Passage

_STOP = re.compile(r"[.,!?;](?!\w)")
_CLINGING = rf"{_STOP.pattern}|n't\b|'(?:s|m|d|ll|re|ve)\b"
_APART = re.compile(rf" +(?={_CLINGING})")
_JOINED = re.compile(rf"(?<![ .,!?;])(?={_CLINGING})")


def as_prose(text: str) -> str:
    """Undo a tokeniser's spaces, and open with a capital. Some models have no token for a curly apostrophe."""
    return _APART.sub("", text[:1].upper() + text[1:].replace("’", "'"))


def as_written(passage: Passage, rewrite: Rewrite) -> Rewrite:
    """A rewrite in its passage's habits. Where spans count tokens, a stop that clung to a value would join it."""
    nearby = passage.source.dialogue.turns[max(passage.at - 4, 0) : passage.at + 5]
    tokenised, bare = _habits(*[turn.text for turn in nearby])
    pieces = list(rewrite)
    if pieces and isinstance(pieces[-1], str) and not passage.text.endswith((":", ";", ",")):
        still_asks = passage.text.endswith("?") and passage.spell(pieces).split()[:1] == passage.text.split()[:1]
        pieces[-1] = pieces[-1].rstrip(" :;,." if still_asks else " :;,")
    if passage.spell(pieces)[-1:].isalnum() and passage.text[-1:] in (".", "?", "!"):
        pieces.append(passage.text[-1])
    elif pieces and isinstance(pieces[-1], str) and passage.text[-1:].isalnum():
        pieces[-1] = pieces[-1].rstrip(" .!?")
    for at, piece in enumerate(pieces):
        if isinstance(piece, str):
            piece = _JOINED.sub(" ", piece) if tokenised else _APART.sub("", piece)
            piece = _STOP.sub("", piece) if bare else piece
            pieces[at] = piece.lower() if passage.text.islower() else piece
    return tuple(filter(None, pieces))


@lru_cache(maxsize=1 << 6)
def _habits(*texts: str) -> tuple[bool, bool]:
    """Whether they are tokenised, and whether they have no stops."""
    said = " ".join(texts)
    return len(_APART.findall(said)) > len(_JOINED.findall(said)), not _STOP.search(said)
