"""The `recombine` method: new dialogues from the turn pairs of a few.

`pairs` cuts dialogues into pairs and `links` says which may follow which. A `walk` draws a path through them, and
`filling` gives each pair on it the source's values, calls and results. `values` then draws others for the whole.
"""

from collections.abc import Sequence
from functools import partial
from random import Random
from typing import ClassVar

from reparley.dialogue.revision import Revision, revise
from reparley.dialogue.source import Source
from reparley.guard.structure import reject_structure
from reparley.guard.values import reject_values
from reparley.methods.base import Context, Draw, Method, Prepare, Stage
from reparley.methods.borrowing.donors import crediting, sample_donors
from reparley.methods.borrowing.script import Script
from reparley.methods.recombine.links import Library
from reparley.methods.recombine.walk import Walker
from reparley.methods.values import Values
from reparley.methods.values.catalogue import Catalogue


class Recombine(Method, frozen=True, kw_only=True):
    """Build a dialogue from turn pairs of others, linked by their past, current and next state."""

    name: ClassVar[str] = "recombine"
    stage: ClassVar[Stage] = Stage.STRUCTURE
    english: ClassVar[bool] = False

    new_values: bool = True
    """Fill each path with other values of the input's. Without this it has its source's."""

    def start(self, context: Context) -> Prepare:
        donors = sample_donors(context, lambda script: [segment.domain for segment in script.segments[:1]])
        library = Library(
            [script for scripts in donors.values() for script in scripts], Catalogue(context.inventory)
        )
        refill = Values(generated=0).start(context) if self.new_values else None

        def draw(walker: Walker, rng: Random) -> Revision:
            source = walker.script.source
            path, used = source, tuple[str, ...]()
            for walked in walker.walks(rng):
                if not reject_structure(source, found := Source(walked.dialogue, source.schema), context.inventory):
                    path, used = found, walked.donors
                    break
            dialogue = path.dialogue
            if refill and walker.script.segments and (revision := refill([path])[0](rng)):
                filled = revision.dialogue or revise(dialogue, revision)[0]
                dialogue = dialogue if reject_values(path, filled, context.inventory) else filled
            return Revision() if dialogue is source.dialogue else Revision(dialogue=crediting(dialogue, used))

        def prepare(sources: Sequence[Source]) -> list[Draw]:
            return [partial(draw, Walker(Script(source), library)) for source in sources]

        return prepare
