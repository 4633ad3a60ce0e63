"""Carries out a plan: finds the labels, builds the network, and runs the training loop on it."""

from collections.abc import Sequence
from functools import partial
from itertools import chain
from typing import Any

from msgspec.structs import replace

from reparley.backends.batching import chunks
from reparley.backends.progress import Progress
from reparley.dialogue.corpus import Corpus
from reparley.errors import ReparleyError
from reparley.metrics.tally import Scorer, sense
from reparley.pipeline.recipe import as_document
from reparley.tasks.plan import Plan
from reparley.tasks.scoring import paired, total_of
from reparley.tasks.trained import Trained
from reparley.training.card import Card, describe
from reparley.training.destination import Destination, fit_as_planned
from reparley.training.feed import Feed, copies_for
from reparley.training.hardware import predicting, seeded
from reparley.training.model import Model
from reparley.training.staged import Staged
from reparley.training.staged_fit import fit_stages


def carry_out(
    plan: Plan,
    corpus: Corpus,
    seed: int,
    *,
    notes: Sequence[str] = (),
    dev: Corpus | None = None,
    watched: Sequence[str] = (),
    destination: Destination | None = None,
    progress: Progress | None = None,
) -> Trained:
    """Train on a corpus that has been checked. If any domains are `watched`, `dev` is scored on those alone."""
    examples = plan.examples(corpus)
    steps, recipe = plan.settings.updates(examples), plan.recipe
    if recipe and not recipe.copies:
        recipe = recipe._replace(copies=copies_for(examples, steps * plan.settings.batch))
    feed = Feed(corpus, seed, recipe)
    network = _network(plan, feed)
    card = Card(
        task=plan.task.name,
        model=plan.model,
        settings=plan.settings.as_saved(),
        seed=seed,
        data=describe(corpus),
        dev=describe(dev) if dev else None,
        recipe=as_document(recipe) if recipe else None,
        start=plan.earlier,
        steps=steps,
        notes=tuple(notes),
    )
    trained = Trained(card, network)
    score = partial(_score, trained, plan.task.scorer(dev, watched), dev) if dev else None
    if isinstance(network, Staged):
        card = fit_stages(card, network, feed, examples, destination, dev=dev, progress=progress)
        trained.card = replace(card, dev_scores=((card.steps, score()),)) if score and not network.missing else card
    else:
        batches = feed.batches(network)
        trained.card = fit_as_planned(card, network, batches, destination, score=score, progress=progress)
        with predicting(plan.settings):
            network.calibrate(dev or corpus)
    if destination:
        destination.write(trained.card, network.save)
    return trained


def _score(trained: Trained, scorer: Scorer, dev: Corpus) -> float:
    """Higher is better, so a distance is negated."""
    scores = scorer.scores(total_of(scorer, paired(dev, trained.predict(dev))))
    return sense(scorer.metric) * float(scores[scorer.metric])


def _network(plan: Plan, feed: Feed) -> Model[Any, Any, Any]:
    """Some copies count toward the labels, since a recipe may bring values that the corpus lacks."""
    plan.kind.require(plan.settings, feed.corpus, plan.start)
    known = plan.start and plan.kind.saved_labels(plan.start)
    labels = plan.kind.gather(plan.settings, feed.sample(), feed.corpus.schema, known)
    with seeded(feed.seed):
        network = (
            plan.kind.load(plan.start, plan.settings, labels) if plan.start else plan.kind(plan.settings, labels)
        )
    network.study(feed.corpus)
    learners = {f"{plan.model} model": network}
    if isinstance(network, Staged):
        learners = {f"{name} stage": network.stages[name] for name in network.settings.chosen()}
    for name, learner in learners.items():
        if next(chain.from_iterable(map(learner.examples, chunks(feed.corpus))), None) is None:
            raise ReparleyError(f"the {name} finds nothing to learn from in these dialogues")
    return network
