"""A trained model with its card, in memory or from a folder."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reparley.backends.batching import chunks
from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue
from reparley.errors import InputError, ReparleyError
from reparley.pipeline.inputs import CorpusLike, as_corpus
from reparley.tasks import REGISTRY, find_task
from reparley.training.card import FILE, Card, read_trained_card

if TYPE_CHECKING:
    from reparley.training.model import Model


@dataclass
class Trained:
    """What `train` and `load` give."""

    card: Card
    network: "Model[Any, Any, Any]" = field(repr=False)

    def predict(self, corpus: CorpusLike) -> Corpus:
        """The dialogues with predicted labels in place of the user's, made while they are iterated.

        Their format is the input's, or `reparley` if that has no room for such labels.
        """
        labelled = replace(as_corpus(corpus).through(self._label), for_training=False)
        return labelled if find_task(self.card.task).fits(labelled.format) else replace(labelled, format="reparley")

    def save(self, folder: str | PathLike[str], *, force: bool = False) -> None:
        from reparley.training.destination import Destination

        Destination(Path(folder), force=force).write(self.card, self.network.save)

    def _label(self, dialogues: Iterable[Dialogue]) -> Iterator[Dialogue]:
        from reparley.training.hardware import predicting

        for some in chunks(map(find_task(self.card.task).blind, dialogues)):
            with predicting(self.network.settings):
                labelled = self.network.predict(some)
            yield from labelled


def load(folder: str | PathLike[str]) -> Trained:
    """Open a model that `train` saved. It runs on whatever hardware is here."""
    card = read_trained_card(folder := Path(folder))
    if card.task not in REGISTRY or card.model not in find_task(card.task).models:
        raise InputError(folder / FILE, f"this release has no {card.model} model for {card.task}; upgrade reparley")
    _, kind = find_task(card.task).model(card.model)
    try:
        settings = kind.defaults.changed(card.settings | {"device": "auto", "precision": "auto"})
    except ReparleyError as error:
        raise InputError(folder / FILE, str(error)) from None

    from reparley.training.hardware import device_for

    return Trained(card, kind.load(folder, settings).to(device_for(settings)))
