"""One epoch of each task's default model, and its predictions, beside plain Transformers on the same base."""

import os
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import reparley
from benchmarks.common.markdown import Row
from benchmarks.common.samples import part_of
from benchmarks.timing.bench import DSTC11, MULTIWOZ, SNIPS, USS, WAYS, Bench, Sample, Table, Ways
from reparley import Corpus
from reparley.dialogue.knowledge import Snippets
from reparley.dialogue.placeholders import delexicalise
from reparley.tasks import REGISTRY, find_task

NEW_TOKENS = 32
"""The most that either side writes. A model that has hardly learnt does not stop by itself."""

Pairs = Iterator[tuple[str, str]]
"""What the baseline reads, each with what it is to write, if anything."""


def user_turns(corpus: Corpus) -> Pairs:
    """Each with the turn before it, and with the response to it."""
    for dialogue in corpus:
        for before, (turn, after) in zip((None, *dialogue.turns), pairwise((*dialogue.turns, None)), strict=False):
            if turn.speaker == "user":
                yield (
                    f"{before.text} {turn.text}" if before else turn.text,
                    delexicalise(after).text if after else "",
                )


def all_turns(corpus: Corpus) -> Pairs:
    return ((turn.text, "") for dialogue in corpus for turn in dialogue.turns)


def questions_and_answers(corpus: Corpus) -> Pairs:
    """Each question, and each snippet that is cited, once."""
    snippets, cited = Snippets(corpus.knowledge), dict.fromkeys(c for d in corpus for c in d.turns[-1].citations)
    return ((text, "") for text in [*(d.turns[-2].text for d in corpus), *map(snippets.text, cited)])


def questions_and_candidates(corpus: Corpus) -> Pairs:
    """Each question, and each snippet of the entities that are asked about, once."""
    asked = {(c.domain, c.entity) for dialogue in corpus for c in dialogue.turns[-1].citations}
    documents = [
        d for subject in corpus.knowledge if (subject.domain, subject.id) in asked for d in subject.documents
    ]
    return (
        (text, "")
        for text in [*(d.turns[-2].text for d in corpus), *(t for d in documents for t in d.sentences.values())]
    )


class Workload(NamedTuple):
    corpus: str
    small: int
    large: int
    """Dialogues, in a quick run. A full run has ten times as many."""
    taught: Callable[[Corpus], Pairs]
    read: Callable[[Corpus], Pairs] | None = None
    """What the baseline reads to predict, if that is not what it is taught."""
    settings: dict[str, object] = {}


WORKLOADS = {
    "state": Workload(MULTIWOZ, 3, 20, user_turns),
    "nlu": Workload(SNIPS, 32, 320, user_turns),
    "knowledge": Workload(
        DSTC11,
        8,
        32,
        questions_and_answers,
        questions_and_candidates,
        {"stages": "detect,select", "detect_epochs": 1},
    ),
    "agent": Workload(MULTIWOZ, 2, 7, user_turns, settings={"stages": "agent", "new_tokens": NEW_TOKENS}),
    "quality": Workload(USS, 3, 32, all_turns),
    "nugget": Workload(USS, 3, 32, all_turns),
}


def measure(task: str, bench: Bench) -> list[Row]:
    """Converted models and vectors are cached in the scratch folder, and no prediction finds another's vectors."""
    with patch.dict(os.environ, REPARLEY_CACHE=str(cache := bench.fresh())):
        return _measure(task, bench, partial(shutil.rmtree, cache / "vectors", ignore_errors=True))


def _measure(task: str, bench: Bench, forget: Callable[[], None]) -> list[Row]:
    from benchmarks.timing.plain_training import Plain

    work, job, model = WORKLOADS[task], find_task(task), bench.fresh()
    settings = {"epochs": 1, "min_steps": 1} | work.settings
    warm, small, large, unseen_small, unseen_large = _samples(task, bench)
    plain = Plain(job.model()[1].defaults.base, NEW_TOKENS)  # it also imports Transformers' classes, for all calls
    import_module("reparley.tasks.fitting")

    def train(source: Path, output: Path) -> None:
        reparley.train(task, source, model if source == large.path else output, settings=settings)

    def predict(source: Path, output: Path) -> None:
        reparley.write(reparley.predict(model, source), output)

    def predict_command(source: Path, output: Path) -> list[object]:
        forget()
        return ["predict", model, source, "-o", output]

    def row(step: str, ways: Ways, few: Sample, many: Sample, pairs: Callable[[Corpus], Pairs]) -> Row:
        examples = [sum(map(job.size, sample.corpus)) for sample in (few, many)]
        theirs = examples[1] / plain.seconds(step, pairs(many.corpus), bench.pick(3, None))
        ours = examples[1] / ways.large_api.seconds
        return [f"`{step} {task}`", "{:,} / {:,}".format(*examples), *ways.cells, ours, theirs, ours / theirs]

    changes = [f"--set={name}={value}" for name, value in settings.items()]
    training = bench.ways(
        small.path,
        large.path,
        train,
        lambda source, output: ["train", task, source, "-o", output, *changes],
        lambda: reparley.train(task, warm.path, settings=settings | {"batch": 1, "steps": 1}),
        model=True,
    )
    predicting = bench.ways(
        unseen_small.path,
        unseen_large.path,
        predict,
        predict_command,
        lambda: (forget(), reparley.load(model)),
        model=True,
    )
    return [
        row("train", training, small, large, work.taught),
        row("predict", predicting, unseen_small, unseen_large, work.read or work.taught),
    ]


def _samples(task: str, bench: Bench) -> list[Sample]:
    """Of DSTC11, questions about few entities, since each entity has some hundred snippets to encode."""
    work = WORKLOADS[task]
    sizes = [1, *[work.small, bench.pick(work.large, 10 * work.large)] * 2]
    if task != "knowledge":
        return bench.samples(work.corpus, *sizes)
    corpus, dialogues = bench.read(work.corpus)
    about = [(sorted({(c.domain, c.entity) for c in d.turns[-1].citations}), d) for d in dialogues]
    rest = (dialogue for entities, dialogue in sorted(about, key=lambda pair: pair[0]) if len(entities) == 1)
    return [bench.written(part_of(corpus, list(islice(rest, size)))) for size in sizes]


TABLE = Table(
    "tasks",
    ("Command", "Examples", *WAYS, "Examples/s", "Plain Transformers", "Ratio"),
    {task: partial(measure, task) for task in REGISTRY},
)
