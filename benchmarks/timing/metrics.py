"""Each task's `score`, from files, beside a plain script that must come to the same figures."""

from collections.abc import Callable
from functools import partial
from math import isclose
from pathlib import Path
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

import reparley
from benchmarks.common.markdown import Row
from benchmarks.common.samples import part_of
from benchmarks.timing import plain_scores
from benchmarks.timing.bench import DSTC11, MULTIWOZ, SGD, SNIPS, USS, WAYS, Bench, Sample, Table
from benchmarks.timing.clock import BenchmarkError, call
from reparley import Dialogue, Turn
from reparley.dialogue.knowledge import is_response
from reparley.dialogue.model import Ratings
from reparley.dialogue.placeholders import delexicalise
from reparley.formats import uss
from reparley.formats.dialeval.submission import PREDICTED
from reparley.metrics.distances import shares
from reparley.tasks import REGISTRY, find_task

_WRONG = 0.3
"""The share of labels and words that the made-up predictions get wrong."""


def lost_values(dialogue: Dialogue, rng: Random) -> Dialogue:
    def turn(one: Turn) -> Turn:
        wrong = rng.random() < _WRONG
        return replace(one, states=tuple(replace(s, values=dict([*s.values.items()][wrong:])) for s in one.states))

    return replace(dialogue, turns=tuple(map(turn, dialogue.turns)))


def lost_spans(dialogue: Dialogue, rng: Random) -> Dialogue:
    turns = (replace(turn, spans=turn.spans[rng.random() < _WRONG :]) for turn in dialogue.turns)
    return replace(dialogue, turns=tuple(turns))


def lost_snippets(dialogue: Dialogue, rng: Random) -> Dialogue:
    if not is_response(last := dialogue.turns[-1]):
        return dialogue
    cited = tuple(one for one in last.citations if rng.random() > _WRONG) or last.citations
    return replace(
        dialogue, turns=(*dialogue.turns[:-1], replace(last, text=_garbled(last.text, rng), citations=cited))
    )


def lost_words(dialogue: Dialogue, rng: Random) -> Dialogue:
    turns = (
        Turn("system", _garbled(delexicalise(t).text, rng)) if t.speaker == "system" else t for t in dialogue.turns
    )
    return replace(dialogue, turns=tuple(turns))


def guessed_ratings(dialogue: Dialogue, rng: Random, *, by_turn: bool) -> Dialogue:
    def guess(wanted: object) -> Ratings | None:
        chances = shares([rng.random() for _ in uss.SCALE])
        return {uss.CRITERION: dict(zip(uss.SCALE, chances, strict=True))} if wanted else None

    turns = tuple(Turn(turn.speaker, turn.text, ratings=guess(by_turn and turn.ratings)) for turn in dialogue.turns)
    return Dialogue(dialogue.id, turns, ratings=guess(not by_turn), extra={PREDICTED: True})


def _garbled(text: str, rng: Random) -> str:
    words = text.split()
    return " ".join(rng.choice(words) if rng.random() < _WRONG else word for word in words)


class Workload(NamedTuple):
    corpus: str
    small: int
    large: int
    """Dialogues, in a quick run. A full run has the whole corpus."""
    predict: Callable[[Dialogue, Random], Dialogue]
    baseline: str
    """What the task's function in plain_scores.py uses."""


WORKLOADS = {
    "state": Workload(SGD, 20, 1_000, lost_values, "`json`"),
    "nlu": Workload(SNIPS, 100, 10_000, lost_spans, "seqeval"),
    "knowledge": Workload(DSTC11, 20, 1_000, lost_snippets, "sacreBLEU, rouge-score"),
    "agent": Workload(MULTIWOZ, 10, 300, lost_words, "sacreBLEU alone"),
    "quality": Workload(USS, 20, 1_000, partial(guessed_ratings, by_turn=False), "NumPy"),
    "nugget": Workload(USS, 20, 500, partial(guessed_ratings, by_turn=True), "NumPy, SciPy"),
}


def measure(task: str, bench: Bench) -> list[Row]:
    work, plain = WORKLOADS[task], getattr(plain_scores, task)

    def paired(sample: Sample) -> tuple[Path, Path]:
        """Read back, since a file without ids numbers its dialogues afresh."""
        rng, gold = Random(0), reparley.read(sample.path)
        predicted = part_of(gold, [work.predict(dialogue, rng) for dialogue in gold])
        return sample.path, bench.written(find_task(task).as_predictions(predicted)).path

    samples = bench.samples(work.corpus, 10, work.small, bench.pick(work.large, 10**9))
    warm, small, large = map(paired, samples)
    ways = bench.ways(
        small,
        large,
        lambda files, _: reparley.score(task, *files),
        lambda files, _: ["score", task, *files, "--json"],
        partial(reparley.score, task, *warm),
    )
    ours, theirs = ways.large_api, call(partial(plain, *large), partial(plain, *warm))
    for name, value in theirs.result.items():
        if not isclose(value, ours.result[name], abs_tol=1e-6):
            raise BenchmarkError(f"{name} is {ours.result[name]}, and by the baseline {value}")
    sizes = " / ".join(f"{sample.size:,}" for sample in samples[1:])
    return [[f"`{task}`", sizes, *ways.cells, work.baseline, theirs.seconds, ours.seconds / theirs.seconds]]


TABLE = Table(
    "metrics",
    ("Task", "Dialogues", *WAYS, "Baseline", "Its time", "Time ÷ baseline"),
    {task: partial(measure, task) for task in REGISTRY},
)
