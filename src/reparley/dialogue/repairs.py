"""The repairs that a dialogue itself leaves no doubt about. They change labels, never text."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from reparley.dialogue.excuses import real_faults
from reparley.dialogue.faults import Fault, expected_values, held_forms, same_value
from reparley.dialogue.labels import Label
from reparley.dialogue.mentions import find_mentions
from reparley.dialogue.model import Dialogue, Span, Turn
from reparley.dialogue.revision import Revision, revise
from reparley.dialogue.source import Source
from reparley.dialogue.spoken.times import clock, read_time
from reparley.dialogue.words import fold, sentences

_DISTINCTIVE = 4
"""A shorter value, such as "2", may be in a text by chance, so its span moves only if it touches it already."""
_DOUBT = re.compile(r"\b(?:or|not|without|instead)\b|n't|^(?!.*\b(?:[cw]ould|can|may|will) (?:you|i|we)\b).*\?")
"""A choice, a denial, or a question that is no request: "Does it have 4 stars?" states no wish."""


class Repair(NamedTuple):
    """A mended dialogue, and what was done to it."""

    dialogue: Dialogue
    done: str


def repair(source: Source) -> tuple[Source, list[tuple[Fault, str]]]:
    """The dialogue with every safe repair, and the fault that each was for. None may bring a new fault."""
    made: list[tuple[Fault, str]] = []
    for fault in real_faults(source):
        mend = _MENDS.get(fault.kind)
        if mend and fault in source.faults and (attempt := mend(source, fault)):
            mended = Source(attempt.dialogue, source.schema)
            if set(_places(real_faults(mended))) < set(_places(real_faults(source))):
                source = mended
                made.append((fault, attempt.done))
    return source, made


def _places(faults: Sequence[Fault]) -> list[tuple[int | None, str, str]]:
    return [fault[:3] for fault in faults]


def _move_span(source: Source, fault: Fault) -> Repair | None:
    """To the one place where the text has its value."""
    if not isinstance(span := fault.about, Span) or fault.turn is None:
        return None
    turn = source.dialogue.turns[fault.turn]
    others = [other for other in turn.spans if other is not span]
    free = {
        (start, end, value)
        for value in expected_values(turn, span)
        for start, end in find_mentions(turn.text, value)
        if not any(start < other.end and other.start < end for other in others)
    }
    touched = {found for found in free if found[0] < span.end and span.start < found[1]}
    if len(places := touched or {found for found in free if len(found[2]) >= _DISTINCTIVE}) != 1:
        return None
    start, end, _ = places.pop()
    spans = tuple(replace(span, start=start, end=end) if each is span else each for each in turn.spans)
    turns = list(source.dialogue.turns)
    turns[fault.turn] = replace(turn, spans=spans)
    done = f"moved it to {turn.text[start:end]!r} at [{start}, {end})"
    return Repair(replace(source.dialogue, turns=tuple(turns)), done)


def _complete_value(source: Source, fault: Fault) -> Repair | None:
    """The span is right, and the value that it and its act record has lost its last letter."""
    if not isinstance(span := fault.about, Span) or fault.turn is None or span.value is None:
        return None
    said, cut = source.dialogue.turns[fault.turn].text[span.start : span.end], (span.domain, span.slot, span.value)
    in_state = any(label.holder == "state" and label[2:5] == cut for label in source.labels)
    if in_state or " " not in span.value or said[:-1] != span.value or not said[-2:].isalpha():
        return None
    return Repair(revise(source.dialogue, Revision(labels={cut: said}))[0], f"completed the value to {said!r}")


def _respell(source: Source, fault: Fault) -> Repair | None:
    """As the schema spells the same value."""
    if not isinstance(label := fault.about, Label):
        return None
    allowed = source.schema[label.domain].slots[label.slot].values
    if len(spellings := [value for value in allowed if fold(value) and same_value(label.value, value)]) != 1:
        return None
    revision = Revision(labels={(label.domain, label.slot, label.value): spellings[0]})
    return Repair(revise(source.dialogue, revision)[0], f"spelt it {spellings[0]!r}")


def _catch_up(source: Source, fault: Fault) -> Repair | None:
    """The user says a value, an act records it, and the state takes it up only at the user's next turn."""
    if not isinstance(label := fault.about, Label) or not _is_stated(source.dialogue, label):
        return None
    following = next((turn for turn in source.dialogue.turns[label.turn + 1 :] if turn.speaker == "user"), None)
    forms = following and held_forms(following, label.domain, label.slot)
    if not following or not forms or not any(same_value(label.value, form) for form in forms):
        return None
    if any(find_mentions(following.text, form) for form in forms):  # It may have become a wish only then.
        return None
    mended = _with_value(source.dialogue, label, forms, [label.turn])
    return Repair(mended, f"set it to {forms[0]!r}, as the next state has it")


def _correct_time(source: Source, fault: Fault) -> Repair | None:
    """The state has a time that nobody ever says, where the user has just given another for that slot."""
    if not isinstance(label := fault.about, Label) or not read_time(label.value):
        return None
    turns = source.dialogue.turns
    told = [
        other.about
        for other in source.faults
        if other[:2] == (label.turn, "state-disagrees") and isinstance(other.about, Label)
        if other.about[2:4] == label[2:4] and _is_stated(source.dialogue, other.about)
    ]
    if not told or len(read_time(told[0].value)) != 1 or any(find_mentions(t.text, label.value) for t in turns):
        return None
    wrong = [at for at, turn in enumerate(turns) if held_forms(turn, label.domain, label.slot) == (label.value,)]
    time = clock(read_time(told[0].value)[0])
    return Repair(_with_value(source.dialogue, label, (time,), wrong), f"set it to {time!r}, which the user says")


def _is_stated(dialogue: Dialogue, label: Label) -> bool:
    told = sentences(dialogue.turns[label.turn].text)
    return any(find_mentions(said, label.value) and not _DOUBT.search(said.lower()) for said in told)


def _with_value(dialogue: Dialogue, label: Label, forms: tuple[str, ...], turns: Sequence[int]) -> Dialogue:
    def updated(turn: Turn) -> Turn:
        states = (
            replace(state, values={**state.values, label.slot: forms}) if state.domain == label.domain else state
            for state in turn.states
        )
        return replace(turn, states=tuple(states))

    return replace(dialogue, turns=tuple(updated(t) if at in turns else t for at, t in enumerate(dialogue.turns)))


_MENDS: dict[str, Callable[[Source, Fault], Repair | None]] = {
    "span-out-of-range": _move_span,
    "span-mismatch": lambda source, fault: _move_span(source, fault) or _complete_value(source, fault),
    "value-outside-schema": _respell,
    "state-lacks-value": _catch_up,
    "state-disagrees": _catch_up,
    "value-not-spoken": _correct_time,
}
