"""A dialogue as an SGD file spells it, with the keys that MultiWOZ 2.2 adds."""

from typing import Any, ClassVar, Literal

from reparley.dialogue.model import Origin, Row
from reparley.formats.wire import Wire

NAME = "sgd"
"""The key of an `extra` under which unknown fields are kept."""

NO_INTENT = "NONE"


class Action(Wire):
    OPTIONAL: ClassVar[dict[str, Any]] = {"slot": ""}

    act: str
    slot: str
    values: tuple[str, ...] | None = None
    canonical_values: tuple[str, ...] | None = None
    value: str | None = None
    """In place of the two lists, in a repackaging of MultiWOZ 2.2."""


class SlotEntry(Wire):
    """A span; or, with `copy_from` and no offsets, a value carried over from another slot."""

    slot: str
    start: int | None = None
    exclusive_end: int | None = None
    value: str | tuple[str, ...] | None = None
    copy_from: str | None = None


class FrameState(Wire):
    OPTIONAL: ClassVar[dict[str, Any]] = {"active_intent": NO_INTENT, "requested_slots": [], "slot_values": {}}

    active_intent: str
    requested_slots: tuple[str, ...]
    slot_values: dict[str, tuple[str, ...]]


class ServiceCall(Wire):
    OPTIONAL: ClassVar[dict[str, Any]] = {"parameters": {}}

    method: str
    parameters: Row


class Frame(Wire):
    OPTIONAL: ClassVar[dict[str, Any]] = {"actions": [], "slots": []}

    service: str
    actions: list[Action]
    slots: list[SlotEntry]
    state: FrameState | None = None
    service_call: ServiceCall | None = None
    service_results: tuple[Row, ...] | None = None


class TurnEntry(Wire):
    OPTIONAL: ClassVar[dict[str, Any]] = {"frames": []}

    speaker: Literal["USER", "SYSTEM"]
    utterance: str
    frames: list[Frame]
    turn_id: str | int | None = None


class DialogueEntry(Wire):
    OPTIONAL: ClassVar[dict[str, Any]] = {"services": []}

    dialogue_id: str
    services: tuple[str, ...]
    turns: list[TurnEntry]
    reparley_origin: Origin | None = None
