"""The learner of adaptive pre-training: a BERT or T5 that restores what an objective hides of each utterance."""

from collections.abc import Iterator, Sequence
from itertools import count, takewhile
from random import Random

import torch
from torch import Tensor
from transformers import AutoModelForMaskedLM, AutoModelForSeq2SeqLM

from reparley.dialogue.model import Dialogue, conversation
from reparley.errors import ReparleyError
from reparley.training.backbone import Backbone
from reparley.training.language import filling_loss, writing_loss
from reparley.training.learner import Learner
from reparley.training.pretraining.objectives import UNSCORED, Pair, choose, corrupted, masked, mostly_mask
from reparley.training.settings import Count, Positive, Settings, Whole


class PretrainSettings(Settings, frozen=True, kw_only=True):
    batch: Count = 32
    rate: Positive = 5e-5
    domain_steps: Count | None = None
    """In place of `steps` and `epochs`, on the open-domain text."""
    head_steps: Whole = 300
    """The updates in which a head that the base lacks learns alone. Its first gradients would damage the rest."""
    head_rate: Positive = 3e-3
    """The peak learning rate of those."""
    embeddings: bool = False
    """Whether the word embeddings learn too."""
    tokens: Count = 128


class Restorer(Learner[PretrainSettings, list[int]]):
    """An example is one utterance's tokens. What is hidden of them is drawn anew each time."""

    def __init__(self, settings: PretrainSettings, objective: str) -> None:
        super().__init__(settings)
        self.backbone = Backbone(
            settings, settings.tokens, encoder=AutoModelForMaskedLM, writer=AutoModelForSeq2SeqLM
        )
        self.objective = objective
        tokenizer, self._writes = self.backbone.tokenizer, self.backbone.writes
        vocabulary = tokenizer.get_vocab()
        names = takewhile(vocabulary.__contains__, map("<extra_id_{}>".format, count()))
        self._sentinels: list[int] = [vocabulary[name] for name in names]
        self._special = {*tokenizer.all_special_ids, *self._sentinels}
        self._ordinary = sorted(set(vocabulary.values()) - self._special)
        if not (self._sentinels if self._writes else tokenizer.mask_token):
            lacking = "sentinels such as T5's <extra_id_0>" if self._writes else "mask token"
            raise ReparleyError(f"model {settings.base!r} cannot be pretrained: it has no {lacking}")

    def train_only(self, *, fresh: bool) -> None:
        """Choose what learns from here on: the fresh weights alone, or all that the settings allow."""
        for name, weight in self.backbone.network.named_parameters():
            weight.requires_grad_(not fresh or name in self.backbone.fresh)
        if not self.settings.embeddings:
            self.backbone.freeze()

    def examples(self, dialogues: Sequence[Dialogue]) -> Iterator[list[int]]:
        texts = [turn.text for dialogue in dialogues for turn in conversation(dialogue.turns)]
        sentinels = set(self._sentinels)
        for encoding in self.backbone.encode(texts):
            if not self._special.issuperset(tokens := encoding.ids):
                yield [token for token in tokens if token not in sentinels]

    def length(self, example: list[int]) -> int:
        return len(example)

    def loss(self, batch: Sequence[list[int]]) -> Tensor:
        """The mean over the hidden tokens. An utterance in which none is hidden is not even read."""
        rng, pairs = Random(int(torch.randint(2**62, ()))), list[Pair]()
        while not pairs:
            drawn = [(tokens, choose(self.objective, tokens, self._special, rng)) for tokens in batch]
            pairs = [self._hide(tokens, chosen, rng) for tokens, chosen in drawn if any(chosen)]
        sources, targets = zip(*pairs, strict=True)
        loss = writing_loss if self._writes else filling_loss
        return loss(self.backbone, self.padded(sources, -1), self.padded(targets, UNSCORED))

    def _hide(self, tokens: list[int], chosen: list[bool], rng: Random) -> Pair:
        if self._writes:
            return corrupted(tokens, chosen, self._sentinels, self.backbone.tokenizer.eos_token_id)
        mask: int = self.backbone.tokenizer.mask_token_id
        if self.objective == "span":
            return masked(tokens, chosen, lambda _: mask)
        return masked(tokens, chosen, lambda token: mostly_mask(token, mask, self._ordinary, rng))
