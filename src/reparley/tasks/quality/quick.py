"""The default: a frozen multilingual encoder reads each turn once, and a small network learns from the sequence."""

from collections.abc import Sequence
from pathlib import Path
from shutil import copyfile

import numpy as np
import torch
from torch import Tensor, nn

from reparley.backends import sentences
from reparley.backends.checkpoints import files
from reparley.dialogue.model import Dialogue
from reparley.tasks.quality.labels import Labels
from reparley.tasks.quality.rater import Rater
from reparley.tasks.quality.sequences import Batch, Turns, as_turns, texts_of
from reparley.tasks.quality.settings import RaterSettings
from reparley.training.backbone import BASE, locate_base
from reparley.training.settings import Count, Fraction, Positive


class QuickSettings(RaterSettings, frozen=True, kw_only=True):
    epochs: Positive = 5.0
    min_steps: Count = 100
    batch: Count = 32
    rate: Positive = 2e-3
    weight_decay: Fraction = 0.1
    checks: Count = 1
    """A training this short ends at its best, and a score halfway is mostly luck."""
    width: Count = 64
    """Of each direction of the recurrent network."""


class QuickQuality(Rater[QuickSettings, Turns]):
    """It is told each turn's length, place and sender, as the paper's model is by its special tokens."""

    defaults = QuickSettings()

    def __init__(self, settings: QuickSettings, labels: Labels) -> None:
        super().__init__(settings, labels)
        self._checkpoint = locate_base(settings.base)
        self.sentences, width = sentences.load(self._checkpoint, settings.tokens), 2 * settings.width
        self.words, self.facts = nn.Linear(self.sentences.width, width), nn.Linear(5, width)
        self.context = nn.GRU(width, settings.width, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(settings.dropout)
        self.add_head(width)

    def read(self, dialogues: Sequence[Dialogue]) -> list[Turns]:
        texts = texts_of(dialogues)
        vectors = torch.from_numpy(
            np.array(self.sentences.vectors(texts), np.float32).reshape(-1, self.sentences.width)
        )
        lengths = torch.tensor([len(text.encode()) for text in texts]).log1p() - 4
        return as_turns(
            dialogues, torch.column_stack([nn.functional.layer_norm(vectors, vectors.shape[1:]), lengths])
        )

    def states(self, readings: Sequence[Turns]) -> Tensor:
        batch = Batch.of(readings, self.device)
        words, lengths = batch.vectors[..., :-1], batch.vectors[..., -1:]
        count, place = batch.present.sum(1, keepdim=True), batch.present.cumsum(1)
        facts = [batch.users, lengths, place / count, 1 / (count - place + 1), (count.log() - 3).expand_as(place)]
        turns = self.dropout(nn.functional.gelu(self.words(self.dropout(words)) + self.facts(torch.cat(facts, -1))))
        turns = self.dropout(turns + batch.through(self.context, turns))
        return torch.cat([(turns * batch.present).sum(1, keepdim=True) / count, turns], 1)

    def save(self, folder: Path) -> None:
        super().save(folder)
        (folder / BASE).mkdir()
        for file in files(self._checkpoint):
            copyfile(file, folder / BASE / file.name)


class QuickNuggets(QuickQuality):
    """Turns have many more ratings than dialogues, so it can learn for longer."""

    defaults = QuickSettings(epochs=7, width=96, aside=0.3, actions=0.3)
    by_turn = True
