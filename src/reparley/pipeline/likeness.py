"""When two dialogues count as one example, for a split or a search for leaks."""

import re
from collections.abc import Iterator
from hashlib import blake2b

from reparley.dialogue.model import Dialogue

_IGNORED = re.compile(r"[\s.,!?;:'\"’\u3001\u3002\uff01\uff0c\uff1f]+")
_COPY = re.compile(r"(.+)~\d+")


def root(dialogue: Dialogue) -> str:
    """The id that a dialogue shares with its source and the other copies."""
    return dialogue.origin.source if dialogue.origin else dialogue.id


def ancestors(dialogue: Dialogue) -> tuple[str, ...]:
    """The ids of the dialogues that it has turns from, its own among them."""
    given = (dialogue.origin.source, *dialogue.origin.donors) if dialogue.origin else ()
    return (dialogue.id, *dict.fromkeys(each for id in given for each in lineage(id)))


def lineage(id: str) -> list[str]:
    """An id, and those that it shows it to be a copy of: `a~1~2`, `a~1` and `a`."""
    return [id, *(lineage(copy[1]) if (copy := _COPY.fullmatch(id)) else ())]


def prefixes(dialogue: Dialogue) -> Iterator[tuple[bytes, int]]:
    """After each turn, a digest of all that has been said, and how many characters of it were the user's.

    Case, spacing, punctuation and system prompts make no difference.
    """
    digest, said = blake2b(digest_size=12), 0
    for turn in dialogue.turns:
        if turn.speaker != "instructions":
            text = _IGNORED.sub("", turn.text.casefold()) or turn.text
            digest.update(text.encode(errors="replace") + b"\0")
            said += len(text) if turn.speaker == "user" else 0
            yield digest.digest(), said


def text_key(dialogue: Dialogue) -> bytes:
    """What dialogues with the same words share."""
    return [(b"", 0), *prefixes(dialogue)][-1][0]
