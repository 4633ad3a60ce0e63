"""A test set, and what is kept of a model's predictions on it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from statistics import fmean

from msgspec import Struct
from msgspec.structs import replace

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue
from reparley.metrics.tally import Tally, sense
from reparley.pipeline.identity import fingerprint
from reparley.pipeline.likeness import text_key
from reparley.report.results import Arm, Errors, Example
from reparley.studies.statistics import Pairs, score_of
from reparley.tasks.base import Task
from reparley.training.card import describe

_KINDS_OF_ERROR = 30
_EXAMPLES = 3


class Outcome(Struct, frozen=True):
    """All that is kept of one model."""

    counts: dict[str, tuple[float, float]]
    """By the digest of each test dialogue's text, so that twins count as one piece of evidence."""
    tally: list[tuple[tuple[str, ...], float]]
    errors: list[Errors]
    steps: int = 0
    copied: float = 0
    seconds: float = 0
    dev: float | None = None
    """As on a model's card, so a distance is negated."""

    @property
    def score(self) -> float:
        return score_of(self.counts)


class Exam:
    """Gold dialogues in memory, and the task's measures on them or on some of their domains."""

    def __init__(self, task: Task, corpus: Corpus, domains: Collection[str] = ()) -> None:
        (task := task.for_comparing()).require_labels(corpus)
        self.task, self.corpus, self.scorer = task, corpus, task.scorer(corpus, domains)
        self.size = sum(map(task.size, corpus))
        self.identity = fingerprint(describe(corpus).digest, sorted(domains), self.scorer.metric)

    def mark(self, predictions: Iterable[Dialogue]) -> Outcome:
        """Score predictions that come in the order of the gold dialogues."""
        counts, total = dict[str, tuple[float, float]](), Tally()
        examples = defaultdict[tuple[str, str], list[Example]](list)
        wrong = Counter[tuple[str, str]]()
        for gold, predicted in zip(self.corpus, predictions, strict=True):
            total.update(tally := self.scorer.tally(gold, predicted))
            (part, whole), before = self.scorer.headline(tally), counts.get(key := text_key(gold).hex(), (0, 0))
            counts[key] = before[0] + part, before[1] + whole
            for m in self.scorer.mistakes(gold, predicted):
                wrong[m.label, m.kind] += 1
                if len(kept := examples[m.label, m.kind]) < _EXAMPLES:
                    kept.append(Example(m.dialogue, m.turn, m.gold, m.predicted, m.text, m.before))
        errors = [Errors(*kind, count, tuple(examples[kind])) for kind, count in wrong.items()]
        return Outcome(counts, list(total.items()), errors)

    def empty(self) -> Arm:
        """What predicting nothing scores."""
        return self.arm([self.mark(map(self.task.blind, self.corpus))])

    def arm(self, draws: Sequence[Outcome]) -> Arm:
        """The mean of one arm's draws."""
        total = Tally()
        for outcome in draws:
            total.update(dict(outcome.tally))
        mean = Tally({name: _whole_if_so(count / len(draws)) for name, count in total.items()})
        score, on_dev = fmean(o.score for o in draws), [o.dev for o in draws if o.dev is not None]
        return Arm(
            score=score,
            draws=tuple(outcome.score for outcome in draws),
            scores=self.scorer.scores(mean) | {self.scorer.metric: score},
            errors=_typical(draws),
            steps=fmean(outcome.steps for outcome in draws),
            copied=fmean(outcome.copied for outcome in draws),
            seconds=fmean(outcome.seconds for outcome in draws),
            dev=sense(self.scorer.metric) * fmean(on_dev) if on_dev else None,
        )


def pairs(baseline: Sequence[Outcome], other: Sequence[Outcome]) -> Pairs:
    """Two arms' counts, draw by draw."""
    return [(one.counts, two.counts) for one, two in zip(baseline, other, strict=True)]


def _whole_if_so(count: float) -> float:
    return int(count) if count.is_integer() else count


def _typical(draws: Sequence[Outcome]) -> tuple[Errors, ...]:
    found = defaultdict[tuple[str, str], list[Errors]](list)
    for outcome in draws:
        for errors in outcome.errors:
            found[errors.label, errors.kind].append(errors)
    merged = [
        replace(some[0], count=sum(errors.count for errors in some) / len(draws), examples=_examples(some))
        for some in found.values()
    ]
    return tuple(sorted(merged, key=lambda errors: (-errors.count, errors.label, errors.kind))[:_KINDS_OF_ERROR])


def _examples(some: Sequence[Errors]) -> tuple[Example, ...]:
    by_turn = {(example.dialogue, example.turn): example for errors in some for example in errors.examples}
    return tuple(by_turn.values())[:_EXAMPLES]
