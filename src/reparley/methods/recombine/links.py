"""Says which pairs may follow which: those whose own predecessor has the same link behind it."""

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache, partial

from reparley.dialogue.kinds import Kind
from reparley.methods.borrowing.script import Script
from reparley.methods.recombine.pairs import Pair, pairs_of
from reparley.methods.recombine.template import Template
from reparley.methods.values.catalogue import Catalogue

Link = Callable[[Pair], Hashable]
"""What must hold in front of a pair. None where only its own predecessor can lead to it."""

_START = "start"
_REMEMBERED_TEMPLATES = 8192


def by_states(pair: Pair) -> Hashable:
    """The slots of the state on either side of the cut, and what the system has to answer."""
    if pair.previous is None:
        return _START, pair.function, pair.script.source.english
    if pair.previous.prompt is None or pair.user is None:
        return None
    return pair.previous.function, pair.function, pair.previous.prompt, pair.script.source.english


def by_acts(catalogue: Catalogue, pair: Pair) -> Hashable:
    """For dialogues too few to share states: what the system has to answer, and whether it has named an entity."""
    if pair.previous is None:
        return _START, pair.domain, pair.script.source.english
    if pair.previous.prompt is None:
        return None
    known = (key for key in (*pair.before.held, *pair.before.told) if key[0] == pair.previous.domain)
    named = any(catalogue.inventory.kind(*key) in (Kind.NAME, Kind.CODE) for key in known)
    return pair.previous.domain, pair.previous.prompt, named, pair.script.source.english


class Library:
    """The donors' pairs, by each kind of link in front of them."""

    def __init__(self, donors: Iterable[Script], catalogue: Catalogue) -> None:
        self.loose: Link = partial(by_acts, catalogue)
        self._pairs: dict[tuple[Link, Hashable], list[Pair]] = {}
        for script in donors:
            for pair in pairs_of(script):
                for link in (by_states, self.loose) if pair.user and pair.may_be_lent else ():
                    self._pairs.setdefault((link, link(pair)), []).append(pair)
        self.template = lru_cache(_REMEMBERED_TEMPLATES)(partial(Template, catalogue=catalogue))

    def instead_of(self, pair: Pair, link: Link) -> list[Pair]:
        """The pairs that could stand where this one does."""
        return [] if (key := link(pair)) is None else self._pairs.get((link, key), [])
