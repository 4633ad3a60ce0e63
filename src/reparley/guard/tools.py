"""The guard on a transcript whose values were replaced. It learns what changed by comparing the calls."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from reparley.dialogue.mentions import find_mentions
from reparley.dialogue.model import Call, Dialogue
from reparley.dialogue.source import Source
from reparley.dialogue.tools import leaves, parameters, violations
from reparley.dialogue.words import fold


class _Change(NamedTuple):
    """What one leaf of a call held, and what it holds now."""

    turn: int
    is_argument: bool
    slot: str
    old: Any
    new: Any


def reject_tools(source: Source, candidate: Dialogue) -> str | None:
    """Why a candidate's calls may be wrong where its source's were right, or None."""
    before = source.dialogue
    if _frame(before) != _frame(candidate):
        return "protected turn"
    schemas, changes = parameters(before), list[_Change]()
    for at, (turn, revised) in enumerate(zip(before.turns, candidate.turns, strict=True)):
        for was, now in zip(turn.calls, revised.calls, strict=True):
            if _shape(was) != _shape(now):
                return "call changed shape"
            schema = schemas.get(was.name) if was.arguments != now.arguments else None
            if schema and (broken := violations(now, schema)) and broken.keys() - violations(was, schema).keys():
                return "argument outside schema"
            pairs = zip(leaves((was.arguments, was.results)), leaves((now.arguments, now.results)), strict=True)
            changes += (_Change(at, old.path[0] == 0, old.slot, old.value, new.value) for old, new in pairs)
    return next(_broken_relations(changes), None) or next(_out_of_step(before, candidate, changes), None)


def _frame(dialogue: Dialogue) -> object:
    """All that must stay: the tools, the system prompts, and who speaks and calls what."""
    return dialogue.extra, [
        (turn.speaker, turn.text if turn.speaker == "instructions" else "", [call.name for call in turn.calls])
        for turn in dialogue.turns
    ]


def _shape(call: Call) -> object:
    """The names of the arguments, and the type of every leaf. A result's keys may be ids, and so may change."""
    arguments = [(leaf.path, _type(leaf.value)) for leaf in leaves(call.arguments)]
    return arguments, [_type(leaf.value) for leaf in leaves(call.results)]


def _type(value: Any) -> type:
    return float if type(value) is int else type(value)


def _broken_relations(changes: list[_Change]) -> Iterator[str]:
    asked = {(change.slot, change.old) for change in changes if change.is_argument}
    forward: dict[tuple[str, Any], Any] = {}
    for _, _, slot, old, new in changes:
        if (slot, old) in asked and forward.setdefault((slot, old), new) != new:
            yield "one value became two"
    if len({(slot, new) for (slot, _), new in forward.items()}) < len({(s, fold(str(old))) for s, old in forward}):
        yield "two values became one"


def _out_of_step(before: Dialogue, after: Dialogue, changes: list[_Change]) -> Iterator[str]:
    """Where the source says an argument, the copy says the new one, and no longer the old."""
    pairs = {(str(c.old), str(c.new)) for c in changes if c.is_argument and c.old != c.new}
    moved = sorted(pair for pair in pairs if len(pair[0]) > 2 or pair[0].isdecimal())  # `T` is not said in "don't"
    for was, now in zip(before.turns, after.turns, strict=True):
        for old, new in moved if was.speaker != "instructions" else ():
            if (said := find_mentions(was.text, old)) and was.text == now.text:
                yield "old value left behind"
            elif said and not find_mentions(now.text, new) and find_mentions(now.text, old):
                yield "value no longer spoken"
