"""Trains the chosen stages of a model in turn. A rerun skips those that are finished."""

from functools import partial
from typing import Any

from msgspec.structs import replace

from reparley.backends.progress import Progress, as_part
from reparley.dialogue.corpus import Corpus
from reparley.training.card import Card
from reparley.training.destination import Destination, fit_as_planned
from reparley.training.feed import Feed
from reparley.training.hardware import device_for, predicting
from reparley.training.staged import Stage, Staged


def fit_stages(
    card: Card,
    model: Staged[Any],
    feed: Feed,
    examples: int,
    destination: Destination | None,
    *,
    dev: Corpus | None,
    progress: Progress | None,
) -> Card:
    """The card with the updates and time of all stages, and the last one's loss."""
    done, whole = 0, replace(card, steps=0)
    model.to(device_for(model.settings))
    for name in model.settings.chosen():
        stage = model.stages[name]
        planned = replace(card, model=f"{card.model} {name}", steps=stage.settings.updates(examples))
        score = partial(_assess, stage, dev) if dev else None
        report = as_part(progress, done, card.steps)
        made = fit_as_planned(
            planned, stage, stage.batches(feed), destination, score=score, progress=report, stage=name
        )
        with predicting(stage.settings):
            stage.calibrate(dev or feed.corpus)
        done += planned.steps
        seconds = round(whole.seconds + made.seconds, 1)
        whole = replace(whole, steps=whole.steps + made.steps, loss=made.loss, seconds=seconds)
    return whole


def _assess(stage: Stage[Any, Any, Any], dev: Corpus) -> float:
    with predicting(stage.settings):
        return stage.assess(dev)
