"""The folder that a training is to fill. It appears whole at the end; until then, a checkpoint lies beside it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from reparley.formats.output import refuse_unsafe, staged
from reparley.pipeline.augment import Progress
from reparley.training.card import FILE, Card, fingerprint, write_card
from reparley.training.checkpoint import Checkpoint
from reparley.training.learner import Example, Learner
from reparley.training.loop import fit

_FILES = (FILE, "labels.json", "heads.safetensors", "base", "base/*")
"""What a model's folder holds, and so what `--force` may remove."""


@dataclass(frozen=True)
class Destination:
    """A path that must not be written is refused at once, before any training."""

    folder: Path
    inputs: Sequence[Path] = ()
    force: bool = False

    def __post_init__(self) -> None:
        refuse_unsafe(self.folder, self.inputs, force=self.force, replaceable=self._replaceable, is_folder=True)

    def checkpoint(self, *identity: object) -> Checkpoint:
        """It is replaced and removed without `force`, so its name is one that no file of the user's has."""
        folder = self.folder.resolve()
        return Checkpoint(folder.with_name(f"{folder.name}.reparley-checkpoint"), fingerprint(*identity))

    def write(self, card: Card, save: Callable[[Path], None]) -> None:
        with staged([self.folder], self.inputs, force=self.force, replaceable=self._replaceable, folders=True) as (
            output,
        ):
            save(output.stage)
            write_card(card, output.stage)
        self.checkpoint().remove()

    def _replaceable(self) -> Sequence[str]:
        return _FILES if (self.folder / FILE).is_file() else ()


def fit_as_planned(
    card: Card,
    learner: Learner[Any, Example],
    batches: Iterator[Sequence[Example]],
    destination: Destination | None,
    *,
    score: Callable[[], float] | None = None,
    progress: Progress | None = None,
) -> Card:
    """Make the updates that a card plans, and return it with what came of them."""
    checkpoint = destination.checkpoint(card) if destination else None
    history = fit(
        learner, batches, card.steps, seed=card.seed, score=score, checkpoint=checkpoint, progress=progress
    )
    return replace(
        card,
        steps=history.step,
        loss=round(history.loss, 5),
        dev_scores=tuple(history.scores),
        seconds=round(history.seconds, 1),
    )
