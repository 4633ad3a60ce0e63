"""Dialogues on a terminal, with their spans highlighted and their labels beneath each turn."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TextIO

from rich.console import Console
from rich.text import Text

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue, Turn
from reparley.errors import ReparleyError, unknown
from reparley.formats.api import StrPath, reserve
from reparley.formats.wire import SUBMITTED, note
from reparley.pipeline.inputs import CorpusLike, as_corpus
from reparley.report.labels import label_lines
from reparley.report.page import page_path, write_page
from reparley.report.ratings import charts, with_predictions
from reparley.report.sample import Sample
from reparley.report.text import printable

_SPAN_STYLE = "bold underline cyan"
_SPEAKER_STYLES = {"user": "green", "system": "blue", "instructions": "magenta"}
_INDENT = " " * 11


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # Rich would end the caller's process


def show(
    corpus: CorpusLike,
    *,
    ids: str | Iterable[str] = (),
    limit: int | None = None,
    labels: bool = True,
    predictions: CorpusLike | None = None,
    file: TextIO | None = None,
    page: StrPath | None = None,
    force: bool = False,
) -> None:
    """Print dialogues. Where there is no colour, as in a pipe, spans are put in square brackets.

    Args:
        corpus: A corpus, a file or folder, or dialogues.
        ids: Print only these dialogues and their copies.
        limit: Print no more than this many.
        labels: Whether to print acts, changes of state, calls and ratings.
        predictions: What a `quality` or `nugget` model predicted, to draw beside the dialogues that it is for.
        file: Where to print; standard output if left out.
        page: Write this HTML page instead, with each copy beside its source.
        force: Whether to replace the page if it exists.
    """
    corpus, wanted = as_corpus(corpus), {ids} if isinstance(ids, str) else set(ids)
    inputs = corpus.inputs
    if predictions is not None:
        corpus, inputs = with_predictions(corpus, predicted := as_corpus(predictions)), (*inputs, *predicted.inputs)
    dialogues = islice(_pick(corpus, wanted) if wanted else corpus, limit)
    if page is not None:
        with reserve([page_path(page)], inputs, force=force) as (output,):
            sample = Sample()
            for dialogue in dialogues:
                sample.add(dialogue)
            sample.complete(corpus)
            write_page(output, corpus.inputs[0].resolve().name if corpus.inputs else "Dialogues", sample)
        return
    console = _Console(file=file, soft_wrap=True)
    brackets = console.color_system is None or console.no_color
    for dialogue in dialogues:
        console.print(Text("\n").join(_lines(dialogue, labels, brackets)), end="\n\n")


def _pick(corpus: Corpus, wanted: set[str]) -> Iterator[Dialogue]:
    missing, others = set(wanted), []
    for dialogue in corpus:
        if matches := wanted & {dialogue.id, dialogue.id.rpartition("~")[0]}:
            missing -= matches
            yield dialogue
        else:
            others.append(dialogue.id)
    if missing:
        raise ReparleyError(unknown("dialogue", min(missing), others))


def _lines(dialogue: Dialogue, labels: bool, brackets: bool) -> Iterator[Text]:
    notes = [", ".join(dialogue.domains), "held out" if dialogue.held_out else ""]
    if origin := dialogue.origin:
        notes.append(f"from {origin.source} by {', '.join(origin.methods)}, seed {origin.seed}")
    yield Text.assemble((printable(dialogue.id), "bold"), (printable("".join(f"  {n}" for n in notes if n)), "dim"))
    whole, *by_turn = charts(dialogue)
    for chart in whole if labels else ():
        yield Text(_INDENT + printable(chart.line()))
    if note(dialogue.extra, SUBMITTED):
        yield Text(f"{_INDENT}A submission has no text. To see both: reparley show INPUT --predictions THIS", "dim")
    for at, (turn, lines, drawn) in enumerate(zip(dialogue.turns, label_lines(dialogue), by_turn, strict=True)):
        speaker = (f"{turn.speaker:<6}", _SPEAKER_STYLES[turn.speaker])
        yield Text.assemble((f"{at:>3} ", "dim"), speaker, " ", _utterance(turn, brackets))
        for line in (*lines, *(chart.line() for chart in drawn)) if labels else ():
            yield Text(_INDENT + printable(line), "dim")


def _utterance(turn: Turn, brackets: bool) -> Text:
    """The text, cut at every edge of a span, since spans may nest or overlap."""
    spans = {(span.start, span.end) for span in turn.spans if 0 <= span.start < span.end <= len(turn.text)}
    text, done, depth = Text(), 0, 0
    for at, step in sorted([(start, 1) for start, _ in spans] + [(end, -1) for _, end in spans]):
        text.append(printable(turn.text[done:at]), _SPAN_STYLE if depth else None)
        if brackets:
            text.append("[" if step > 0 else "]")
        done, depth = at, depth + step
    return text.append(printable(turn.text[done:]))
