"""The folder that a training is to fill. It appears whole at the end; until then, a checkpoint lies beside it."""

from collections.abc import Callable, Iterator, Sequence
from glob import escape
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from reparley.backends.home import system_errors
from reparley.backends.progress import Progress
from reparley.formats.folder import OutputFolder
from reparley.pipeline.identity import fingerprint
from reparley.training.card import FILE, Card, write_card
from reparley.training.checkpoint import Checkpoint
from reparley.training.learner import Example, Learner
from reparley.training.loop import fit
from reparley.training.model import FILES


class Destination(OutputFolder):
    def files(self) -> Sequence[str]:
        return FILE, *FILES

    def checkpoint(self, *identity: object, stage: str = "") -> Checkpoint:
        """It is replaced and removed without `force`, so its name is one that no file of the user's has.

        A finished `stage` has one of its own, since the next takes over the loop's.
        """
        folder = self.path.resolve()
        name = f"{folder.name}.reparley-checkpoint{stage and f'-{stage}'}"
        return Checkpoint(folder.with_name(name), fingerprint(*identity))

    def remove_checkpoints(self) -> None:
        file = self.checkpoint().file
        for found in file.parent.glob(f"{escape(file.name)}*"):
            found.unlink(missing_ok=True)

    def write(self, card: Card, save: Callable[[Path], None]) -> None:
        with self.filling() as stage:
            with system_errors(self.path):
                save(stage)
            write_card(card, stage)
        self.remove_checkpoints()


def fit_as_planned(
    card: Card,
    learner: Learner[Any, Example],
    batches: Iterator[Sequence[Example]],
    destination: Destination | None,
    *,
    score: Callable[[], float] | None = None,
    progress: Progress | None = None,
    stage: str = "",
) -> Card:
    """Make the updates that a card plans, and return it with what came of them.

    If more training is to follow, the result is kept under the name of its `stage`, and a rerun skips it.
    """
    result = destination.checkpoint(card, stage=stage) if destination and stage else None
    if result and (saved := result.load()):
        history, weights = saved
        learner.train().eval().load_state_dict(weights, strict=False)  # as after `fit`, which drops its caches
    else:
        checkpoint = destination.checkpoint(card) if destination else None
        history = fit(
            learner, batches, card.steps, seed=card.seed, score=score, checkpoint=checkpoint, progress=progress
        )
        if result:
            result.save(history, {name: it.detach() for name, it in learner.named_parameters() if it.requires_grad})
    return replace(
        card,
        steps=history.step,
        loss=round(history.loss, 5),
        dev_scores=tuple(history.scores),
        seconds=round(history.seconds, 1),
    )
