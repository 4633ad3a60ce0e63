"""Carries out a plan: finds the labels, builds the network, and runs the training loop on it."""

from itertools import chain
from typing import Any

from msgspec.structs import asdict

from reparley.backends.batching import chunks
from reparley.dialogue.corpus import Corpus
from reparley.errors import ReparleyError
from reparley.pipeline.augment import Progress
from reparley.pipeline.recipe import as_document
from reparley.tasks.plan import Plan
from reparley.tasks.scoring import total_of
from reparley.tasks.trained import Trained
from reparley.training.card import Card, describe
from reparley.training.destination import Destination, fit_as_planned
from reparley.training.feed import Feed, copies_for
from reparley.training.hardware import seeded
from reparley.training.model import Model


def carry_out(
    plan: Plan,
    corpus: Corpus,
    seed: int,
    *,
    dev: Corpus | None = None,
    destination: Destination | None = None,
    progress: Progress | None = None,
) -> Trained:
    """Train on a corpus that has been checked. A recipe changes what is seen, never the number of updates."""
    examples = sum(map(plan.task.size, corpus))
    steps, recipe = plan.settings.updates(examples), plan.recipe
    if recipe and not recipe.copies:
        recipe = recipe._replace(copies=copies_for(examples, steps * plan.settings.batch))
    feed = Feed(corpus, seed, recipe)
    network = _network(plan, feed)
    card = Card(
        task=plan.task.name,
        model=plan.model,
        settings=asdict(plan.settings),
        seed=seed,
        data=describe(corpus),
        dev=dev and describe(dev),
        recipe=recipe and as_document(recipe),
        start=plan.earlier,
        steps=steps,
    )
    trained, scorer = Trained(card, network), dev and plan.task.scorer(dev)

    def score() -> float:
        assert dev and scorer
        return float(scorer.scores(total_of(scorer, dev, trained.predict(dev)))[scorer.metric])

    batches = feed.batches(network)
    trained.card = fit_as_planned(card, network, batches, destination, score=dev and score, progress=progress)
    if destination:
        destination.write(trained.card, network.save)
    return trained


def _network(plan: Plan, feed: Feed) -> Model[Any, Any, Any]:
    """The first epoch's copies count toward the labels, since a recipe may bring values that the corpus lacks."""
    known = plan.start and plan.kind.saved_labels(plan.start)
    labels = plan.kind.gather(plan.settings, feed.epoch(0), feed.corpus.schema, known)
    with seeded(feed.seed):
        network = (
            plan.kind.load(plan.start, plan.settings, labels) if plan.start else plan.kind(plan.settings, labels)
        )
    if next(chain.from_iterable(map(network.examples, chunks(feed.corpus))), None) is None:
        raise ReparleyError(f"the {plan.model} model finds nothing to learn from in these dialogues")
    return network
