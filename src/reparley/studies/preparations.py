"""The jobs that a study's trials build on: base models, pre-trained encoders and copies that are made once."""

from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import asdict

from reparley.backends.progress import Progress
from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue
from reparley.pipeline.augment import augment
from reparley.pipeline.identity import of_files, of_recipe
from reparley.pipeline.recipe import Recipe
from reparley.studies import identity
from reparley.studies.runner import Job
from reparley.studies.trial import Training, needs
from reparley.tasks.fitting import carry_out
from reparley.tasks.plan import Plan
from reparley.tasks.pretraining import pretrain
from reparley.training.card import FILE, Card
from reparley.training.destination import Destination
from reparley.training.pretraining.restorer import PretrainSettings


class _Model(Job[Card]):
    """A job that leaves a model's folder in its place."""

    result = Card

    def recall(self, place: Path) -> Card | None:
        return super().recall(place) if (place / FILE).is_file() else None


class BaseModel(_Model, Training[Card]):
    def __init__(self, plan: Plan, train: Corpus, seed: int, dev: Corpus | None) -> None:
        super().__init__(plan, train, seed, dev)
        self.name = identity.job_name("base", self.inputs())

    def work(self, place: Path, progress: Progress) -> Card:
        destination = Destination(place, force=True)
        return carry_out(
            self.plan, self.train, self.seed, dev=self.dev, destination=destination, progress=progress
        ).card


class Pretraining(_Model):
    def __init__(self, text: Corpus, objective: str, settings: Mapping[str, object], seed: int) -> None:
        self.text, self.objective, self.seed = text, objective, seed
        self.settings = PretrainSettings().changed(settings)
        self.cost = self.settings.updates(sum(len(dialogue.turns) for dialogue in text))
        weights = identity.weights_of(self.settings)
        self.memory, self.on_gpu = needs(self.settings, weights)
        made_with = asdict(self.settings) | {"base": of_files(weights)}
        self.name = identity.job_name("pretrained", identity.of_corpus(text), objective, made_with, seed)

    def work(self, place: Path, progress: Progress) -> Card:
        return pretrain(
            self.text,
            place,
            objective=self.objective,
            settings=asdict(self.settings),
            seed=self.seed,
            force=True,
            progress=progress,
        )


class Copying(Job[list[Dialogue]]):
    """Copies of every dialogue, so that arms with different shares of them need make them only once."""

    result = list[Dialogue]

    def __init__(self, corpus: Corpus, recipe: Recipe, seed: int) -> None:
        self.corpus, self.recipe, self.seed = corpus, recipe._replace(copies=recipe.copies or 1), seed
        self.cost = sum(1 for _ in corpus)
        self.name = identity.job_name("copies", identity.of_corpus(corpus), of_recipe(self.recipe), seed)

    def work(self, place: Path, progress: Progress) -> list[Dialogue]:
        return list(
            augment(self.corpus, recipe=self.recipe, seed=self.seed, originals=False, workers=1, progress=progress)
        )
