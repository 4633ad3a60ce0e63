"""Dialogues as plain dicts, for Hugging Face `datasets`, pandas and the like.

    {"text": "Fly to Oslo", "intent": "book", "entities": [{"start": 7, "end": 11, "entity": "city"}]}
    {"turns": [{"speaker": "user", "text": "Fly to Oslo", ...}]}      the dialogue model, field for field
    {"messages": [{"role": "user", "content": "Fly to Oslo"}]}        a line of the `chat` format

Each comes back in the shape in which it went in, with an `id` and an `origin`.
"""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from reparley.dialogue.limits import NESTING
from reparley.dialogue.mentions import find_mentions
from reparley.dialogue.model import Act, Dialogue, Origin, Row, Span, Turn
from reparley.dialogue.tools import is_transcript
from reparley.errors import ReparleyError
from reparley.formats.chat.decode import Decoder, MalformedError
from reparley.formats.chat.encode import encode
from reparley.formats.utterances.marks import DETAILS
from reparley.formats.wire import note

_GIVEN = "dict"
"""The key of `extra` under which a simple example, and each of its spans, keeps what it was given as."""
_INTENT_KEYS = ("intent", "label")
_SLOT_KEYS = ("entity", "slot", "label", "type")
_ENTITY_KEYS = ("start", "end", "text", "value")
_OWN_KEYS = ("id", "origin", "text", "entities", *_INTENT_KEYS)


def from_dict(given: Mapping[str, Any], number: int) -> Dialogue:
    """The dialogue of a row, which is named by its number, from 0, if it has no id."""
    row: Row = _plain(given)
    id = str(number if row.get("id") is None else row["id"])
    try:
        origin = msgspec.convert(_without_nulls(row.get("origin")), Origin | None) if _has_origin(row) else None
        if row.get("turns") is not None:
            return msgspec.convert(_without_nulls(row) | {"id": id}, Dialogue)
        if row.get("messages") is not None:
            kept = {key: cell for key, cell in row.items() if key != "origin" or not _has_origin(row)}
            return replace(Decoder().decode(msgspec.json.encode(kept).decode(), id), origin=origin)
        if isinstance(row.get("text"), str):
            return Dialogue(id, (_utterance(row),), origin=origin, extra={_GIVEN: row})
    except MalformedError as error:
        raise ReparleyError(f"row {number}: {error.place}: {error.problem}") from None
    except (msgspec.ValidationError, TypeError) as error:
        raise ReparleyError(f"row {number}: {error}") from None
    has = f"its text is {row['text']!r}" if "text" in row else f"it has {', '.join(row) or 'no keys'}"
    raise ReparleyError(f"row {number}: a row needs a `text`, `turns` or `messages`; {has}")


def to_dict(dialogue: Dialogue) -> Row:
    """Every row of one shape has the same keys, as tables need."""
    origin = dialogue.origin and _plain(msgspec.structs.asdict(dialogue.origin))
    given, turns = note(dialogue.extra, _GIVEN), dialogue.turns
    if given is None and len(turns) == 1 and turns[0].intent and not (turns[0].states or turns[0].calls):
        given = {"text": turns[0].text, "intent": turns[0].intent, "entities": []}
    if given is not None and len(turns) == 1:
        row = _example(turns[0], given)
    elif is_transcript(dialogue):
        row = msgspec.json.decode(msgspec.json.encode(encode(dialogue)))
    else:
        row = _plain(msgspec.to_builtins(msgspec.structs.asdict(dialogue)))
    return row | {"id": dialogue.id} | ({"origin": origin} if _has_origin(row) else {})


def _has_origin(row: Row) -> bool:
    """Whether `origin` is free for a copy's origin, and is not a column of the user's, such as a city."""
    return isinstance(row.get("origin"), dict | None)


def _plain(value: Any, level: int = 0) -> Any:
    """With lists for arrays and tuples, Python's numbers for NumPy's, and None for what pandas calls missing."""
    if level >= NESTING and isinstance(value, Mapping | list | tuple):
        raise RecursionError
    if isinstance(value, Mapping):
        return {key: _plain(item, level + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item, level + 1) for item in value]
    if hasattr(value, "tolist"):
        return _plain(value.tolist(), level)
    return None if isinstance(value, float) and value != value else value


def _without_nulls(value: Any) -> Any:
    """Arrow gives every dict of a column the keys of all the others, as nulls."""
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return [_without_nulls(item) for item in value] if isinstance(value, list) else value


def _utterance(row: Row) -> Turn:
    text, entities = row["text"], msgspec.convert(row.get("entities") or [], list[Row | tuple[int, int, str]])
    spans, meant = [], []
    for entity in entities:
        span, value = _span(text, entity)
        spans.append(span)
        meant.append((span.slot, text[span.start : span.end], value))
    renamed = {slot for slot, said, value in meant if said != value}
    acts = [Act("inform", "", slot, (said,), (value,)) for slot, said, value in meant if slot in renamed]
    intent = next((str(row[key]) for key in _INTENT_KEYS if row.get(key) is not None), "")
    return Turn("user", text, tuple(spans), tuple(acts), intent=intent)


def _span(text: str, entity: Row | tuple[int, int, str]) -> tuple[Span, str]:
    """A span, and the value that it stands for."""
    if isinstance(entity, tuple):
        return Span(*entity, extra={_GIVEN: None}), text[entity[0] : entity[1]]
    slot_key = next((key for key in _SLOT_KEYS if isinstance(entity.get(key), str)), None)
    start, end = entity.get("start"), entity.get("end")
    if slot_key is None or not isinstance(start, int) or not isinstance(end, int):
        raise msgspec.ValidationError(f"an entity needs a whole `start` and `end`, and an `entity`: {entity}")
    said, value, claimed = text[start:end], entity.get("value"), entity.get("text")
    value = said if value is None else str(value)
    if any(start < high and low < end and (low < start or end < high) for low, high in find_mentions(text, value)):
        claimed, value = value, said  # The offsets miss the value, which is a fault and not a synonym.
    details = {
        key: cell for key, cell in entity.items() if key not in (*_ENTITY_KEYS, slot_key) and cell is not None
    }
    extra = {_GIVEN: entity} | ({DETAILS: details} if details else {})
    return Span(start, end, entity[slot_key], value=claimed, extra=extra), value


def _example(turn: Turn, given: Row) -> Row:
    row = {
        key: None if key not in _OWN_KEYS and _is_stale(cell, given["text"], turn.text) else cell
        for key, cell in given.items()
    }
    entities = [_entity(turn, span) for span in turn.spans]
    return row | {"text": turn.text} | ({"entities": entities} if "entities" in given else {})


def _is_stale(cell: object, old: str, new: str) -> bool:
    """Whether another column describes a text that has changed: tokens, tags, or a value that is no longer said."""
    if old == new:
        return False
    if isinstance(cell, bool) or not isinstance(cell, str | int | float):
        return isinstance(cell, list | dict)
    return bool(find_mentions(old, str(cell)) and not find_mentions(new, str(cell)))


def _entity(turn: Turn, span: Span) -> Row | list[int | str]:
    said = turn.text[span.start : span.end]
    blank = {"start": 0, "end": 0, "entity": span.slot, "value": said, **note(span.extra, DETAILS, {})}
    if (given := note(span.extra, _GIVEN, blank)) is None:
        return [span.start, span.end, span.slot]
    acts = (act for act in turn.acts if act.slot == span.slot and act.values == (said,))
    value: Any = next((act.canonical[0] for act in acts if act.canonical), span.value or said)
    if isinstance(old := given.get("value"), int | float):
        value = old if str(old) == value else int(value) if value.isdecimal() else value
    now = {"start": span.start, "end": span.end, "text": span.value or said, "value": value}
    return {key: cell if cell is None else now.get(key, cell) for key, cell in given.items()}
