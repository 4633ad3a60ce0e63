"""Writes the response from the question and the selected snippets, with BART or T5."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import exp
from operator import attrgetter
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Self

from torch import Tensor
from transformers import AutoModelForSeq2SeqLM

from reparley.backends import seq2seq
from reparley.backends.batching import chunks, map_batched
from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue
from reparley.errors import ReparleyError
from reparley.pipeline.identity import fingerprint
from reparley.tasks.knowledge.consensus import consensus
from reparley.tasks.knowledge.library import Ask, Library, transcript
from reparley.tasks.knowledge.settings import KnowledgeSettings
from reparley.tasks.knowledge.stage import KnowledgeStage
from reparley.training.backbone import Backbone
from reparley.training.decoding import Contrastive, Sampling, Search, generate, greedy
from reparley.training.hardware import seeded
from reparley.training.language import writing_loss
from reparley.training.staged import NoLabels

_BATCH_TOKENS = 2048

Example = tuple[list[int], list[int]]
"""The tokens that are read, and those that are to be written."""


class Generator(KnowledgeStage[NoLabels, Example]):
    labels_type = NoLabels

    def __init__(self, settings: KnowledgeSettings, labels: NoLabels) -> None:
        super().__init__(settings, labels)
        self.backbone = Backbone(settings, settings.tokens, settings.dropout, writer=AutoModelForSeq2SeqLM)
        self.backbone.freeze(settings.frozen)
        if (kind := self.backbone.network.config.model_type) not in seq2seq.ARCHITECTURES:
            raise ReparleyError(f"model {settings.base!r} is a {kind}, and the generator needs a BART or a T5")
        self._trained = False
        """The weights are no longer those in the base's folder."""
        self._quantised: seq2seq.Quantised | None = None

    def train(self, mode: bool = True) -> Self:
        if mode:
            self._trained, self._quantised = True, None
        return super().train(mode)

    def examples(self, dialogues: Sequence[Dialogue]) -> Iterator[Example]:
        return self._examples(list(self.library.answered(dialogues)))

    def length(self, example: Example) -> int:
        return sum(map(len, example))

    def loss(self, batch: Sequence[Example]) -> Tensor:
        sources, targets = zip(*batch, strict=True)
        return writing_loss(self.backbone, self.padded(sources, -1), self.padded(targets, -1))

    def assess(self, dev: Corpus) -> float:
        """The typical probability of a true response's tokens."""
        examples = sorted(self._examples(list(Library(dev.knowledge).answered(dev))), key=self.length)
        return exp(-fmean([self.loss(batch).item() for batch in chunks(examples, self.settings.batch)] or [0]))

    def respond(self, asks: Sequence[Ask]) -> list[str]:
        """Like questions with like snippets are answered once."""
        prompts = list(map(self._prompt, asks))
        distinct = list(dict.fromkeys(prompts))
        written = map_batched(self._write, self.backbone.ids(distinct), len, _BATCH_TOKENS)
        responses = dict(zip(distinct, written, strict=True))
        return [" ".join(responses[prompt].split()) for prompt in prompts]

    def _write(self, sources: list[list[int]]) -> list[str]:
        settings = self.settings
        sampling = Sampling(settings.temperature, settings.top_p)
        match settings.decoding:
            case "consensus":
                samples = chunks(self._search(sources, sampling, settings.samples), settings.samples)
                return list(map(consensus, self._beams(sources), samples))
            case "beam":
                return [beams[0] for beams in self._beams(sources)]
            case "greedy":
                return self._search(sources, greedy)
            case "sample":
                return self._search(sources, sampling)
            case "contrastive":
                return self._search(sources, Contrastive(settings.alpha, settings.k))

    def _search(self, sources: list[list[int]], search: Search, times: int = 1) -> list[str]:
        with seeded(int(fingerprint(sources), 16)):
            return generate(self.backbone, self.padded(sources, -1), self.settings.new_tokens, search, times)

    def _beams(self, sources: list[list[int]]) -> list[list[str]]:
        """In int8, which is about three times as fast."""
        settings = self.settings
        self._quantised = self._quantised or self._quantise()
        ranked = self._quantised.ranked(sources, settings.beams, settings.new_tokens, settings.length_penalty)
        return list(map(self.backbone.decode, ranked))

    def _quantise(self) -> seq2seq.Quantised:
        if not self._trained:
            return seq2seq.quantised(self.backbone.folder)
        with TemporaryDirectory(prefix="reparley-") as scratch:
            self.backbone.save(Path(scratch, "base"))
            return seq2seq.quantised(Path(scratch, "base"), Path(scratch, "int8"))

    def _examples(self, asks: Sequence[Ask]) -> Iterator[Example]:
        asks = [ask for ask in asks if ask.response.strip()]
        targets = self.backbone.ids([" ".join(ask.response.split()) for ask in asks])
        return zip(self.backbone.ids(list(map(self._prompt, asks))), targets, strict=True)

    def _prompt(self, ask: Ask) -> str:
        """The question, each subject's snippets under its name, and earlier turns: the last is the first to go."""
        said = [(name, [snippet.text for snippet in some]) for name, some in groupby(ask.cited, attrgetter("name"))]
        room = self.settings.tokens * 3 // 4 // max(1, len(said))
        blocks = [f"{name}: {' | '.join(_within(texts, room))}" for name, texts in said]
        parts = [ask.history[-1].text, *blocks, transcript(ask.history, self.settings.turns)]
        return " ".join(" # ".join(filter(None, parts)).split())


def _within(texts: Sequence[str], words: int) -> Iterator[str]:
    """A subject's share of the room, so that the last of several is not cut off."""
    for text in texts:
        yield text
        if (words := words - len(text.split()) - 1) <= 0:
            return
