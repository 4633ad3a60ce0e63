"""Dialogues as one vector for each turn, which a recurrent network reads in both directions."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from reparley.dialogue.model import Dialogue, conversation


class Turns(NamedTuple):
    """A dialogue of no turns is read as one empty turn."""

    vectors: Tensor
    users: Tensor
    """1 where the user speaks, and else 0."""
    unread: int = 0

    @property
    def size(self) -> int:
        return len(self.vectors)


class Batch(NamedTuple):
    """Dialogues × turns × width, filled up with zeros. `users` and `present` are 1 wide."""

    vectors: Tensor
    users: Tensor
    present: Tensor

    @classmethod
    def of(cls, readings: Sequence[Turns], device: torch.device) -> "Batch":
        parts = zip(*((one.vectors, one.users, torch.ones_like(one.users)) for one in readings), strict=True)
        return cls(*(nn.utils.rnn.pad_sequence([*part], batch_first=True).float().to(device) for part in parts))

    def through(self, network: nn.Module, inputs: Tensor) -> Tensor:
        """A recurrent network's outputs, which the filling does not touch. Not every CPU runs one in bf16."""
        lengths = self.present.sum((1, 2)).long().cpu()
        packed = nn.utils.rnn.pack_padded_sequence(inputs.float(), lengths, batch_first=True, enforce_sorted=False)
        with torch.autocast(inputs.device.type, enabled=False):
            return nn.utils.rnn.pad_packed_sequence(network(packed)[0], batch_first=True)[0]


def texts_of(dialogues: Iterable[Dialogue]) -> list[str]:
    return [text for dialogue in dialogues for text in [turn.text for turn in conversation(dialogue.turns)] or [""]]


def as_turns(dialogues: Iterable[Dialogue], vectors: Tensor) -> list[Turns]:
    """`vectors` has a row for each of `texts_of(dialogues)`."""
    users = [
        torch.tensor([[turn.speaker == "user"] for turn in conversation(d.turns)] or [[False]]) for d in dialogues
    ]
    return list(map(Turns, torch.split(vectors.half(), [len(some) for some in users]), users))
