"""What every rating model does with its states for a dialogue and its turns: learn, decide and predict."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import ClassVar, Generic, NamedTuple, Protocol, TypeVar

import torch
from msgspec.structs import replace
from torch import Tensor, nn

from reparley.backends.batching import map_batched
from reparley.dialogue.corpus import Schema
from reparley.dialogue.model import Dialogue, Ratings, conversation
from reparley.formats.dialeval.submission import PREDICTED
from reparley.formats.wire import noted
from reparley.metrics.quality import NuggetScorer, QualityScorer
from reparley.metrics.scales import ACTION, Question, Scale, Votes
from reparley.tasks.quality.deciding import Rule, best_rule
from reparley.tasks.quality.labels import Labels, all_votes, gather
from reparley.tasks.quality.losses import chances, losses
from reparley.tasks.quality.settings import RaterSettings
from reparley.training.model import Model

_BATCH = 2048
"""The summed sizes of the readings that are predicted at once."""
_CALIBRATED_DIALOGUES, _CALIBRATED_VOTES = 1500, 25_000
"""A rule is fitted on no more dialogues than these, nor on more bins of their ratings."""


class Reading(Protocol):
    """A dialogue as a model takes it in."""

    @property
    def size(self) -> int: ...

    @property
    def unread(self) -> int:
        """How many of its first turns there was no room for."""


R = TypeVar("R", bound=Reading)
S = TypeVar("S", bound=RaterSettings)


class Target(NamedTuple):
    """One dialogue's ratings on one question."""

    rows: Tensor
    """0 for the dialogue, and then its turns."""
    true: Tensor


class Example(NamedTuple, Generic[R]):
    reading: R
    targets: dict[Question, Target]


class Rater(Model[S, Labels, Example[R]]):
    """It learns from all the ratings that the data has, and predicts those of turns or those of dialogues."""

    labels_type = Labels
    by_turn: ClassVar[bool] = False
    rules: Tensor

    def add_head(self, width: int) -> None:
        """A subclass calls this once it knows how wide its states are."""
        self._outputs = self.labels.outputs()
        self._scales = {scale.question: scale for scale in self._outputs}
        self.head = nn.Linear(width, len(self.labels.columns))
        self.head.weight.data /= 10
        self.head.bias.data = torch.tensor([column.votes + 1 for column in self.labels.columns]).log()
        for columns in self._outputs.values():
            self.head.bias.data[columns] = self.head.bias.data[columns].log_softmax(0)
        self.register_buffer("rules", torch.tensor([Rule()] * len(self._outputs)))

    def read(self, dialogues: Sequence[Dialogue]) -> list[R]:
        raise NotImplementedError

    def states(self, readings: Sequence[R]) -> Tensor:
        """Dialogues × rows × width. Row 0 stands for the whole dialogue, and the others for its turns."""
        raise NotImplementedError

    @classmethod
    def gather(cls, settings: S, dialogues: Iterable[Dialogue], schema: Schema, known: Labels | None) -> Labels:
        return gather(dialogues, known or Labels())

    def examples(self, dialogues: Sequence[Dialogue]) -> Iterator[Example[R]]:
        rated = [dialogue for dialogue in dialogues if any(self._taught(dialogue))]
        for dialogue, reading in zip(rated, self.read(rated), strict=True):
            found = defaultdict[Question, dict[int, tuple[float, ...]]](dict)
            for votes in self._taught(dialogue):
                if votes.turn is None or votes.turn >= reading.unread:
                    row = 0 if votes.turn is None else votes.turn + 1
                    found[votes.question][row] = self._scales[votes.question].shares(votes.counts)
            targets = {q: Target(torch.tensor([*by]), torch.tensor([*by.values()])) for q, by in found.items()}
            if targets:
                yield Example(reading, targets)

    def length(self, example: Example[R]) -> int:
        return example.reading.size

    def loss(self, batch: Sequence[Example[R]]) -> Tensor:
        """On each question, every dialogue counts the same, however many of its turns are rated."""
        logits, total = self._logits([example.reading for example in batch]), torch.zeros((), device=self.device)
        for scale in self._outputs:
            if found := self._against(logits, batch, scale):
                own, true, weights = found
                each = losses(own, true, self.settings, ordered=scale.ordered)
                total += self._weight(scale.question) * (weights * each).sum()
        return total / len(batch)

    def calibrate(self, dialogues: Iterable[Dialogue]) -> None:
        """Find each question's rule on dialogues whose ratings are known."""
        if not self.settings.decide:
            self.rules[:] = torch.tensor(Rule())
            return
        rng, every = Random(0), list(dialogues)
        examples = list(self.examples(rng.sample(every, min(len(every), _CALIBRATED_DIALOGUES))))
        logits = self._judge([example.reading for example in examples])
        for at, scale in enumerate(self._outputs):
            if self._is_asked(scale.question) and (found := self._against(logits, examples, scale)):
                own, true = (part[: _CALIBRATED_VOTES // len(scale.labels)] for part in found[:2])
                distances = (NuggetScorer if self.by_turn else QualityScorer).distances.values()
                self.rules[at] = torch.tensor(best_rule(chances(own, self.settings), true.tolist(), distances))

    def predict(self, dialogues: Sequence[Dialogue]) -> list[Dialogue]:
        return self.rate(dialogues, decided=self.settings.decide)

    def rate(self, dialogues: Sequence[Dialogue], *, decided: bool) -> list[Dialogue]:
        """Unless `decided`, the ratings are the model's chances as they are."""
        speakers = [
            speaker for d in dialogues for speaker in ("", *(turn.speaker for turn in conversation(d.turns)))
        ]
        sizes = [1 + len(conversation(dialogue.turns)) for dialogue in dialogues]
        logits = torch.cat([own[:size] for own, size in zip(self._judge(self.read(dialogues)), sizes, strict=True)])
        ratings: list[Ratings] = [{} for _ in speakers]
        for (scale, columns), rule in zip(self._outputs.items(), self.rules.tolist(), strict=True):
            if self._is_asked(scale.question):
                rows = [row for row, speaker in enumerate(speakers) if speaker == scale.question.speaker]
                found = chances(logits[rows][:, columns].double(), self.settings)
                for row, shares in zip(rows, (Rule(*rule)(found) if decided else found).tolist(), strict=True):
                    ratings[row][scale.question.criterion] = dict(zip(scale.labels, shares, strict=True))
        rest = iter(ratings)
        return [_rated(dialogue, rest) for dialogue in dialogues]

    def _is_asked(self, question: Question) -> bool:
        return bool(question.speaker) == self.by_turn

    def _weight(self, question: Question) -> float:
        if question.criterion == ACTION and question.speaker:
            return self.settings.actions
        return 1.0 if self._is_asked(question) else self.settings.aside

    def _taught(self, dialogue: Dialogue) -> Iterator[Votes]:
        """A development set may have questions and labels that the model lacks."""
        for votes in all_votes(dialogue):
            scale = self._scales.get(votes.question)
            if scale and self._weight(votes.question) and any(map(votes.counts.get, scale.labels)):
                yield votes

    def _logits(self, readings: Sequence[R]) -> Tensor:
        """The head is always in fp32, or close ratings would tie."""
        states = self.states(readings).float()
        with torch.autocast(self.device.type, enabled=False):
            logits: Tensor = self.head(states)
        return logits

    def _judge(self, readings: Sequence[R]) -> Sequence[Tensor]:
        return map_batched(lambda some: self._logits(some).unbind(), readings, lambda one: one.size, _BATCH)

    def _against(
        self, logits: Iterable[Tensor], examples: Sequence[Example[R]], scale: Scale
    ) -> tuple[Tensor, Tensor, Tensor] | None:
        """The logits, true shares and weight of each rating on one question, if there are any."""
        found = [(own, t) for own, e in zip(logits, examples, strict=True) if (t := e.targets.get(scale.question))]
        if not found:
            return None
        rows = torch.cat([own[target.rows] for own, target in found])[:, self._outputs[scale]]
        weights = torch.tensor([1 / len(target.rows) for _, target in found for _ in range(len(target.rows))])
        return rows, torch.cat([target.true for _, target in found]).to(self.device), weights.to(self.device)


def _rated(dialogue: Dialogue, rows: Iterator[Ratings]) -> Dialogue:
    """`rows` goes on with the dialogue's ratings, and then those of its spoken turns."""
    whole = next(rows) or None
    turns = [t if t.speaker == "instructions" else replace(t, ratings=next(rows) or None) for t in dialogue.turns]
    return noted(replace(dialogue, turns=tuple(turns), ratings=whole), **{PREDICTED: True})
