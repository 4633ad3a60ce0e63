"""The commands. They reach the library through `reparley`'s lazy names, so `--help` loads none of it."""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option, Typer

import reparley
from reparley.cli.options import Encoding, Force, From, Input, Json, Output
from reparley.cli.terminal import FAULTS_FOUND, Commands, progress_bar, put, put_json, tell
from reparley.report.accounts import catalogue_lines, fault_line, summary_lines, verdict, written_lines

app = Typer(
    cls=Commands,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def _version(asked: bool) -> None:
    if asked:
        put(f"reparley {reparley.__version__}")
        raise Exit


@app.callback(epilog="Start with: reparley demo")
def root(
    _: Annotated[bool, Option("--version", callback=_version, is_eager=True, help="Print the version.")] = False,
) -> None:
    """Turn a few labelled dialogues into many whose labels are still right."""


@app.command(epilog="Example: reparley demo -o tour")
def demo(
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="Where to write.")] = Path(
        "reparley-demo"
    ),
    force: Force = False,
) -> None:
    """Augment a small built-in corpus, and check the result."""
    done = reparley.run_demo(output, force=force)
    tell(f"Wrote the demo corpus to {done.original}, as SGD files. Its dialogues and labels are model-written.")
    tell(f"Ran: reparley augment {done.original} -o {done.augmented}", "")
    reparley.show(done.example, labels=False)
    tell(*summary_lines(done.summary), verdict(done.findings))
    tell("", f"To see the labels too: reparley show {done.augmented} --id {done.example[0].id}")
    raise Exit(FAULTS_FOUND if done.findings.faults else 0)


@app.command(epilog="Example: reparley augment train/ -o augmented/ --copies 8")
def augment(
    source: Input,
    output: Output,
    copies: Annotated[int, Option(metavar="N", help="New dialogues for each source.")] = 4,
    recipe: Annotated[
        str | None, Option(metavar="NAME|FILE", help="The methods and their settings.  [default: default]")
    ] = None,
    only: Annotated[list[str] | None, Option(metavar="METHOD,...", help="Run just these methods.")] = None,
    values: Annotated[Path | None, Option(metavar="FILE", help="Your own values: JSON, YAML or CSV.")] = None,
    seed: Annotated[int, Option(metavar="S", help="The same seed gives the same copies.")] = 0,
    no_originals: Annotated[
        bool, Option("--no-originals", help="Leave out the dialogues that are copied.")
    ] = False,
    from_format: From = None,
    encoding: Encoding = None,
    to: Annotated[str | None, Option(metavar="FORMAT", help="The output's format, if not the input's.")] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Write new dialogues whose labels are still right."""
    with progress_bar() as progress:
        corpus = reparley.augment(
            reparley.read(source, from_format, encoding=encoding),
            copies=copies,
            recipe=recipe,
            only=",".join(only) if only else None,
            values=values,
            seed=seed,
            originals=not no_originals,
            progress=progress,
        )
        written = reparley.write(corpus, output, to, force=force)
    tell(*summary_lines(corpus.summary), *written_lines(written))
    if as_json:
        put_json(corpus.summary.as_dict())


@app.command(epilog="Example: reparley check train/ --json")
def check(source: Input, from_format: From = None, encoding: Encoding = None, as_json: Json = False) -> None:
    """List wrong labels, and exit with 1 if there are any."""
    findings = reparley.check(reparley.read(source, from_format, encoding=encoding))
    if as_json:
        put_json(findings.as_dict())
    else:
        put(*map(fault_line, findings.faults))
    tell(verdict(findings))
    raise Exit(FAULTS_FOUND if findings.faults else 0)


@app.command(epilog="Example: reparley convert train/ -o train.jsonl --to reparley")
def convert(
    source: Input,
    output: Output,
    to: Annotated[str, Option(metavar="FORMAT", help="The output's format.")],
    from_format: From = None,
    encoding: Encoding = None,
    force: Force = False,
) -> None:
    """Write dialogues in another format."""
    tell(*written_lines(reparley.convert(source, output, to, format=from_format, encoding=encoding, force=force)))


@app.command(epilog="Example: reparley show augmented/ --id 1_00000")
def show(
    source: Input,
    ids: Annotated[
        list[str] | None, Option("--id", metavar="ID", help="Only this dialogue and its copies. May be repeated.")
    ] = None,
    limit: Annotated[int | None, Option("--limit", "-n", metavar="N", min=1, help="At most this many.")] = None,
    no_labels: Annotated[bool, Option("--no-labels", help="Leave out acts, states and calls.")] = False,
    from_format: From = None,
    encoding: Encoding = None,
) -> None:
    """Print dialogues with their spans, acts and states."""
    reparley.show(
        reparley.read(source, from_format, encoding=encoding), ids=ids or (), limit=limit, labels=not no_labels
    )


@app.command(epilog="Example: reparley methods --json")
def methods(as_json: Json = False) -> None:
    """List the methods and their settings."""
    catalogue = reparley.list_methods()
    if as_json:
        put_json({"methods": [method._asdict() for method in catalogue]})
    else:
        put(*catalogue_lines(catalogue))
