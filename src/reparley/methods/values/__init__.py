"""The `values` method: other values throughout a dialogue, with every relation between them kept.

A `Survey` gathers the labels into values and finds their mentions, and `keeping` marks those that cannot be
rewritten. A `Plan` then draws a `Choice` for each copy: rows of a complete `database`, entities among a service's
`results`, `scalars`, and the `loose` values that are left. `saying` puts the choice into words.
A transcript, which has tool calls for labels, goes to `tools` instead, and a single utterance to `lone`.
"""

from functools import cache
from typing import Annotated, ClassVar

from msgspec import Meta

from reparley.dialogue.model import is_lone
from reparley.dialogue.source import Source
from reparley.dialogue.tools import is_transcript
from reparley.errors import ReparleyError, unknown
from reparley.methods.base import Context, Deferred, Draw, Method, Prepare, Stage
from reparley.methods.values.catalogue import Catalogue
from reparley.methods.values.given import Given
from reparley.methods.values.lone import Lone
from reparley.methods.values.plan import Plan
from reparley.methods.values.survey import Survey
from reparley.methods.values.tools import Lore, TranscriptPlan

_FEW = 20


class Values(Method, frozen=True, kw_only=True):
    """Replace values in both speakers' text and in every label; entities move as whole rows."""

    name: ClassVar[str] = "values"
    stage: ClassVar[Stage] = Stage.VALUES
    english: ClassVar[bool] = False

    generated: Annotated[float, Meta(ge=0, le=1)] | None = None
    """The share of copies that take made-up places, people and entities even where the input has others.

    Left out, it is 0.6 for up to 20 dialogues, which have few values of their own, and falls toward 0.2 with more.
    """
    keep: tuple[str, ...] = ()
    """Slots to leave alone, as `slot` or `domain.slot`."""

    def start(self, context: Context) -> Prepare:
        inventory, given = context.inventory, Given(context.given)
        slots = [name for d, service in inventory.schema.items() for s in service.slots for name in (s, f"{d}.{s}")]
        if slots and (misspelt := [slot for slot in self.keep if slot not in slots]):
            raise ReparleyError(f"values.keep: {unknown('slot', misspelt[0], slots)}")
        catalogue = Catalogue(inventory)
        lore = cache(lambda: Lore(context.corpus, context.given))  # a pass that only transcripts need

        scarce = min(1, _FEW / max(inventory.dialogues, 1))
        generated = 0.2 + 0.4 * scarce if self.generated is None else self.generated
        lone = Lone(context, self.keep, 0.2 if self.generated is None else self.generated)

        def plan(source: Source) -> Draw:
            if is_lone(source.dialogue):
                return lone.plan(source)
            if is_transcript(source.dialogue):
                return TranscriptPlan(source.dialogue, lore(), self.keep).draw
            return Plan(
                Survey(source, inventory, catalogue.names), catalogue.tables, given, self.keep, generated
            ).draw

        return lambda sources: [Deferred(plan, source) for source in sources]
