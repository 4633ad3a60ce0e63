"""How an encoder-decoder writes, token by token: greedily, by sampling, or by contrastive search."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from reparley.training.backbone import Backbone

_CACHE_NAMES = {"cache", "past_key_values"}
"""Transformers has renamed it."""
_WIDEST = 50
"""The most tokens that a sample is drawn from, as in Transformers. Sorting them all costs more than the network."""


class Drafts:
    """A batch of texts that are being written. The network runs only when something is asked of it."""

    def __init__(self, backbone: Backbone, tokens: Tensor) -> None:
        self._network, self._vocabulary = backbone.network, len(backbone.tokenizer)
        inputs = backbone.inputs(tokens)
        self._source, self._mask = self._network.get_encoder()(**inputs).last_hidden_state, inputs["attention_mask"]
        self._unread: Tensor | None = torch.full_like(tokens[:, 0], self._network.config.decoder_start_token_id)
        self._cache: dict[str, Any] = {}
        self._states: Tensor = self._source[:, :0]
        self._logits: Tensor = self._states

    @property
    def logits(self) -> Tensor:
        """Of each draft's next token."""
        self._read()
        return self._logits

    @property
    def states(self) -> Tensor:
        """The decoder's last layer at each token so far: drafts × tokens × width."""
        self._read()
        return self._states

    def likeliest(self, count: int, temperature: float = 1) -> tuple[Tensor, Tensor]:
        """The probabilities of each draft's likeliest next tokens, and those tokens."""
        return (self.logits / temperature).softmax(-1).topk(min(count, self._vocabulary))

    def append(self, tokens: Tensor) -> Tensor:
        self._read()
        self._unread = tokens
        return tokens

    def keep(self, rows: Tensor) -> None:
        """Go on with these drafts alone. One that is listed twice is forked."""
        self._source, self._mask = self._source[rows], self._mask[rows]
        self._logits, self._states = self._logits[rows], self._states[rows]
        self._unread = None if self._unread is None else self._unread[rows]
        for cache in self._cache.values():
            cache.batch_select_indices(rows)

    def fork(self, count: int) -> None:
        """Each draft becomes `count` alike, side by side. What they share is computed once."""
        self._read()
        self.keep(torch.arange(len(self._source), device=self._source.device).repeat_interleave(count))

    def _read(self) -> None:
        if self._unread is None:
            return

        def note(_module: nn.Module, _inputs: object, output: Any) -> None:
            self._states = torch.cat([self._states, output.last_hidden_state], 1)

        with self._network.get_decoder().register_forward_hook(note):
            output = self._network(
                encoder_outputs=(self._source,),
                attention_mask=self._mask,
                decoder_input_ids=self._unread[:, None],
                use_cache=True,
                **self._cache,
            )
        self._cache = {name: output[name] for name in output.keys() & _CACHE_NAMES}
        self._logits, self._unread = output.logits[:, -1, : self._vocabulary].float(), None


Search = Callable[[Drafts], Tensor]
"""Adds one token to each draft, and returns them."""


def greedy(drafts: Drafts) -> Tensor:
    return drafts.append(drafts.logits.argmax(-1))


@dataclass(frozen=True)
class Sampling:
    """Draws from the likeliest tokens that together have the probability `top_p`, on PyTorch's generator."""

    temperature: float
    top_p: float

    def __call__(self, drafts: Drafts) -> Tensor:
        chances, tokens = drafts.likeliest(_WIDEST, self.temperature)
        drawn = (chances * (chances.cumsum(-1) - chances <= self.top_p)).multinomial(1)
        return drafts.append(tokens.gather(1, drawn)[:, 0])


@dataclass(frozen=True)
class Contrastive:
    """Of the `k` likeliest tokens, the one with the best (1 - alpha) × probability - alpha × likeness to the draft.

    Likeness is the greatest cosine between the decoder's state after the token and any earlier one.
    """

    alpha: float
    k: int

    def __call__(self, drafts: Drafts) -> Tensor:
        chances, tokens = drafts.likeliest(self.k)
        rows, k = torch.arange(len(tokens), device=tokens.device), tokens.shape[1]
        drafts.fork(k)
        drafts.append(tokens.flatten())
        states = drafts.states.float()
        likeness = torch.cosine_similarity(states[:, -1:], states[:, :-1], -1).amax(1).view(-1, k)
        best = ((1 - self.alpha) * chances - self.alpha * likeness).argmax(1)
        drafts.keep(rows * k + best)
        return tokens[rows, best]


def generate(backbone: Backbone, tokens: Tensor, limit: int, search: Search = greedy, times: int = 1) -> list[str]:
    """What is written `times` over, in up to `limit` tokens, for each of the rows, which are filled up with -1."""
    drafts, rows = Drafts(backbone, tokens), torch.arange(len(tokens) * times, device=tokens.device)
    if times > 1:
        drafts.fork(times)
    written: list[list[int]] = [[] for _ in rows]
    for _ in range(limit):
        latest = search(drafts)
        going = (latest != backbone.tokenizer.eos_token_id).nonzero()[:, 0]
        if not len(going):
            break
        if len(going) < len(rows):
            rows, latest = rows[going], latest[going]
            drafts.keep(going)
        for row, token in zip(rows.tolist(), latest.tolist(), strict=True):
            written[row].append(token)
    return backbone.decode(written)
