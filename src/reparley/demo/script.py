"""The notation of the demo's dialogues: one line a turn, and a blank line between dialogues.

    U: A table for [four](party_size=4) in [Boston](city), please. | inform_intent ReserveTable
    S: Which day, and at what time? | request date time

`U` is the user and `S` the system. `[words](slot=canonical)` marks a value; the canonical value may be left
out when it equals the words. A user's marks are informed. The system's belong to the `offer`, `confirm` or
`inform` on that line, except `count`, which is an `inform_count`.

After the bar come the acts, with SGD's names, separated by semicolons. `inform_intent` also moves the
dialogue to that intent's domain. Two entries are instructions and not acts:

- `call`: the system calls the active intent with the values in the state.
- `carry city=to_city`: the state's `city` takes the value of `to_city` in the domain talked about before.

Lines that start with `#` are comments.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reparley.dialogue.model import Speaker

_MARK = re.compile(r"\[([^]]+)]\((\w+)(?:=([^)]+))?\)")
_SPEAKERS: dict[str, Speaker] = {"U": "user", "S": "system"}


class Mark(NamedTuple):
    """A value, and the words that speak it from `start` on."""

    slot: str
    spoken: str
    canonical: str
    start: int


class Line(NamedTuple):
    """One turn: its plain text, its values, and its acts with their arguments."""

    speaker: Speaker
    text: str
    marks: list[Mark]
    acts: dict[str, list[str]]


def parse(source: str) -> Iterator[list[Line]]:
    """The dialogues of one file."""
    for block in source.split("\n\n"):
        if lines := [_line(line) for line in block.splitlines() if line and not line.startswith("#")]:
            yield lines


def _line(source: str) -> Line:
    speaker, _, rest = source.partition(": ")
    marked, _, listed = rest.partition(" | ")
    text, marks, done = "", [], 0
    for match in _MARK.finditer(marked):
        spoken, slot, canonical = match.groups()
        text += marked[done : match.start()]
        marks.append(Mark(slot, spoken, canonical or spoken, len(text)))
        text += spoken
        done = match.end()
    acts = {words[0]: words[1:] for act in listed.split(";") if (words := act.split())}
    return Line(_SPEAKERS[speaker], text + marked[done:], marks, acts)
