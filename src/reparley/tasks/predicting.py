"""`predict`: a model and dialogues in, and the same dialogues with predicted labels out."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path

from reparley.dialogue.corpus import Corpus
from reparley.pipeline.inputs import CorpusLike, as_corpus
from reparley.tasks.splits import part
from reparley.tasks.trained import Trained, loaded


def predict(
    model: Trained | str | PathLike[str],
    corpus: CorpusLike,
    *,
    split: str | None = None,
    settings: Mapping[str, object] | None = None,
) -> Corpus:
    """A lazy corpus, which `write` saves in the input's format. No label of a user's turn is looked at.

    Args:
        split: `train`, `dev`, `test` or `all`, of a corpus that holds dialogues out. Left out, its test part.
        settings: Changes to how a saved model is run, as for `load`.
    """
    corpus = part(as_corpus(corpus), split)
    predicted = loaded(model, settings).predict(corpus)
    return predicted if isinstance(model, Trained) else replace(predicted, inputs=(*predicted.inputs, Path(model)))
