"""Values marked in the text, as Rasa writes them.

    [Oslo](city)    [NYC](city:New York)    [LA]{"entity": "city", "role": "from", "value": "Los Angeles"}
    [Rome][{"entity": "city"}, {"entity": "place"}]

There is no escaping, so some texts cannot be marked at all.
"""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any

import msgspec

from reparley.dialogue import limits
from reparley.dialogue.model import Act, Extra, Span, Turn
from reparley.formats import jsonfile, nesting
from reparley.formats.wire import note

DETAILS = "entity"
"""The key in a span's `extra` of its role, its group and whatever else its mark says."""

Canonical = Mapping[tuple[str, str], str]
"""(slot, spoken form in lower case) → the value that it stands for."""

_SAID = re.compile(r"\[([^\]]++)\]?")
_LABEL = (
    r"\(([^:)]++)(?::([^)]++))?\)|(\{[^}]++\}|\[\s*+\{.*?\}\s*+\])"
    r"|(?P<unclosed>\([^:)]++(?::[^)]++)?|\{[^}]++|\[\s*+(?=\{).*\{)"
)
"""A slot and its value, or JSON. No label of the same kind that starts inside an unclosed one is closed either."""
_LINK = r"\w+://|www\.|mailto:|[/#]"
RASA = re.compile(_LABEL)
SPARING_LINKS = re.compile(rf"(?!\((?:{_LINK}))(?:{_LABEL})")
"""For text that may have Markdown links in it."""


class MarkError(ValueError):
    """A mark that cannot be read, or a turn that cannot be marked."""


def read(marked: str, intent: str = "", syntax: re.Pattern[str] = RASA, extra: Extra = None) -> Turn:
    """A user's turn. Where a mark gives a canonical value, an `inform` act holds it."""
    if len(marked) > limits.TURN_LENGTH:
        raise MarkError(limits.TOO_LONG)
    text, done, spans, meant = "", 0, [], {}
    for brackets, label in _marks(marked, syntax):
        said, (slot, value, described, _) = brackets[1], label.groups()
        text += marked[done : brackets.start()] + said
        start, end, done = len(text) - len(said), len(text), label.end()
        if not (described or value):
            spans.append(Span(start, end, slot))
            continue
        for name, canonical, details in _entities(described) if described else [(slot, value, None)]:
            if canonical and canonical != said:
                meant[len(spans)] = canonical
            spans.append(Span(start, end, name, extra=details and {DETAILS: details}))
    text += marked[done:]
    acts = tuple(_informs(text, spans, meant)) if meant else ()
    return Turn("user", text, tuple(spans), acts, (), (), intent, (), None, extra)


def _marks(marked: str, syntax: re.Pattern[str]) -> Iterator[tuple[re.Match[str], re.Match[str]]]:
    """The two halves of each mark. One pattern for both would take quadratic time over brackets left open."""
    at, unclosed = 0, dict[str, int]()
    while brackets := _SAID.search(marked, at):
        at = brackets.end()
        kind = marked[at : at + 1]
        if at < unclosed.get(kind, 0) or not (label := syntax.match(marked, at)):
            continue
        if label["unclosed"]:
            unclosed[kind] = label.end()
        else:
            yield brackets, label
            at = label.end()


def _informs(text: str, spans: list[Span], meant: dict[int, str]) -> Iterator[Act]:
    """An act for every span of a slot that has a canonical value, since spans are checked against its acts."""
    slots = {spans[at].slot for at in meant}
    for at, span in enumerate(spans):
        if span.slot in slots:
            said = text[span.start : span.end]
            yield Act("inform", "", span.slot, (said,), (meant.get(at, said),))


def write(turn: Turn, known: Canonical, syntax: re.Pattern[str] = RASA) -> str:
    """A turn's text with its spans marked, or `MarkError` if that would read back as something else."""
    spans = sorted(turn.spans, key=_range)
    stated = {
        (act.slot, form): value
        for act in turn.acts
        for form, value in zip(act.values, act.canonical or (), strict=False)
    }
    marked, done = "", 0
    for (start, end), alike in groupby(spans, key=_range):
        said = turn.text[start:end]
        marked += f"{turn.text[done:start]}[{said}]{_label([_entity(span, said, stated, known) for span in alike])}"
        done = end
    marked += turn.text[done:]
    again = read(marked, syntax=syntax)
    if again.text != turn.text or list(map(_place, again.spans)) != list(map(_place, spans)):
        raise MarkError("brackets in the text or overlapping spans cannot be written as marks")
    return marked


def _entities(described: str) -> list[tuple[str, str | None, dict[str, Any] | None]]:
    try:
        content = msgspec.json.decode(described)
        nesting.check(described.encode())
    except RecursionError:
        raise MarkError(f"a mark is {limits.TOO_DEEP}") from None
    except jsonfile.FAULTS:
        shown = described if described.isprintable() else repr(described)  # a no-break space would not show
        raise MarkError(f'the mark {shown} is not JSON, such as {{"entity": "city"}}') from None
    found = []
    for entity in content if isinstance(content, list) else [content]:
        if not isinstance(entity, dict) or not isinstance(slot := entity.pop("entity", None), str):
            raise MarkError(f'the mark {described} names no "entity"')
        value = entity.pop("value", None)
        found.append((slot, None if value is None else str(value), entity or None))
    return found


def _entity(span: Span, said: str, stated: Mapping[tuple[str, str], str], known: Canonical) -> dict[str, Any]:
    entity = {"entity": span.slot, **note(span.extra, DETAILS, {})}
    value = stated.get((span.slot, said), said)
    if value == said:
        value = known.get((span.slot, said.lower()), said)
    return entity if value == said else entity | {"value": value}


def _label(entities: list[dict[str, Any]]) -> str:
    first, *others = entities
    if others:
        return json.dumps(entities, ensure_ascii=False)
    if len(first) == 1 and not {":", ")"} & {*first["entity"]} and not re.match(_LINK, first["entity"]):
        return f"({first['entity']})"
    return json.dumps(first, ensure_ascii=False)


def _range(span: Span) -> tuple[int, int]:
    return span.start, span.end


def _place(span: Span) -> tuple[int, int, str]:
    return span.start, span.end, span.slot
