"""The outputs of a rating model: one for each label of each question that the training data asks."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from reparley.dialogue.model import Dialogue
from reparley.metrics.scales import Question, Scale, Votes, check, scales_of, votes_on_dialogue, votes_on_turns


class Column(Struct, frozen=True):
    """One output."""

    criterion: str
    speaker: str
    """Empty for a rating of the whole dialogue."""
    label: str
    votes: float
    """How often raters chose it, which is where a new output starts."""

    @property
    def question(self) -> Question:
        return Question(self.criterion, self.speaker)


class Labels(Struct, frozen=True):
    columns: tuple[Column, ...] = ()

    def outputs(self) -> dict[Scale, list[int]]:
        """Each question's scale, in the order that they were first met, and the column of each of its labels."""
        places = {(column.question, column.label): at for at, column in enumerate(self.columns)}
        scales = scales_of(Votes(question, {label: 0}) for question, label in places).values()
        return {scale: [places[scale.question, label] for label in scale.labels] for scale in scales}


def all_votes(dialogue: Dialogue) -> list[Votes]:
    return [*votes_on_dialogue(dialogue), *votes_on_turns(dialogue)]


def gather(dialogues: Iterable[Dialogue], known: Labels) -> Labels:
    """New columns come after the known ones."""
    counted = defaultdict[Question, dict[str, float]](lambda: defaultdict(float))
    for dialogue in dialogues:
        for votes in all_votes(dialogue):
            check(dialogue, votes)
            for label, count in votes.counts.items():
                counted[votes.question][label] += count
    columns = {(column.question, column.label): column for column in known.columns}
    seen = [*(Votes(question, {label: 0}) for question, label in columns), *map(Votes, counted, counted.values())]
    for question, scale in scales_of(seen).items():
        for label in scale.labels:
            columns.setdefault((question, label), Column(*question, label, counted[question][label]))
    return Labels(tuple(columns.values()))
