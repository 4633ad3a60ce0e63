"""What the `quality` and `nugget` tasks share: both predict the distribution of raters, from text alone."""

from collections.abc import Collection, Mapping
from typing import Any, ClassVar

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue, Turn
from reparley.errors import InputError
from reparley.formats.dialeval.submission import NUMERIC_ID
from reparley.formats.wire import SUBMITTED, note
from reparley.metrics.ratings import RatingScorer
from reparley.metrics.scales import check
from reparley.tasks.base import Aids, Task


class RatingTask(Task):
    scoring: ClassVar[type[RatingScorer]]
    submission = "dialeval"
    takes = ("train",)

    def is_labelled(self, dialogue: Dialogue) -> bool:
        return any(self.scoring.votes(dialogue))

    def require_labels(self, corpus: Corpus) -> None:
        super().require_labels(corpus)
        for part in corpus.parts():
            for dialogue in part.dialogues:
                if note(dialogue.extra, SUBMITTED):
                    raise InputError(
                        part.file, "these are predictions, and dialogues with their ratings are needed"
                    )
                for votes in self.scoring.votes(dialogue):
                    check(dialogue, votes, part.file)

    def lined_up(self, gold: Corpus, predictions: Corpus) -> tuple[Corpus, Corpus]:
        """A dialogue without a prediction would be scored as the uniform distribution."""
        rated = {dialogue.id for dialogue in gold if self.is_labelled(dialogue)}
        for predicted in predictions:
            if predicted.id in rated and not self.is_labelled(predicted):
                raise InputError(predictions.name, f"it has no predicted {self.needs}", f"dialogue {predicted.id}")
        return super().lined_up(gold, predictions)

    def blind(self, dialogue: Dialogue) -> Dialogue:
        """Who says what. Even the number of raters is hidden."""
        turns = tuple(Turn(turn.speaker, turn.text) for turn in dialogue.turns)
        extra = {NUMERIC_ID: True} if note(dialogue.extra, NUMERIC_ID) else None
        return Dialogue(dialogue.id, turns, dialogue.domains, origin=dialogue.origin, extra=extra)

    def scorer(self, gold: Corpus, domains: Collection[str] = ()) -> RatingScorer:
        return self.scoring(gold, domains)

    def aided_scorer(self, gold: Corpus, domains: Collection[str], aids: Aids) -> RatingScorer:
        if aids.train:
            self.require_labels(aids.train)
        scorer = self.scorer(gold, domains)
        scorer.fit_baselines(aids.train and aids.train.where(lambda dialogue: not dialogue.held_out))
        return scorer

    def topics(self, dialogue: Dialogue) -> set[str]:
        return set(dialogue.domains)

    def fits(self, format: str) -> bool:
        """Other formats hold whole votes at most, and not chances."""
        return format in (self.submission, "reparley")

    def size(self, dialogue: Dialogue) -> int:
        return 1

    def baselines(self, scores: Mapping[str, Any]) -> str:
        """The end of a definition: where the constants are from, if they were scored."""
        return {
            "train": " The mean and each measure's best constant are fitted on the training dialogues.",
            "gold": " The mean and each measure's best constant are fitted on the gold dialogues themselves, which "
            "flatters them; --train fits them on the training dialogues.",
        }.get(scores.get("baselines_fitted_on", ""), "")
