"""What a task is. It needs no extra: its models are imported only when one is asked for."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from reparley.backends.extras import require
from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue
from reparley.errors import InputError, ReparleyError, unknown
from reparley.formats import registry
from reparley.metrics.tally import Scorer

if TYPE_CHECKING:
    from reparley.tasks.trained import Trained
    from reparley.training.model import Model


class Aids(NamedTuple):
    """What `score` may be given beside the labels."""

    meteor: bool = False
    train: Corpus | None = None
    booked: Path | None = None


class Task:
    """Which labels are to be predicted, by which models, and how predictions are scored."""

    name: ClassVar[str]
    models: ClassVar[Mapping[str, str]]
    """Where each model's class is, as `module:name`. The first is the default."""
    needs: ClassVar[str]
    """The labels that a corpus must have, in words."""
    features: ClassVar[Collection[str]]
    """A format that lacks any of these, by its `LACKS`, would lose the predictions."""
    topic: ClassVar[str] = "domain"
    """What scores are broken down by, and `--domain` names."""
    compared: ClassVar[Mapping[str, object]] = {}
    """The settings that `lift` and `tune` start from, which leave out work that cannot move the main measure."""
    submission: ClassVar[str] = ""
    """The format that predictions are written in, if it is not the input's."""
    takes: ClassVar[Collection[str]] = ()
    """The fields of `Aids` that its scorer can use."""

    def is_labelled(self, dialogue: Dialogue) -> bool:
        """Whether a dialogue has any of the labels that this task predicts."""
        raise NotImplementedError

    def blind(self, dialogue: Dialogue) -> Dialogue:
        """A dialogue as a model may see it. Scored as it is, it is the baseline that predicts nothing."""
        raise NotImplementedError

    def scorer(self, gold: Corpus, domains: Collection[str] = ()) -> Scorer:
        """The task's measures on a corpus, or on some of its domains."""
        raise NotImplementedError

    def measured_by(self, measure: str) -> "Task":
        """The same task with another main measure, which a study compares."""
        raise ReparleyError(f"the {self.name} task is compared by its main measure alone")

    def for_comparing(self) -> "Task":
        """The task as `lift`, `tune` and `study` measure it."""
        return self

    def aided_scorer(self, gold: Corpus, domains: Collection[str], aids: Aids) -> Scorer:
        """The scorer of `score`, which may be given more than labels. Only those that the task `takes` are set."""
        return self.scorer(gold, domains)

    def definition(self, scores: Mapping[str, Any]) -> str:
        """Which of the published variants the measures are."""
        raise NotImplementedError

    def topics(self, dialogue: Dialogue) -> set[str]:
        """The names under which the scorer counts a dialogue."""
        raise NotImplementedError

    def fits(self, format: str) -> bool:
        """Whether a format has room for predictions."""
        return set(self.features).isdisjoint(registry.get(format).LACKS)

    def as_predictions(self, corpus: Corpus) -> Corpus:
        """A corpus of predictions, in a format that has room for them."""
        return replace(
            corpus, format=self.submission or (corpus.format if self.fits(corpus.format) else "reparley")
        )

    def as_test(self, corpus: Corpus) -> Corpus:
        """A study's test set, in the terms of the corpora that the task's models learn from."""
        return corpus

    def examined(self, model: "Trained", corpus: Corpus) -> Iterable[Dialogue]:
        """The predictions that `lift`, `tune` and `study` score."""
        return model.predict(corpus)

    def key(self, dialogue: Dialogue) -> str:
        """What pairs a gold dialogue with its prediction."""
        return dialogue.id

    def size(self, dialogue: Dialogue) -> int:
        """The examples that a dialogue counts as, when epochs are turned into updates."""
        return sum(turn.speaker == "user" for turn in dialogue.turns)

    def require_labels(self, corpus: Corpus) -> None:
        if not any(map(self.is_labelled, corpus)):
            problem = f"the {self.name} task needs {self.needs}, and these dialogues have none"
            raise InputError(corpus.name, problem)

    def lined_up(self, gold: Corpus, predictions: Corpus) -> tuple[Corpus, Corpus]:
        """The two corpora of a `score`, checked, and ready to be paired by `key`."""
        self.require_labels(gold)
        return gold, predictions

    def remarks(self, corpus: Corpus) -> list[str]:
        """What a user should know of a corpus before a model is trained or run on it."""
        return []

    def kind(self, dialogue: Dialogue) -> str:
        """`--shots K` draws K dialogues of each kind."""
        return ""

    def model(self, name: str | None = None) -> "tuple[str, type[Model[Any, Any, Any]]]":
        """The name and class of one of the task's models."""
        name = name or next(iter(self.models))
        if name not in self.models:
            raise ReparleyError(unknown(f"{self.name} model", name, self.models))
        require("train", f"a {self.name} model")
        return name, resolve_name(self.models[name])
