"""A dialogue as one line of a chat file: each message as it was read, with the text and values that it now has."""

import json
from collections.abc import Iterator
from itertools import count

from reparley.dialogue.model import Call, Dialogue, Row, Turn
from reparley.dialogue.tools import CHAT
from reparley.formats.chat import inner
from reparley.formats.chat.decode import ANSWERS, ROLES, functions
from reparley.formats.wire import note


def encode(dialogue: Dialogue) -> Row:
    ids = (f"call_{n}" for n in count(1))
    messages = [message for turn in dialogue.turns for message in _messages(turn, ids)]
    record: Row = note(dialogue.extra, CHAT, {}) | {"messages": messages}
    if isinstance(record.get("id"), str | int) and str(record["id"]) != dialogue.id:
        record["id"] = dialogue.id
    return record


def _messages(turn: Turn, ids: Iterator[str]) -> Iterator[Row]:
    pattern = note(turn.extra, CHAT)
    if pattern is None or len(functions(pattern)) != len(turn.calls):
        yield from _afresh(turn, ids)
        return
    message, content = dict(pattern), pattern.get("content")
    if isinstance(content, list):
        message["content"] = inner.with_text(content, turn.text)
    elif content or turn.text:
        message["content"] = turn.text
    if listed := pattern.get("tool_calls"):
        message["tool_calls"] = [
            entry | {"function": _function(entry["function"], call)}
            if "function" in entry
            else _function(entry, call)
            for entry, call in zip(listed, turn.calls, strict=False)
        ]
    if pattern.get("function_call"):
        message["function_call"] = _function(pattern["function_call"], turn.calls[-1])
    yield message
    for n, answer in note(turn.extra, ANSWERS, ()):
        yield answer | {"content": inner.with_rows(answer["content"], turn.calls[n].results or ())}


def _function(pattern: Row, call: Call) -> Row:
    """Arguments that could not be read, or that the call never had, stay as they were written."""
    written = pattern.get("arguments")
    if not call.arguments:
        return pattern | {"name": call.name}
    arguments = inner.dumps(call.arguments, written) if isinstance(written, str) else call.arguments
    return pattern | {"name": call.name, "arguments": arguments}


def _afresh(turn: Turn, ids: Iterator[str]) -> Iterator[Row]:
    """In other formats a turn reports what its calls found, so the calls and their answers come first."""
    calls = {next(ids): call for call in turn.calls}
    if calls:
        yield {
            "role": "assistant",
            "tool_calls": [
                {"id": key, "type": "function", "function": {"name": call.name, "arguments": _json(call.arguments)}}
                for key, call in calls.items()
            ],
        }
    for key, call in calls.items():
        if call.results is not None or turn.text:
            yield {"role": "tool", "tool_call_id": key, "content": _json(call.results or [])}
    if turn.text or not calls:
        yield {"role": ROLES[turn.speaker], "content": turn.text}


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
