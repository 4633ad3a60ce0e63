"""A lift on the embedded corpus, which takes a few minutes on two cores."""

from pathlib import Path

from reparley.backends.progress import Progress
from reparley.demo.corpus import demo_corpus
from reparley.report.results import Lift
from reparley.studies.lift import lift

SETTINGS: dict[str, object] = {"steps": 300}


def demo_lift(output: Path, force: bool, progress: Progress | None) -> Lift:
    """Every third dialogue is for training, and the rest are the test set."""
    corpus = demo_corpus()
    taught = {dialogue.id for dialogue in list(corpus)[::3]}
    train, test = corpus.where(lambda d: d.id in taught), corpus.where(lambda d: d.id not in taught)
    return lift("state", train, test, settings=SETTINGS, output=output, force=force, progress=progress)
