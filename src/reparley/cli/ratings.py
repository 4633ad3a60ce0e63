"""The command that puts a quality model to work."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

import reparley
from reparley.cli import options
from reparley.cli.declaring import command
from reparley.cli.options import Force, Input, Json, Reader, To
from reparley.cli.progress import model_work
from reparley.cli.terminal import put, put_json, tell
from reparley.report.accounts import written_lines

commands = Typer()


@command(commands, "reparley rank judge augmented/ --best 0.8 --keep-originals -o kept/")
def rank(
    *,
    model: options.SavedModel,
    source: Input,
    output: Annotated[Path | None, options.output("OUTPUT", "Write the kept dialogues, and list none.")] = None,
    criterion: Annotated[
        str | None, Option(metavar="NAME", help="What to rank by.  [default: all, averaged]")
    ] = None,
    best: Annotated[float | None, options.share("Keep this share, such as 0.8, of the best.")] = None,
    worst: Annotated[float | None, options.share("Keep this share of the worst.")] = None,
    at_least: Annotated[
        float | None, Option(metavar="RATING", help="Keep those that are rated this or more.")
    ] = None,
    keep_originals: Annotated[
        bool, Option("--keep-originals", help="Make the cut among augmented copies only.")
    ] = False,
    read: Reader,
    to: To = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Order dialogues by a quality model, or keep the best."""
    from reparley.formats.api import reserve, write_to
    from reparley.report.ratings import ranking_table

    corpus = read(source)
    with reserve([output], [*corpus.inputs, model], force=force) if output else nullcontext([]) as outputs:
        with model_work("Rating") as progress:
            ranking = reparley.rank(
                model,
                corpus,
                criterion=criterion,
                best=best,
                worst=worst,
                at_least=at_least,
                keep_originals=keep_originals,
                progress=progress,
            )
        written = [
            write_to(one, ranking.kept, to, keep_ids=True)._replace(path=output or Path()) for one in outputs
        ]
    kept = [dialogue for dialogue in ranking.dialogues if dialogue.kept]
    if as_json:
        put_json({"dialogues": [dialogue._asdict() for dialogue in ranking.dialogues], "kept": len(kept)})
    elif not output:
        put(*ranking_table(kept).lines())
    tell(
        f"Kept {len(kept):,} of {len(ranking.dialogues):,}.", *(line for w in written for line in written_lines(w))
    )
