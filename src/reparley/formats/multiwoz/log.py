"""One dialogue of `data.json`: a goal, and a log in which the user and the system take turns."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from msgspec import ValidationError
from msgspec.structs import replace

from reparley.dialogue.model import Dialogue, Goal, Origin, State, Turn
from reparley.formats.multiwoz import metadata
from reparley.formats.multiwoz.acts import DialogAct, SpanInfo, read_acts, write_acts
from reparley.formats.multiwoz.booking import resolve_bookings
from reparley.formats.multiwoz.goal import read_goal, write_goal
from reparley.formats.multiwoz.metadata import Section
from reparley.formats.multiwoz.tokens import read_spans, write_spans
from reparley.formats.spellings import spoken_first
from reparley.formats.wire import Wire, note

_NAME = "multiwoz"
"""The key of an `extra` under which unknown fields are kept."""


class Entry(Wire):
    OPTIONAL: ClassVar[dict[str, Any]] = {"metadata": {}, "dialog_act": {}, "span_info": []}

    text: str
    metadata: dict[str, Section]
    dialog_act: DialogAct | str
    """A string such as "No Annotation" stands for no acts."""
    span_info: list[SpanInfo]


class Log(Wire):
    OPTIONAL: ClassVar[dict[str, Any]] = {"goal": {}}

    goal: dict[str, Any]
    log: list[Entry]
    reparley_origin: Origin | None = None


def read_dialogue(id: str, log: Log) -> Dialogue:
    turns: list[Turn] = []
    filled: set[str] = set()
    all_spans = read_spans([(entry.text, entry.span_info) for entry in log.log])
    for index, (entry, spans) in enumerate(zip(log.log, all_spans, strict=True)):
        extra: dict[str, Any] = {_NAME: entry.unknown} if entry.unknown else {}
        if index % 2:
            states, extra["blank"] = metadata.read_states(entry.metadata, filled)
            turns[-1] = replace(turns[-1], states=states)
        elif entry.metadata:
            problem = "A user's turn has metadata, which belongs on system turns; is a turn missing?"
            raise ValidationError(f"{problem} - at `$.log[{index}]`")
        if isinstance(entry.dialog_act, str):
            extra["no_acts"] = entry.dialog_act
        acts = () if isinstance(entry.dialog_act, str) else read_acts(entry.dialog_act)
        turns.append(Turn("system" if index % 2 else "user", entry.text, spans, acts, extra=extra or None))
    goal = read_goal(log.goal)
    used = [target.domain for target in goal.targets] + [state.domain for turn in turns for state in turn.states]
    return Dialogue(
        id,
        resolve_bookings(turns),
        tuple(dict.fromkeys(used)),
        goal,
        origin=log.reparley_origin,
        extra={_NAME: log.unknown} if log.unknown else None,
    )


def write_dialogue(dialogue: Dialogue) -> Log:
    entries = []
    latest: dict[str, State] = {}
    fresh: dict[str, State] = {}
    native = any(note(turn.extra, "blank") is not None for turn in dialogue.turns)
    for turn in _alternating((dialogue if native else spoken_first(dialogue)).turns):
        fresh |= {state.domain.lower(): state for state in turn.states}
        filled = {}
        if turn.speaker == "system":
            latest |= fresh
            blank = note(turn.extra, "blank")
            blank = (
                metadata.with_room(metadata.BLANK, latest) if blank is None else metadata.with_room(blank, fresh)
            )
            filled, fresh = metadata.write_states(latest, blank), {}
        acts = write_acts(turn.acts, abbreviate=True) or note(turn.extra, "no_acts", {})
        entries.append(Entry(turn.text, filled, acts, write_spans(turn), unknown=note(turn.extra, _NAME)))
    goal = write_goal(dialogue.goal or Goal())
    return Log(goal, entries, dialogue.origin, unknown=note(dialogue.extra, _NAME))


def _alternating(turns: Sequence[Turn]) -> Iterator[Turn]:
    """Speakers are told by position, and a state needs a system turn: empty turns fill the gaps."""
    previous = Turn("system", "")
    for turn in turns:
        if turn.speaker == "instructions":
            continue
        if turn.speaker == previous.speaker:
            yield Turn("system" if turn.speaker == "user" else "user", "")
        yield (previous := turn)
    if previous.speaker == "user" and previous.states:
        yield Turn("system", "")
