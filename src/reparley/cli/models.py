"""The commands that train a model, run it, and score what it predicts."""

from pathlib import Path
from shlex import join
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

import reparley
from reparley.cli import options
from reparley.cli.declaring import command
from reparley.cli.options import Force, Input, Json, Output, Reader, Seed
from reparley.cli.progress import Meter, model_work, watched
from reparley.cli.terminal import put, put_json, tell
from reparley.errors import ReparleyError
from reparley.report.accounts import written_lines

if TYPE_CHECKING:
    from reparley.training.card import Card

commands = Typer()

_FROM_CHECKPOINT = "from the last checkpoint; one is saved every minute"


@command(commands, "reparley train state train/ -o tracker --recipe default --dev dev/")
def train(
    *,
    task: options.Task,
    source: Input,
    output: options.ModelOutput,
    recipe: Annotated[str | None, options.recipe("no copies")] = None,
    only: options.Only = None,
    copies: options.EpochCopies = None,
    training: options.Training,
    stages: options.Stages = None,
    dev: options.Dev = None,
    seed: Seed = 0,
    read: Reader,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Train a model on labelled dialogues."""
    with model_work("Training", resumes=_FROM_CHECKPOINT) as progress:
        trained = reparley.train(
            task,
            read(source),
            output,
            recipe=options.narrowed(recipe, only),
            copies=copies,
            dev=read(dev),
            seed=seed,
            force=force,
            progress=progress,
            **training.keywords(stages=stages),
        )
    then = ["predict", str(output), "TEST", "-o", "predictions"]
    if stage := trained.network.missing:
        then = ["train", task, "TRAIN", "--start", str(output), "--stages", stage, "-o", "NEW"]
    _announce(trained.card, output, progress, as_json, *then)


@command(commands, "reparley predict tracker test/ -o predictions")
def predict(
    *,
    model: options.SavedModel,
    source: Input,
    output: Output,
    stages: options.Stages = None,
    running: options.Running,
    split: options.Split = None,
    read: Reader,
    to: options.To = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Label dialogues with a trained model."""
    from reparley.tasks import find_task
    from reparley.tasks.splits import part
    from reparley.training.card import read_trained_card

    task = find_task(read_trained_card(model).task)
    corpus = part(whole := read(source), options.chosen_split(whole, split))
    if not task.fits(format := to or task.submission or corpus.format):
        raise ReparleyError(
            f"the {format} format has no room for {task.name} predictions; write them --to reparley"
        )
    with model_work("Predicting") as progress:
        predicted = reparley.predict(model, corpus, split="all", settings=running.settings(stages=stages))
        written = reparley.write(watched(predicted, progress, as_many_as=corpus), output, to, force=force)
    tell(*written_lines(written), *(f"Note: {remark}" for remark in task.remarks(corpus)))
    if any(map(task.is_labelled, corpus)):
        scoring = ["reparley", "score", task.name, str(source), str(output), *(("--split", split) if split else ())]
        tell(f"To score them: {join(scoring)}")
    if as_json:
        put_json(written._asdict() | {"path": str(written.path)})


@command(commands, "reparley score state test/ predictions --domain hotel")
def score(
    *,
    task: options.Task,
    gold: Annotated[Path, Argument(metavar="GOLD", help="The dialogues with their true labels.")],
    predictions: Annotated[Path, Argument(metavar="PREDICTIONS", help="The same ones with predicted labels.")],
    domains: options.Domains = None,
    split: options.Split = None,
    meteor: Annotated[bool, Option("--meteor", help="For knowledge: add METEOR 1.5, which needs Java.")] = False,
    train: Annotated[
        Path | None, Option(metavar="PATH", help="For quality and nugget: fit the constant baselines on these.")
    ] = None,
    booked: Annotated[
        Path | None, Option(metavar="FILE", help="For agent: the standard evaluation's booking flags.")
    ] = None,
    read: Reader,
    as_json: Json = False,
) -> None:
    """Compare predictions with the true labels."""
    from reparley.report.outcomes import score_lines
    from reparley.tasks import find_task

    truth, predicted = read(gold), reparley.read(predictions, read.format)
    split, taught = options.chosen_split(truth, split), read(train)
    scores = reparley.score(
        task, truth, predicted, domains=domains or (), split=split, meteor=meteor, train=taught, booked=booked
    )
    if not any(map((job := find_task(task)).is_labelled, predicted)):
        tell(f"Note: {predictions} has no {job.needs}, so these are the scores of predicting nothing.")
    if as_json:
        put_json(scores | {"definition": job.definition(scores)})
    else:
        put(*score_lines(task, scores))


@command(commands, "reparley pretrain train/ -o adapted --domain-corpus chats/")
def pretrain(
    *,
    source: Annotated[Path, Argument(metavar="INPUT", help="Dialogues, or a .txt file with an utterance a line.")],
    output: options.ModelOutput,
    domain_corpus: Annotated[
        Path | None, Option(metavar="PATH", help="Other conversations, to adapt to before INPUT.")
    ] = None,
    objective: Annotated[str, Option(metavar="span|token", help="Hide runs of words, or single tokens.")] = "span",
    fitting: options.Fitting,
    seed: Seed = 0,
    read: Reader,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Adapt a pretrained network to the text of dialogues."""
    with model_work("Pretraining", resumes=_FROM_CHECKPOINT) as progress:
        card = reparley.pretrain(
            _text(source, read),
            output,
            domain=domain_corpus,
            objective=objective,
            settings=fitting.settings(),
            seed=seed,
            force=force,
            progress=progress,
        )
    _announce(card, output, progress, as_json, "train", "TASK", "TRAIN", "-o", "MODEL", "--base", str(output))


def _text(path: Path, read: Reader) -> "Path | reparley.Corpus":
    """What to pretrain on, which need not be in any format: it may be lines of text."""
    from reparley.formats import unpacking
    from reparley.formats.unlabelled import read_unlabelled

    if read.format:
        return read(path)
    if read.encoding:
        context = unpacking.declaring(path, read.encoding)
        return unpacking.read_in(context, context.run(read_unlabelled, path))
    return path


def _announce(card: "Card", output: Path, progress: Meter, as_json: bool, *next_command: str) -> None:
    """Say what a training made. Its first update tells whether it went on from a checkpoint."""
    from msgspec import to_builtins

    from reparley.report.outcomes import card_lines

    resumed = card.steps if progress.first is None else max(0, progress.first - 1)
    tell(*card_lines(card, resumed), f"Wrote the model to {output}.", f"Next: {join(['reparley', *next_command])}")
    if as_json:
        put_json(to_builtins(card) | {"path": str(output), "resumed_from": resumed})
