"""The `speech` method: the user's turns as they would be spoken, and then written down by a recogniser."""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from typing import Annotated, ClassVar

from msgspec import Meta
from msgspec.structs import replace

from reparley.dialogue.edit import Edit, EditConflictError, edit_turn
from reparley.dialogue.inventory import Inventory
from reparley.dialogue.model import Span, Turn
from reparley.dialogue.revision import Revision
from reparley.dialogue.source import Source
from reparley.guard.delivery import reject_delivered
from reparley.methods.base import Context, Prepare, Stage, TurnMethod
from reparley.methods.speech import disfluency, transcript
from reparley.methods.speech.forms import can_follow, with_forms
from reparley.methods.speech.slips import slip

Chance = Annotated[float, Meta(ge=0, le=1)]


class Speech(TurnMethod, frozen=True, kw_only=True):
    """Make the user speak: hesitations, restarts, self-corrections, spoken numbers, no case or punctuation."""

    name: ClassVar[str] = "speech"
    stage: ClassVar[Stage] = Stage.DELIVERY
    noise: ClassVar[bool] = True

    hesitations: Chance = 0.4
    """The chance that a turn gets an "um". The next three are chances for a turn too, where it has room."""
    restarts: Chance = 0.2
    corrections: Chance = 0.15
    homophones: Chance = 0.1
    numbers: bool = True
    """Whether times, dates, counts and prices are said in words."""
    lowercase: bool = True
    unpunctuated: bool = True

    def start(self, context: Context) -> Prepare:
        return lambda sources: [partial(self._draw, source, context.inventory) for source in sources]

    def _draw(self, source: Source, inventory: Inventory, rng: Random) -> Revision:
        delivered = self.pick(
            source, source.anchors_of("user"), partial(self._deliver, source, inventory, rng), rng
        )
        turns = {at: turn for at, turn in delivered.items() if turn}
        return Revision(dialogue=with_forms(source, turns) if turns else None)

    def _deliver(self, source: Source, inventory: Inventory, rng: Random, at: int) -> Turn | None:
        """Apply one change after another, passing over any that would alter what the turn says."""
        before, anchors = source.dialogue.turns[at], source.anchors_of("user")[at]
        # The values without a span get one for the time being, so that they move with the text.
        turn = replace(
            before, spans=(*before.spans, *(Span(a.start, a.end, a.slot, a.domain) for a in anchors.spoken))
        )
        after = None
        for change in self._changes(source, inventory, rng):
            try:
                changed = edit_turn(turn, change(turn))
            except EditConflictError:
                continue
            labelled = replace(changed, spans=changed.spans[: len(before.spans)])
            if changed.text == turn.text or reject_delivered(before, labelled, anchors):
                continue
            if can_follow(source.schema, before, labelled):
                turn, after = changed, labelled
        return after

    def _changes(self, source: Source, inventory: Inventory, rng: Random) -> Iterator[Callable[[Turn], list[Edit]]]:
        if rng.random() < self.homophones:
            yield partial(disfluency.mishear, value_words=inventory.value_words, rng=rng)
        if rng.random() < self.restarts:
            yield partial(disfluency.restart, rng=rng)
        if rng.random() < self.hesitations:
            yield partial(disfluency.hesitate, rng=rng)
        if rng.random() < self.corrections:
            yield partial(disfluency.correct, slip=partial(slip, source, inventory, rng), rng=rng)
        if self.numbers:
            yield transcript.spell_numbers
        if self.unpunctuated:
            yield transcript.unpunctuate
        if self.lowercase:
            yield transcript.lower
