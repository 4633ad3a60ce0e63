"""The span tracker's network above the encoder: one score for each action of each slot."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from reparley.dialogue.kinds import slot_words
from reparley.tasks.state.span.actions import GATES, WIDEST
from reparley.tasks.state.span.labels import Labels
from reparley.tasks.state.span.reading import FLAGS
from reparley.training.backbone import Backbone

NEVER = -1e4
_WIDTH = 192


class Scores(NamedTuple):
    """Each begins with turns × slots."""

    gates: Tensor
    sources: Tensor
    choices: Tensor
    spans: Tensor
    """… × first token × further tokens."""
    inside: Tensor
    """… × tokens: that the token is part of the slot's value."""


class Heads(nn.Module):
    """Slots share all weights, and are told apart by the meaning of their names plus a learnt difference.

    So what is learnt of `hotel-area` carries over to `restaurant-area`, even before that has an example.
    """

    slot_names: Tensor
    domain_names: Tensor
    choice_names: Tensor

    def __init__(self, labels: Labels, backbone: Backbone) -> None:
        super().__init__()
        slots, width, cues = labels.slots, backbone.width, FLAGS + 2 * len(labels.acts)
        self.most_choices = most = max(1, *(len(slot.choices) for slot in slots))
        names = {
            "slot_names": [" ".join(slot_words(slot.slot)) for slot in slots],
            "domain_names": [" ".join(slot_words(slot.domain)) for slot in slots],
            "choice_names": [choice for slot in slots for choice in (*slot.choices, *[""] * most)[:most]],
        }
        for name, texts in names.items():
            self.register_buffer(name, backbone.meanings(texts) * width**0.5, persistent=False)
        self.own = nn.Parameter(torch.randn(len(slots), _WIDTH) * 0.3)
        self.own_gates = nn.Parameter(torch.zeros(len(slots), _WIDTH, GATES + 1))
        self.own_choices = nn.Parameter(torch.randn(len(slots), most, _WIDTH) * 0.3)
        self.cues = nn.Parameter(torch.randn(cues, _WIDTH) * 0.3)
        self.slot, self.domain, self.choice = (nn.Linear(width, _WIDTH, bias=False) for _ in range(3))
        self.tokens = nn.Linear(width, 5 * _WIDTH)
        self.whole = nn.Linear(width, _WIDTH)
        self.mix = nn.Linear(_WIDTH, _WIDTH)
        self.gates = nn.Linear(_WIDTH, GATES + 1)
        self.source = nn.Linear(2 * _WIDTH, _WIDTH)
        self.offsets = nn.Parameter(torch.tensor([-4.0, -4.0, -3.0]))
        with torch.no_grad():
            self.gates.bias.copy_(torch.tensor([3.0, -3.0, -3.0, 0.0, 0.0]))

    def forward(self, states: Tensor, present: Tensor, cues: Tensor, slots: Tensor) -> Scores:
        """Score the actions of `slots`. `present` is turns × tokens, and `cues` turns × slots × cues."""
        scale = _WIDTH**-0.5
        queries = self.slot(self.slot_names[slots]) + 0.5 * self.domain(self.domain_names[slots]) + self.own[slots]
        tokens = self.tokens(states).unflatten(-1, (5, _WIDTH))
        matches = torch.einsum("btkw,sw->kbst", tokens[:, :, :4], queries).float() * scale
        attention = matches[0].masked_fill(~present[:, None], NEVER).softmax(-1)
        heard = attention @ tokens[:, :, 4]
        hidden = nn.functional.gelu(heard + self.whole(states[:, :1]) + cues @ self.cues + queries)
        hidden = hidden + nn.functional.gelu(self.mix(hidden))

        gates = (self.gates(hidden) + torch.einsum("bsw,swg->bsg", hidden, self.own_gates[slots])).float()
        wanted = self.source(torch.cat([hidden, queries.expand_as(hidden)], -1))
        sources = (wanted @ queries.T).float() * scale + self.offsets[0]
        names = torch.unflatten(self.choice_names, 0, (-1, self.most_choices))[slots]
        choices = torch.einsum("bsw,scw->bsc", hidden, self.choice(names) + self.own_choices[slots]).float() * scale
        starts, ends, inside = matches[1:]
        inside = inside + gates[..., GATES:] + self.offsets[2]
        return Scores(gates[..., :GATES], sources, choices + self.offsets[1], _spans(starts, ends, inside), inside)


def ahead(values: Tensor) -> Tensor:
    """For each token, its value and those of the tokens that follow within a span's reach."""
    return nn.functional.pad(values, (0, WIDEST - 1)).unfold(-1, WIDEST, 1)


def _spans(starts: Tensor, ends: Tensor, inside: Tensor) -> Tensor:
    return starts[..., None] + ahead(ends) + ahead(inside).cumsum(-1)
