"""The sentence score, a language model's loss on each utterance, and the session score: how well each follows."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from math import exp
from random import Random
from statistics import fmean

import torch
from msgspec import Struct
from torch import Tensor, nn
from transformers import AutoModelForCausalLM, AutoModelForNextSentencePrediction

from reparley.backends.batching import map_batched
from reparley.backends.memo import Memo
from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue, conversation
from reparley.dialogue.placeholders import delexicalise, placeholders
from reparley.formats.multiwoz.canonical import detokenised
from reparley.tasks.agent.notation import symbols
from reparley.tasks.agent.settings import AgentSettings
from reparley.tasks.agent.vocabulary import Vocabulary
from reparley.training.backbone import Backbone
from reparley.training.staged import Stage

_BATCH_TOKENS = 512

Pair = tuple[str, str]


class Symbols(Struct, frozen=True):
    symbols: tuple[str, ...] = ()


def utterances(dialogue: Dialogue) -> list[str]:
    """As the scorers read them: the user's as they are, the system's delexicalised, and no empty ones."""
    turns = conversation(dialogue.turns)
    texts = (detokenised(turn.text if turn.speaker == "user" else delexicalise(turn).text) for turn in turns)
    return list(filter(None, texts))


class SentenceScorer(Stage[AgentSettings, Symbols, list[int]]):
    """There is no start token, so an utterance's first token is not scored. Its end is."""

    labels_type = Symbols

    def __init__(self, settings: AgentSettings, labels: Symbols) -> None:
        super().__init__(settings, labels)
        self.backbone = Backbone(settings, settings.tokens, settings.dropout, encoder=AutoModelForCausalLM)
        self.vocabulary = Vocabulary(self.backbone, labels.symbols)

    def study(self, corpus: Corpus) -> None:
        found = {name for dialogue in corpus for text in utterances(dialogue) for name in placeholders(text)}
        self.vocabulary.extend(symbols(sorted(found)))
        self.labels = Symbols(tuple(self.vocabulary.symbols))

    def examples(self, dialogues: Sequence[Dialogue]) -> Iterator[list[int]]:
        return (self._tokens(text) for dialogue in dialogues for text in utterances(dialogue))

    def length(self, example: list[int]) -> int:
        return len(example)

    def loss(self, batch: Sequence[list[int]]) -> Tensor:
        return torch.cat(self._losses(batch)).mean()

    def assess(self, dev: Corpus) -> float:
        return exp(-fmean(self.score([text for dialogue in dev for text in utterances(dialogue)]) or [0]))

    def score(self, texts: Sequence[str]) -> list[float]:
        """Each text's mean loss in nats."""

        def run(distinct: list[str]) -> list[float]:
            losses = map_batched(self._losses, list(map(self._tokens, distinct)), len, _BATCH_TOKENS)
            return [some.mean().item() if len(some) else 0.0 for some in losses]

        return Memo(run)(texts)

    def _tokens(self, text: str) -> list[int]:
        return [*self.vocabulary.encode(text)[: self.backbone.tokens], self.backbone.tokenizer.eos_token_id or 0]

    def _losses(self, rows: Sequence[list[int]]) -> list[Tensor]:
        fed, targets = self.padded([row[:-1] for row in rows], -1), self.padded([row[1:] for row in rows], -1)
        states = self.backbone.network.base_model(inputs_embeds=self.vocabulary.read(fed), use_cache=False)
        logits = self.vocabulary.logits(states.last_hidden_state[targets >= 0]).float()
        losses = nn.functional.cross_entropy(logits, targets[targets >= 0], reduction="none")
        return list(losses.split([len(row) - 1 for row in rows]))  # type: ignore[no-untyped-call]


class SessionScorer(Stage[AgentSettings, Symbols, tuple[Pair, bool]]):
    """BERT's next-sentence head, on two texts and whether the second follows the first."""

    labels_type = Symbols

    def __init__(self, settings: AgentSettings, labels: Symbols) -> None:
        super().__init__(settings, labels)
        self.backbone = Backbone(
            settings, settings.tokens, settings.dropout, encoder=AutoModelForNextSentencePrediction
        )
        self.backbone.freeze(settings.frozen)

    def examples(self, dialogues: Sequence[Dialogue]) -> Iterator[tuple[Pair, bool]]:
        """Each true pair has a false one, whose second text is as often from the same dialogue as from any."""
        every = list(map(utterances, dialogues))
        anywhere = [text for texts in every for text in texts]
        rng = Random(" ".join(dialogue.id for dialogue in dialogues))
        for texts in every:
            for first, second in pairwise(texts):
                yield (first, second), True
                if (other := rng.choice(rng.choice((texts, anywhere)))) != second:
                    yield (first, other), False

    def length(self, example: tuple[Pair, bool]) -> int:
        return sum(map(len, example[0]))

    def loss(self, batch: Sequence[tuple[Pair, bool]]) -> Tensor:
        targets = torch.tensor([int(not follows) for _, follows in batch], device=self.device)
        return nn.functional.cross_entropy(self._logits([pair for pair, _ in batch]), targets)

    def assess(self, dev: Corpus) -> float:
        return self.accuracy(list(self.examples(list(dev))))

    def accuracy(self, examples: Sequence[tuple[Pair, bool]]) -> float:
        chances = self.score([pair for pair, _ in examples])
        return fmean([(chance > 0.5) == it[1] for chance, it in zip(chances, examples, strict=True)] or [0])

    def score(self, pairs: Sequence[Pair]) -> list[float]:
        """The chance that each pair's second text follows its first."""

        def run(some: list[Pair]) -> list[float]:
            chances: list[float] = self._logits(some).softmax(1)[:, 0].tolist()
            return chances

        batched = partial(map_batched, run, length=lambda pair: sum(map(len, pair)) // 4, tokens=4 * _BATCH_TOKENS)
        return Memo[Pair, float](batched)(pairs)

    def _logits(self, pairs: Sequence[Pair]) -> Tensor:
        read = self.backbone.encode(pairs)
        inputs = self.backbone.inputs(self.padded([it.ids for it in read], -1))
        logits: Tensor = self.backbone.network(
            **inputs, token_type_ids=self.padded([it.type_ids for it in read])
        ).logits
        return logits.float()
