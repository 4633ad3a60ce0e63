"""`predict`: a model and dialogues in, and the same dialogues with predicted labels out."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

from reparley.dialogue.corpus import Corpus
from reparley.pipeline.inputs import CorpusLike
from reparley.tasks.trained import Trained, load


def predict(model: Trained | str | PathLike[str], corpus: CorpusLike) -> Corpus:
    """A lazy corpus, which `write` saves in the input's format. No label of a user's turn is looked at."""
    if isinstance(model, Trained):
        return model.predict(corpus)
    predicted = load(model).predict(corpus)
    return replace(predicted, inputs=(*predicted.inputs, Path(model)))
