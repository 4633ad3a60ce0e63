"""Pre-training's stages: a fresh head alone, open-domain text, and the task's. A rerun skips finished ones."""

from typing import NamedTuple

from msgspec.structs import replace

from reparley.backends.batching import chunks
from reparley.backends.progress import Progress, as_part
from reparley.dialogue.corpus import Corpus
from reparley.errors import InputError
from reparley.training.backbone import BASE
from reparley.training.card import PRETRAIN, Card, describe
from reparley.training.destination import Destination, fit_as_planned
from reparley.training.feed import Feed
from reparley.training.pretraining.restorer import PretrainSettings, Restorer

_HEAD, _DOMAIN, _TASK = "head", "domain", "task"


class Stage(NamedTuple):
    name: str
    text: Corpus
    settings: PretrainSettings
    steps: int


def plan_stages(learner: Restorer, corpus: Corpus, domain: Corpus | None) -> list[Stage]:
    """All the text is read here, so that a fault in it is found before any training."""
    settings = learner.settings
    stages = [Stage(_TASK, corpus, settings, settings.updates(_utterances(learner, corpus)))]
    if domain:
        steps = settings.updates(_utterances(learner, domain))
        stages.insert(0, Stage(_DOMAIN, domain, settings, settings.domain_steps or steps))
    if learner.backbone.fresh and settings.head_steps:
        alone = replace(settings, rate=settings.head_rate)
        stages.insert(0, Stage(_HEAD, stages[0].text, alone, settings.head_steps))
    return stages


def run_stages(
    learner: Restorer,
    stages: list[Stage],
    destination: Destination,
    *,
    seed: int,
    start: Card | None,
    progress: Progress | None,
) -> Card:
    """Train and save. Each stage's card has the one before it as its `start`."""
    done, total = 0, sum(stage.steps for stage in stages)
    for stage in stages:
        planned = Card(
            task=PRETRAIN,
            model=f"{stage.name}-{learner.objective}",
            settings=stage.settings.as_saved(),
            seed=seed,
            data=describe(stage.text),
            start=start,
            steps=stage.steps,
        )
        start = _run(learner, stage, planned, destination, as_part(progress, done, total))
        done += stage.steps
    assert start
    destination.write(start, lambda folder: learner.backbone.save(folder / BASE))
    return start


def _run(
    learner: Restorer, stage: Stage, planned: Card, destination: Destination, progress: Progress | None
) -> Card:
    learner.settings = stage.settings
    learner.train_only(fresh=stage.name == _HEAD)
    batches, name = Feed(stage.text, planned.seed).batches(learner), "" if stage.name == _TASK else stage.name
    return fit_as_planned(planned, learner, batches, destination, progress=progress, stage=name)


def _utterances(learner: Restorer, text: Corpus) -> int:
    if found := sum(1 for some in chunks(text) for _ in learner.examples(some)):
        return found
    problem = "there is no text to pretrain on: all is blank, held out, or unknown to the model's tokenizer"
    raise InputError(text.name, problem)
