"""The command that talks to a model."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

import reparley
from reparley.cli import options
from reparley.cli.declaring import command
from reparley.cli.terminal import put, put_json, tell

commands = Typer()

_AFRESH = "/new"


@command(commands, "reparley chat responder --knowledge my-reviews/knowledge.json")
def chat(
    *,
    model: options.SavedModel,
    knowledge: Annotated[
        Path | None, Option(metavar="FILE", help="Reviews and FAQs to answer from.  [default: the model's own]")
    ] = None,
    stages: options.Stages = None,
    running: options.Running,
    as_json: options.Json = False,
) -> None:
    """Talk to an agent, or to a model that answers from reviews."""
    from msgspec import to_builtins

    talk = reparley.chat(model, knowledge, settings=running.settings(stages=stages))
    names = [subject.name for subject in talk.knowledge.knowledge[:2] if subject.name]
    tell(*(f"Note: {note}" for note in talk.notes))
    if tables := talk.knowledge.database:
        invitation = f"Say what you are looking for ({', '.join(tables)}). Bookings are made up"
    else:
        invitation = f"Ask about a place{f', such as {names[0]}' if names else ''}"
    tell(f"{invitation}. {_AFRESH} starts afresh, and Ctrl-D ends.")
    for line in _lines():
        if line == _AFRESH:
            talk.history.clear()
            continue
        reply = talk.say(line)
        if as_json:
            sources = [
                to_builtins(each.citation) | {"name": each.name, "text": each.text} for each in reply.sources
            ]
            put_json(
                {"text": reply.text, "sources": sources} | ({} if reply.state is None else {"state": reply.state})
            )
        else:
            put(*_shown(reply))


def _lines() -> Iterator[str]:
    while True:
        if sys.stdin.isatty():
            print("> ", end="", file=sys.stderr, flush=True)
        if not (line := sys.stdin.buffer.readline()):
            return
        if text := line.decode(sys.stdin.encoding, "replace").strip():
            yield text


def _shown(reply: "reparley.Reply") -> Iterator[str]:
    if reply.text is None:
        yield "(That asks nothing of reviews or FAQs.)"
    elif reply.text:
        yield reply.text
    for cited, name, text in reply.sources:
        yield f"  [{name}, {cited.kind} {cited.document}] {' '.join(text.split())}"
