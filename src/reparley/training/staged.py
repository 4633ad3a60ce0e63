"""A model that consists of several networks. They are trained in turn, and each can be trained or run alone."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Generic, Self, TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace
from torch import nn

from reparley.dialogue.corpus import Corpus, Schema
from reparley.dialogue.model import Dialogue
from reparley.errors import InputError, ReparleyError, unknown
from reparley.training.card import read_card
from reparley.training.feed import Feed
from reparley.training.learner import Example, S
from reparley.training.model import STAGES, L, Model
from reparley.training.settings import Settings


class StagedSettings(Settings, frozen=True, kw_only=True):
    """For the stage `select`, a setting such as `select_rate` takes the place of `rate`."""

    order: ClassVar[Sequence[str]]
    """The names of all stages."""

    stages: str = ""
    """Those to train or run, with commas between. Left out, all."""

    def chosen(self) -> list[str]:
        names = [name.strip() for name in self.stages.split(",") if name.strip()]
        for name in names:
            if name not in self.order:
                raise ReparleyError(unknown("stage", name, self.order))
        return [name for name in self.order if name in names or not names]

    def of(self, stage: str) -> Self:
        """These settings, as one stage sees them."""
        own = {
            name.removeprefix(f"{stage}_"): it for name, it in asdict(self).items() if name.startswith(f"{stage}_")
        }
        return replace(self, **own, stages=stage)

    def updates(self, examples: int) -> int:
        return sum(Settings.updates(self.of(stage), examples) for stage in self.chosen())

    def bases(self) -> list[str]:
        return list(dict.fromkeys(self.of(stage).base for stage in self.chosen()))


class NoLabels(Struct, frozen=True):
    """Those of a stage that needs none."""


class Stage(Model[S, L, Example]):
    """One of the networks. Its labels start out empty: `study` and `calibrate` fill them in."""

    def batches(self, feed: Feed) -> Iterator[Sequence[Example]]:
        return feed.batches(self)

    def assess(self, dev: Corpus) -> float:
        """A score to stop early on, given the true output of the stages before. Higher is better."""
        raise NotImplementedError


class Held(Struct, frozen=True):
    stages: tuple[str, ...]


StagedS = TypeVar("StagedS", bound=StagedSettings)


class Staged(Model[StagedS, Held, None], Generic[StagedS]):
    """A stage that is `saved` is loaded, and any other is new."""

    kinds: ClassVar[Mapping[str, type[Stage[Any, Any, Any]]]]
    labels_type = Held

    def __init__(self, settings: StagedS, labels: Held, saved: Mapping[str, Path] | None = None) -> None:
        super().__init__(settings, labels)
        self.stages: dict[str, Any] = {}
        for name in labels.stages:
            kind, own = self.kinds[name], settings.of(name)
            self.stages[name] = (
                kind.load(saved[name], own) if saved and name in saved else kind(own, kind.labels_type())
            )
        self._networks = nn.ModuleList(self.stages.values())

    @classmethod
    def gather(cls, settings: StagedS, dialogues: Iterable[Dialogue], schema: Schema, known: Held | None) -> Held:
        wanted = {*settings.chosen(), *(known.stages if known else ())}
        return Held(tuple(name for name in settings.order if name in wanted))

    def save(self, folder: Path) -> None:
        super().save(folder)
        for name, stage in self.stages.items():
            (folder / STAGES / name).mkdir(parents=True)
            stage.save(folder / STAGES / name)

    @classmethod
    def load(cls, folder: Path, settings: StagedS, labels: Held | None = None) -> Self:
        """To train further, with `labels`, all of its stages. To run, only the chosen ones."""
        saved = {name: folder / STAGES / name for name in cls.saved_labels(folder).stages if name in cls.kinds}
        earlier = settings.changed(read_card(folder).settings)
        for name in saved:
            if (base := earlier.of(name).base) != settings.of(name).base:
                raise InputError(folder, f"its {name} stage is built on {base}, and keeps that base")
        if labels is None:
            if settings.stages and (lacking := [name for name in settings.chosen() if name not in saved]):
                raise InputError(folder, f"this model has no {lacking[0]} stage; {how_to_add(lacking[0])}")
            labels = Held(tuple(name for name in settings.chosen() if name in saved))
        return cls(settings, labels, saved).eval()

    def _heads(self) -> dict[str, Any]:
        return {}


def how_to_add(stage: str) -> str:
    return f"`reparley train TASK TRAIN --start MODEL --stages {stage} -o NEW` adds one"
