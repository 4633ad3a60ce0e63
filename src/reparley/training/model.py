"""What a task's model is: a learner that also knows its labels, predicts, and can be saved and trained further."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import ClassVar, Generic, Self, TypeVar

import msgspec
from msgspec import Struct
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor

from reparley.dialogue.corpus import Corpus, Schema
from reparley.dialogue.model import Dialogue
from reparley.errors import InputError
from reparley.training.backbone import BASE, Backbone
from reparley.training.learner import Example, Learner, S
from reparley.training.settings import Settings

L = TypeVar("L", bound=Struct)

HEADS, LABELS, STAGES, KNOWLEDGE = "heads.safetensors", "labels.json", "stages", "knowledge.json"
FILES = (LABELS, HEADS, BASE, f"{BASE}/*", STAGES, f"{STAGES}/*", KNOWLEDGE)
"""All that a model may save."""


class Model(Learner[S, Example], Generic[S, L, Example]):
    """A subclass builds its network from settings and labels alone. A pretrained part goes in `backbone`."""

    defaults: ClassVar[Settings]
    labels_type: ClassVar[type[Struct]]
    backbone: Backbone

    def __init__(self, settings: S, labels: L) -> None:
        super().__init__(settings)
        self.labels = labels

    @classmethod
    def gather(cls, settings: S, dialogues: Iterable[Dialogue], schema: Schema, known: L | None) -> L:
        """The labels to predict. Those already `known` keep their places, so that their weights still fit."""
        raise NotImplementedError

    @classmethod
    def require(cls, settings: S, corpus: Corpus, start: Path | None) -> None:
        """Refuse a corpus that it cannot learn from, before any pretrained network is downloaded."""

    @property
    def missing(self) -> str:
        """A stage that must be trained before it can predict, if there is one."""
        return ""

    def study(self, corpus: Corpus) -> None:
        """Before training: take from a corpus whatever is needed beside its dialogues."""

    def calibrate(self, dialogues: Iterable[Dialogue]) -> None:
        """After training: fit whatever turns outputs into answers, on the development set if there is one."""

    def completed(self, corpus: Corpus) -> Corpus:
        """A corpus of predictions, with any companion that it lacks and they refer to."""
        return corpus

    def consult(self, corpus: Corpus) -> None:
        """Before some of a corpus's dialogues are predicted: take whatever is needed beside them."""

    def predict(self, dialogues: Sequence[Dialogue]) -> list[Dialogue]:
        """Label dialogues that the task has stripped of all that a model may not see."""
        raise NotImplementedError

    def save(self, folder: Path) -> None:
        if hasattr(self, "backbone"):
            self.backbone.save(folder / BASE)
        (folder / LABELS).write_bytes(msgspec.json.format(msgspec.json.encode(self.labels)))
        save_file({name: tensor.contiguous().clone() for name, tensor in self._heads().items()}, folder / HEADS)

    @classmethod
    def saved_labels(cls, folder: Path) -> L:
        try:
            labels: L = msgspec.json.decode((folder / LABELS).read_bytes(), type=cls.labels_type)  # type: ignore[assignment]
        except (OSError, msgspec.DecodeError) as error:
            raise InputError(folder / LABELS, f"the model is damaged: {error}") from error
        return labels

    @classmethod
    def load(cls, folder: Path, settings: S, labels: L | None = None) -> Self:
        """A saved model. With more `labels` than it had, the weights that they add are new."""
        if settings.base:
            settings = msgspec.structs.replace(settings, base=str((folder / BASE).resolve()))
        model = cls(settings, labels or cls.saved_labels(folder))
        try:
            saved = load_file(folder / HEADS)
            for name, tensor in model._heads().items():
                if name not in saved or (labels is None and saved[name].shape != tensor.shape):
                    raise InputError(folder, f"the model is damaged: {HEADS} does not fit {LABELS} at {name}")
                tensor[tuple(map(slice, saved[name].shape))] = saved[name]
        except (OSError, SafetensorError, RuntimeError) as error:
            raise InputError(
                folder / HEADS, f"the weights are damaged, or do not fit the settings: {error}"
            ) from error
        return model.eval()

    def _heads(self) -> dict[str, Tensor]:
        return {name: tensor for name, tensor in self.state_dict().items() if not name.startswith("backbone.")}
