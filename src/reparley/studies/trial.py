"""A trial: train one model, score it on a test set, and keep nothing of it but the outcome."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from time import time

from msgspec import structs

from reparley.backends.progress import Progress
from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue
from reparley.pipeline.augment import augment
from reparley.pipeline.likeness import root
from reparley.pipeline.recipe import Recipe
from reparley.studies import identity
from reparley.studies.domains import naming_slots
from reparley.studies.exam import Exam, Outcome
from reparley.studies.runner import Job, T
from reparley.tasks.fitting import carry_out
from reparley.tasks.plan import Plan
from reparley.tasks.trained import Trained
from reparley.training.card import FILE, Card, read_card
from reparley.training.destination import Destination
from reparley.training.hardware import device_for, seeded
from reparley.training.settings import Settings

_PREDICTED_PER_UPDATE = 30
"""Examples that are predicted in the time of one update."""
_SAMPLE = 50
"""Dialogues that are enough to tell whether a recipe can copy a corpus."""


class Training(Job[T]):
    """A job that trains as a plan says."""

    def __init__(self, plan: Plan, train: Corpus, seed: int, dev: Corpus | None = None) -> None:
        self.plan, self.train, self.seed, self.dev = plan, train, seed, dev
        examples = plan.examples(train)
        self.steps = examples and plan.settings.updates(examples)
        self.cost = self.steps
        self.memory, self.on_gpu = needs(plan.settings, identity.weights_of(plan.settings, plan.start))

    def inputs(self) -> object:
        dev = self.dev and identity.of_corpus(self.dev)
        return identity.of_plan(self.plan), self.steps and (identity.of_corpus(self.train), self.seed, dev)


class Trial(Training[Outcome]):
    """Without training dialogues, the plan's `start` is scored untaught.

    Args:
        only: The domain that is new to `start`, and the only one that the development set is scored on.
        deadline: The `time` at which to give up, with `TimeoutError`.
        keep: Save the model after all, in the trial's place.
    """

    result = Outcome

    def __init__(
        self,
        plan: Plan,
        train: Corpus,
        seed: int,
        exam: Exam,
        *,
        dev: Corpus | None = None,
        only: str = "",
        deadline: float = float("inf"),
        keep: bool = False,
    ) -> None:
        super().__init__(plan, train, seed, dev)
        self.exam, self.only, self.deadline, self.keep = exam, only, deadline, keep
        self.cost = self.steps + 1 + exam.size // _PREDICTED_PER_UPDATE
        augmented = plan.recipe or any(dialogue.origin for dialogue in train)
        self.name = identity.job_name("augmented" if augmented else "plain", self.inputs(), exam.identity, only)

    def recall(self, place: Path) -> Outcome | None:
        return None if self.keep and self.steps and not (place / FILE).is_file() else super().recall(place)

    def work(self, place: Path, progress: Progress) -> Outcome:
        def updated(done: int, _: int) -> None:
            self._check_the_time()
            progress(done, int(self.cost))

        if self.plan.start and not self.steps:
            return self._mark(self._untaught(self.plan.start))
        plan, train, dev = self.plan, self.train.through(self._in_time), self.dev
        watched = [self.only] if self.only else []
        copied = copied_share(train, plan.recipe, self.seed)
        destination = Destination(place, force=True) if self.keep else _Unsaved(place)
        trained = carry_out(
            plan, train, self.seed, dev=dev, watched=watched, destination=destination, progress=updated
        )
        card = trained.card
        on_dev = max((score for _, score in card.dev_scores), default=None)
        return structs.replace(
            self._mark(trained), steps=card.steps, copied=copied, seconds=card.seconds, dev=on_dev
        )

    def _untaught(self, start: Path) -> Trained:
        """The saved model, with room for the new domain's slots. It knows them by their names alone."""
        kind, settings, named = self.plan.kind, self.plan.settings, naming_slots(self.exam.corpus, self.only)
        labels = kind.gather(settings, [named], {}, kind.saved_labels(start))
        with seeded(0):
            return Trained(read_card(start), kind.load(start, settings, labels).to(device_for(settings)))

    def _mark(self, trained: Trained) -> Outcome:
        return self.exam.mark(self.exam.task.examined(trained, self.exam.corpus.through(self._in_time)))

    def _in_time(self, dialogues: Iterable[Dialogue]) -> Iterator[Dialogue]:
        for dialogue in dialogues:
            self._check_the_time()
            yield dialogue

    def _check_the_time(self) -> None:
        if time() > self.deadline:
            raise TimeoutError


def needs(settings: Settings, weights: Iterable[Path]) -> tuple[int, bool]:
    """Roughly the memory that training these weights takes, and whether it is done on a GPU."""
    return (1 << 30) + 8 * sum(file.stat().st_size for file in weights), device_for(settings).type == "cuda"


def copied_share(corpus: Corpus, recipe: Recipe | None, seed: int = 0) -> float:
    """The share of the originals that have a copy, or that a recipe can copy, going by the first of them."""
    originals, copied = 0, set[str]()
    for dialogue in augment(corpus, recipe=recipe, copies=1, seed=seed, workers=1) if recipe else corpus:
        if dialogue.origin:
            copied.add(root(dialogue))
        elif recipe and copied and originals >= _SAMPLE:
            break
        else:
            originals += 1
    return len(copied) / max(originals, 1)


class _Unsaved(Destination):
    """A long trial goes on from its checkpoint, like any training, but its model is not wanted."""

    def write(self, card: Card, save: Callable[[Path], None]) -> None:
        self.remove_checkpoints()
