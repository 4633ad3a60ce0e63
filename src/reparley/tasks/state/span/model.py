"""The span tracker's loss and decoding. Each slot has one distribution over all its actions."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn
from transformers import AutoModel

from reparley.backends.batching import map_batched
from reparley.dialogue.corpus import Schema
from reparley.dialogue.model import DONTCARE, Dialogue
from reparley.dialogue.states import Changes
from reparley.errors import ReparleyError
from reparley.tasks.state.span.heads import NEVER, Heads, Scores, ahead
from reparley.tasks.state.span.labels import Labels, gather, namesakes
from reparley.tasks.state.span.reading import (
    CLEAR,
    GATES,
    INDIFFERENT,
    KEEP,
    OFFERED,
    WIDEST,
    Answers,
    Reader,
    Reading,
    Stretch,
)
from reparley.tasks.state.span.settings import SpanSettings
from reparley.tasks.state.tracker import Position, Tracker, positions
from reparley.training.backbone import Backbone

_BATCH_TOKENS = 768
_CONSIDERED = 6
"""A slot's likeliest actions, among which those that give the same value add up."""

Example = tuple[Reading, dict[int, Answers]]


class _Judged(NamedTuple):
    """A batch of turns, with only the slots that any of them has."""

    slots: list[int]
    actions: Tensor
    """Log probabilities: turns × slots × actions."""
    inside: Tensor
    first_choice: int
    first_span: int


class SpanTracker(Tracker[SpanSettings, Labels, Example]):
    """TripPy's gate, span and copy mechanisms, on any BERT-like encoder."""

    defaults = SpanSettings()
    labels_type = Labels

    def __init__(self, settings: SpanSettings, labels: Labels) -> None:
        super().__init__(settings, labels)
        self.backbone = Backbone(AutoModel, settings, settings.tokens, settings.dropout)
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
        for n, slot in enumerate(model.labels.slots[len(known) :], len(known)):
            for weights in (
                (model.heads.own, model.heads.own_gates) if (alike := namesakes(known, slot.slot)) else ()
            ):
                weights.data[n] = weights.data[alike].mean(0)
        return model

    def rate_of(self, parameter: str) -> float:
        return self.settings.rate if parameter.startswith("backbone.") else self.settings.head_rate

    def examples(self, dialogues: Sequence[Dialogue]) -> Iterator[Example]:
        turns = list(positions(dialogues))
        for (position, belief), reading in zip(turns, self._reader.read([turn[0] for turn in turns]), strict=True):
            yield reading, self._reader.answers(position, reading, belief)

    def length(self, example: Example) -> int:
        return len(example[0].starts)

    def loss(self, batch: Sequence[Example]) -> Tensor:
        """How unlikely the true values are, by whichever action; and the same of each token's slot."""
        judged = self._judge([reading for reading, _ in batch])
        column = {n: at for at, n in enumerate(judged.slots)}
        right = torch.zeros(judged.actions.shape, dtype=torch.bool)
        right[..., KEEP] = True
        tags = torch.zeros(len(batch), len(column) + 1, judged.inside.shape[-1], dtype=torch.bool)
        for row, (reading, answers) in enumerate(batch):
            for n in answers.keys() & reading.slots:
                gates, sources, choices, spans = answers[n]
                actions = [
                    *gates,
                    *(GATES + column[m] for m in sources),
                    *(judged.first_choice + c for c in choices),
                ]
                actions += [judged.first_span + first * WIDEST + last - first for first, last in spans]
                right[row, column[n], KEEP] = False
                right[row, column[n], actions or slice(None)] = True  # a value out of reach teaches nothing
                for first, last in spans:
                    tags[row, column[n] + 1, first : last + 1] = True
                    tags[row, 0, first : last + 1] |= len(spans) > 1
        tags[:, 0] |= ~tags[:, 1:].any(1)
        tagged = nn.functional.pad(judged.inside, (0, 0, 1, 0)).log_softmax(1)
        by_slot = judged.actions.masked_fill(~right.to(self.device), NEVER).logsumexp(-1)
        by_token = tagged.masked_fill(~tags.to(self.device), NEVER).logsumexp(1)
        return -(by_slot.sum() + 0.5 * by_token.sum()) / len(batch)

    def advance(self, positions: Sequence[Position]) -> list[Changes]:
        if self.labels.context == "acts":
            _require_acts(positions)
        return map_batched(self._decode, self._reader.read(positions), lambda r: len(r.starts), _BATCH_TOKENS)

    def _judge(self, readings: Sequence[Reading]) -> _Judged:
        slots = sorted({n for reading in readings for n in reading.slots})
        column, shape = {n: at for at, n in enumerate(slots)}, (len(readings), len(slots))

        def marks(cells: list[tuple[int, ...]], *more: int) -> Tensor:
            marked = torch.zeros(*shape, *more, dtype=torch.bool)
            marked[torch.tensor(cells, dtype=torch.long).view(-1, marked.ndim).unbind(1)] = True
            return marked.to(self.device)

        rows = list(enumerate(readings))
        tokens = self.padded([reading.encoding.ids for reading in readings], -1)
        states = self.backbone.states(tokens, self.padded([reading.encoding.type_ids for reading in readings]))
        cues = marks([(row, column[n], cue) for row, r in rows for n, cue in r.cues], len(self.heads.cues))
        scores: Scores = self.heads(states, tokens >= 0, cues.float(), torch.tensor(slots, device=self.device))

        own = marks([(row, column[n]) for row, r in rows for n in r.slots])[..., None]
        gates = own.repeat(1, 1, GATES)
        gates[..., KEEP], gates[..., OFFERED] = (
            True,
            marks([(row, column[n]) for row, r in rows for n in r.offered]),
        )
        held = marks([(row, column[n]) for row, r in rows for n in r.held])
        sources = own & held[:, None] & ~torch.eye(len(slots), dtype=torch.bool, device=self.device)
        counts = self.padded([[len(self.labels.slots[n].choices)] for n in slots])
        choices = own & (torch.arange(self.heads.most_choices, device=self.device) < counts)
        starts, ends = self.padded([r.starts for r in readings]), self.padded([r.ends for r in readings])
        spans = own[..., None] & ((starts[..., None] > 0) & (starts[..., None] == ahead(ends)))[:, None]
        allowed = torch.cat([gates, sources, choices, spans.flatten(2)], -1)
        logits = torch.cat([*scores[:3], scores.spans.flatten(2)], -1)
        inside = scores.inside.masked_fill(~(own & (tokens >= 0)[:, None]), NEVER)
        first_choice = GATES + len(slots)
        actions = logits.masked_fill(~allowed, NEVER).log_softmax(-1)
        return _Judged(slots, actions, inside, first_choice, first_choice + self.heads.most_choices)

    def _decode(self, readings: list[Reading]) -> list[Changes]:
        judged = self._judge(readings)
        likeliest = judged.actions.exp().topk(_CONSIDERED)
        found = []
        for reading, chances, actions in zip(
            readings, likeliest.values.tolist(), likeliest.indices.tolist(), strict=True
        ):
            options = [
                self._option(reading, judged, n, zip(some, how_likely, strict=True))
                for n, some, how_likely in zip(judged.slots, actions, chances, strict=True)
                if some[0] != KEEP or how_likely[0] < 0.5
            ]
            found.append(self._settled(options))
        return found

    def _option(self, reading: Reading, judged: _Judged, n: int, actions: Iterable[tuple[int, float]]) -> "_Option":
        slot, values, places = self.labels.slots[n], Counter[str | None](), dict[str | None, Stretch | None]()
        for action, chance in actions:
            value, place = {KEEP: None, CLEAR: "", INDIFFERENT: DONTCARE}.get(action), None
            if action >= judged.first_span and chance:
                first, further = divmod(action - judged.first_span, WIDEST)
                value = self.labels.spelt(n, reading.said(*(place := (first, first + further))))
            elif action >= judged.first_choice and chance:
                value = slot.choices[action - judged.first_choice]
            elif action >= OFFERED and chance:
                said = reading.offered[n] if action == OFFERED else reading.held[judged.slots[action - GATES]]
                value = self.labels.spelt(n, said)
            if value is not None or action == KEEP:
                values[value] += chance  # type: ignore[assignment]
                places.setdefault(value, place)
        best = max(values, key=values.__getitem__, default=None)
        return _Option(values[best], n, best, places.get(best))

    def _settled(self, options: list["_Option"]) -> Changes:
        """Within a domain, the same words are no two slots' value: the surer slot takes them."""
        changes: Changes = {}
        taken: set[tuple[str, int]] = set()
        for _, n, value, place in sorted(options, key=lambda option: -option.chance):
            slot = self.labels.slots[n]
            tokens = {(slot.domain, at) for at in range(place[0], place[1] + 1)} if place else set()
            if value is not None and taken.isdisjoint(tokens):
                changes[slot.domain, slot.slot] = (value,) if value else ()
                taken |= tokens
        return changes


class _Option(NamedTuple):
    """A slot's likeliest value: None to keep the one that it has, and empty to clear it."""

    chance: float
    slot: int
    value: str | None
    place: Stretch | None


def _require_acts(positions: Sequence[Position]) -> None:
    for dialogue, at, _ in positions:
        system = (turn for turn in dialogue.turns if turn.speaker == "system")
        if at and dialogue.turns[at - 1].speaker == "system" and not any(turn.acts for turn in system):
            raise ReparleyError(
                f"dialogue {dialogue.id}: the system's turns have no acts, which this model reads. "
                "For bare transcripts, train one with --set context=text"
            )
