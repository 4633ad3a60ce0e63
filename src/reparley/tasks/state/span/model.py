"""The span tracker's network and loss. Each slot has one distribution over all its actions."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn
from transformers import AutoModel

from reparley.backends.batching import map_batched
from reparley.dialogue.corpus import Schema
from reparley.dialogue.model import Dialogue
from reparley.dialogue.states import Changes
from reparley.errors import ReparleyError
from reparley.tasks.state.span.actions import GATES, KEEP, OFFERED, Answers, Numbering
from reparley.tasks.state.span.answering import answers
from reparley.tasks.state.span.decoding import Decoder
from reparley.tasks.state.span.heads import NEVER, Heads, Scores, ahead
from reparley.tasks.state.span.labels import Labels, gather, namesakes
from reparley.tasks.state.span.reading import Reader, Reading
from reparley.tasks.state.span.settings import SpanSettings
from reparley.tasks.state.tracker import Position, Tracker, positions
from reparley.training.backbone import Backbone
from reparley.training.hardware import pass_tokens

_CONSIDERED = 6
"""A slot's likeliest actions, among which its value is sought."""
_TAGGING = 0.5
"""The weight, in the loss, of telling which slot each token belongs to."""


class Example(NamedTuple):
    reading: Reading
    answers: dict[int, Answers]

    def taught(self) -> Iterator[tuple[int, Answers]]:
        """The answers for the slots that are open at this turn."""
        return ((slot, found) for slot, found in self.answers.items() if slot in self.reading.slots)


class _Judged(NamedTuple):
    """What the network makes of a batch of turns."""

    numbering: Numbering
    actions: Tensor
    """Log probabilities: turns × slots × actions."""
    inside: Tensor
    """Scores for a token being part of a slot's value: turns × slots × tokens."""


class SpanTracker(Tracker[SpanSettings, Labels, Example]):
    """TripPy's gate, span and copy mechanisms, on any BERT-like encoder."""

    defaults = SpanSettings()
    labels_type = Labels

    def __init__(self, settings: SpanSettings, labels: Labels) -> None:
        super().__init__(settings, labels)
        self.backbone = Backbone(settings, settings.tokens, settings.dropout, encoder=AutoModel)
        self.backbone.freeze(settings.frozen)
        self.heads = Heads(labels, self.backbone)
        self._reader = Reader(labels, self.backbone)

    @classmethod
    def gather(
        cls, settings: SpanSettings, dialogues: Iterable[Dialogue], schema: Schema, known: Labels | None
    ) -> Labels:
        return gather(settings, dialogues, schema, known)

    @classmethod
    def load(cls, folder: Path, settings: SpanSettings, labels: Labels | None = None) -> Self:
        """A new slot starts from what its namesakes in other domains have learnt."""
        model, known = super().load(folder, settings, labels), cls.saved_labels(folder).slots
        for number, slot in enumerate(model.labels.slots[len(known) :], len(known)):
            if alike := namesakes(known, slot.slot):
                for weights in (model.heads.own, model.heads.own_gates):
                    weights.data[number] = weights.data[alike].mean(0)
        return model

    def examples(self, dialogues: Sequence[Dialogue]) -> Iterator[Example]:
        turns = list(positions(dialogues))
        readings = self._reader.read([position for position, _ in turns])
        for (position, belief), reading in zip(turns, readings, strict=True):
            yield Example(reading, answers(self.labels, position, reading, belief))

    def length(self, example: Example) -> int:
        return len(example.reading.starts)

    def loss(self, batch: Sequence[Example]) -> Tensor:
        """How unlikely the true values are, by whichever action; and the same of each token's slot."""
        judged = self._judge([example.reading for example in batch])
        right, tags = _right_actions(batch, judged).to(self.device), _right_tags(batch, judged).to(self.device)
        tagged = nn.functional.pad(judged.inside, (0, 0, 1, 0)).log_softmax(1)  # the first tag is "no slot"
        by_slot = judged.actions.masked_fill(~right, NEVER).logsumexp(-1)
        by_token = tagged.masked_fill(~tags, NEVER).logsumexp(1)
        return -(by_slot.sum() + _TAGGING * by_token.sum()) / len(batch)

    def advance(self, positions: Sequence[Position]) -> list[Changes]:
        if self.labels.context == "acts":
            _require_acts(positions)
        readings = self._reader.read(positions)
        return map_batched(self._decode, readings, lambda reading: len(reading.starts), pass_tokens(self.device))

    def _decode(self, readings: list[Reading]) -> list[Changes]:
        judged = self._judge(readings)
        chances, actions = judged.actions.exp().topk(_CONSIDERED)
        return list(
            map(Decoder(self.labels, judged.numbering).changes, readings, actions.tolist(), chances.tolist())
        )

    def _judge(self, readings: Sequence[Reading]) -> _Judged:
        numbering = Numbering(sorted({slot for r in readings for slot in r.slots}), self.heads.most_choices)
        tokens = self.padded([reading.encoding.ids for reading in readings], -1)
        states = self.backbone.states(tokens, self.padded([reading.encoding.type_ids for reading in readings]))
        present, slots = tokens >= 0, torch.tensor(numbering.slots, device=self.device)
        scores: Scores = self.heads(states, present, self._cues(readings, numbering), slots)

        is_open = self._by_slot([reading.slots for reading in readings], numbering)[..., None]
        logits = torch.cat([scores.gates, scores.sources, scores.choices, scores.spans.flatten(2)], -1)
        inside = scores.inside.masked_fill(~(is_open & present[:, None]), NEVER)
        actions = logits.masked_fill(~self._allowed(readings, numbering, is_open), NEVER).log_softmax(-1)
        return _Judged(numbering, actions, inside)

    def _allowed(self, readings: Sequence[Reading], numbering: Numbering, is_open: Tensor) -> Tensor:
        """The actions that are possible: turns × slots × actions. A slot that is not open can only be kept."""
        gates = is_open.repeat(1, 1, GATES)
        gates[..., KEEP] = True
        gates[..., OFFERED] = self._by_slot([reading.offered for reading in readings], numbering)

        held = self._by_slot([reading.held for reading in readings], numbering)
        itself = torch.eye(len(numbering.slots), dtype=torch.bool, device=self.device)
        sources = is_open & held[:, None] & ~itself

        counts = self.padded([[len(self.labels.slots[slot].choices)] for slot in numbering.slots])
        choices = is_open & (torch.arange(self.heads.most_choices, device=self.device) < counts)

        starts = self.padded([reading.starts for reading in readings])[..., None]
        in_one_text = (starts > 0) & (starts == ahead(self.padded([reading.ends for reading in readings])))
        spans = is_open[..., None] & in_one_text[:, None]
        return torch.cat([gates, sources, choices, spans.flatten(2)], -1)

    def _cues(self, readings: Sequence[Reading], numbering: Numbering) -> Tensor:
        cells = [(row, numbering.column[slot], cue) for row, r in enumerate(readings) for slot, cue in r.cues]
        return self._marked(cells, len(readings), len(numbering.slots), len(self.heads.cues)).float()

    def _by_slot(self, rows: Sequence[Iterable[int]], numbering: Numbering) -> Tensor:
        """Turns × slots, true for the slots that each row has."""
        cells = [(row, numbering.column[slot]) for row, slots in enumerate(rows) for slot in slots]
        return self._marked(cells, len(rows), len(numbering.slots))

    def _marked(self, cells: Sequence[tuple[int, ...]], *shape: int) -> Tensor:
        marked = torch.zeros(shape, dtype=torch.bool)
        marked[torch.tensor(cells, dtype=torch.long).view(-1, len(shape)).unbind(1)] = True
        return marked.to(self.device)


def _right_actions(batch: Sequence[Example], judged: _Judged) -> Tensor:
    """Turns × slots × actions. For a value that no action reaches, all are right, which teaches nothing."""
    right = torch.zeros(judged.actions.shape, dtype=torch.bool)
    right[..., KEEP] = True
    for row, example in enumerate(batch):
        for slot, found in example.taught():
            of_slot = right[row, judged.numbering.column[slot]]
            of_slot[KEEP] = False
            of_slot[judged.numbering.numbers(found) or slice(None)] = True
    return right


def _right_tags(batch: Sequence[Example], judged: _Judged) -> Tensor:
    """Turns × (no slot, then each slot) × tokens. Of a value that is said twice, either place may be no slot's."""
    turns, slots, tokens = judged.inside.shape
    tags = torch.zeros(turns, 1 + slots, tokens, dtype=torch.bool)
    for row, example in enumerate(batch):
        for slot, found in example.taught():
            for first, last in found.spans:
                tags[row, 1 + judged.numbering.column[slot], first : last + 1] = True
                tags[row, 0, first : last + 1] |= len(found.spans) > 1
    tags[:, 0] |= ~tags[:, 1:].any(1)
    return tags


def _require_acts(positions: Sequence[Position]) -> None:
    for dialogue, at, _ in positions:
        system = (turn for turn in dialogue.turns if turn.speaker == "system")
        if at and dialogue.turns[at - 1].speaker == "system" and not any(turn.acts for turn in system):
            raise ReparleyError(
                f"dialogue {dialogue.id}: the system's turns have no acts, which this model reads. "
                "For bare transcripts, train one with --set context=text"
            )
