"""The training loop beside Transformers' `Trainer`, on the same tracker, examples and number of epochs."""

from functools import partial
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory

import torch
import transformers

import reparley
from benchmarks.common.markdown import Row
from benchmarks.timing.bench import SGD, Bench
from benchmarks.timing.clock import timed
from reparley.tasks.plan import plan
from reparley.tasks.trained import Trained
from reparley.training.hardware import seeded

SERVICE, SHOTS, TESTED, EPOCHS = "Hotels_2", 50, 100, 6


class Wrapped(torch.nn.Module):
    """The tracker as `Trainer` wants a model: called on a batch, it returns the loss."""

    def __init__(self, tracker):
        super().__init__()
        self.tracker = tracker

    def forward(self, batch):
        return {"loss": self.tracker.loss(batch.examples)}


class Batch:
    """Opaque, or `Trainer` would walk through every example in search of tensors."""

    def __init__(self, examples):
        self.examples = examples


def ours(train, seed):
    return reparley.train("state", train, settings={"epochs": EPOCHS, "min_steps": 1}, seed=seed)


def trainer(train, seed, card):
    """Every argument at its default but the epochs, on the encoder as Transformers loads it, with nothing frozen.

    The learning rates are ours, as its 5e-5 would learn little.
    """
    planned = plan("state", settings={"dropout": 0.1})
    with seeded(seed):
        tracker = planned.kind(planned.settings, planned.kind.gather(planned.settings, train, train.schema, None))
    tracker.requires_grad_(True).backbone.network.set_attn_implementation("sdpa")
    groups = {}
    for name, weight in tracker.named_parameters():
        groups.setdefault(tracker.rate_of(name), []).append(weight)
    optimizer = torch.optim.AdamW([{"params": some, "lr": rate} for rate, some in groups.items()], fused=True)
    with TemporaryDirectory() as scratch:
        quiet = {"disable_tqdm": True, "save_strategy": "no", "remove_unused_columns": False, "use_cpu": True}
        run = transformers.Trainer(
            Wrapped(tracker),
            transformers.TrainingArguments(scratch, num_train_epochs=EPOCHS, seed=seed, **quiet),
            data_collator=lambda examples: {"batch": Batch(examples)},
            train_dataset=list(tracker.examples(list(train))),
            optimizers=(optimizer, None),
        )
        run.remove_callback(transformers.PrinterCallback)
        run.train()
    return Trained(card, tracker.eval())


def rows(bench: Bench) -> list[Row]:
    corpus = reparley.read(bench.path(SGD))
    dialogues = [dialogue for dialogue in corpus if dialogue.domains == (SERVICE,)]
    Random(0).shuffle(dialogues)
    test, pool = dialogues[:TESTED], dialogues[TESTED:]
    card = reparley.train("state", reparley.Corpus.of(pool[:2], corpus.schema), settings={"steps": 1}).card
    arms = {"reparley": ours, "`Trainer` at its defaults, with our learning rates": partial(trainer, card=card)}
    runs = {name: [] for name in arms}
    for seed in range(bench.pick(1, 3)):
        train = reparley.Corpus.of(Random(seed).sample(pool, SHOTS), corpus.schema)
        for name, arm in arms.items():
            seconds, model = timed(partial(arm, train, seed))
            scores = reparley.score("state", test, model.predict(test))
            runs[name].append((seconds, 100 * scores["joint_goal_accuracy"]))
    return [[name, len(draws), *map(fmean, zip(*draws, strict=True))] for name, draws in runs.items()]
