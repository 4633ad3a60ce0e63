"""What the three stages of a knowledge model share."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from transformers import AutoModel

from reparley.backends.batching import map_batched
from reparley.tasks.knowledge.library import Library
from reparley.tasks.knowledge.settings import KnowledgeSettings
from reparley.training.backbone import Backbone
from reparley.training.hardware import pass_tokens
from reparley.training.learner import Example
from reparley.training.model import L
from reparley.training.staged import Stage

Tokens = tuple[list[int], list[int]]
"""A text's tokens, and the segment of each."""


class KnowledgeStage(Stage[KnowledgeSettings, L, Example]):
    library = Library(())
    """That of the training dialogues."""


def mean_states(stage: KnowledgeStage[L, Example], rows: Sequence[Tokens]) -> Tensor:
    """One vector for each row. Rows of like length go through the encoder together."""

    def run(some: list[Tokens]) -> list[Tensor]:
        tokens, segments = stage.padded([row[0] for row in some], -1), stage.padded([row[1] for row in some])
        real = (tokens >= 0)[..., None]
        return list((stage.backbone.states(tokens, segments).float() * real).sum(1) / real.sum(1))

    return torch.stack(map_batched(run, rows, lambda row: len(row[0]), pass_tokens(stage.device)))


class Classifier(KnowledgeStage[L, Example]):
    """It gives a text, or a pair of them, one score."""

    def __init__(self, settings: KnowledgeSettings, labels: L) -> None:
        super().__init__(settings, labels)
        self.backbone = encoder(settings)
        self.out = nn.Linear(self.backbone.width, 1)

    def judged(self, rows: Sequence[Tokens]) -> Tensor:
        scores: Tensor = self.out(mean_states(self, rows))
        return scores[:, 0].float()

    def judged_loss(self, rows: Sequence[Tokens], wanted: Sequence[bool]) -> Tensor:
        scores = self.judged(rows)
        return nn.functional.binary_cross_entropy_with_logits(scores, scores.new_tensor(wanted))


def encoder(settings: KnowledgeSettings) -> Backbone:
    backbone = Backbone(settings, settings.tokens, settings.dropout, encoder=AutoModel)
    backbone.freeze(settings.frozen)
    return backbone


def tokens_of(backbone: Backbone, pairs: Sequence[tuple[str, str]]) -> list[Tokens]:
    """A pair whose first text is empty is read as the second alone."""
    return [(read.ids, read.type_ids) for read in backbone.encode([pair if pair[0] else pair[1] for pair in pairs])]
