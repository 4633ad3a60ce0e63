"""Which dialogues must stay on one side of a split: copies and their sources, equal texts and prefixes."""

from array import array
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue
from reparley.formats.scratch import Scratch, as_key
from reparley.pipeline.likeness import ancestors, prefixes

_OPENING = 30
"""Dialogues that agree on two turns or more, with this many characters of the user's, are cuts of one."""

_RELATIVES = """
    SELECT member, first FROM keys JOIN (
        SELECT key, min(member) AS first FROM keys GROUP BY key HAVING count(*) > 1 AND max(binds)
    ) USING (key) WHERE member > first
"""
"""A key joins all who have it if it binds for any: an id always, and a prefix if some opening ends with it."""


class Group(NamedTuple):
    """Dialogues that must stay on one side."""

    members: Sequence[int]
    """Their numbers in the corpus, in order. Ids would not do, since they may repeat."""
    classes: tuple[str, ...]


class Kinship:
    """The groups of a corpus, but for what it holds out itself. A dialogue takes a few bytes, and its keys none."""

    def __init__(self, corpus: Corpus) -> None:
        self.bounds = [0]
        """The number of each part's first dialogue, and last that of dialogues."""
        self._classes: list[tuple[str, ...]] = []
        self._is_first = bytearray()
        keys = Scratch("CREATE TABLE keys (key BLOB, member INTEGER, binds INTEGER)")
        keys.fill("INSERT INTO keys VALUES (?, ?, ?)", self._read(corpus))
        links = _Links(self.bounds[-1])
        for member, first in keys.rows(_RELATIVES):
            links.join(member, first)
        self._next = array("I", [0]) * self.bounds[-1]
        """The member after each in its group, or 0."""
        for member in reversed(range(self.bounds[-1])):
            if (first := links.leader(member)) != member:
                self._is_first[member] = False
                self._next[member], self._next[first] = self._next[first], member

    def __iter__(self) -> Iterator[Group]:
        return map(self.group, compress(range(self.bounds[-1]), self._is_first))

    def group(self, first: int) -> Group:
        """The group that begins with this dialogue."""
        if not self._next[first]:
            return Group((first,), self._classes[first])
        members, classes = array("I", [first]), dict.fromkeys(self._classes[first])
        while member := self._next[members[-1]]:
            members.append(member)
            classes.update(dict.fromkeys(self._classes[member]))
        return Group(members, tuple(classes))

    def _read(self, corpus: Corpus) -> Iterator[tuple[bytes, int, bool]]:
        """Note each dialogue, and give the rows of its keys."""
        shared: dict[tuple[str, ...], tuple[str, ...]] = {}
        for part in corpus.parts():
            for member, dialogue in enumerate(part.dialogues, self.bounds[-1]):
                classes = _classes(dialogue)
                self._classes.append(shared.setdefault(classes, classes))
                self._is_first.append(not dialogue.held_out)
                if not dialogue.held_out:
                    opening = _opening(dialogue)
                    yield from [(as_key(id), member, True) for id in ancestors(dialogue)]
                    yield from [(digest, member, digest == opening[-1]) for digest in opening]
            self.bounds.append(len(self._classes))


class _Links:
    """Disjoint sets of the numbers below `size`, each led by its least."""

    def __init__(self, size: int) -> None:
        self._parents = array("I", range(size))

    def leader(self, member: int) -> int:
        while (parent := self._parents[member]) != member:
            self._parents[member] = member = self._parents[parent]
        return member

    def join(self, one: int, other: int) -> None:
        least, most = sorted((self.leader(one), self.leader(other)))
        self._parents[most] = least


def _opening(dialogue: Dialogue) -> list[bytes]:
    """The digests of a dialogue's prefixes, up to the first that is long enough to tell it from others."""
    digests = []
    for digest, said in prefixes(dialogue):
        digests.append(digest)
        if len(digests) > 1 and said >= _OPENING:
            break
    return digests


def _classes(dialogue: Dialogue) -> tuple[str, ...]:
    """What a model must have seen in training: intents, tools and domains. The first stratifies."""
    turns = dialogue.turns
    names = (
        *(turn.intent for turn in turns),
        *(state.intent for turn in turns for state in turn.states),
        *(call.name for turn in turns for call in turn.calls),
        *dialogue.domains,
    )
    return tuple(dict.fromkeys(filter(None, names)))
