"""The program and its demo. Commands reach the library through `reparley`'s lazy names, so `--help` loads none."""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option, Typer

import reparley
from reparley.cli import chat, dialogues, models, options, ratings, simulate, studies
from reparley.cli.declaring import command
from reparley.cli.options import Force
from reparley.cli.progress import model_work
from reparley.cli.terminal import FAULTS_FOUND, Commands, put, tell
from reparley.report.accounts import summary_lines, verdict

app = Typer(
    cls=Commands,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for job in (dialogues, models, simulate, chat, ratings, studies):
    app.add_typer(job.commands)


def _version(asked: bool) -> None:
    if asked:
        put(f"reparley {reparley.__version__}")
        raise Exit


@app.callback(epilog="\b\nExample:\n  reparley demo")
def root(
    _: Annotated[bool, Option("--version", callback=_version, is_eager=True, help="Print the version.")] = False,
) -> None:
    """Turn a few labelled dialogues into many whose labels are still right."""


@command(app, "reparley demo -o tour")
def demo(
    output: Annotated[Path, options.output("DIR", "Where to write.")] = Path("reparley-demo"),
    lift: Annotated[
        bool, Option("--lift", help="Instead, measure what a tracker gains on it, in about two minutes.")
    ] = False,
    force: Force = False,
) -> None:
    """Augment a small built-in corpus, and check the result."""
    if lift:
        _demo_lift(output, force)
        return
    done = reparley.run_demo(output, force=force)
    tell(f"Wrote the demo corpus to {done.original}, as SGD files. Its dialogues and labels are model-written.")
    tell(f"Ran: reparley augment {done.original} -o {done.augmented}", "")
    reparley.show(done.example, labels=False)
    tell(*summary_lines(done.summary), verdict(done.findings))
    tell("", f"To see the labels too: reparley show {done.augmented} --id {done.example[0].id}")
    raise Exit(FAULTS_FOUND if done.findings.faults else 0)


def _demo_lift(output: Path, force: bool) -> None:
    with model_work("Training", unit="share", resumes=studies.FROM_TRIALS) as progress:
        result = reparley.run_demo(output, lift=True, force=force, progress=progress)
    tell("Trained trackers on a third of the demo corpus, whose dialogues and labels are model-written.", "")
    studies.put_result(result)
    studies.tell_report(output / "lift")
    tell("On your own data: reparley lift state TRAIN --shots 10 -o DIR")
