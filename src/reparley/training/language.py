"""What a pretrained network's own output head does: the loss of filling in or writing tokens.

Rows of tokens are filled up with -1. The head is as wide as the vocabulary, so it runs only where it is needed.
"""

from typing import Any

from torch import Tensor, nn

from reparley.training.backbone import Backbone


def filling_loss(backbone: Backbone, tokens: Tensor, targets: Tensor) -> Tensor:
    """A masked language model's mean loss, over the positions whose target is not -1."""
    return _loss(backbone, backbone.network.base_model, targets, **backbone.inputs(tokens))


def writing_loss(backbone: Backbone, tokens: Tensor, targets: Tensor) -> Tensor:
    """An encoder-decoder's mean loss on the tokens that it is to write."""
    network = backbone.network
    fed = nn.functional.pad(targets[:, :-1].clamp(min=0), (1, 0), value=network.config.decoder_start_token_id)
    inputs = backbone.inputs(tokens)
    return _loss(backbone, network.get_decoder(), targets, **inputs, decoder_input_ids=fed, use_cache=False)


def _loss(backbone: Backbone, body: nn.Module, targets: Tensor, **inputs: object) -> Tensor:
    """Each architecture has a head of its own. Narrowing the output of the `body` under it works for them all."""
    wanted = targets >= 0

    def narrow(_module: nn.Module, _inputs: object, output: Any) -> None:
        output.last_hidden_state = output.last_hidden_state[wanted][None]

    with body.register_forward_hook(narrow):
        logits = backbone.network(**inputs).logits[0]
    return nn.functional.cross_entropy(logits.float(), targets[wanted])
