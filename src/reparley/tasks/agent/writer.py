"""What the agent and the simulator share: a stage that learns lessons, and writes more like them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from math import exp
from typing import Any, NamedTuple, Self

import torch
from msgspec import Struct
from msgspec.structs import replace
from torch import Tensor, nn

from reparley.backends.batching import chunks, map_batched
from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue, Goal
from reparley.dialogue.placeholders import placeholders
from reparley.tasks.agent.draft import Draft, Request
from reparley.tasks.agent.network import Reading, decoded, shortened, write_tokens
from reparley.tasks.agent.notation import DB, MARKS, Lesson, symbols
from reparley.tasks.agent.settings import AgentSettings
from reparley.tasks.agent.vocabulary import Vocabulary
from reparley.training.staged import Stage

_WRITTEN_TOKENS, _READ_TOKENS = 12288, 512
"""Of the prompts in one batch. A decoder needs many rows to be fast, and an encoder on a CPU little padding."""
_USUAL_SIZE = 0.2
_REMEMBERED = 200_000


class Labels(Struct, frozen=True, omit_defaults=True):
    symbols: tuple[str, ...] = ()
    words: tuple[int, ...] = ()
    """The tokens that it has been taught to write. It can write these, and those that it reads."""
    unsaid: tuple[int, ...] = ()
    """The symbols that it has never seen in an utterance."""
    slots: dict[str, tuple[str, ...]] = {}
    """The agent's, by domain."""
    goals: tuple[Goal, ...] = ()
    """The simulator's, for when it is given none."""


class Example(NamedTuple):
    source: list[int]
    fed: list[int]
    target: list[int]
    weights: list[float]
    stated: int
    """How many of the target's tokens are of the state."""


class Writer(Stage[AgentSettings, Labels, Example]):
    labels_type = Labels

    def __init__(self, settings: AgentSettings, labels: Labels) -> None:
        super().__init__(settings, labels)
        self.backbone = shortened(settings)
        self.vocabulary = Vocabulary(self.backbone, labels.symbols or MARKS)
        self.second: nn.Module | None = None
        config = self.backbone.network.config
        self._start, self._end = config.decoder_start_token_id, config.eos_token_id
        self.written: dict[tuple[str, str], Lesson] = {}
        """By prompt and opening, for as long as the weights stay as they are."""

    def lessons(self, dialogue: Dialogue) -> Iterable[Lesson]:
        raise NotImplementedError

    def study(self, corpus: Corpus) -> None:
        lessons = [lesson for dialogue in corpus for lesson in self.lessons(dialogue)]
        self.vocabulary.extend(symbols(sorted({name for it in lessons for name in placeholders(" ".join(it))})))
        words = {token for it in lessons for token in self.vocabulary.encode(f"{it.state} {it.said}")}
        words |= {*self.labels.words, self._end, self.vocabulary.ids[DB]}
        said = {symbol for it in lessons for symbol in symbols(placeholders(it.text))}
        said |= {symbol for symbol in self.labels.symbols if self.vocabulary.ids[symbol] not in self.labels.unsaid}
        unsaid = tuple(token for symbol, token in self.vocabulary.ids.items() if symbol not in said)
        self.labels = replace(
            self.labels, symbols=tuple(self.vocabulary.symbols), words=tuple(sorted(words)), unsaid=unsaid
        )

    def rate_of(self, parameter: str) -> float:
        """T5's matrices differ twentyfold in size, and each moves in proportion, as it did in pre-training."""
        size = self.get_parameter(parameter).detach().square().mean().sqrt().item()
        return self.settings.rate * min(max(size / _USUAL_SIZE, 0.5), 10)

    def train(self, mode: bool = True) -> Self:
        if mode:
            self.written.clear()
        return super().train(mode)

    def examples(self, dialogues: Sequence[Dialogue]) -> Iterator[Example]:
        return (self.example(lesson) for dialogue in dialogues for lesson in self.lessons(dialogue))

    def example(self, lesson: Lesson) -> Example:
        """Where it writes `[db]`, the result is fed back in its place."""
        encode = self.vocabulary.encode
        state = encode(f"{lesson.state} {DB}") if lesson.result else []
        target = [*state, *encode(lesson.said)[: self.backbone.tokens], self._end]
        fed = [self._start, *state[:-1], *encode(lesson.result), *target[len(state) : -1]]
        return Example(self._source(lesson.prompt), fed, target, [1.0] * len(target), len(state))

    def length(self, example: Example) -> int:
        """Neighbours in this order are alike in both their source and their target, and so need little padding."""
        band = len(example.source) // 12
        return 1000 * band + len(example.target) * (-1 if band % 2 else 1)

    def loss(self, batch: Sequence[Example]) -> Tensor:
        return self.surprise(batch, self.read([it.source for it in batch])) / sum(len(it.target) for it in batch)

    def assess(self, dev: Corpus) -> float:
        """The typical probability of a true token."""
        batches = list(chunks(sorted(self.examples(list(dev)), key=self.length), self.settings.batch))
        return exp(-sum(Writer.loss(self, batch).item() for batch in batches) / max(1, len(batches)))

    def read(self, sources: Sequence[Sequence[int]]) -> Reading:
        """Under frozen layers, the symbols that are read stay as they are too."""

        def run(some: list[Sequence[int]]) -> list[Tensor]:
            tokens = self.padded(some, -1)
            embedded = self.vocabulary.read(tokens)
            embedded = embedded.detach() if self.settings.frozen else embedded
            output = self.backbone.network.encoder(inputs_embeds=embedded, attention_mask=(tokens >= 0).long())
            return list(output.last_hidden_state)

        rows = map_batched(run, sources, len, _READ_TOKENS if self.device.type == "cpu" else _WRITTEN_TOKENS)
        return Reading(nn.utils.rnn.pad_sequence(rows, batch_first=True), (self.padded(sources, -1) >= 0).long())

    def surprise(self, batch: Sequence[Example], reading: Reading) -> Tensor:
        """The weighted sum of the targets' negative log-probabilities."""
        known = self._candidates([*it.source, *it.target] for it in batch)
        head, total = self.vocabulary.head(known), reading.states.new_zeros((), dtype=torch.float32)
        parts = [(self.backbone.network.decoder, [slice(it.stated if self.second else None) for it in batch])]
        parts += [(self.second, [slice(it.stated, None) for it in batch])] if self.second else []
        for decoder, cuts in parts:
            pairs = list(zip(batch, cuts, strict=True))
            fed = self.padded([it.fed[cut] for it, cut in pairs], -1)
            states = self._step(decoder, reading, fed, use_cache=False).last_hidden_state[fed >= 0]
            targets = torch.searchsorted(known, known.new_tensor([t for it, cut in pairs for t in it.target[cut]]))
            losses = nn.functional.cross_entropy((states @ head.T).float(), targets, reduction="none")
            total = total + (losses * losses.new_tensor([w for it, cut in pairs for w in it.weights[cut]])).sum()
        return total

    def write(self, requests: Sequence[Request], *, explore: bool = False) -> list[Lesson]:
        """Greedily, but for the act if it is to `explore`: that is drawn, on PyTorch's generator."""
        if explore:
            return self._write_all(requests, explore)
        if len(self.written) > _REMEMBERED:
            self.written.clear()
        keys = [(request.prompt, request.opening) for request in requests]
        new = {key: request for key, request in zip(keys, requests, strict=True) if key not in self.written}
        self.written.update(zip(new, self._write_all(list(new.values()), explore), strict=True))
        return [self.written[key] for key in keys]

    def _write_all(self, requests: Sequence[Request], explore: bool) -> list[Lesson]:
        pairs = [(request, self._source(request.prompt)) for request in requests]
        return map_batched(partial(self._write_batch, explore), pairs, lambda pair: len(pair[1]), _WRITTEN_TOKENS)

    def _write_batch(self, explore: bool, pairs: list[tuple[Request, list[int]]]) -> list[Lesson]:
        requests, sources = zip(*pairs, strict=True)
        drafts, known = [Draft(it, self.vocabulary, self._end) for it in requests], self._candidates(sources)
        head, barred = self.vocabulary.head(known), self._barred(requests, sources, known)
        unsaid = torch.isin(known, known.new_tensor(self.labels.unsaid))

        def choose(states: Tensor, rows: list[int]) -> list[int | None]:
            saying = barred.new_tensor([drafts[row].saying for row in rows])
            logits = (states @ head.T).float().masked_fill(barred[rows] | (saying[:, None] & unsaid), -torch.inf)
            if drawn := [at for at, row in enumerate(rows) if explore and drafts[row].acting]:
                logits[drawn] -= torch.empty_like(logits[drawn]).exponential_().log()  # Gumbel's trick
            tokens = known[logits.argmax(1)].tolist()
            return [
                drafts[row].add(token, pause=bool(self.second)) for row, token in zip(rows, tokens, strict=True)
            ]

        reading, limit = self.read(sources), self.settings.new_tokens
        first = partial(self._step, self.backbone.network.decoder)
        write_tokens(first, reading, [self._start] * len(drafts), choose, limit)
        results = [draft.look_up() for draft in drafts if draft.stating]
        if self.second:
            write_tokens(partial(self._step, self.second), reading, results, choose, limit)
        return [draft.lesson() for draft in drafts]

    def _barred(self, requests: Sequence[Request], sources: Sequence[Sequence[int]], known: Tensor) -> Tensor:
        """By row. No row may write what only another reads, or it would depend on its batch."""
        barred = ~torch.isin(known, known.new_tensor(self.labels.words)).repeat(len(requests), 1)
        ids = self.vocabulary.ids
        for row, request, source in zip(barred, requests, sources, strict=True):
            row &= ~torch.isin(known, known.new_tensor([token for token in source if token < self.vocabulary.base]))
            row |= torch.isin(known, known.new_tensor([ids[name] for name in request.barred if name in ids]))
        return barred

    def _candidates(self, rows: Iterable[Iterable[int]]) -> Tensor:
        return torch.tensor(sorted({*self.labels.words}.union(*rows)), device=self.device)

    def _source(self, prompt: str) -> list[int]:
        return [*self.vocabulary.encode(prompt)[: self.backbone.tokens - 1], self._end]

    def _step(self, decoder: nn.Module, reading: Reading, fed: Tensor, **more: object) -> Any:
        return decoded(self.backbone, decoder, reading, self.vocabulary.read(fed), **more)
