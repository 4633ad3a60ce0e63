"""Times the training loop beside Transformers' `Trainer`, on the same tracker, examples and number of epochs.

python -m benchmarks.training SGD_TRAIN
"""

import argparse
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory
from time import process_time

import torch
import transformers

import reparley
from reparley.tasks.plan import plan
from reparley.tasks.trained import Trained
from reparley.training.hardware import seeded

SHOTS, TESTED, EPOCHS = 50, 100, 6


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


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("--service", default="Hotels_2")
    parser.add_argument("--draws", type=int, default=3)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    corpus = reparley.read(arguments.corpus)
    dialogues = [dialogue for dialogue in corpus if dialogue.domains == (arguments.service,)]
    Random(0).shuffle(dialogues)
    test, pool = dialogues[:TESTED], dialogues[TESTED:]
    card = reparley.train("state", reparley.Corpus.of(pool[:2], corpus.schema), settings={"steps": 1}).card
    arms = {"reparley": ours, "`Trainer`": lambda train, seed: trainer(train, seed, card)}
    runs = {name: [] for name in arms}
    for seed in range(arguments.draws):
        train = reparley.Corpus.of(Random(seed).sample(pool, SHOTS), corpus.schema)
        for name, arm in arms.items():
            began = process_time()
            model = arm(train, seed)
            seconds = process_time() - began
            runs[name].append((seconds, reparley.score("state", test, model.predict(test))["joint_goal_accuracy"]))
    print("| Loop | CPU seconds | ÷ reparley's | Joint goal accuracy | By draw |\n|---|--:|--:|--:|---|")
    for name, results in runs.items():
        seconds, accuracy = map(fmean, zip(*results, strict=True))
        ratio = seconds / fmean(seconds for seconds, _ in runs["reparley"])
        by_draw = ", ".join(f"{100 * score:.1f}" for _, score in results)
        print(f"| {name} | {seconds:.1f} | {ratio:.1f} | {100 * accuracy:.1f} | {by_draw} |")


if __name__ == "__main__":
    main()
