"""A dialogue as ConvLab's unified format spells it, with the keys that its best-known corpora add."""

from typing import Any, ClassVar, Literal

from msgspec import UNSET, field

from reparley.dialogue.model import Origin, Row
from reparley.formats.wire import Wire

NAME = "convlab"
"""The key of an `extra` under which unknown fields are kept."""

Form = dict[str, dict[str, str]]
"""Domain → slot → value, which is empty when unset."""


class ActEntry(Wire):
    intent: str
    domain: str
    slot: str
    value: str | None = None
    start: int | None = None
    end: int | None = None


class Acts(Wire):
    OPTIONAL: ClassVar[dict[str, Any]] = {"categorical": [], "non-categorical": [], "binary": []}

    categorical: list[ActEntry]
    non_categorical: list[ActEntry] = field(name="non-categorical")
    binary: list[ActEntry]


class ServiceCall(Wire):
    method: str
    parameters: Row


class TurnEntry(Wire):
    speaker: Literal["user", "system"]
    utterance: str
    utt_idx: int | None = None
    dialogue_acts: Acts | None = None
    state: Form | None = None
    active_intent: dict[str, str] | None = None
    requested_slots: dict[str, tuple[str, ...]] | None = None
    service_call: dict[str, ServiceCall] | None = None
    db_query: dict[str, Row] | None = None
    db_results: dict[str, tuple[Row, ...]] | None = None
    booked: dict[str, tuple[Row, ...]] | None = None
    user_state: Any = UNSET


class GoalEntry(Wire):
    OPTIONAL: ClassVar[dict[str, Any]] = {"description": "", "inform": {}, "request": {}}

    description: str
    inform: Form
    request: Form


class DialogueEntry(Wire, kw_only=True):
    dataset: str | None = None
    data_split: str | None = None
    dialogue_id: str
    original_id: Any = UNSET
    domains: tuple[str, ...] | None = None
    goal: GoalEntry | None = None
    finished: Any = UNSET
    type: Any = UNSET
    user_state_init: Any = UNSET
    user_state_final: Any = UNSET
    turns: list[TurnEntry]
    reparley_origin: Origin | None = None


ASIDES = ("original_id", "finished", "type", "user_state_init", "user_state_final")
"""Keys that are declared only because that makes reading fast, and are kept as unknown ones are."""
