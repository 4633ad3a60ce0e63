"""The commands that measure what augmentation gains."""

from pathlib import Path
from shlex import join
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

import reparley
from reparley.cli import completion, options
from reparley.cli.declaring import command
from reparley.cli.options import Force, Json, Reader, Seed
from reparley.cli.progress import model_work
from reparley.cli.terminal import put, put_json, tell

if TYPE_CHECKING:
    from reparley.report.results import Lift, Study, Tuning

commands = Typer()

FROM_TRIALS = "where it stopped"


@command(commands, "reparley lift state train/ --test test/ --shots 10,20,50 -o lift")
def lift(
    *,
    task: options.Task,
    train: options.Train,
    output: options.ReportOutput,
    test: Annotated[
        Path | None, Option("--test", metavar="TEST", help="What to score on.  [default: a part of TRAIN]")
    ] = None,
    shots: Annotated[
        str | None,
        Option(metavar="K,...", help="Train on K dialogues (nlu: of each intent); a list gives a curve."),
    ] = None,
    seeds: Annotated[int, Option(metavar="N", help="Draws of the shots and the first weights.")] = 3,
    recipe: Annotated[str | None, options.recipe("default")] = None,
    only: options.Only = None,
    copies: options.EpochCopies = None,
    ontology: Annotated[
        bool, Option("--ontology", help="With --shots, let the recipe use the corpus's database and ontology.")
    ] = False,
    training: options.Training,
    dev: options.Dev = None,
    domains: options.Domains = None,
    seed: Seed = 0,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    read: Reader,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Train with and without a recipe, and report the gain."""
    with model_work("Training", unit="share", resumes=FROM_TRIALS) as progress:
        result = reparley.lift(
            task,
            read(train),
            read(test),
            shots=None if shots is None else _shot_counts(shots),
            seeds=seeds,
            recipe=options.narrowed(recipe, only) or "default",
            copies=copies,
            dev=read(dev),
            domains=domains or (),
            ontology=ontology,
            seed=seed,
            workers=workers,
            scheduler=scheduler,
            output=output,
            force=force,
            progress=progress,
            **training.keywords(),
        )
    put_result(result, as_json)
    tell_report(output)


@command(commands, "reparley tune state train/ --minutes 20 -o recipe.yaml")
def tune(
    *,
    task: options.Task,
    train: options.Train,
    output: Annotated[Path, options.output("RECIPE", "The YAML file to write.")],
    minutes: Annotated[float, Option(metavar="M", help="The time to spend.")] = 10,
    neural: Annotated[bool, Option("--neural", help="Also try the methods that need a model.")] = False,
    training: options.Training,
    seed: Seed = 0,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    read: Reader,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Search for the recipe that suits your data."""
    with model_work("Searching", unit="share") as progress:
        result = reparley.tune(
            task,
            read(train),
            output,
            minutes=minutes,
            neural=neural,
            seed=seed,
            workers=workers,
            scheduler=scheduler,
            force=force,
            progress=progress,
            **training.keywords(),
        )
    put_result(result, as_json)
    then = join(["reparley", "train", task, str(train), "--recipe", str(output), "-o", "MODEL"])
    tell(f"Wrote the recipe to {output}.", f"Next: {then}")


@command(commands, "reparley study paper-few-shot --profile two-core --data multiwoz/ -o few-shot")
def study(
    file: Annotated[
        str,
        Argument(
            metavar="FILE",
            help="A study file, or one of the built-in paper-… studies.",
            autocompletion=completion.studies,
        ),
    ],
    output: options.ReportOutput,
    profile: Annotated[str | None, Option(metavar="NAME", help="Which of the study's profiles to run.")] = None,
    data: Annotated[Path | None, Option(metavar="DIR", help="The folder that the study's corpora are in.")] = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Run a grid of experiments into a table and plots."""
    with model_work("Training", unit="share", resumes=FROM_TRIALS) as progress:
        result = reparley.study(
            file,
            output,
            profile=profile,
            data=data,
            workers=workers,
            scheduler=scheduler,
            force=force,
            progress=progress,
        )
    put_result(result, as_json)
    tell_report(output)


def _shot_counts(text: str) -> list[int]:
    try:
        return [int(part) for part in text.split(",")]
    except ValueError:
        raise reparley.ReparleyError(f"--shots takes whole numbers, such as 10 or 10,20,50, not {text!r}") from None


def put_result(result: "Lift | Tuning | Study", as_json: bool = False) -> None:
    from reparley.report.outcomes import result_lines

    if as_json:
        put_json(result.as_dict())
    else:
        put(*result_lines(result))


def tell_report(folder: Path) -> None:
    tell(f"Wrote the results to {folder}. For plots and typical errors, open {folder / 'report.html'}")
