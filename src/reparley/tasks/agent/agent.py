"""The agent's network. In one pass it writes what has changed, is given the database's answer, and responds."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import pairwise

import torch
from msgspec.structs import replace
from torch import Tensor, nn

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue
from reparley.formats.multiwoz.canonical import detokenised
from reparley.metrics.tables import Tables
from reparley.tasks.agent.draft import Request
from reparley.tasks.agent.memory import Memory, agent_lessons, exchanges
from reparley.tasks.agent.network import second_decoder
from reparley.tasks.agent.notation import Lesson, read_state
from reparley.tasks.agent.settings import AgentSettings
from reparley.tasks.agent.writer import Example, Labels, Writer
from reparley.tasks.alphabet import Alphabet

_WORD = re.compile(r"(?<![\w'])[a-z]+")


class Agent(Writer):
    tables = Tables({})

    def __init__(self, settings: AgentSettings, labels: Labels) -> None:
        super().__init__(settings, labels)
        self._letters = Alphabet(self.backbone.tokenizer)
        self._spelt = lru_cache(1 << 16)(self._cheapest)
        self.second = second_decoder(self.backbone) if settings.decoders == 2 else None
        self.tagger = nn.Linear(self.backbone.width, self.backbone.width) if settings.span_loss else None

    def use(self, tables: Tables) -> None:
        if tables is not self.tables:
            self.tables = tables
            self.written.clear()

    def study(self, corpus: Corpus) -> None:
        slots = {domain: set(names) for domain, names in self.labels.slots.items()}
        for exchange in (exchange for dialogue in corpus for exchange in exchanges(dialogue)):
            slots.setdefault(exchange.domain, set())
            for domain, slot in exchange.changes:
                slots.setdefault(domain, set()).add(slot)
        self.labels = replace(
            self.labels, slots={name: tuple(sorted(slots[name])) for name in sorted(slots) if name}
        )
        super().study(corpus)

    def lessons(self, dialogue: Dialogue) -> Iterator[Lesson]:
        return agent_lessons(dialogue, self.tables, self.settings.window, self.plain)

    def loss(self, batch: Sequence[Example]) -> Tensor:
        reading = self.read([example.source for example in batch])
        loss = self.surprise(batch, reading) / sum(len(example.target) for example in batch)
        if self.tagger:
            marks = torch.arange(len(self.vocabulary.symbols), device=self.device) + self.vocabulary.base
            scores = self.tagger(reading.states) @ nn.functional.normalize(self.vocabulary.head(marks), dim=1).T
            tags = self.padded(list(map(self._tags, batch)), -100)
            loss += self.settings.span_loss * nn.functional.cross_entropy(scores.transpose(1, 2).float(), tags)
        return loss

    def plain(self, text: str) -> str:
        """The user's words and values as it reads them: spelt one way, and with no symbol among them."""
        return _WORD.sub(lambda word: self._spelt(word[0]), detokenised(text.translate(self._letters)).lower())

    def respond(self, memories: Sequence[Memory], *, explore: bool = False) -> list[tuple[Memory, Lesson]]:
        """For memories that have just heard the user: each with its new state, and what was written."""
        requests = [
            Request(it.prompt(self.settings.window, self.plain), partial(self._look_up, it)) for it in memories
        ]
        lessons = self.write(requests, explore=explore)
        return [(self._after(it, lesson.state), lesson) for it, lesson in zip(memories, lessons, strict=True)]

    def _cheapest(self, word: str) -> str:
        """T5 takes six tokens for "tuesday", and one for "Tuesday"."""
        return min(word, word.capitalize(), key=lambda form: len(self.vocabulary.encode(form)))

    def _after(self, memory: Memory, state: str) -> Memory:
        return memory.changing(*read_state(state, self.labels.slots, memory.domain))

    def _look_up(self, memory: Memory, state: str) -> str:
        return self._after(memory, state).result(self.tables)

    def _tags(self, example: Example) -> list[int]:
        """For each token that is read, the symbol of the slot whose new value it is part of, or else the first."""
        base, source, tags = self.vocabulary.base, example.source, [0] * len(example.source)
        starts = [at for at, token in enumerate(example.target[: example.stated]) if token >= base]
        for start, end in pairwise(starts):
            value = example.target[start + 1 : end]
            if value and (places := [at for at in range(len(source)) if source[at : at + len(value)] == value]):
                tags[places[0] : places[0] + len(value)] = [example.target[start] - base] * len(value)
        return tags
