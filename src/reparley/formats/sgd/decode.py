"""From SGD's frames to the model.

Frames are not kept: each label carries its service as its domain, and writing groups them again. A turn's
`extra` lists its frames only when that would not give them back.
"""

from typing import Any

from msgspec import ValidationError

from reparley.dialogue.model import Act, Call, Dialogue, Extra, Span, State, Turn
from reparley.formats.multiwoz.acts import read_values
from reparley.formats.sgd.copies import read_copy
from reparley.formats.sgd.records import NAME, NO_INTENT, Action, DialogueEntry, Frame, FrameState, TurnEntry
from reparley.formats.wire import Wire


def read_dialogue(entry: DialogueEntry) -> Dialogue:
    extra: dict[str, Any] = {NAME: entry.unknown}  # Present even if None: it marks the dialogue as SGD's own.
    if numbering := _numbering(entry.turns):
        extra["turn_id"] = numbering
    turns = tuple([_read_turn(turn, index, bool(numbering)) for index, turn in enumerate(entry.turns)])
    return Dialogue(entry.dialogue_id, turns, entry.services, origin=entry.reparley_origin, extra=extra)


def _numbering(turns: list[TurnEntry]) -> str:
    """The type of the turn ids, if they are just the turns' positions."""
    if turns and turns[0].turn_id is not None:
        for kind in (str, int):
            if all(turn.turn_id == kind(index) for index, turn in enumerate(turns)):
                return kind.__name__
    return ""


def _read_turn(entry: TurnEntry, index: int, numbered: bool) -> Turn:
    spans: list[Span] = []
    acts: list[Act] = []
    states: list[State] = []
    calls: list[Call] = []
    plain = True
    for frame in entry.frames:
        service = frame.service
        for action in frame.actions:
            acts.append(_read_action(action, service))  # noqa: PERF401 (a comprehension costs a call)
        for slot in frame.slots:
            if slot.start is None or slot.exclusive_end is None or slot.copy_from or type(slot.value) is tuple:
                plain = False
            else:
                spans.append(Span(slot.start, slot.exclusive_end, slot.slot, service, slot.value, _extra(slot)))  # type: ignore[arg-type]
        if frame.state:
            states.append(_read_state(frame.state, service))
        elif len(entry.frames) > 1 or not (frame.actions or frame.slots):
            plain = False
        if frame.service_call or frame.service_results is not None:
            calls.append(_read_call(frame))
        if frame.unknown:
            plain = False
    if len(entry.frames) > 1 and len({frame.service for frame in entry.frames}) < len(entry.frames):
        raise ValidationError(f"Two frames have the same service - at `$.turns[{index}].frames`")

    extra = _extra(entry)
    if not plain:
        extra = {**(extra or {}), "frames": [_layout(frame, states, index) for frame in entry.frames]}
    if entry.turn_id is not None and not numbered:
        extra = {**(extra or {}), "turn_id": entry.turn_id}
    return Turn(
        "user" if entry.speaker == "USER" else "system",
        entry.utterance,
        tuple(spans),
        tuple(acts),
        tuple(states),
        tuple(calls),
        extra=extra,
    )


def _extra(record: Wire) -> Extra:
    return {NAME: record.unknown} if record.unknown else None


def _layout(frame: Frame, states: list[State], index: int) -> dict[str, Any]:
    """What a frame has besides labels."""
    copies = []
    for position, slot in enumerate(frame.slots):
        offsets = (slot.start, slot.exclusive_end)
        if slot.copy_from and offsets == (None, None):
            copies.append(read_copy(slot, position, states))
        elif None in offsets or slot.copy_from or isinstance(slot.value, tuple):
            problem = "Expected either `start`, `exclusive_end` and at most one value, or `copy_from`"
            raise ValidationError(f"{problem} - at `$.turns[{index}]`, slot {slot.slot!r}")
    return {"service": frame.service, **(_extra(frame) or {}), **({"copies": copies} if copies else {})}


def _read_action(action: Action, service: str) -> Act:
    name, values = action.act.lower(), action.values
    usual = action.unknown is None and action.value is None and action.act == name.upper()
    if usual and values is not None and action.canonical_values is not None:
        return Act(name, service, action.slot, values, action.canonical_values)

    extra = _extra(action) or {}
    if action.act != name.upper():
        extra["name"] = action.act
    if action.value is not None and values is None:
        values, notes = read_values(action.value)
        extra |= {"single": True, **notes}
    elif action.value is not None:
        extra[NAME] = {**(action.unknown or {}), "value": action.value}
    elif values is None:
        extra["valueless"] = True
    if action.canonical_values is None:
        extra["uncanonical"] = True
    return Act(name, service, action.slot, values or (), action.canonical_values, extra)


def _read_state(state: FrameState, service: str) -> State:
    intent, extra = state.active_intent, _extra(state)
    if intent == NO_INTENT:
        intent = ""
    elif not intent:
        extra = {**(extra or {}), "no_intent": ""}
    return State(service, state.slot_values, intent, state.requested_slots, (), extra)


def _read_call(frame: Frame) -> Call:
    if (call := frame.service_call) is None:
        return Call("", frame.service, {}, frame.service_results, {"uncalled": True})
    return Call(call.method, frame.service, call.parameters, frame.service_results, _extra(call))
