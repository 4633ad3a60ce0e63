"""The joint model's network above the encoder."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from reparley.backends.batching import map_batched
from reparley.dialogue.kinds import slot_words
from reparley.tasks.nlu.labels import Labels
from reparley.training.backbone import Backbone


class Heads(nn.Module):
    """A label's weights start from what its name means to the encoder.

    A tag's score is that of its slot plus that of its letter, so a slot's `B-` and `I-` learn from each other.
    """

    def __init__(self, labels: Labels, backbone: Backbone) -> None:
        super().__init__()
        intents = [" ".join([*sorted(intent.domains), intent.name]) for intent in labels.intents] or [""]
        slots = [" ".join([slot.domain, slot.name, *dict(slot.qualifiers).values()]) for slot in labels.slots]
        self.intents = nn.Parameter(_meanings(intents, backbone))
        self.slots = nn.Parameter(_meanings(slots, backbone))
        self.setting = nn.Parameter(torch.zeros(len(slots), backbone.width))
        """Which slots an utterance as a whole makes likely."""
        self.letters = nn.Linear(backbone.width, 3)

    def forward(self, states: Tensor, owned: Tensor) -> tuple[Tensor, Tensor]:
        """Log probabilities of the intents, and of each word's tags. `owned` is texts × words × tokens."""
        words = owned / owned.sum(-1, keepdim=True).clamp(min=1) @ states
        whole = words.sum(1) / owned.any(-1).sum(1, keepdim=True).clamp(min=1)
        slots = (words @ self.slots.T).float() + (whole @ self.setting.T).float()[:, None]
        letters = self.letters(words).float()
        tags = torch.cat([letters[..., :1], (slots[..., None] + letters[..., None, 1:]).flatten(2)], -1)
        return (whole @ self.intents.T).float().log_softmax(-1), tags.log_softmax(-1)


@torch.no_grad()
def _meanings(names: Sequence[str], backbone: Backbone) -> Tensor:
    """How the encoder's mean state for each name differs from that for the others, at length 1."""

    def means(rows: list[list[int]]) -> list[Tensor]:
        tokens = nn.utils.rnn.pad_sequence(list(map(torch.tensor, rows)), batch_first=True, padding_value=-1)
        return [states[: len(row)].mean(0) for states, row in zip(backbone.states(tokens), rows, strict=True)]

    if not names:
        return torch.zeros(0, backbone.width)
    spelt = backbone.ids([" ".join(slot_words(name)) for name in names])
    rows = torch.stack(map_batched(means, spelt, len, 2048))
    return nn.functional.normalize(rows - rows.mean(0), dim=-1)
