"""Samples the dialogues that may give turns to others."""

from bisect import insort
from collections.abc import Callable, Hashable, Iterable
from hashlib import blake2b
from operator import itemgetter
from typing import TypeVar

from msgspec.structs import replace

from reparley.dialogue.model import Dialogue, Origin
from reparley.dialogue.source import Source
from reparley.methods.base import Context
from reparley.methods.borrowing.script import Script

K = TypeVar("K", bound=Hashable)

MAX_DONORS = 4000
"""In all. The more kinds there are, the fewer are kept of each."""
MAX_OF_A_KIND = 200


def sample_donors(context: Context, kinds: Callable[[Script], Iterable[K]]) -> dict[K, list[Script]]:
    """For each kind, a sample of the training dialogues that are of it. It depends on their ids and the seed."""
    kept: dict[K, list[tuple[bytes, Dialogue]]] = {}
    room = MAX_OF_A_KIND
    for dialogue in context.corpus:
        if dialogue.held_out or dialogue.rated:  # a rating holds only where it was given
            continue
        rank = blake2b(repr((context.seed, dialogue.id)).encode(), digest_size=8).digest()
        for kind in dict.fromkeys(kinds(Script(Source(dialogue, context.corpus.schema)))):
            insort(kept.setdefault(kind, []), (rank, dialogue), key=itemgetter(0))
            del kept[kind][room:]
        while room > 2 and sum(map(len, kept.values())) > MAX_DONORS:
            room -= 1
            for ranked in kept.values():
                del ranked[room:]
    scripts = {id(one): Script(Source(one, context.corpus.schema)) for some in kept.values() for _, one in some}
    return {kind: [scripts[id(dialogue)] for _, dialogue in ranked] for kind, ranked in kept.items()}


def crediting(dialogue: Dialogue, donors: Iterable[str]) -> Dialogue:
    """A restructured dialogue that names its donors. What raters thought of its source does not hold for it."""
    others = tuple(donor for donor in dict.fromkeys(donors) if donor != dialogue.id)
    return replace(dialogue, ratings=None, origin=Origin(dialogue.id, (), 0, others))
