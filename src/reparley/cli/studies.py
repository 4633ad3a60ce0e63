"""The commands that measure what augmentation gains."""

from pathlib import Path
from shlex import join
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

import reparley
from reparley.cli import options
from reparley.cli.options import Encoding, Force, From, Json, Seed
from reparley.cli.progress import model_work
from reparley.cli.terminal import put, put_json, tell

if TYPE_CHECKING:
    from reparley.report.results import Lift, Study, Tuning

commands = Typer()

FROM_TRIALS = "where it stopped"


@commands.command(epilog="Example: reparley lift state train/ --test test/ --shots 10,20,50 -o lift")
def lift(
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
    recipe: Annotated[str, Option(metavar="NAME|FILE", help="The methods and their settings.")] = "default",
    copies: options.EpochCopies = None,
    ontology: Annotated[
        bool, Option("--ontology", help="With --shots, let the recipe use the corpus's database and ontology.")
    ] = False,
    model: options.Model = None,
    base: options.Base = None,
    steps: options.Steps = None,
    changes: options.Set = None,
    start: options.Start = None,
    dev: options.Dev = None,
    domains: options.Domains = None,
    seed: Seed = 0,
    workers: options.Workers = None,
    from_format: From = None,
    encoding: Encoding = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Train with and without a recipe, and report the gain."""
    with model_work("Training", unit="share", resumes=FROM_TRIALS) as progress:
        result = reparley.lift(
            task,
            reparley.read(train, from_format, encoding=encoding),
            test and reparley.read(test, from_format, encoding=encoding),
            shots=None if shots is None else options.shot_counts(shots),
            seeds=seeds,
            recipe=recipe,
            copies=copies,
            model=model,
            settings=options.settings(base, steps, changes),
            start=start,
            dev=dev and reparley.read(dev, from_format, encoding=encoding),
            domains=domains or (),
            ontology=ontology,
            seed=seed,
            workers=workers,
            output=output,
            force=force,
            progress=progress,
        )
    put_result(result, as_json)
    tell_report(output)


@commands.command(epilog="Example: reparley tune state train/ --minutes 20 -o recipe.yaml")
def tune(
    task: options.Task,
    train: options.Train,
    output: Annotated[Path, Option("--output", "-o", metavar="RECIPE", help="The YAML file to write.")],
    minutes: Annotated[float, Option(metavar="M", help="The time to spend.")] = 10,
    neural: Annotated[bool, Option("--neural", help="Also try the methods that need a model.")] = False,
    model: options.Model = None,
    base: options.Base = None,
    steps: options.Steps = None,
    changes: options.Set = None,
    start: options.Start = None,
    seed: Seed = 0,
    workers: options.Workers = None,
    from_format: From = None,
    encoding: Encoding = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Search for the recipe that suits your data."""
    with model_work("Searching", unit="share") as progress:
        result = reparley.tune(
            task,
            reparley.read(train, from_format, encoding=encoding),
            output,
            minutes=minutes,
            neural=neural,
            model=model,
            settings=options.settings(base, steps, changes),
            start=start,
            seed=seed,
            workers=workers,
            force=force,
            progress=progress,
        )
    put_result(result, as_json)
    then = join(["reparley", "train", task, str(train), "--recipe", str(output), "-o", "MODEL"])
    tell(f"Wrote the recipe to {output}.", f"Next: {then}")


@commands.command(epilog="Example: reparley study paper-few-shot --profile two-core --data multiwoz/ -o few-shot")
def study(
    file: Annotated[str, Argument(metavar="FILE", help="A study file, or one of the built-in paper-… studies.")],
    output: options.ReportOutput,
    profile: Annotated[str | None, Option(metavar="NAME", help="Which of the study's profiles to run.")] = None,
    data: Annotated[Path | None, Option(metavar="DIR", help="The folder that the study's corpora are in.")] = None,
    workers: options.Workers = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Run a grid of experiments into a table and plots."""
    with model_work("Training", unit="share", resumes=FROM_TRIALS) as progress:
        result = reparley.study(
            file, output, profile=profile, data=data, workers=workers, force=force, progress=progress
        )
    put_result(result, as_json)
    tell_report(output)


def put_result(result: "Lift | Tuning | Study", as_json: bool = False) -> None:
    from reparley.report.outcomes import result_lines

    if as_json:
        put_json(result.as_dict())
    else:
        put(*result_lines(result))


def tell_report(folder: Path) -> None:
    tell(f"Wrote the results to {folder}. For plots and typical errors, open {folder / 'report.html'}")
