"""What a pretrained network's own output head does: the loss of filling in or writing tokens, and generation.

Rows of tokens are filled up with -1. The head is as wide as the vocabulary, so it runs only where it is needed.
"""

from typing import Any

import torch
from torch import Tensor, nn

from reparley.training.backbone import Backbone

_CACHE_NAMES = {"cache", "past_key_values"}
"""Transformers has renamed it."""


def filling_loss(backbone: Backbone, tokens: Tensor, targets: Tensor) -> Tensor:
    """A masked language model's mean loss, over the positions whose target is not -1."""
    return _loss(backbone, backbone.network.base_model, targets, **backbone.inputs(tokens))


def writing_loss(backbone: Backbone, tokens: Tensor, targets: Tensor) -> Tensor:
    """An encoder-decoder's mean loss on the tokens that it is to write."""
    network = backbone.network
    fed = nn.functional.pad(targets[:, :-1].clamp(min=0), (1, 0), value=network.config.decoder_start_token_id)
    inputs = backbone.inputs(tokens)
    return _loss(backbone, network.get_decoder(), targets, **inputs, decoder_input_ids=fed, use_cache=False)


def generate(backbone: Backbone, tokens: Tensor, limit: int) -> list[str]:
    """What an encoder-decoder writes greedily, in up to `limit` tokens. A finished row leaves the batch."""
    network, inputs = backbone.network, backbone.inputs(tokens)
    states, mask = network.get_encoder()(**inputs).last_hidden_state, inputs["attention_mask"]
    written: list[list[int]] = [[] for _ in tokens]
    rows = torch.arange(len(tokens), device=tokens.device)
    latest, carried = torch.full_like(rows, network.config.decoder_start_token_id), dict[str, Any]()
    for _ in range(limit):
        output = network(
            encoder_outputs=(states,),
            attention_mask=mask,
            decoder_input_ids=latest[:, None],
            use_cache=True,
            **carried,
        )
        (name,) = output.keys() & _CACHE_NAMES
        latest, carried = output.logits[:, -1, : len(backbone.tokenizer)].argmax(-1), {name: output[name]}
        going = (latest != backbone.tokenizer.eos_token_id).nonzero()[:, 0]
        if not len(going):
            break
        if len(going) < len(rows):
            rows, latest, states, mask = rows[going], latest[going], states[going], mask[going]
            carried[name].batch_select_indices(going)
        for row, token in zip(rows.tolist(), latest.tolist(), strict=True):
            written[row].append(token)
    texts: list[str] = backbone.tokenizer.backend_tokenizer.decode_batch(written, skip_special_tokens=True)
    return texts


def _loss(backbone: Backbone, body: nn.Module, targets: Tensor, **inputs: object) -> Tensor:
    """Each architecture has a head of its own. Narrowing the output of the `body` under it works for them all."""
    wanted = targets >= 0

    def narrow(_module: nn.Module, _inputs: object, output: Any) -> None:
        output.last_hidden_state = output.last_hidden_state[wanted][None]

    with body.register_forward_hook(narrow):
        logits = backbone.network(**inputs).logits[0]
    return nn.functional.cross_entropy(logits.float(), targets[wanted])
