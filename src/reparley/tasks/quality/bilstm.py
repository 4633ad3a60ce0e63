"""The organisers' baseline: stacked bidirectional LSTMs over the summed word vectors of each turn."""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import Literal

import torch
from torch import Tensor, nn
from transformers import AutoModel

from reparley.dialogue.model import Dialogue
from reparley.tasks.quality.labels import Labels
from reparley.tasks.quality.marking import endings
from reparley.tasks.quality.rater import Rater
from reparley.tasks.quality.sequences import Batch, Turns, as_turns, texts_of
from reparley.tasks.quality.settings import RaterSettings
from reparley.training.backbone import Backbone
from reparley.training.settings import Count, Fraction, Positive


class BilstmSettings(RaterSettings, frozen=True, kw_only=True):
    epochs: Positive = 5.0
    min_steps: Count = 100
    batch: Count = 32
    rate: Positive = 1e-3
    loss: Literal["ordinal", "softmax", "sigmoid"] = "softmax"
    aside: Fraction = 0.0
    actions: Fraction = 0.0
    decide: bool = False
    dropout: Fraction = 0.3
    width: Count = 150
    layers: Count = 3
    spread: Positive = 0.3
    """The standard deviation that the word vectors are scaled to."""


class BilstmQuality(Rater[BilstmSettings, Turns]):
    """Its word vectors are the base's, and stay as they are. Each sender has a half of the input to itself."""

    defaults = BilstmSettings()

    def __init__(self, settings: BilstmSettings, labels: Labels) -> None:
        super().__init__(settings, labels)
        self.backbone = Backbone(settings, settings.tokens, encoder=AutoModel).requires_grad_(False)
        inputs, between = 2 * self._table.shape[1], settings.dropout * (settings.layers > 1)
        self.lstm = nn.LSTM(
            inputs, settings.width, settings.layers, batch_first=True, dropout=between, bidirectional=True
        )
        self.dropout = nn.Dropout(settings.dropout)
        self._factor = settings.spread / float(self._table[:10_000].std())
        self.add_head(2 * settings.width)

    def read(self, dialogues: Sequence[Dialogue]) -> list[Turns]:
        rows = endings(self.backbone, texts_of(dialogues), self.settings.tokens)
        tokens, edges = (
            torch.tensor(list(numbers), dtype=torch.long, device=self.device)
            for numbers in (chain(*rows), accumulate(map(len, rows), initial=0))
        )
        sums = nn.functional.embedding_bag(tokens, self._table, edges, mode="sum", include_last_offset=True)
        return as_turns(dialogues, self._factor * sums.cpu())

    def states(self, readings: Sequence[Turns]) -> Tensor:
        batch = Batch.of(readings, self.device)
        inputs = torch.cat([batch.vectors * batch.users, batch.vectors * (1 - batch.users)], -1)
        turns = self.dropout(batch.through(self.lstm, inputs))
        return torch.cat([turns.sum(1, keepdim=True), turns], 1)

    @property
    def _table(self) -> Tensor:
        table: Tensor = self.backbone.network.get_input_embeddings().weight
        return table


class BilstmNuggets(BilstmQuality):
    defaults = BilstmSettings(epochs=6, rate=3e-3, spread=0.1, actions=0.1)
    by_turn = True
