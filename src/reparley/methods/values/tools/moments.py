"""Dates, weekdays and times of day. All of one kind move by the same step, so their order and gaps hold."""

import re
from collections.abc import Iterator

from reparley.dialogue.kinds import Kind
from reparley.dialogue.lexicon import word_set
from reparley.methods.values.tools.clocks import times
from reparley.methods.values.tools.days import dates, weekdays
from reparley.methods.values.tools.lore import Lore
from reparley.methods.values.tools.swaps import Claims, Swap
from reparley.methods.values.tools.transcript import Transcript
from reparley.methods.values.value import Value

_UNIX_TIME = re.compile(r"[12]\d{9}(?:\d{3})?(?:\.\d+)?")
"""In seconds or milliseconds."""
_NO_TIMES = word_set("id number phone mobile tel account code")


def moments(claims: Claims, lore: Lore) -> Iterator[Swap]:
    """The swaps of a transcript in which the user names a day or a time that a call then takes."""
    transcript = claims.transcript
    for swap in (dates(claims, lore) or weekdays(claims), times(claims, lore)):
        if swap and any(_is_asked(transcript, value) for value in swap.values):
            if not all(_is_founded(transcript, value) for value in swap.values):
                swap.values[0].keep("an argument is said in other words")
            if any(_UNIX_TIME.fullmatch(cell.text) and not cell.words & _NO_TIMES for cell in transcript.cells):
                swap.values[0].keep("a Unix time may stand for it")
            yield swap


def _is_asked(transcript: Transcript, value: Value) -> bool:
    return {"user", "argument"} <= {transcript.cells[mention.at].role for mention in value.mentions}


def _is_founded(transcript: Transcript, value: Value) -> bool:
    """An argument that nobody has said may rest on other words, unless it is an end that follows from a start."""
    first = transcript.cells[min(value.mentions).at] if value.mentions else None
    return first is None or first.role != "argument" or (value.kind is Kind.TIME and "end" in first.words)
