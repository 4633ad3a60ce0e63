"""From the model to SGD's frames. This runs for every turn written, so the usual case takes few calls."""

from reparley.dialogue.model import Act, Dialogue, Turn
from reparley.formats.multiwoz.acts import filler
from reparley.formats.multiwoz.names import spell_value
from reparley.formats.sgd.copies import write_copy
from reparley.formats.sgd.records import (
    NAME,
    NO_INTENT,
    Action,
    DialogueEntry,
    Frame,
    FrameState,
    ServiceCall,
    SlotEntry,
    TurnEntry,
)
from reparley.formats.wire import note


class _Frames(dict[str, Frame]):
    """A turn's frames by service, each made when first needed."""

    __slots__ = ()

    def __missing__(self, service: str) -> Frame:
        frame = self[service] = Frame(service, [], [])
        return frame


def write_dialogue(dialogue: Dialogue) -> DialogueEntry:
    turns = [_write_turn(turn) for turn in dialogue.turns]
    if numbering := note(dialogue.extra, "turn_id"):
        for index, turn in enumerate(turns):
            turn.turn_id = str(index) if numbering == "str" else index
    return DialogueEntry(dialogue.id, dialogue.domains, turns, dialogue.origin, unknown=note(dialogue.extra, NAME))


def _write_turn(turn: Turn) -> TurnEntry:
    frames, extra = _Frames(), turn.extra
    layouts = extra.get("frames", ()) if extra else ()
    for layout in layouts:
        frames[layout["service"]].unknown = layout.get(NAME)

    for state in turn.states:
        written = frames[state.domain].state = FrameState(state.intent or NO_INTENT, state.requested, state.values)
        if state.extra:
            written.active_intent = state.intent or state.extra.get("no_intent", NO_INTENT)
            written.unknown = state.extra.get(NAME)
    for act in turn.acts:
        if act.extra or act.canonical is None:
            frames[act.domain].actions += _write_unusual(act)
        else:
            frames[act.domain].actions.append(Action(act.name.upper(), act.slot, act.values, act.canonical))
    for span in turn.spans:
        slot = SlotEntry(span.slot, span.start, span.end, span.value)
        if span.extra:
            slot.unknown = span.extra.get(NAME)
        frames[span.domain].slots.append(slot)
    for call in turn.calls:
        frame = frames[call.domain]
        frame.service_results = call.results
        if not note(call.extra, "uncalled"):
            frame.service_call = ServiceCall(call.name, call.arguments, unknown=note(call.extra, NAME))

    for layout in layouts:
        for copy in layout.get("copies", ()):
            write_copy(copy, turn.states, frames[layout["service"]].slots)
    entry = TurnEntry("USER" if turn.speaker == "user" else "SYSTEM", turn.text, [*frames.values()])
    if extra:
        entry.turn_id, entry.unknown = extra.get("turn_id"), extra.get(NAME)
    return entry


def _write_unusual(act: Act) -> list[Action]:
    """The actions for an act that was not read from, or is not to be written as, two parallel lists."""
    extra = act.extra or {}
    name = extra["name"] if extra.get("name", "").lower() == act.name != "" else act.name.upper()
    unknown = extra.get(NAME)
    if "single" in extra:
        singles = [spell_value(value, extra.get("value")) for value in act.values] or [filler(act)]
        return [Action(name, act.slot, None, act.canonical, value, unknown=unknown) for value in singles]
    values = None if "valueless" in extra and not act.values else act.values
    canonical = act.values if act.canonical is None and "uncanonical" not in extra else act.canonical
    return [Action(name, act.slot, values, canonical, unknown=unknown)]
