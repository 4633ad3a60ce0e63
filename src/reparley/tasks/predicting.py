"""`predict`: a model and dialogues in, and the same dialogues with predicted labels out."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

from reparley.dialogue.corpus import Corpus
from reparley.pipeline.inputs import CorpusLike, as_corpus
from reparley.tasks.splits import part
from reparley.tasks.trained import Trained, load


def predict(model: Trained | str | PathLike[str], corpus: CorpusLike, *, split: str | None = None) -> Corpus:
    """A lazy corpus, which `write` saves in the input's format. No label of a user's turn is looked at.

    `split` limits it to the `train`, `dev` or `test` part of a corpus that holds dialogues out.
    """
    corpus = part(as_corpus(corpus), split)
    if isinstance(model, Trained):
        return model.predict(corpus)
    predicted = load(model).predict(corpus)
    return replace(predicted, inputs=(*predicted.inputs, Path(model)))
