"""Few-shot slot F1 without augmentation, with the default recipe and with nlpaug, as Markdown tables.

    python -m benchmarks.nlu_lift SNIPS/train SNIPS/dev SNIPS/test --peer-python peers/bin/python

README.md says how to make the peers' environment. All arms have the same shots, seeds and number of updates, and
the draws are those of `reparley lift`. Choices are made on the development set, with a further draw: nlpaug's best
augmenter, at the first rate, and then each arm's best rate. Only the chosen settings are scored on the test set.
"""

import argparse
import json
import subprocess
from collections.abc import Mapping, Sequence
from itertools import accumulate, cycle, islice, pairwise
from pathlib import Path

from msgspec.structs import replace

import reparley
from reparley import Corpus, Dialogue
from reparley.dialogue.model import Origin
from reparley.studies.exam import Exam, Outcome, pairs
from reparley.studies.runner import Runner, runner_for
from reparley.studies.shots import Pool, holding, seed_of
from reparley.studies.sides import sides
from reparley.studies.statistics import compare
from reparley.studies.trial import Trial
from reparley.tasks import find_task
from reparley.tasks.plan import plan
from reparley.training.feed import copies_for

from .peers.nlu import AUGMENTERS

TASK = find_task("nlu")
PLAIN, OURS = "no augmentation", "reparley, default recipe"


def with_nlpaug(shots: Corpus, augmenter: str, seed: int, examples: int, python: Path) -> Corpus:
    """As many `examples` as a training will see, with the originals as often among them as a recipe has them."""
    originals = list(shots)
    each = examples // len(originals)
    repeats = max(1, each // (copies_for(len(originals), examples) + 1))
    job = {"augmenter": augmenter, "seed": seed, "copies": each - repeats, "texts": list(map(stretches, originals))}
    command = [python, Path(__file__).with_name("peers") / "nlu.py"]
    done = subprocess.run(command, input=json.dumps(job), stdout=subprocess.PIPE, text=True, check=True)
    copies = [
        rebuilt(source, said, Origin(source.id, ("nlpaug",), seed))
        for source, made in zip(originals, json.loads(done.stdout), strict=True)
        for said in islice(cycle(made), each - repeats)
    ]
    return holding(shots, originals * repeats + copies)


def stretches(dialogue: Dialogue) -> list[str]:
    """An utterance cut at the edges of its spans, so that every second stretch is a value."""
    (turn,) = dialogue.turns
    edges = [0, *sorted(edge for span in turn.spans for edge in (span.start, span.end)), len(turn.text)]
    return [turn.text[start:end].strip() for start, end in pairwise(edges)]


def rebuilt(source: Dialogue, said: Sequence[str], origin: Origin) -> Dialogue:
    """A copy whose spans cover what has become of the source's values."""
    (turn,) = source.turns
    starts = [0, *accumulate(len(stretch) + 1 if stretch else 0 for stretch in said)]
    spans = tuple(
        replace(span, start=starts[2 * n + 1], end=starts[2 * n + 2] - 1, value=None)
        for n, span in enumerate(sorted(turn.spans, key=lambda span: span.start))
    )
    return Dialogue(source.id, (replace(turn, text=" ".join(filter(None, said)), spans=spans),), origin=origin)


class Bench:
    def __init__(self, options: argparse.Namespace, runner: Runner) -> None:
        train, dev, test = map(reparley.read, (options.train, options.dev, options.test))
        data = sides(TASK, train, test, None, domains=(), shots=options.shots, seed=0)
        self.options, self.runner, self.pool = options, runner, Pool(TASK, data.train)
        self.dev, self.test = Exam(TASK, holding(dev, dev)), Exam(TASK, data.test)
        self.unseen = Pool(TASK, sides(TASK, data.train, dev, None, domains=(), shots=options.shots, seed=0).train)
        self.defaults = plan("nlu").settings
        self.steps = self.defaults.updates(options.shots * len(self.pool.kinds))
        self.corpora: dict[tuple[str, int], Corpus] = {}

    def trial(self, arm: str, rate: float, draw: int | None) -> Trial:
        """On the test set, or on the development set if there is no `draw`."""
        seed = seed_of(0, "choices" if draw is None else draw)
        corpus = (self.unseen if draw is None else self.pool).draw(self.options.shots, seed)
        if arm in AUGMENTERS and (arm, seed) not in self.corpora:
            examples = self.steps * self.defaults.batch
            self.corpora[arm, seed] = with_nlpaug(corpus, arm, seed, examples, self.options.peer_python)
        planned = plan(
            "nlu", recipe="default" if arm == OURS else None, settings={"rate": rate, "steps": self.steps}
        )
        return Trial(planned, self.corpora.get((arm, seed), corpus), seed, self.dev if draw is None else self.test)

    def choose(self, choices: Sequence[tuple[str, float]]) -> tuple[str, float]:
        outcomes = self.runner.run([self.trial(arm, rate, None) for arm, rate in choices])
        scores = {choice: outcome.score for choice, outcome in zip(choices, outcomes, strict=True)}
        for (arm, rate), score in scores.items():
            print(f"| {named(arm)} | {rate:g} | {100 * score:.1f} |", flush=True)
        return max(scores, key=scores.__getitem__)

    def run(self) -> None:
        print(f"{self.options.shots} examples for each intent, {self.steps} updates of {self.defaults.batch}.\n")
        print(f"| Choice | Rate | {self.dev.scorer.metric} on dev |\n|---|---|---|")
        peer, _ = self.choose([(augmenter, self.options.rates[0]) for augmenter in AUGMENTERS])
        chosen = [self.choose([(arm, rate) for rate in self.options.rates]) for arm in (PLAIN, peer, OURS)]
        draws = range(self.options.seeds)
        self.report({arm: self.runner.run([self.trial(*arm, draw) for draw in draws]) for arm in chosen})

    def report(self, outcomes: Mapping[tuple[str, float], Sequence[Outcome]]) -> None:
        print(f"\n| Arm | Rate | {self.test.scorer.metric} | Draws | Gain (95% interval) | Intent accuracy |")
        print("|---" * 6 + "|")
        baseline = next(iter(outcomes.values()))
        for (name, rate), draws in outcomes.items():
            arm, (gain, (low, high)) = self.test.arm(draws), compare([pairs(baseline, draws)])
            gained = "" if draws is baseline else f"{100 * gain:+.1f} ({100 * low:+.1f} to {100 * high:+.1f})"
            each = ", ".join(f"{100 * score:.1f}" for score in arm.draws)
            intents = f"{100 * (arm.scores['intent_accuracy'] or 0):.1f}"
            print(f"| {named(name)} | {rate:g} | {100 * arm.score:.1f} | {each} | {gained} | {intents} |")


def named(arm: str) -> str:
    return f"nlpaug, {arm}" if arm in AUGMENTERS else arm


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("train", "dev", "test"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--peer-python", type=Path, required=True, help="a Python with the peers installed")
    parser.add_argument("--shots", type=int, default=10)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--rates", type=float, nargs="+", default=[2e-4, 5e-4])
    parser.add_argument("--workers", type=int)
    parser.add_argument("--keep", type=Path, help="keep finished trials in KEEP.trials, for a rerun to reuse")
    options = parser.parse_args()
    with runner_for(options.keep, options.workers) as runner:
        Bench(options, runner).run()


if __name__ == "__main__":
    main()
