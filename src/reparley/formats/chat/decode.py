"""One line of a chat file as a dialogue. A tool's answer joins the call that it answers.

A turn that is more than a role and a text keeps its message in `extra`, as the pattern by which it is written back.
"""

from typing import Any

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from reparley.dialogue.model import Call, Dialogue, Row, Speaker, Turn
from reparley.dialogue.tools import ASIDE, CHAT, MEDIA, leaves
from reparley.errors import unknown
from reparley.formats import nesting
from reparley.formats.chat import inner

ROLES: dict[Speaker, str] = {"user": "user", "system": "assistant", "instructions": "system"}
ANSWERS = "answers"
"""In a turn's `extra`: the messages that answer its calls, in their order, each with the number of its call."""

_SPEAKERS = {role: speaker for speaker, role in ROLES.items()}
_ANSWERING = ("tool", "function")
_UNTOUCHED = ("developer", *_ANSWERING)
_KNOWN_KEYS = frozenset({"role", "content", "tool_calls", "function_call", "weight", "tool_call_id"})
_MOST_TOOLSETS = 64

_RECORD = msgspec.json.Decoder(dict[str, Raw])
_MESSAGES = msgspec.json.Decoder(list[dict[str, Any]])
_TOOLS = msgspec.json.Decoder(list[dict[str, Any]] | None)


class MalformedError(Exception):
    """Valid JSON that is not a transcript."""

    def __init__(self, problem: str, place: str) -> None:
        super().__init__(problem, place)
        self.problem, self.place = problem, place


class Decoder:
    """Decodes lines. Tool definitions, which repeat on every line, are decoded once and shared."""

    def __init__(self) -> None:
        self._toolsets: dict[bytes, Any] = {}

    def decode(self, line: str, name: str) -> Dialogue:
        record: Row = _RECORD.decode(line)
        if "messages" not in record:
            raise MalformedError("a transcript needs a list of `messages`", "the record")
        for key, raw in record.items():
            try:
                if key in ("tools", "functions"):
                    record[key] = self._tools(bytes(raw))
                    continue
                nesting.check(bytes(raw), above=1)
                if key == "messages":
                    messages, record[key] = _MESSAGES.decode(raw), None
                else:
                    record[key] = inner.decode(raw)
            except msgspec.ValidationError:
                raise MalformedError("expected a list of objects", key) from None
        if not messages:
            raise MalformedError("the list is empty", "messages")
        own = record.get("id")
        return Dialogue(str(own) if isinstance(own, str | int) else name, _turns(messages), extra={CHAT: record})

    def _tools(self, raw: bytes) -> Any:
        if (tools := self._toolsets.get(raw)) is None:
            if len(self._toolsets) == _MOST_TOOLSETS:
                self._toolsets.clear()
            nesting.check(raw, above=1)
            tools = self._toolsets[raw] = _TOOLS.decode(raw)
        return tools


def _turns(messages: list[Row]) -> tuple[Turn, ...]:
    turns: list[Turn] = []
    for at, message in enumerate(messages):
        role, content = message.get("role"), message.get("content")
        try:
            if type(role) is not str:
                raise MalformedError("a message needs a `role`", "")
            if len(message) == 2 and type(content) is str and role in _SPEAKERS:
                turns.append(Turn(_SPEAKERS[role], content))
            elif role in _ANSWERING and turns and (answered := _answered(turns[-1], message)):
                turns[-1] = answered
            else:
                turns.append(_turn(role, message))
        except MalformedError as error:
            raise MalformedError(error.problem, f"messages[{at}]{error.place}") from None
    return tuple(turns)


def _turn(role: str, message: Row) -> Turn:
    """An answer to no call is kept as instructions are: whole, and with every value in it left alone."""
    if role not in _SPEAKERS and role not in _UNTOUCHED:
        raise MalformedError(unknown("role", role, (*_SPEAKERS, *_UNTOUCHED)), "")
    extra: Row = {CHAT: message}
    text, aside = _text(message, extra), []
    if not _KNOWN_KEYS.issuperset(message):
        aside = _strings([value for key, value in message.items() if key not in _KNOWN_KEYS])
    calls = []
    for function in functions(message):
        written = function.get("arguments")
        arguments = inner.loads(written) if isinstance(written, str) else written
        if not isinstance(arguments, dict):
            aside += _strings(written)
            arguments = {}
        calls.append(Call(function["name"], function["name"], arguments))
    if aside:
        extra[ASIDE] = aside
    return Turn(_SPEAKERS.get(role, "instructions"), text, calls=tuple(calls), extra=extra)


def functions(message: Row) -> list[Row]:
    """The name and arguments of each call that a message makes, in the present way and then in the older."""
    calls = message.get("tool_calls") or []
    if not isinstance(calls, list):
        raise MalformedError("expected a list of calls", ".tool_calls")
    found = [call.get("function", call) if isinstance(call, dict) else call for call in calls]
    if message.get("function_call"):
        found.append(message["function_call"])
    for function in found:
        if not (isinstance(function, dict) and isinstance(function.get("name"), str)):
            raise MalformedError("a call needs a function with a `name`", "")
    return found


def _text(message: Row, extra: Row) -> str:
    content = message.get("content")
    if isinstance(content, str) or content is None:
        return content or ""
    if not isinstance(content, list):
        raise MalformedError("expected text or a list of parts", ".content")
    if len(texts := inner.texts(content)) < len(content):
        extra[MEDIA] = True
    return "\n".join(texts)


def _strings(value: Any) -> list[str]:
    return [leaf.value for leaf in leaves(value) if isinstance(leaf.value, str)]


def _answered(turn: Turn, message: Row) -> Turn | None:
    """The turn with this answer on the call that awaits it, if it has such a call."""
    if not turn.calls or turn.extra is None:
        return None
    listed, wanted = turn.extra[CHAT].get("tool_calls") or (), message.get("tool_call_id")
    for n, call in enumerate(turn.calls):
        own = listed[n].get("id") if n < len(listed) else None
        fits = own == wanted if own and wanted else message.get("name") in (None, call.name)
        if fits and call.results is None and (rows := inner.rows(message.get("content"))) is not None:
            turn.extra.setdefault(ANSWERS, []).append([n, message])
            answered = Call(call.name, call.domain, call.arguments, rows)
            return replace(turn, calls=(*turn.calls[:n], answered, *turn.calls[n + 1 :]))
    return None
