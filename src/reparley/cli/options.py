"""The arguments and options that commands share. Each is declared here only, so it means the same everywhere."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, overload

from typer import Argument, BadParameter, Option

import reparley
from reparley.cli import completion
from reparley.cli.terminal import tell
from reparley.errors import ReparleyError

if TYPE_CHECKING:
    from reparley.pipeline.recipe import RecipeLike


def output(metavar: str, help: str) -> Any:
    """Where a command writes. What it writes there is its own."""
    return Option("--output", "-o", metavar=metavar, help=help)


def recipe(default: str) -> Any:
    help = f"The methods that make copies, and their settings.  [default: {default}]"
    return Option("--recipe", metavar="NAME|FILE", help=help, show_default=False, autocompletion=completion.recipes)


def copies(default: str) -> Any:
    help = f"New dialogues for each source; in training, for each epoch.  [default: {default}]"
    return Option("--copies", metavar="N", help=help)


def share(help: str) -> Any:
    return Option(metavar="SHARE", help=help, parser=_share)


def _share(text: str) -> float:
    try:
        return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        raise BadParameter(f"a share is written as 0.2 or 20%, not {text!r}") from None


TO = Option("--to", metavar="FORMAT", help="The format to write.", autocompletion=completion.formats)

Input = Annotated[Path, Argument(metavar="INPUT", help="A file or folder of dialogues, as its makers ship it.")]
Output = Annotated[Path, output("OUTPUT", "One file if it has a suffix, otherwise a folder.")]
To = Annotated[str | None, TO]
Force = Annotated[bool, Option("--force", help="Replace the output if it exists.")]
Json = Annotated[bool, Option("--json", help="Print each result as one JSON object on standard output.")]
Seed = Annotated[int, Option(metavar="S", help="The same seed gives the same result.")]
Workers = Annotated[
    int | None, Option(metavar="N", min=1, help="Processes to work in.  [default: as many as will help]")
]
Only = Annotated[
    list[str] | None,
    Option(metavar="METHOD,...", help="Make copies with just these methods.", autocompletion=completion.methods),
]
Limit = Annotated[int | None, Option("--limit", "-n", metavar="N", min=1, help="Only the first N dialogues.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Work on the workers of this Dask scheduler.")]

Task = Annotated[
    str,
    Argument(
        metavar="TASK", help="state, nlu, knowledge, agent, quality or nugget.", autocompletion=completion.tasks
    ),
]
Train = Annotated[Path, Argument(metavar="TRAIN", help="The labelled dialogues that you have.")]
SavedModel = Annotated[Path, Argument(metavar="MODEL", help="A folder that `reparley train` wrote.")]
ModelOutput = Annotated[Path, output("MODEL", "The folder to save the model in.")]
ReportOutput = Annotated[Path, output("DIR", "The folder for results and report.")]
EpochCopies = Annotated[int | None, copies("more for less data")]
Stages = Annotated[
    str | None, Option(metavar="NAME,...", help="Some of the stages of a knowledge model or an agent.")
]
Dev = Annotated[Path | None, Option(metavar="PATH", help="Other dialogues, to stop early on.")]
Domains = Annotated[
    list[str] | None, Option("--domain", metavar="NAME", help="Score only this domain. May be repeated.")
]
Split = Annotated[
    str | None,
    Option(
        metavar="train|dev|test|all",
        help="Which part of a corpus that holds dialogues out, such as MultiWOZ.  [default: test]",
        autocompletion=completion.splits,
    ),
]


def narrowed(recipe: str | None, only: list[str] | None) -> "RecipeLike | None":
    """What `--recipe` and `--only` say together."""
    from reparley.pipeline.recipe import load_recipe

    return load_recipe(recipe, ",".join(only)) if only else recipe


@dataclass(frozen=True)
class Reader:
    """The options that say how a command's dialogues are read."""

    format: Annotated[
        str | None,
        Option(
            "--from",
            metavar="FORMAT",
            help="The input's format, if not recognised.",
            autocompletion=completion.formats,
        ),
    ] = None
    encoding: Annotated[str | None, Option(metavar="NAME", help="The input's encoding, if it is not UTF-8.")] = None

    @overload
    def __call__(self, path: Path) -> "reparley.Corpus": ...
    @overload
    def __call__(self, path: None) -> None: ...
    def __call__(self, path: Path | None) -> "reparley.Corpus | None":
        return None if path is None else reparley.read(path, self.format, encoding=self.encoding)


def chosen_split(corpus: "reparley.Corpus", split: str | None) -> str:
    """The part that `--split` names. If it is left out, the user is told of any that is taken."""
    from reparley.tasks.splits import usual_split

    if split is not None:
        return split
    if (usual := usual_split(corpus)) != "all":
        tell(f"Taking the {usual} part of {corpus.name}; --split picks another, or all.")
    return usual


@dataclass(frozen=True)
class Running:
    """The options of any command that runs a model."""

    changes: Annotated[
        list[str] | None, Option("--set", metavar="NAME=VALUE", help="Any setting of the model. May be repeated.")
    ] = None

    def settings(self, **others: object) -> dict[str, object]:
        """What `--set` and the options in `others` say together. The model checks the names and values."""
        found = {name: value for name, value in others.items() if value is not None}
        for change in self.changes or ():
            name, equals, text = (part.strip() for part in change.partition("="))
            if not (name and equals):
                raise ReparleyError(f"--set takes NAME=VALUE, such as rate=1e-4, not {change!r}")
            if (name := name.replace("-", "_")) in found:
                raise ReparleyError(f"the setting {name} is given twice: as {found[name]} and as {text}")
            found[name] = text
        return found


@dataclass(frozen=True)
class Fitting(Running):
    """Those of a command that trains a network."""

    base: Annotated[
        str | None, Option(metavar="ID|DIR", help="The pretrained network to build on: hub id or folder.")
    ] = None
    steps: Annotated[
        int | None, Option(metavar="N", help="The number of updates.  [default: more for more data]")
    ] = None

    def settings(self, **others: object) -> dict[str, object]:
        return super().settings(base=self.base, steps=self.steps, **others)


@dataclass(frozen=True)
class Training(Fitting):
    """Those of a command that trains a task's model."""

    model: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="Which of the task's models, such as t5 for state, or paper for quality.",
            autocompletion=completion.models,
        ),
    ] = None
    start: Annotated[Path | None, Option(metavar="MODEL", help="A saved model to train further.")] = None

    def keywords(self, **settings: object) -> dict[str, Any]:
        """As `train`, `lift` and `tune` take them."""
        return {"model": self.model, "settings": self.settings(**settings), "start": self.start}
