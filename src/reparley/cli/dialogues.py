"""The commands that make, check and look at dialogues."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

import reparley
from reparley.cli import completion, options
from reparley.cli.declaring import command
from reparley.cli.options import Force, Input, Json, Output, Reader, Seed, To
from reparley.cli.progress import progress_bar, watched
from reparley.cli.terminal import FAULTS_FOUND, put, put_json, tell
from reparley.report.accounts import (
    catalogue_lines,
    fault_line,
    repair_lines,
    saved_lines,
    summary_lines,
    verdict,
    written_lines,
)

commands = Typer()


@command(commands, "reparley augment train/ -o augmented/ --copies 8")
def augment(
    *,
    source: Input,
    output: Output,
    copies: Annotated[int | None, options.copies("the recipe's, or 4")] = None,
    recipe: Annotated[str | None, options.recipe("default")] = None,
    only: options.Only = None,
    values: Annotated[Path | None, Option(metavar="FILE", help="Your own values: JSON, YAML or CSV.")] = None,
    seed: Seed = 0,
    no_originals: Annotated[
        bool, Option("--no-originals", help="Leave out the dialogues that are copied.")
    ] = False,
    holdout: Annotated[
        float | None, options.share("First set aside this share, such as 0.2, as a test set.")
    ] = None,
    test_output: Annotated[
        Path | None,
        Option(metavar="PATH", help="Where the test set goes.  [default: OUTPUT with -test in its name]"),
    ] = None,
    report: Annotated[Path | None, Option(metavar="FILE", help="Also write an HTML page about the run.")] = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    read: Reader,
    to: To = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Write new dialogues whose labels are still right."""
    with progress_bar("Copying") as progress:
        corpus = reparley.augment(
            read(source),
            copies=copies,
            recipe=recipe,
            only=",".join(only) if only else None,
            values=values,
            seed=seed,
            originals=not no_originals,
            holdout=holdout,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
        )
        saved = reparley.save(corpus, output, to, test_path=test_output, report=report, force=force)
    tell(*summary_lines(corpus.summary), *saved_lines(saved))
    if as_json:
        put_json(corpus.summary.as_dict() | ({"test": saved.test.dialogues} if saved.test else {}))


@command(commands, "reparley check train/ --against test/ --fix -o mended/")
def check(
    *,
    source: Input,
    against: Annotated[
        Path | None, Option(metavar="TEST", help="Also list what overlaps with this test set.")
    ] = None,
    fix: Annotated[bool, Option("--fix", help="Make the safe repairs in a copy, and list the rest.")] = False,
    output: Annotated[Path | None, options.output("OUTPUT", "Where --fix writes.")] = None,
    read: Reader,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """List wrong labels, and exit with 1 if there are any."""
    if fix != (output is not None):
        raise reparley.ReparleyError("--fix and -o OUTPUT go together: repairs are made in a copy of the input")
    with progress_bar("Checking") as progress:
        corpus, test = watched(read(source), progress), read(against)
        fixed = output and reparley.fix(corpus, output, against=test, force=force)
        findings = fixed.remaining if fixed else reparley.check(corpus, against=test)
    if as_json:
        put_json((fixed or findings).as_dict())
    else:
        put(*(f"repaired: {fault_line(made)}" for made in (fixed.repairs if fixed else ())))
        put(*map(fault_line, findings.faults))
    tell(*(repair_lines(fixed) if fixed else ()), verdict(findings))
    raise Exit(FAULTS_FOUND if findings.faults else 0)


@command(commands, "reparley convert train/ -o train.jsonl --to reparley")
def convert(
    *,
    source: Input,
    output: Output,
    to: Annotated[str, options.TO],
    read: Reader,
    force: Force = False,
) -> None:
    """Write dialogues in another format."""
    with progress_bar("Converting") as progress:
        written = reparley.write(watched(read(source), progress), output, to, force=force)
    tell(*written_lines(written))


@command(commands, "reparley show augmented/ --id 1_00000")
def show(
    *,
    source: Input,
    page: Annotated[
        Path | None,
        options.output("PAGE", "Write an HTML page, with copies beside sources."),
    ] = None,
    ids: Annotated[
        list[str] | None, Option("--id", metavar="ID", help="Only this dialogue and its copies. May be repeated.")
    ] = None,
    limit: options.Limit = None,
    no_labels: Annotated[bool, Option("--no-labels", help="Leave out acts, states, calls and ratings.")] = False,
    predictions: Annotated[
        Path | None, Option(metavar="PATH", help="Draw these predicted ratings or nuggets beside the dialogues.")
    ] = None,
    read: Reader,
    force: Force = False,
) -> None:
    """Print dialogues with their labels, or make a page of them."""
    corpus = read(source)
    reparley.show(
        corpus, ids=ids or (), limit=limit, labels=not no_labels, predictions=predictions, page=page, force=force
    )
    if page:
        tell(f"Wrote the page to {page}.")


@command(commands, "reparley augment $(reparley fetch sgd)/train -o augmented/")
def fetch(
    corpus: Annotated[
        str,
        Argument(
            metavar="CORPUS",
            help="sgd, multiwoz-2.1, multiwoz-2.2, multiwoz-2.4 or dstc11.",
            autocompletion=completion.corpora,
        ),
    ],
    mirror: Annotated[str | None, Option(metavar="URL", help="Use this in place of https://github.com.")] = None,
) -> None:
    """Download a public corpus into the cache, and print its folder."""
    from reparley.pipeline.fetch import release

    wanted = release(corpus)
    tell(f"{wanted.title}, from {wanted.home}", f"Licence: {wanted.licence}.")
    with progress_bar("Downloading", unit="bytes") as progress:
        folder = reparley.fetch(corpus, mirror=mirror, progress=progress)
    put(str(folder))
    tell(f"To augment it: reparley augment {folder / wanted.training} -o OUTPUT")


@command(commands, "reparley methods --json")
def methods(as_json: Json = False) -> None:
    """List the methods and their settings."""
    catalogue = reparley.list_methods()
    if as_json:
        put_json({"methods": [method._asdict() for method in catalogue]})
    else:
        put(*catalogue_lines(catalogue))
