"""TRADE's examples, loss and decoding. A value is decoded only for a slot whose gate calls for one."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, NamedTuple

import torch
from msgspec import Meta, Struct
from torch import Tensor, nn

from reparley.backends.batching import map_batched
from reparley.dialogue.corpus import Schema
from reparley.dialogue.model import DONTCARE, Dialogue
from reparley.dialogue.states import Changes
from reparley.dialogue.words import UNSPACED
from reparley.errors import ReparleyError
from reparley.tasks.state.lessons import lessons, open_slots
from reparley.tasks.state.spelling import SlotSpelling, Speller, Spellings, said_by
from reparley.tasks.state.tracker import Position, Tracker
from reparley.tasks.state.trade.network import (
    END,
    GENERATE,
    INDIFFERENT,
    NONE,
    PAD,
    RESERVED,
    SYSTEM,
    UNKNOWN,
    USER,
    Decoding,
    Memory,
    Network,
)
from reparley.training.settings import Count, Fraction, Positive, Settings

_WORD = re.compile(rf"(?:[^\W{UNSPACED}]|(?<=\d)[.,:](?=\d))+|\S")
_MOST_WORDS = 30_000
"""That one training adds to the vocabulary."""
_LONGEST_VALUE = 10
_BATCH_TOKENS = 16_384


class TradeSettings(Settings, frozen=True, kw_only=True):
    epochs: Positive = 10.0
    min_steps: Count = 600
    rate: Positive = 4e-3
    weight_decay: Fraction = 0.0
    clip: Positive = 10.0
    patience: Count = 6
    width: Annotated[int, Meta(ge=1, le=4096)] = 128
    """Of the embeddings and both GRUs. The paper has 400, at a rate of 0.001."""
    dropout: Fraction = 0.2
    word_dropout: Fraction = 0.2
    teacher_forcing: Fraction = 0.5
    """The share of the batches in which the decoder is fed the true words, not its own."""
    tokens: Count = 1000
    """The most words of history that are read. The oldest go first."""


class Labels(Struct, frozen=True):
    slots: tuple[SlotSpelling, ...]
    words: tuple[str, ...]
    width: int


class History(NamedTuple):
    """A dialogue up to one of the user's turns, with words and slots by their number."""

    words: list[int]
    unknown: dict[str, int]
    """Its words that the vocabulary lacks."""
    slots: list[int]


class Example(NamedTuple):
    history: History
    gates: list[int]
    values: list[list[int]]
    """Of the slots whose gate is `GENERATE`, each with its `END`."""


class Trade(Tracker[TradeSettings, Labels, Example]):
    """It finds the whole state afresh at each turn."""

    defaults = TradeSettings()
    labels_type = Labels

    def __init__(self, settings: TradeSettings, labels: Labels) -> None:
        super().__init__(settings, labels)
        self._keys = [(slot.domain, slot.slot) for slot in labels.slots]
        self._slots = {key: n for n, key in enumerate(self._keys)}
        self._numbers = {word: n for n, word in enumerate(labels.words, RESERVED)}
        self._speller = Speller(labels.slots, {})
        self.network = Network(len(labels.words), self._keys, labels.width, settings.dropout)

    @classmethod
    def gather(
        cls, settings: TradeSettings, dialogues: Iterable[Dialogue], schema: Schema, known: Labels | None
    ) -> Labels:
        if settings.base:
            raise ReparleyError("the trade model has no pretrained part, so it takes no --base")
        known = known or Labels((), (), settings.width)
        if known.width != settings.width:
            raise ReparleyError(f"setting width: a model that is trained further keeps its own, {known.width}")
        spellings, counts = Spellings(), Counter[str]()
        for dialogue in dialogues:
            spellings.add(dialogue)
            counts.update(word for text in said_by(dialogue, -1) for word in _words(text))
        slots = spellings.after(known.slots)
        unsaid = (word for slot in slots for label in slot.unsaid for word in _words(label))
        words = dict.fromkeys([*known.words, *unsaid, *(word for word, _ in counts.most_common(_MOST_WORDS))])
        return Labels(slots, tuple(words), known.width)

    def examples(self, dialogues: Sequence[Dialogue]) -> Iterator[Example]:
        for position, state, _ in lessons(dialogues):
            history, gates, values = self._history(position), [], []
            for n in history.slots:
                words = _words(value := state.get(self._keys[n], ""))[:_LONGEST_VALUE]
                gates.append(INDIFFERENT if value == DONTCARE else GENERATE if words else NONE)
                if gates[-1] == GENERATE:
                    values.append([*(self._numbers.get(w) or history.unknown.get(w, UNKNOWN) for w in words), END])
            yield Example(history._replace(unknown={}), gates, values)

    def length(self, example: Example) -> int:
        return len(example.history.words)

    def loss(self, batch: Sequence[Example]) -> Tensor:
        memory, decoding = self._begin([example.history for example in batch], self.settings.word_dropout)
        gates = torch.tensor([gate for example in batch for gate in example.gates], device=self.device)
        loss = nn.functional.cross_entropy(self.network.gates(decoding), gates)
        if values := [value for example in batch for value in example.values]:
            loss = loss + self._value_loss(memory, decoding.only(gates == GENERATE), self.padded(values, PAD))
        return loss

    def advance(self, positions: Sequence[Position]) -> list[Changes]:
        histories = list(map(self._history, positions))
        states = map_batched(self._decode, histories, lambda history: len(history.words), _BATCH_TOKENS)
        found = []
        for (dialogue, at, previous), state in zip(positions, states, strict=True):
            texts = said_by(dialogue, at)
            changes: Changes = dict.fromkeys(previous, ())
            for n, written in state.items():
                if label := self._speller.label(self._keys[n], written, texts):
                    changes[self._keys[n]] = (label,)
            found.append(changes)
        return found

    def _history(self, position: Position) -> History:
        words, unknown = list[int](), dict[str, int]()
        for turn in position.dialogue.turns[: position.at + 1]:
            if turn.speaker != "instructions":
                words.append(USER if turn.speaker == "user" else SYSTEM)
                words += [
                    self._numbers.get(word)
                    or unknown.setdefault(word, RESERVED + len(self._numbers) + len(unknown))
                    for word in _words(turn.text)
                ]
        words = words[-self.settings.tokens :]
        kept = set(words)
        slots = [self._slots[key] for key in open_slots(position.dialogue, self._keys)]
        return History(words, {word: n for word, n in unknown.items() if n in kept}, slots)

    def _begin(self, histories: Sequence[History], word_dropout: float = 0.0) -> tuple[Memory, Decoding]:
        memory = self.network.read(self.padded([history.words for history in histories], PAD), word_dropout)
        rows = [row for row, history in enumerate(histories) for _ in history.slots]
        slots = [n for history in histories for n in history.slots]
        return memory, self.network.begin(memory, *self.padded([rows, slots]))

    def _value_loss(self, memory: Memory, decoding: Decoding, targets: Tensor) -> Tensor:
        forced, right = bool(torch.rand(()) < self.settings.teacher_forcing), []
        while True:
            chances = self.network.chances(memory, decoding)
            right.append(chances.gather(1, targets[:, :1]))
            if not (going := targets[:, 0] != END).any():
                return -(torch.cat(right) + 1e-12).log().mean()
            words = targets[:, 0] if forced else chances.argmax(-1)
            decoding, targets = self.network.follow(memory, decoding.only(going), words[going]), targets[going, 1:]

    def _decode(self, histories: list[History]) -> list[dict[int, str]]:
        memory, decoding = self._begin(histories)
        gates = self.network.gates(decoding).argmax(-1)
        values, chosen = iter(self._values(memory, decoding.only(gates == GENERATE))), iter(gates.tolist())
        states = []
        for history in histories:
            unknown, state = {n: word for word, n in history.unknown.items()}, {}
            for n, gate in zip(history.slots, chosen, strict=False):
                if gate == GENERATE:
                    state[n] = " ".join(unknown.get(w) or self.labels.words[w - RESERVED] for w in next(values))
                elif gate == INDIFFERENT:
                    state[n] = DONTCARE
            states.append({n: value for n, value in state.items() if value})
        return states

    def _values(self, memory: Memory, decoding: Decoding) -> list[list[int]]:
        """Greedy decoding, which a value leaves at its `END`."""
        values: list[list[int]] = [[] for _ in decoding.rows]
        places = torch.arange(len(values), device=self.device)
        for _ in range(_LONGEST_VALUE):
            chances = self.network.chances(memory, decoding)
            chances[:, [PAD, UNKNOWN, USER, SYSTEM]] = -1
            words = chances.argmax(-1)
            if not (going := words != END).any():
                break
            places, words = places[going], words[going]
            for place, word in zip(places.tolist(), words.tolist(), strict=True):
                values[place].append(word)
            decoding = self.network.follow(memory, decoding.only(going), words)
        return values


def _words(text: str) -> list[str]:
    """Without case. "18:40" is one word, and so is each punctuation mark."""
    return _WORD.findall(text.casefold())
