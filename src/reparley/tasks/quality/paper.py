"""The paper's model: XLM-RoBERTa, fine-tuned on dialogues that carry length, turn and sender tokens."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import torch
from torch import Tensor, nn
from transformers import AutoModel

from reparley.backends.batching import map_batched
from reparley.dialogue.model import Dialogue, conversation
from reparley.tasks.quality.labels import Labels
from reparley.tasks.quality.marking import MARKS, Marker, Window
from reparley.tasks.quality.rater import Rater
from reparley.tasks.quality.settings import RaterSettings
from reparley.training.backbone import Backbone
from reparley.training.settings import Count, Fraction, Positive

_PASS_TOKENS = 1024
"""Windows of like length go through the encoder together, so that little of its work goes on padding."""


class PaperSettings(RaterSettings, frozen=True, kw_only=True):
    base: str = "FacebookAI/xlm-roberta-base"
    min_steps: Count = 100
    batch: Count = 8
    rate: Positive = 3e-5
    head_rate: Positive = 1e-3
    """The peak learning rate of all that is not pretrained."""
    schedule: Literal["linear", "constant", "one-cycle", "slanted"] = "one-cycle"
    warmup: Fraction = 0.25
    lowest: Fraction = 0.1
    dropout: Fraction = 0.1
    tokens: Count = 512
    marks: bool = True
    """Whether the special tokens are put in."""
    context: bool = True
    """Whether a turn is judged among the turns around it, or by itself."""
    pooling: Literal["mean", "first"] = "mean"
    embeddings: bool = False
    """Whether the base's embeddings learn too. Those of the special tokens always do."""


class Marked(NamedTuple):
    """The first window stands for the whole dialogue."""

    windows: list[Window]
    turns: int

    @property
    def size(self) -> int:
        return sum(len(window.tokens) for window in self.windows)

    @property
    def unread(self) -> int:
        return self.turns - sum(len(window.spans) for window in self.windows)


class PaperQuality(Rater[PaperSettings, Marked]):
    """The special tokens' embeddings lie beside the base's, so that they can learn while those stay frozen."""

    defaults = PaperSettings()

    def __init__(self, settings: PaperSettings, labels: Labels) -> None:
        super().__init__(settings, labels)
        self.backbone = Backbone(settings, settings.tokens, settings.dropout, encoder=AutoModel)
        if not settings.embeddings:
            self.backbone.freeze()
        self.marker, table = Marker(self.backbone, marks=settings.marks), self._embed.weight.detach()
        self.marks = nn.Parameter(table.mean(0) + table[:1000].std() * torch.randn(len(MARKS), table.shape[1]))
        self.add_head(self.backbone.width)

    def read(self, dialogues: Sequence[Dialogue]) -> list[Marked]:
        return [Marked(self._windows(dialogue), len(conversation(dialogue.turns))) for dialogue in dialogues]

    def states(self, readings: Sequence[Marked]) -> Tensor:
        windows = [window for reading in readings for window in reading.windows]
        pooled = iter(map_batched(self._pooled, windows, lambda window: len(window.tokens), _PASS_TOKENS))
        blank, dialogues = torch.zeros(self.backbone.width, device=self.device), []
        for reading in readings:
            rows: dict[int, Tensor] = {}
            for window in reading.windows:
                rows = dict(zip((-1, *window.spans), next(pooled), strict=False)) | rows
            dialogues.append(torch.stack([rows.get(at, blank) for at in range(-1, reading.turns)]))
        return nn.utils.rnn.pad_sequence(dialogues, batch_first=True)

    @property
    def _embed(self) -> nn.Embedding:
        embed: nn.Embedding = self.backbone.network.get_input_embeddings()
        return embed

    def _windows(self, dialogue: Dialogue) -> list[Window]:
        if not (self.by_turn and conversation(dialogue.turns)):
            return [self.marker.ending(dialogue)]
        return list(self.marker.windows(dialogue) if self.settings.context else self.marker.singles(dialogue))

    def _pooled(self, windows: list[Window]) -> Sequence[Tensor]:
        """For each window, a row for all of it and then one for each turn that it judges."""
        tokens = self.padded([window.tokens for window in windows], -1)
        marks = nn.functional.embedding((MARKS[0] - tokens).clamp(min=0), self.marks)
        inputs = torch.where((tokens <= MARKS[0])[..., None], marks, self._embed(tokens.clamp(min=0)))
        states = self.backbone.network(inputs_embeds=inputs, attention_mask=(tokens != -1).long()).last_hidden_state
        spans = [[(window.start, len(window.tokens)), *window.spans.values()] for window in windows]
        starts, ends = (
            self.padded([[span[side] for span in some] for some in spans])[..., None] for side in (0, 1)
        )
        places = torch.arange(tokens.shape[1], device=self.device)
        inside = places == starts if self.settings.pooling == "first" else (starts <= places) & (places < ends)
        pooled: Tensor = (inside / inside.sum(-1, keepdim=True).clamp(min=1)) @ states
        return pooled.float().unbind()


class PaperNuggets(PaperQuality):
    by_turn = True
