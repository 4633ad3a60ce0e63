"""The command that talks to a model."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

import reparley
from reparley.cli import options
from reparley.cli.terminal import put, put_json, tell

commands = Typer()

_AFRESH = "/new"


@commands.command(epilog="Example: reparley chat responder --knowledge my-reviews/knowledge.json")
def chat(
    model: options.SavedModel,
    knowledge: Annotated[
        Path | None, Option(metavar="FILE", help="Reviews and FAQs to answer from.  [default: the model's own]")
    ] = None,
    stages: options.Stages = None,
    changes: options.Set = None,
    as_json: Annotated[bool, Option("--json", help="Print each reply as one line of JSON.")] = False,
) -> None:
    """Talk to an agent, or to a knowledge model, which shows the snippets behind each answer."""
    from msgspec import to_builtins

    talk = reparley.chat(model, knowledge, settings=options.settings(None, None, changes, stages))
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
