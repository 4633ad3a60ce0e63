"""Dialogues on a terminal, with their spans highlighted and their labels beneath each turn."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TextIO

from rich.console import Console
from rich.text import Text

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Act, Call, Dialogue, Turn
from reparley.errors import ReparleyError, unknown
from reparley.pipeline.inputs import CorpusLike, as_corpus
from reparley.report.text import counted, printable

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
    file: TextIO | None = None,
) -> None:
    """Print dialogues. Where there is no colour, as in a pipe, spans are put in square brackets.

    Args:
        corpus: A corpus, a file or folder, or dialogues.
        ids: Print only these dialogues and their copies.
        limit: Print no more than this many.
        labels: Whether to print acts, changes of state and calls.
        file: Where to print; standard output if left out.
    """
    corpus, wanted = as_corpus(corpus), {ids} if isinstance(ids, str) else set(ids)
    console = _Console(file=file, soft_wrap=True)
    brackets = console.color_system is None or console.no_color
    for dialogue in islice(_pick(corpus, wanted) if wanted else corpus, limit):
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
    held: dict[str, dict[str, tuple[str, ...]]] = {}
    for at, turn in enumerate(dialogue.turns):
        speaker = (f"{turn.speaker:<6}", _SPEAKER_STYLES[turn.speaker])
        yield Text.assemble((f"{at:>3} ", "dim"), speaker, " ", _utterance(turn, brackets))
        for line in _labels(turn, held) if labels else ():
            yield Text(_INDENT + printable(line), "dim")
        held.update((state.domain, state.values) for state in turn.states)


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


def _labels(turn: Turn, held: dict[str, dict[str, tuple[str, ...]]]) -> Iterator[str]:
    if turn.intent:
        yield f"intent {turn.intent}"
    if turn.acts:
        yield f"acts   {' '.join(map(_act, turn.acts))}"
    elif turn.spans:
        yield "spans  " + ", ".join(f"{span.slot}={turn.text[span.start : span.end]}" for span in turn.spans)
    for state in turn.states:
        before = held.get(state.domain, {})
        changes = [f"{slot}={' | '.join(now)}" for slot, now in state.values.items() if now != before.get(slot)]
        changes += [f"{slot} unset" for slot in before if slot not in state.values]
        if changes:
            yield f"state  {state.domain}: {', '.join(changes)}"
    yield from (f"call   {_call(call)}" for call in turn.calls)


def _act(act: Act) -> str:
    about = "=".join(filter(None, (act.slot, " | ".join(act.values))))
    return f"{act.name}({about})" if about else act.name


def _call(call: Call) -> str:
    arguments = ", ".join(f"{slot}={value}" for slot, value in call.arguments.items())
    answer = "" if call.results is None else f": {counted(len(call.results), 'result')}"
    return f"{call.name}({arguments}){answer}"
