"""Typed records for other people's JSON that lose nothing.

A record with exactly the declared keys is decoded and encoded by msgspec alone. Any other takes a slower
path, on which its unknown keys, and the optional ones that it lacks, are noted in `unknown` and put back
on writing.
"""

from functools import cache
from typing import Any, ClassVar, TypeVar, get_args, get_origin

import msgspec
from msgspec import Struct, field
from msgspec.structs import fields, replace

from reparley.dialogue.model import Extra, Record

T = TypeVar("T")
R = TypeVar("R", bound=Record)

SUBMITTED = "submitted"
"""In a dialogue's `extra`: it was read from a submission, which lacks the user's text."""
UNKNOWN = "~unknown~"
_ABSENT = "~absent~"
_MARK = msgspec.json.encode(UNKNOWN)


class Wire(Struct, kw_only=True, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    """A JSON object as a format spells it."""

    OPTIONAL: ClassVar[dict[str, Any]] = {}
    """Keys that are always written unless the source lacked them, and what their absence means."""

    unknown: Extra = field(default=None, name=UNKNOWN)


def decode(data: bytes | msgspec.Raw, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(data, type=shape)
    except msgspec.ValidationError:
        return msgspec.convert(_gather(msgspec.json.decode(data), shape), shape)


def encode(value: object) -> bytes:
    data = msgspec.json.encode(value)
    return msgspec.json.encode(_scatter(msgspec.json.decode(data))) if _is_marked(data) else data


def _is_marked(data: bytes) -> bool:
    """`_MARK in data`, but many times quicker, since its tilde is rare and one byte is found at memory's speed."""
    at = data.find(b"~")
    while at > 0 and not data.startswith(_MARK, at - 1):
        at = data.find(b"~", at + 1)
    return at > 0


def noted(record: R, **notes: Any) -> R:
    """A part of the model with more in its `extra`."""
    return replace(record, extra={**(getattr(record, "extra") or {}), **notes})  # noqa: B009


def note(extra: Extra, key: str, default: Any = None) -> Any:
    """One entry of an `extra`."""
    return extra.get(key, default) if extra else default


@cache
def _keys(shape: type[Wire]) -> dict[str, Any]:
    return {field.encode_name: field.type for field in fields(shape) if field.name != "unknown"}


@cache
def _record(shape: Any) -> type[Wire] | None:
    """The record that a type is, or has among its arguments."""
    if get_origin(shape) is None:
        return shape if isinstance(shape, type) and issubclass(shape, Wire) else None
    return next(filter(None, map(_record, get_args(shape))), None)


def _gather(value: Any, shape: Any) -> Any:
    """Reshape plain JSON so that each record has just the declared keys."""
    if (record := _record(shape)) is None:
        return value
    if get_origin(shape) is list:
        return [_gather(item, record) for item in value] if isinstance(value, list) else value
    if not isinstance(value, dict):
        return value
    if get_origin(shape) is dict:
        return {key: _gather(item, record) for key, item in value.items()}
    keys = _keys(record)
    known = {key: _gather(item, keys[key]) for key, item in value.items() if key in keys}
    unknown = {key: item for key, item in value.items() if key not in keys}
    if absent := {key: empty for key, empty in record.OPTIONAL.items() if key not in value}:
        unknown[_ABSENT] = absent
    return {**absent, **known, UNKNOWN: unknown or None}


def _scatter(value: Any) -> Any:
    """Undo `_gather`. A key that the source lacked stays if it has since been given content."""
    if isinstance(value, list):
        return [_scatter(item) for item in value]
    if not isinstance(value, dict):
        return value
    unknown = value.pop(UNKNOWN, None) or {}
    absent = unknown.pop(_ABSENT, {})
    kept = {key: _scatter(item) for key, item in value.items() if key not in absent or item != absent[key]}
    return kept | unknown
