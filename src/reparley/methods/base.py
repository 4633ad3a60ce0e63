"""What a method is: validated settings, and a seeded proposal of edits. It does no offset arithmetic."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import partial
from random import Random
from typing import Annotated, ClassVar, TypeVar

from msgspec import Meta, Struct

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.edit import Edit
from reparley.dialogue.evidence import Wording
from reparley.dialogue.inventory import Inventory
from reparley.dialogue.model import Row, Speaker
from reparley.dialogue.remembering import lazy
from reparley.dialogue.revision import Revision
from reparley.dialogue.source import Source

T = TypeVar("T")

Share = Annotated[float, Meta(gt=0, le=1)]

Draw = Callable[[Random], Revision]
"""Proposes one revision of a source; an empty one when it can think of none."""

Prepare = Callable[[Sequence[Source]], Sequence[Draw]]
"""Does the work that all copies share, for a batch of sources at once."""


def nothing(rng: Random) -> Revision:
    """The `Draw` of a source that a method can do nothing with."""
    return Revision()


class Deferred:
    """A `Draw` that is prepared at its first call. Where every copy is restructured, that never comes."""

    def __init__(self, prepare: Callable[[Source], Draw], source: Source) -> None:
        self._prepare, self._source = prepare, source

    def __call__(self, rng: Random) -> Revision:
        return self._draw(rng)

    @lazy
    def _draw(self) -> Draw:
        return self._prepare(self._source)


@dataclass(frozen=True)
class Context:
    """What a method may know of the run."""

    inventory: Inventory
    copies: int = 1
    seed: int = 0
    given: dict[str, list[Row]] = field(default_factory=dict)
    """The user's own values by domain. A lone value is a row of one cell."""
    corpus: Corpus = field(default_factory=lambda: Corpus.of(()))
    """The input, or a sample of a large one, for methods that borrow. Held-out dialogues may give nothing."""

    def random(self, source: Source, *purpose: object) -> Random:
        """A generator that depends on nothing but the seed, the dialogue and what it is for."""
        return Random(repr((self.seed, source.dialogue.id, *purpose)))


class Stage(IntEnum):
    """When a method acts on a copy, and so what it may change. But for wording, one method acts at each stage."""

    STRUCTURE = 0
    """Which turns there are: it proposes a `Revision.dialogue`, which the later stages take as their source."""
    VALUES = 1
    """Values, in both speakers' turns and in the labels."""
    WORDING = 2
    """How a turn says what it says: `Revision.edits` to free words, `Revision.swaps` or `Revision.rewrites`."""
    DELIVERY = 3
    """How the user's finished turns come across. Its source is the copy so far, and spoken forms may change."""


_SPOILS_RATINGS = {Stage.STRUCTURE: "changes which turns there are", Stage.DELIVERY: "changes how the user sounds"}


class Method(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A way to make copies. Its fields are its settings, and its docstring's first line is its summary."""

    name: ClassVar[str]
    stage: ClassVar[Stage] = Stage.WORDING
    english: ClassVar[bool] = True
    """It knows English only, and is not offered dialogues in other languages."""
    draws_on_corpus: ClassVar[bool] = True
    """It or its guard needs the corpus's values. One that only removes words does not, which saves a run time."""
    noise: ClassVar[bool] = False
    """Its edits are deliberate mistakes."""
    extra: ClassVar[str] = ""
    """The package extra that it needs."""
    also_needs: ClassVar[str] = ""
    """Whatever else must be installed for it, in words."""

    weight: Annotated[float, Meta(gt=0, le=1e6)] = 1.0
    """How often it takes part in a copy, relative to the recipe's heaviest method, which always does."""

    def start(self, context: Context) -> Prepare:
        """Load what the whole run needs, or raise `ReparleyError` before any work is done."""
        raise NotImplementedError

    @property
    def spoils_ratings(self) -> str:
        """What it does, with these settings, that would make people rate a dialogue otherwise. Empty if nothing."""
        return _SPOILS_RATINGS.get(self.stage, "")

    def suits(self, source: Source) -> bool:
        """Not if the language is another, nor if the dialogue has ratings that would no longer hold."""
        if source.rated and self.spoils_ratings:
            return False
        return not self.english or source.english

    def rewrites(self, speaker: Speaker) -> bool:
        """Whether it may say this speaker's turns anew."""
        return speaker == "user"


class TurnMethod(Method, frozen=True, kw_only=True):
    """A method that changes turns one by one."""

    turns: Share = 1.0
    """The share of the user's turns to change. At least one is, if any can be."""
    last: Annotated[int, Meta(ge=1)] | None = None
    """Leave all but this many turns at the end of a dialogue alone. Both speakers' turns count."""

    def reach(self, source: Source) -> range:
        """The turns that it may change, and so the only ones worth preparing."""
        count = len(source.dialogue.turns)
        return range(max(count - self.last, 0) if self.last else 0, count)

    def pick(
        self, source: Source, open_turns: Iterable[int], change: Callable[[int], T], rng: Random
    ) -> dict[int, T]:
        """Offer turns to `change` in a random order until enough of them have changed."""
        offered = source.user_turns
        if self.last:
            reach = self.reach(source)
            open_turns = filter(reach.__contains__, open_turns)
            offered = sum(source.dialogue.turns[at].speaker == "user" for at in reach)
        if self.turns == 1:
            return {at: changed for at in open_turns if (changed := change(at))}
        wanted = max(1, int(offered * self.turns + rng.random()))
        waiting, changes = list(open_turns), dict[int, T]()
        while waiting and len(changes) < wanted:
            at = waiting.pop(int(rng.random() * len(waiting)))
            if changed := change(at):
                changes[at] = changed
        return changes


class FluentMethod(TurnMethod, frozen=True, kw_only=True):
    """A method whose wording is fit for a model to learn to say, so that it can take the system's turns too."""

    system: bool = False
    """Rewrite the system's turns too."""

    @property
    def spoils_ratings(self) -> str:
        return "rewrites the turns of the system that was rated (`system: true`)" if self.system else ""

    def rewrites(self, speaker: Speaker) -> bool:
        return speaker == "user" or (self.system and speaker == "system")

    def pick_of_each(
        self, source: Source, open_turns: Collection[int], change: Callable[[int], T], rng: Random
    ) -> dict[int, T]:
        """`pick` for one speaker after the other, so that the system's turns take nothing from the user's share."""
        changes: dict[int, T] = {}
        for speaker in ("user", "system"):
            if spoken := [at for at in open_turns if source.dialogue.turns[at].speaker == speaker]:
                changes |= self.pick(source, spoken, change, rng)
        return changes


class WordMethod(TurnMethod, frozen=True, kw_only=True):
    """A method that edits the words of the user's that carry no label."""

    def edit(self, wording: Wording, rng: Random) -> list[Edit]:
        """Edits to the free words of one turn; none if there is nothing to do."""
        raise NotImplementedError

    def start(self, context: Context) -> Prepare:
        return lambda sources: [partial(self.draw, source, self.edit) for source in sources]

    def draw(self, source: Source, edit: Callable[[Wording, Random], list[Edit]], rng: Random) -> Revision:
        wordings = source.wordings
        if self.turns == 1 and not self.last:  # as `pick` would, without a call for each turn
            return Revision({at: edits for at, wording in wordings.items() if (edits := edit(wording, rng))})
        return Revision(self.pick(source, wordings, lambda at: edit(wordings[at], rng), rng))
