"""`train`: a corpus in, and a model out."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from reparley.backends.progress import Progress
from reparley.pipeline.augment import check_seed
from reparley.pipeline.disjoint import disjoint
from reparley.pipeline.inputs import CorpusLike, as_corpus
from reparley.pipeline.recipe import RecipeLike
from reparley.pipeline.survey import well_formed
from reparley.tasks.plan import plan
from reparley.tasks.splits import own_part, part

if TYPE_CHECKING:
    from reparley.tasks.trained import Trained


def train(
    task: str,
    corpus: CorpusLike,
    output: str | PathLike[str] | None = None,
    *,
    recipe: RecipeLike | None = None,
    copies: int | None = None,
    model: str | None = None,
    settings: Mapping[str, object] | None = None,
    start: str | PathLike[str] | None = None,
    dev: CorpusLike | None = None,
    seed: int = 0,
    force: bool = False,
    progress: Progress | None = None,
) -> "Trained":
    """Train a model, and save it in the folder `output` if that is given.

    Args:
        task: `state`, `nlu`, `knowledge`, `agent`, `quality` or `nugget`.
        corpus: The training dialogues. Those that the corpus itself holds out are left out.
        recipe: Makes fresh copies for each epoch. Left out, there is no augmentation.
        copies: For each dialogue in each epoch. Left out, it is the recipe's, or more the less data there is.
        model: One of the task's models. Left out, it is the task's default, or that of `start`.
        settings: Changes to the model's settings, such as `{"steps": 500}`.
        start: A saved model to train further, on the same or new domains.
        dev: Dialogues to stop early on. They must not overlap with `corpus`.
            Of a corpus that holds dialogues out, its development part is taken.
        progress: Called with the number of updates done and their total.

    An interrupted run leaves a checkpoint beside `output`, and the same call goes on from there.
    """
    planned = plan(task, recipe=recipe, copies=copies, model=model, settings=settings, start=start)

    from reparley.tasks.fitting import carry_out  # these need the extra, which `plan` has checked for
    from reparley.training.destination import Destination

    corpus, held = as_corpus(corpus), None if dev is None else as_corpus(dev)
    destination = None if output is None else Destination(Path(output), planned.inputs(corpus, held), force)
    corpus = well_formed(part(corpus, "train"), notes := list[str]())
    if held:
        planned.task.require_labels(held := own_part(held, "dev"))
        corpus, left_out = disjoint(corpus, held, "development")
        if left_out:
            notes.append(f"Training dialogues left out for repeating a development dialogue: {left_out:,}.")
    planned.task.require_labels(corpus)
    notes += planned.task.remarks(corpus)
    return carry_out(
        planned, corpus, check_seed(seed), notes=notes, dev=held, destination=destination, progress=progress
    )
