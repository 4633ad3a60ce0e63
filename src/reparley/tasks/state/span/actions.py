"""What the span tracker can do with a slot at a turn, and how those actions are numbered."""

from typing import NamedTuple

KEEP, CLEAR, INDIFFERENT, OFFERED, GATES = range(5)
"""The actions that every slot has, and their number. `OFFERED` takes the value that the system last gave it."""
WIDEST = 14
"""The most tokens in a span."""

Stretch = tuple[int, int]
"""The first and last token of a span."""


class Answers(NamedTuple):
    """The actions that give one slot its true value. Often several do, and any is right."""

    gates: list[int]
    sources: list[int]
    """Slots to copy from."""
    choices: list[int]
    """Places among the slot's known values."""
    spans: list[Stretch]


class Numbering:
    """A slot's actions in one batch: the gates, each slot to copy from, each choice, and each span.

    Args:
        slots: Those that any turn of the batch has. The batch's tensors have a column for each.
    """

    def __init__(self, slots: list[int], most_choices: int) -> None:
        self.slots, self.column = slots, {slot: at for at, slot in enumerate(slots)}
        self.first_choice = GATES + len(slots)
        self.first_span = self.first_choice + most_choices

    def numbers(self, answers: Answers) -> list[int]:
        return [
            *answers.gates,
            *(GATES + self.column[source] for source in answers.sources),
            *(self.first_choice + choice for choice in answers.choices),
            *(self.first_span + first * WIDEST + last - first for first, last in answers.spans),
        ]

    def source(self, action: int) -> int:
        """The slot that an action copies from."""
        return self.slots[action - GATES]

    def stretch(self, action: int) -> Stretch:
        """The tokens that an action takes."""
        first, further = divmod(action - self.first_span, WIDEST)
        return first, first + further
