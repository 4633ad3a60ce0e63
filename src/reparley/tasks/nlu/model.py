"""A joint model of intents and slots, on any BERT-like encoder."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from transformers import AutoModel

from reparley.backends.batching import map_batched
from reparley.dialogue.corpus import Schema
from reparley.dialogue.model import Dialogue, Turn
from reparley.tasks.nlu.decoding import OUTSIDE, best_spans, opening
from reparley.tasks.nlu.heads import Heads
from reparley.tasks.nlu.labels import Found, Intent, Labels, Slot, gather, with_turns
from reparley.tasks.nlu.reading import Reading, joined, read
from reparley.training.backbone import Backbone
from reparley.training.hardware import pass_tokens
from reparley.training.model import Model
from reparley.training.settings import ENCODER, Count, Fraction, Positive, Settings, Whole

_UNKNOWN = -100
"""A label that teaches nothing."""
_OPENING = 2.5
"""What each span costs, in log probability. Words are judged one by one, which cuts an unknown name into pieces."""
_STRANGE = 4.0
"""What each word costs in a slot that its intent has never been seen with."""
_NEVER = 1e4


class JointSettings(Settings, frozen=True, kw_only=True):
    base: str = ENCODER
    epochs: Positive = 5.0
    min_steps: Count = 300
    rate: Positive = 5e-4
    head_rate: Positive = 2e-3
    """The peak learning rate of all that is not pretrained."""
    frozen: Whole = 2
    """The encoder's lowest layers that are not trained. Its embeddings never are."""
    dropout: Fraction = 0.1
    tokens: Count = 256
    """A longer utterance is read in parts."""


class Example(NamedTuple):
    reading: Reading
    intent: int
    tags: list[int]


class _Scores(NamedTuple):
    """Of one reading, as log probabilities."""

    intents: NDArray[np.float32]
    tags: NDArray[np.float32]


class JointModel(Model[JointSettings, Labels, Example]):
    """Classifies the utterance, and tags each of its words."""

    defaults = JointSettings()
    labels_type = Labels

    def __init__(self, settings: JointSettings, labels: Labels) -> None:
        super().__init__(settings, labels)
        self.backbone = Backbone(settings, settings.tokens, settings.dropout, encoder=AutoModel)
        self.backbone.freeze(settings.frozen)
        self.heads = Heads(labels, self.backbone)
        self._intents = {intent.key: n for n, intent in enumerate(labels.intents)}
        self._slots = {slot: n for n, slot in enumerate(labels.slots)}
        self._strange = np.full((len(labels.intents) or 1, len(labels.slots)), _STRANGE * bool(labels.intents))
        for pair in labels.pairs:
            self._strange[pair] = 0

    @classmethod
    def gather(
        cls, settings: JointSettings, dialogues: Iterable[Dialogue], schema: Schema, known: Labels | None
    ) -> Labels:
        return gather(dialogues, schema, known or Labels())

    def examples(self, dialogues: Sequence[Dialogue]) -> Iterator[Example]:
        places = _user_turns(dialogues)
        for (dialogue, at), readings in zip(places, read(self.backbone, places), strict=True):
            turn = dialogue.turns[at]
            intent = self._intents.get(Intent.of(turn).key, _UNKNOWN)
            for reading in readings:
                if reading.words:
                    yield Example(reading, intent, self._tags(turn, reading))

    def length(self, example: Example) -> int:
        return len(example.reading.tokens)

    def loss(self, batch: Sequence[Example]) -> Tensor:
        intents, tags = self._judge([example.reading for example in batch])
        true_intents = torch.tensor([example.intent for example in batch], device=self.device)
        true_tags = self.padded([example.tags for example in batch], _UNKNOWN)
        wrong = nn.functional.nll_loss(tags.flatten(0, 1), true_tags.flatten(), reduction="sum")
        return (wrong + nn.functional.nll_loss(intents, true_intents, reduction="sum")) / len(batch)

    def predict(self, dialogues: Sequence[Dialogue]) -> list[Dialogue]:
        places = _user_turns(dialogues)
        readings = read(self.backbone, places)
        flat = [reading for some in readings for reading in some]
        scores = iter(map_batched(self._scores, flat, lambda one: len(one.tokens), pass_tokens(self.device)))
        turns = (
            self._labelled(*place, some, [next(scores) for _ in some])
            for place, some in zip(places, readings, strict=True)
        )
        return [with_turns(d, [next(turns) if t.speaker == "user" else t for t in d.turns]) for d in dialogues]

    def _tags(self, turn: Turn, reading: Reading) -> list[int]:
        """Of spans that overlap, the longest is learnt. One that is part of a word takes all of it."""
        tags = [OUTSIDE] * len(reading.words)
        for span in sorted(turn.spans, key=lambda span: span.start - span.end):
            inside = [
                n for n, (start, end) in enumerate(reading.words) if max(start, span.start) < min(end, span.end)
            ]
            if all(tags[n] == OUTSIDE for n in inside):
                slot = self._slots.get(Slot.of(span))
                for n in inside:
                    tags[n] = _UNKNOWN if slot is None else opening(slot) + (n > inside[0])
        return tags

    def _judge(self, readings: Sequence[Reading]) -> tuple[Tensor, Tensor]:
        tokens = self.padded([reading.tokens for reading in readings], -1)
        states = self.backbone.states(tokens, self.padded([reading.segments for reading in readings]))
        words = torch.arange(max(1, *(len(reading.words) for reading in readings)), device=self.device)
        owned = self.padded([reading.owners for reading in readings], -1)[:, None] == words[:, None]
        judged: tuple[Tensor, Tensor] = self.heads(states, owned.float())
        return judged

    def _scores(self, readings: list[Reading]) -> list[_Scores]:
        intents, tags = (scores.cpu().numpy() for scores in self._judge(readings))
        return [_Scores(intents[n], tags[n, : len(reading.words)]) for n, reading in enumerate(readings)]

    def _labelled(self, dialogue: Dialogue, at: int, readings: list[Reading], scores: list[_Scores]) -> Turn:
        intents, slots = self.labels.intents or (Intent(""),), self.labels.slots
        likely, tags = np.sum([part.intents for part in scores], 0), np.concatenate([part.tags for part in scores])
        costs = np.zeros(len(slots))
        if given := {*dialogue.domains}:
            likely[[not intent.domains <= given for intent in intents]] -= _NEVER
            costs += [_NEVER * (slot.domain not in {"", *given}) for slot in slots]
        intent = int(likely.argmax())
        tags[:, 1:] -= np.repeat(costs + self._strange[intent], 2)
        tags[:, 1::2] -= _OPENING
        words = [word for reading in readings for word in reading.words]
        spans = best_spans(tags, joined(dialogue, at, words))
        found = [Found(words[first][0], words[last][1], slots[slot]) for first, last, slot in spans]
        return self.labels.on(dialogue.turns[at], intents[intent], found)


def _user_turns(dialogues: Iterable[Dialogue]) -> list[tuple[Dialogue, int]]:
    return [(d, at) for d in dialogues for at, turn in enumerate(d.turns) if turn.speaker == "user"]
