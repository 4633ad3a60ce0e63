"""MinTL: from the previous state and the latest turns, an encoder-decoder writes what has changed."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated

from msgspec import Meta, Struct
from torch import Tensor
from transformers import AutoModelForSeq2SeqLM

from reparley.backends.batching import map_batched
from reparley.dialogue.corpus import Schema
from reparley.dialogue.model import Dialogue, conversation
from reparley.dialogue.states import Changes
from reparley.tasks.alphabet import Alphabet
from reparley.tasks.state.lessons import lessons, open_slots
from reparley.tasks.state.spelling import SlotSpelling, Spellings, said_by
from reparley.tasks.state.t5.notation import Notation
from reparley.tasks.state.tracker import Position, Tracker
from reparley.training.backbone import Backbone
from reparley.training.decoding import generate
from reparley.training.language import writing_loss
from reparley.training.settings import Count, Fraction, Positive, Settings

_BATCH_TOKENS = 4096

Example = tuple[list[int], list[int]]
"""The tokens that are read, and those that are to be written."""


class T5Settings(Settings, frozen=True, kw_only=True):
    base: str = "google-t5/t5-small"
    epochs: Positive = 5.0
    min_steps: Count = 300
    batch: Count = 8
    rate: Positive = 6e-4
    patience: Count = 5
    slowdown: Annotated[float, Meta(gt=0, le=1)] = 0.8
    dropout: Fraction = 0.0
    window: Count = 2
    """The user's turns that are read, each with the system's turn before it."""
    tokens: Count = 384
    """Where the input is cut off. The oldest turns go first."""
    new_tokens: Count = 128
    """The most that are written for one turn."""


class Labels(Struct, frozen=True):
    slots: tuple[SlotSpelling, ...]


class T5Tracker(Tracker[T5Settings, Labels, Example]):
    """It has no weights but its base's, so a new domain needs only its names."""

    defaults = T5Settings()
    labels_type = Labels

    def __init__(self, settings: T5Settings, labels: Labels) -> None:
        super().__init__(settings, labels)
        self.backbone = Backbone(settings, settings.tokens, settings.dropout, writer=AutoModelForSeq2SeqLM)
        self.backbone.freeze()
        self._notation = Notation(labels.slots, Alphabet(self.backbone.tokenizer))

    @classmethod
    def gather(
        cls, settings: T5Settings, dialogues: Iterable[Dialogue], schema: Schema, known: Labels | None
    ) -> Labels:
        spellings = Spellings()
        for dialogue in dialogues:
            spellings.add(dialogue)
        return Labels(spellings.after(known.slots if known else ()))

    def examples(self, dialogues: Sequence[Dialogue]) -> Iterator[Example]:
        taught = list(lessons(dialogues))
        sources = self.backbone.ids([self._prompt(lesson.position) for lesson in taught])
        return zip(
            sources, self.backbone.ids([self._notation.write(lesson.changes) for lesson in taught]), strict=True
        )

    def length(self, example: Example) -> int:
        return sum(map(len, example))

    def loss(self, batch: Sequence[Example]) -> Tensor:
        sources, targets = zip(*batch, strict=True)
        return writing_loss(self.backbone, self.padded(sources, -1), self.padded(targets, -1))

    def advance(self, positions: Sequence[Position]) -> list[Changes]:
        def write(sources: list[list[int]]) -> list[str]:
            return generate(self.backbone, self.padded(sources, -1), self.settings.new_tokens)

        written = map_batched(write, self.backbone.ids(list(map(self._prompt, positions))), len, _BATCH_TOKENS)
        return [
            self._notation.read(text, open_slots(dialogue, self._notation.slots), said_by(dialogue, at))
            for (dialogue, at, _), text in zip(positions, written, strict=True)
        ]

    def _prompt(self, position: Position) -> str:
        """The latest exchange, the state before it, and then earlier turns, going back."""
        dialogue, at, previous = position
        turns = conversation(dialogue.turns[at::-1])
        said = [f"{turn.speaker}: {self._notation.plain(turn.text)}" for turn in turns[: 2 * self.settings.window]]
        state = self._notation.write({key: forms[0] for key, forms in previous.items()}, dialogue.domains)
        return " ".join([*said[:2], f"state: {state}".strip(), *said[2:]])
