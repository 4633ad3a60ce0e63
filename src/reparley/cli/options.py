"""The arguments and options that commands share, so that each means the same everywhere."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from reparley.errors import ReparleyError

Input = Annotated[Path, Argument(metavar="INPUT", help="A file or folder of dialogues, as its makers ship it.")]
Output = Annotated[
    Path, Option("--output", "-o", metavar="OUTPUT", help="One file if it has a suffix, otherwise a folder.")
]
From = Annotated[str | None, Option("--from", metavar="FORMAT", help="The input's format, if not recognised.")]
Encoding = Annotated[str | None, Option(metavar="NAME", help="The input's encoding, if it is not UTF-8.")]
Force = Annotated[bool, Option("--force", help="Replace the output if it exists.")]
Json = Annotated[bool, Option("--json", help="Print the result as one JSON object on standard output.")]
To = Annotated[str | None, Option(metavar="FORMAT", help="The output's format, if not the input's.")]
Seed = Annotated[int, Option(metavar="S", help="The same seed gives the same result.")]

Task = Annotated[str, Argument(metavar="TASK", help="state, nlu, knowledge, agent, quality or nugget.")]
Train = Annotated[Path, Argument(metavar="TRAIN", help="The labelled dialogues that you have.")]
SavedModel = Annotated[Path, Argument(metavar="MODEL", help="A folder that `reparley train` wrote.")]
ModelOutput = Annotated[Path, Option("--output", "-o", metavar="MODEL", help="The folder to save the model in.")]
ReportOutput = Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder for results and report.")]
EpochCopies = Annotated[
    int | None,
    Option(metavar="N", help="New dialogues for each source, in each epoch.  [default: more for less data]"),
]
Model = Annotated[
    str | None,
    Option(metavar="NAME", help="Which of the task's models, such as t5 for state, or paper for quality."),
]
Base = Annotated[str | None, Option(metavar="ID|DIR", help="The pretrained network to build on: hub id or folder.")]
Steps = Annotated[int | None, Option(metavar="N", help="The number of updates.  [default: more for more data]")]
Stages = Annotated[
    str | None,
    Option(metavar="NAME,...", help="Some of the stages of a knowledge model or an agent."),
]
Set = Annotated[
    list[str] | None, Option("--set", metavar="NAME=VALUE", help="Any setting of the model. May be repeated.")
]
Start = Annotated[Path | None, Option(metavar="MODEL", help="A saved model to train further.")]
Dev = Annotated[Path | None, Option(metavar="PATH", help="Other dialogues, to stop early on.")]
Domains = Annotated[
    list[str] | None, Option("--domain", metavar="NAME", help="Score only this domain. May be repeated.")
]
Split = Annotated[
    str | None,
    Option(metavar="train|dev|test", help="Only this part of a corpus that holds dialogues out, such as MultiWOZ."),
]
Workers = Annotated[
    int | None, Option(metavar="N", min=1, help="Models to train at once.  [default: one for each core]")
]


def settings(
    base: str | None, steps: int | None, changes: list[str] | None, stages: str | None = None
) -> dict[str, object]:
    """What `--base`, `--steps`, `--stages` and `--set` say together. The model checks the names and values."""
    found: dict[str, object] = {}
    given = [pair for pair in (("base", base), ("steps", steps), ("stages", stages)) if pair[1] is not None]
    for change in changes or ():
        name, equals, text = (part.strip() for part in change.partition("="))
        if not (name and equals):
            raise ReparleyError(f"--set takes NAME=VALUE, such as rate=1e-4, not {change!r}")
        given.append((name.replace("-", "_"), text))
    for name, value in given:
        if name in found:
            raise ReparleyError(f"the setting {name} is given twice: as {found[name]} and as {value}")
        found[name] = value
    return found


def shot_counts(text: str) -> list[int]:
    """The numbers in `--shots 10,20,50`."""
    try:
        return [int(part) for part in text.split(",")]
    except ValueError:
        raise ReparleyError(f"--shots takes whole numbers, such as 10 or 10,20,50, not {text!r}") from None
