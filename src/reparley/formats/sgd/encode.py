"""From the model to SGD's frames. This runs for every turn written, so the usual case takes few calls."""

from msgspec import Raw
from msgspec.structs import replace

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
from reparley.formats.wire import encode, note

_REMEMBERED = 512
"""Turns."""


class _Frames(dict[str, Frame]):
    """A turn's frames by service, each made when first needed."""

    __slots__ = ()

    def __missing__(self, service: str) -> Frame:
        frame = self[service] = Frame(service, [], [])
        return frame


class Encoder:
    """Makes dialogues into entries. A copy follows its source, and the labels that they share are encoded once."""

    def __init__(self) -> None:
        # By the identity of a recent turn, and of its spans or acts. It is kept, so nothing else can have that.
        self._entries: dict[int, tuple[Turn, TurnEntry]] = {}
        self._frames: dict[int, tuple[Turn, Raw]] = {}

    def entry(self, dialogue: Dialogue) -> DialogueEntry:
        if len(entries := self._entries) > _REMEMBERED:
            entries.clear()
            self._frames.clear()
        turns = [(entries.get(id(turn)) or self._add(turn))[1] for turn in dialogue.turns]
        if numbering := note(dialogue.extra, "turn_id"):
            turns = [replace(turn, turn_id=str(at) if numbering == "str" else at) for at, turn in enumerate(turns)]
        unknown = note(dialogue.extra, NAME)
        return DialogueEntry(dialogue.id, dialogue.domains, turns, dialogue.origin, unknown=unknown)

    def _add(self, turn: Turn) -> tuple[Turn, TurnEntry]:
        known = self._frames.get(key := id(turn.spans or turn.acts))
        if not (known and turn.spans is known[0].spans and turn.rewords(known[0])):
            known = self._frames[key] = turn, Raw(encode(_write_frames(turn)))
        entry = TurnEntry("USER" if turn.speaker == "user" else "SYSTEM", turn.text, known[1])  # type: ignore[arg-type]
        if turn.extra:
            entry.turn_id, entry.unknown = turn.extra.get("turn_id"), turn.extra.get(NAME)
        added = self._entries[id(turn)] = turn, entry
        return added


def _write_frames(turn: Turn) -> list[Frame]:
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
    return [*frames.values()]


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
