"""A T5 that reads once and writes with one decoder or two, over only the tokens that it can need."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from transformers import AutoModelForSeq2SeqLM, Cache

from reparley.errors import ReparleyError
from reparley.tasks.agent.settings import AgentSettings
from reparley.training.backbone import Backbone


class Reading(NamedTuple):
    """The encoder's last layer, and which of its positions are no padding."""

    states: Tensor
    mask: Tensor


def shortened(settings: AgentSettings) -> Backbone:
    """The base, with no more layers than the settings allow. Those that stay are evenly spread."""
    backbone = Backbone(settings, settings.tokens, settings.dropout, writer=AutoModelForSeq2SeqLM)
    network = backbone.network
    if (kind := network.config.model_type) != "t5":
        raise ReparleyError(f"model {settings.base!r} is a {kind}, and an agent needs a T5")
    network.config.num_layers = _shorten(network.encoder, settings.encoder_layers)
    network.config.num_decoder_layers = _shorten(network.decoder, settings.decoder_layers)
    network.encoder.block[: min(settings.frozen, network.config.num_layers - 1)].requires_grad_(False)
    return backbone


def second_decoder(backbone: Backbone) -> nn.Module:
    """A copy of the first, without the embeddings, which it is given."""
    decoder = backbone.network.decoder
    copy: nn.Module = deepcopy(decoder, {id(decoder.embed_tokens): nn.Identity()})
    return copy


def decoded(backbone: Backbone, decoder: nn.Module, reading: Reading, fed: Tensor, **more: object) -> Any:
    """A decoder's output for embeddings, with its last layer scaled as the output layer expects."""
    output = decoder(
        inputs_embeds=fed, encoder_hidden_states=reading.states, encoder_attention_mask=reading.mask, **more
    )
    config = backbone.network.config
    if getattr(config, "scale_decoder_outputs", config.tie_word_embeddings):
        output.last_hidden_state = output.last_hidden_state * backbone.width**-0.5
    return output


def write_tokens(
    step: Callable[..., Any],
    reading: Reading,
    first: Sequence[int],
    choose: Callable[[Tensor, list[int]], list[int | None]],
    limit: int,
) -> None:
    """Feed each row its `first` token, and then what `choose` makes of its state, until that is None.

    Args:
        step: Runs the decoder on a reading and one token for each row.
        choose: Gets the states of the rows that are still going, and their numbers.
    """
    rows, fed, caches = list(range(len(first))), list(first), dict[str, Cache]()
    for _ in range(limit):
        output = step(reading, torch.tensor(fed, device=reading.mask.device)[:, None], use_cache=True, **caches)
        caches = {name: cache for name, cache in output.items() if isinstance(cache, Cache)}
        chosen = choose(output.last_hidden_state[:, -1], rows)
        fed, going = [t for t in chosen if t is not None], [at for at, t in enumerate(chosen) if t is not None]
        if not going:
            return
        if len(going) < len(rows):
            kept = torch.tensor(going, device=reading.mask.device)
            rows, reading = [rows[at] for at in going], Reading(reading.states[kept], reading.mask[kept])
            for cache in caches.values():
                cache.batch_select_indices(kept)


def _shorten(stack: Any, most: int) -> int:
    """The first layer always stays, since it holds the position biases of all."""
    had = len(stack.block)
    kept = sorted({round(at * (had - 1) / max(1, most - 1)) for at in range(most)}) if most < had else range(had)
    stack.block = nn.ModuleList(stack.block[at] for at in kept)
    for number, block in enumerate(stack.block):
        for module in block.modules():
            if getattr(module, "layer_idx", None) is not None:
                module.layer_idx = number
    stack.config.num_layers = len(kept)
    return len(kept)
