"""What a method is: validated settings, and a seeded proposal of edits. It does no offset arithmetic."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import Annotated, ClassVar

from msgspec import Meta, Struct

from reparley.dialogue.edit import Edit
from reparley.dialogue.evidence import Wording
from reparley.dialogue.inventory import Inventory
from reparley.dialogue.model import Row
from reparley.dialogue.revision import Revision
from reparley.dialogue.source import Source

Share = Annotated[float, Meta(gt=0, le=1)]

Draw = Callable[[Random], Revision]
"""Proposes one revision of a source; an empty one when it can think of none."""

Prepare = Callable[[Sequence[Source]], Sequence[Draw]]
"""Does the work that all copies share, for a batch of sources at once."""


@dataclass(frozen=True)
class Context:
    """What a method may know of the run."""

    inventory: Inventory
    copies: int = 1
    seed: int = 0
    given: dict[str, list[Row]] = field(default_factory=dict)
    """The user's own values by domain. A lone value is a row of one cell."""

    def random(self, source: Source, *purpose: object) -> Random:
        """A generator that depends on nothing but the seed, the dialogue and what it is for."""
        return Random(repr((self.seed, source.dialogue.id, *purpose)))


class Method(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A way to make copies. Its fields are its settings, and its docstring's first line is its summary."""

    name: ClassVar[str]
    relabels: ClassVar[bool] = False
    """It changes values, in both speakers' turns. Other methods only reword the user's."""
    noise: ClassVar[bool] = False
    """Its edits are deliberate mistakes."""
    extra: ClassVar[str] = ""
    """The package extra that it needs."""

    weight: Annotated[float, Meta(gt=0, le=1e6)] = 1.0
    """How often it takes part in a copy, relative to the recipe's heaviest method, which always does."""

    def start(self, context: Context) -> Prepare:
        """Load what the whole run needs, or raise `ReparleyError` before any work is done."""
        raise NotImplementedError


class WordMethod(Method, frozen=True, kw_only=True):
    """A method that rewords one turn of the user's at a time."""

    turns: Share = 1.0
    """The share of the user's turns to edit. At least one is, if any can be."""

    def edit(self, wording: Wording, rng: Random) -> list[Edit]:
        """Edits to the free words of one turn; none if there is nothing to do."""
        raise NotImplementedError

    def start(self, context: Context) -> Prepare:
        return lambda sources: [partial(self.draw, source, self.edit) for source in sources]

    def draw(self, source: Source, edit: Callable[[Wording, Random], list[Edit]], rng: Random) -> Revision:
        """Offer turns to `edit` in a random order until enough of them have changed."""
        spoken = sum(turn.speaker == "user" for turn in source.dialogue.turns)
        wanted = max(1, int(spoken * self.turns + rng.random()))
        waiting, revision = list(source.wordings.items()), Revision()
        while waiting and len(revision.edits) < wanted:
            at, wording = waiting.pop(int(rng.random() * len(waiting)))
            if edits := edit(wording, rng):
                revision.edits[at] = edits
        return revision
