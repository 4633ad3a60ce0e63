"""What the selectors share: from a score for each candidate to the snippets that a response rests on."""

from collections.abc import Iterable, Sequence
from itertools import compress
from random import Random
from statistics import fmean

from msgspec import Struct
from msgspec.structs import replace
from torch import Tensor

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue
from reparley.errors import ReparleyError
from reparley.metrics.tally import ratio
from reparley.tasks.knowledge.library import Ask, Library, Snippet
from reparley.tasks.knowledge.precedents import Precedents
from reparley.tasks.knowledge.stage import KnowledgeStage
from reparley.training.learner import Example

_THRESHOLDS = [step / 4 for step in range(-20, 21)]
_TUNED_ON = 300
"""Questions. A cross-encoder takes seconds over each."""


class Learnt(Struct, frozen=True, omit_defaults=True):
    threshold: float | None = None
    subjects: dict[str, Precedents] = {}


class Selector(KnowledgeStage[Learnt, Example]):
    labels_type = Learnt

    def scores(self, asks: Sequence[Ask]) -> list[Tensor]:
        """The log odds of each one's candidates, of which it has at least one."""
        raise NotImplementedError

    def select(self, asks: Sequence[Ask]) -> list[Ask]:
        """The questions with their snippets."""
        scores, threshold = iter(self.scores([ask for ask in asks if ask.candidates])), self.settings.threshold
        if threshold == "tuned":
            if self.labels.threshold is None:
                raise ReparleyError("threshold=tuned needs a model that was trained with that setting")
            threshold = self.labels.threshold
        return [
            ask._replace(cited=self._above(ask, next(scores), threshold) if ask.candidates else ()) for ask in asks
        ]

    def assess(self, dev: Corpus) -> float:
        return self._tune(list(Library(dev.knowledge).answered(dev)))[0]

    def calibrate(self, dialogues: Iterable[Dialogue]) -> None:
        if self.settings.threshold == "tuned":
            library = Library(dialogues.knowledge) if isinstance(dialogues, Corpus) else self.library
            asks = list(library.answered(dialogues))
            some = Random(0).sample(asks, min(len(asks), _TUNED_ON))
            self.labels = replace(self.labels, threshold=self._tune(some)[1])

    def _tune(self, asks: Sequence[Ask]) -> tuple[float, float]:
        """The best mean F1 of a question, and the threshold that gives it: the nearest to 0, if several do."""
        scored = list(zip(asks, self.scores(asks), strict=True))
        results = [
            (
                fmean([_f1(ask.cited, self._above(ask, scores, threshold)) for ask, scores in scored] or [0]),
                threshold,
            )
            for threshold in sorted(_THRESHOLDS, key=abs)
        ]
        return max(results, key=lambda result: result[0])

    def _above(self, ask: Ask, scores: Tensor, threshold: float) -> list[Snippet]:
        chosen = (scores > threshold) | (scores >= scores.max().clamp(min=self.settings.floor))
        return list(compress(ask.candidates, chosen.tolist()))


def _f1(true: Sequence[Snippet], chosen: Sequence[Snippet]) -> float:
    return ratio(2 * len({*true} & {*chosen}), len(true) + len(chosen))
