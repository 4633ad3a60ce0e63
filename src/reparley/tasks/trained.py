"""A trained model with its card, in memory or from a folder."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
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

_OF_ONE_USE = ("device", "precision", "stages")


@dataclass
class Trained:
    """What `train` and `load` give."""

    card: Card
    network: "Model[Any, Any, Any]" = field(repr=False)

    def predict(self, corpus: CorpusLike) -> Corpus:
        """The dialogues with predicted labels in place of the user's, made while they are iterated.

        Their format is the input's, or `reparley` if that has no room for such labels.
        """
        corpus = as_corpus(corpus)
        labelled = replace(corpus.through(partial(self._label, corpus)), for_training=False)
        return find_task(self.card.task).as_predictions(self.network.completed(labelled))

    def save(self, folder: str | PathLike[str], *, force: bool = False) -> None:
        from reparley.training.destination import Destination

        Destination(Path(folder), force=force).write(self.card, self.network.save)

    def _label(self, corpus: Corpus, dialogues: Iterable[Dialogue]) -> Iterator[Dialogue]:
        from reparley.training.hardware import predicting

        for some in chunks(map(find_task(self.card.task).blind, dialogues)):
            self.network.consult(corpus)
            with predicting(self.network.settings):
                labelled = self.network.predict(some)
            yield from labelled


def load(folder: str | PathLike[str], settings: Mapping[str, object] | None = None) -> Trained:
    """Open a model that `train` saved. It runs on whatever hardware is here.

    `settings` changes how it is run, as `{"stages": "detect,select"}` does.
    """
    card = read_trained_card(folder := Path(folder))
    if card.task not in REGISTRY or card.model not in find_task(card.task).models:
        raise InputError(folder / FILE, f"this release has no {card.model} model for {card.task}; upgrade reparley")
    _, kind = find_task(card.task).model(card.model)
    adjustable = kind.defaults.of_running
    try:
        saved = kind.defaults.changed({name: it for name, it in card.settings.items() if name not in _OF_ONE_USE})
    except ReparleyError as error:
        raise InputError(folder / FILE, str(error)) from None
    chosen = saved.changed(settings or {})
    if fixed := [name for name in settings or {} if name not in adjustable]:
        raise ReparleyError(f"the setting {fixed[0]} is fixed by training; these are not: {', '.join(adjustable)}")

    from reparley.training.hardware import device_for

    return Trained(card, kind.load(folder, chosen).to(device_for(chosen)))


def loaded(model: Trained | str | PathLike[str], settings: Mapping[str, object] | None = None) -> Trained:
    """A model that is given in memory or by its folder."""
    if not isinstance(model, Trained):
        return load(model, settings)
    if settings:
        raise ReparleyError("the settings of a model in memory cannot be changed; give its folder")
    return model
