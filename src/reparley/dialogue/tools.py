"""Transcripts: dialogues with no labels but their tool calls, whose arguments are nested, typed JSON."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec

from reparley.dialogue.model import Call, Dialogue, Row

CHAT = "chat"
"""The key of `extra` under which a transcript, and each of its turns and calls, keeps its record."""
ASIDE = "aside"
"""The key of `extra` under which a turn keeps text that no method can edit, such as the model's reasoning."""
MEDIA = "media"
"""The key of `extra` that marks a turn with a picture, a sound or a file, which may show any value."""
SPOKEN = "spoken"
"""The column of `--values` that tells how people say a row's first value: "Bank of America" for `BAC`."""

Path = tuple[str | int, ...]


class Leaf(NamedTuple):
    """A string, number, boolean or null, and where it lies in a JSON value."""

    path: Path
    value: Any

    @property
    def slot(self) -> str:
        """The nearest key above it."""
        return next((step for step in reversed(self.path) if isinstance(step, str)), "")


def is_transcript(dialogue: Dialogue) -> bool:
    return dialogue.extra is not None and CHAT in dialogue.extra


def leaves(value: Any, path: Path = ()) -> Iterator[Leaf]:
    """In the order in which they are written."""
    if isinstance(value, dict | list | tuple):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, (*path, step))
    else:
        yield Leaf(path, value)


def parameters(dialogue: Dialogue) -> dict[str, Row]:
    """The JSON Schema of each tool that a transcript defines."""
    record = (dialogue.extra or {}).get(CHAT) or {}
    found = {}
    for tool in (*(record.get("tools") or ()), *(record.get("functions") or ())):
        function = tool.get("function", tool)
        if isinstance(function, dict) and isinstance(name := function.get("name"), str):
            found[name] = schema if isinstance(schema := function.get("parameters"), dict) else {}
    return found


def schema_at(schema: Row, path: Path) -> Row:
    """What a tool's schema says of one argument, with local references followed and alternatives merged."""
    found = _flat(schema, schema)
    for step in path:
        inner = found.get("items") if isinstance(step, int) else found.get("properties")
        found = _flat(inner.get(step) if isinstance(step, str) and isinstance(inner, dict) else inner, schema)
    return found


def _flat(schema: Any, root: Row, depth: int = 0) -> Row:
    if not isinstance(schema, dict) or depth > 8:
        return {}
    merged: Row = {}
    if isinstance(reference := schema.get("$ref"), str) and reference.startswith("#/"):
        target: Any = root
        for step in reference.split("/")[1:]:
            target = target.get(step) if isinstance(target, dict) else None
        merged |= _flat(target, root, depth + 1)
    for key in ("anyOf", "oneOf", "allOf"):
        for option in reversed(schema[key]) if isinstance(schema.get(key), list) else ():
            merged |= _flat(option, root, depth + 1)
    return merged | schema


def violations(call: Call, schema: Row) -> dict[tuple[Path, str], str]:
    """How a call's arguments break their schema: (path, keyword) → message."""
    try:
        errors = list(_validator(msgspec.json.encode(schema)).iter_errors(call.arguments))
    except Exception as error:  # the library documents no narrower failure for a schema that is itself invalid
        return {((), "schema"): f"its schema cannot be applied ({str(error).splitlines()[0]})"}
    return {(tuple(error.path), str(error.validator)): error.message for error in errors}


@lru_cache(maxsize=1 << 9)
def _validator(schema: bytes) -> Any:
    from jsonschema import Draft202012Validator, FormatChecker, validators  # slow to import
    from referencing import Registry

    decoded = msgspec.json.decode(schema)
    validator = validators.validator_for(decoded, Draft202012Validator)
    return validator(decoded, format_checker=FormatChecker(), registry=Registry())  # so no `$ref` is fetched


def call_faults(dialogue: Dialogue) -> Iterator[tuple[int, str, str]]:
    """The turn, kind and message of each call that the transcript's own tools would refuse."""
    schemas = parameters(dialogue)
    for at, turn in enumerate(dialogue.turns if schemas else ()):
        for call in turn.calls:
            if call.name not in schemas:
                yield at, "unknown-tool", f"{call.name} is called, and is not among the tools"
                continue
            for (path, _), message in violations(call, schemas[call.name]).items():
                yield at, "argument-outside-schema", f"{'.'.join(map(str, (call.name, *path)))}: {message}"
