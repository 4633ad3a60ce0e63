"""The command that lets an agent talk to a simulated user."""

from contextlib import nullcontext
from itertools import islice
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

import reparley
from reparley.cli import options
from reparley.cli.declaring import command
from reparley.cli.progress import model_work
from reparley.cli.terminal import put, put_json, tell
from reparley.report.accounts import written_lines

commands = Typer()


@command(commands, "reparley simulate agent --goals test.json --show 10")
def simulate(
    *,
    model: options.SavedModel,
    goals: Annotated[
        Path | None, Option(metavar="PATH", help="Dialogues whose goals to take.  [default: the model's own]")
    ] = None,
    limit: options.Limit = None,
    show: Annotated[int, Option(metavar="N", min=0, help="Print the first N transcripts.")] = 3,
    judges: Annotated[
        Path | None, Option(metavar="MODEL", help="Take the frozen user and the scorers from this model.")
    ] = None,
    output: Annotated[Path | None, options.output("OUTPUT", "Write all the dialogues here.")] = None,
    running: options.Running,
    split: options.Split = None,
    read: options.Reader,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Let an agent serve a simulated user, and score the dialogues."""
    from reparley.formats.api import reserve, write_to
    from reparley.report.transcripts import simulation_lines, transcript_lines

    corpus = read(goals)
    split = split if corpus is None else options.chosen_split(corpus, split)
    inputs = [model, *filter(None, [judges]), *(corpus.inputs if corpus else ())]
    with reserve([output], inputs, force=force) if output else nullcontext([]) as places:
        with model_work("Simulating") as progress:
            settings = running.settings()
            result = reparley.simulate(
                model, corpus, split=split, count=limit, judges=judges, settings=settings, progress=progress
            )
        written = [write_to(place, result.dialogues) for place in places]
    if as_json:
        put_json(result.scores)
    else:
        put(*(line for dialogue in islice(result.dialogues, show) for line in transcript_lines(dialogue)))
        put(*simulation_lines(result.scores))
    if goals is None:
        tell("Note: these goals are of the data that the model was trained or stopped on; --goals gives others.")
    tell(*(line for each in written for line in written_lines(each)))
