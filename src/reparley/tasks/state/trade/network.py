"""TRADE's network: a bidirectional GRU over the history, and a pointer-generator with a gate for each slot."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from reparley.dialogue.states import Key

PAD, UNKNOWN, END, USER, SYSTEM, RESERVED = range(6)
"""The first words. Then comes the vocabulary, and after it each history's own unknown words."""
NONE, INDIFFERENT, GENERATE, GATES = range(4)


class Memory(NamedTuple):
    """A batch of histories, once read."""

    words: Tensor
    seen_as: Tensor
    """For each history and word, the row of its embedding: its own, or that of `UNKNOWN`."""
    states: Tensor
    summary: Tensor


class Decoding(NamedTuple):
    """The values that are being written, after a step. Each belongs to the history in `rows`, which ascend."""

    rows: Tensor
    fed: Tensor
    hidden: Tensor
    attention: Tensor
    context: Tensor

    def only(self, kept: Tensor) -> "Decoding":
        return Decoding(*(part[kept] for part in self))


class Network(nn.Module):
    """Tables grow at their ends only, so the weights of a model with fewer words or slots still fit."""

    domain_of: Tensor
    name_of: Tensor

    def __init__(self, words: int, slots: Sequence[Key], width: int, dropout: float) -> None:
        super().__init__()
        domains, names = ([*dict.fromkeys(key[part] for key in slots)] for part in (0, 1))
        self.register_buffer("domain_of", torch.tensor([domains.index(d) for d, _ in slots]), persistent=False)
        self.register_buffer("name_of", torch.tensor([names.index(name) for _, name in slots]), persistent=False)
        self.words, self.domains, self.names = (
            nn.Embedding(rows, width) for rows in (RESERVED + words, len(domains), len(names))
        )
        for table in (self.words, self.domains):  # names stay large, or all slots would at first attend alike
            nn.init.normal_(table.weight, std=0.1)
        self.onward, self.backward = (nn.GRU(width, width, batch_first=True) for _ in range(2))
        self.decoder = nn.GRUCell(width, width)
        self.mixer = nn.Linear(3 * width, 1)
        self.gate = nn.Linear(2 * width, GATES)
        self.dropout = nn.Dropout(dropout)

    def read(self, words: Tensor, word_dropout: float = 0.0) -> Memory:
        """A dropped word is unknown throughout its history, and can still be copied, just like a new one."""
        known = self.words.num_embeddings
        every = torch.arange(max(known, int(words.max()) + 1), device=words.device).expand(len(words), -1)
        unknown = every >= known
        if word_dropout:
            unknown |= (torch.rand(every.shape, device=words.device) < word_dropout) & (every >= RESERVED)
        seen_as = every.masked_fill(unknown, UNKNOWN)
        embedded = self.dropout(self.words(seen_as.gather(1, words)))

        # Mirroring each history in its place keeps filler out of its states, with no need to pack the batch.
        rows, last = torch.arange(len(words), device=words.device), (words != PAD).sum(1) - 1
        mirrored = rows[:, None], (last[:, None] - torch.arange(words.shape[1], device=words.device)).clamp(min=0)
        onward, backward = self.onward(embedded)[0].float(), self.backward(embedded[mirrored])[0].float()
        return Memory(words, seen_as, onward + backward[mirrored], onward[rows, last] + backward[rows, last])

    def begin(self, memory: Memory, rows: Tensor, slots: Tensor) -> Decoding:
        """The first step for these slots."""
        fed = self.domains(self.domain_of[slots]) + self.names(self.name_of[slots])
        return self._step(memory, rows, fed, memory.summary[rows])

    def gates(self, first: Decoding) -> Tensor:
        """The paper's gate reads the context alone, and so cannot tell two slots apart that attend to one word."""
        logits: Tensor = self.gate(torch.cat([first.context, first.hidden], -1))
        return logits.float()

    def follow(self, memory: Memory, decoding: Decoding, words: Tensor) -> Decoding:
        """The next step, once these words are written."""
        return self._step(memory, decoding.rows, self.words(memory.seen_as[decoding.rows, words]), decoding.hidden)

    def chances(self, memory: Memory, decoding: Decoding) -> Tensor:
        """How likely each word is to come next, whether from the vocabulary or copied from the history."""
        rows, fed, hidden, attention, context = decoding
        share = self.mixer(torch.cat([hidden, context, fed], -1)).float().sigmoid()
        generated = share * nn.functional.linear(hidden, self.words.weight).float().softmax(-1)
        widened = nn.functional.pad(generated, (0, memory.seen_as.shape[1] - generated.shape[1]))
        return widened.scatter_add(1, memory.words[rows], (1 - share) * attention)

    def _step(self, memory: Memory, rows: Tensor, fed: Tensor, hidden: Tensor) -> Decoding:
        hidden = self.decoder(fed := self.dropout(fed), hidden)
        # Laid out by history, all slots attend in one product, and no history is copied for each of them.
        columns = torch.arange(len(rows), device=rows.device) - torch.searchsorted(rows, rows)
        queries = hidden.new_zeros(len(memory.words), int(columns.max()) + 1, hidden.shape[1])
        scores = (queries.index_put((rows, columns), hidden) @ memory.states.mT).float()
        attention = scores.masked_fill(memory.words[:, None] == PAD, -torch.inf).softmax(-1)
        return Decoding(rows, fed, hidden, attention[rows, columns], (attention @ memory.states)[rows, columns])
