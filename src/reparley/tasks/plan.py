"""The choices that a training is made from, checked before any work is done."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reparley.backends.extras import require
from reparley.dialogue.corpus import Corpus
from reparley.errors import InputError, ReparleyError
from reparley.pipeline.recipe import Recipe, RecipeLike, check_copies, load_recipe
from reparley.tasks import find_task
from reparley.tasks.base import Task
from reparley.training.card import Card, read_trained_card
from reparley.training.settings import Settings

if TYPE_CHECKING:
    from reparley.training.model import Model

_OF_ONE_RUN = (*Settings.__struct_fields__[1:], "stages")
"""The loop's settings but `base`, and `stages`. A model that is trained further does not pass them on."""


@dataclass(frozen=True)
class Plan:
    """Everything about a training but its data and seed."""

    task: Task
    model: str
    kind: "type[Model[Any, Any, Any]]"
    settings: Settings
    recipe: Recipe | None
    start: Path | None
    earlier: Card | None
    """The card of `start`."""
    originals: int | None = None
    """The examples to count epochs in, when the corpus has copies among them."""

    def examples(self, corpus: Corpus) -> int:
        return sum(map(self.task.size, corpus)) if self.originals is None else self.originals

    def inputs(self, *corpora: Corpus | None) -> list[Path]:
        """All that a training on these corpora reads, which no output may replace."""
        files = [file for corpus in corpora if corpus for file in corpus.inputs]
        named = (self.start, self.recipe.file if self.recipe else None)
        return [*files, *filter(None, named), *self.settings.folders()]


def plan(
    task: str,
    *,
    recipe: RecipeLike | None = None,
    copies: int | None = None,
    model: str | None = None,
    settings: Mapping[str, object] | None = None,
    start: str | PathLike[str] | None = None,
) -> Plan:
    """Check the arguments of `train`, and fill in what they leave out."""
    job, changes = find_task(task), dict(settings or {})
    folder = None if start is None else Path(start)
    earlier = read_trained_card(folder) if folder else None
    if folder and earlier:
        if earlier.task != task or earlier.model != (model or earlier.model):
            kept = f"this is a {earlier.model} model for {earlier.task}, and --start cannot make it another kind"
            raise InputError(folder, kept)
        if "base" in changes:
            raise ReparleyError("a model that is trained further keeps its base; give --start or --base, not both")
        model = earlier.model
        changes = {name: value for name, value in earlier.settings.items() if name not in _OF_ONE_RUN} | changes
    name, kind = job.model(model)
    return Plan(job, name, kind, kind.defaults.changed(changes), _recipe(recipe, copies), folder, earlier)


def _recipe(recipe: RecipeLike | None, copies: int | None) -> Recipe | None:
    if recipe is None:
        if copies is not None:
            raise ReparleyError("--copies needs a --recipe to make them")
        return None
    loaded = load_recipe(recipe)
    for method in loaded.methods:
        if method.extra:
            require(method.extra, method.name)
    return loaded if copies is None else loaded._replace(copies=check_copies(copies))
