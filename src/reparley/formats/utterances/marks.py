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

_MARK = r"\[([^\]]++)\](?:\(%s([^:)]++)(?::([^)]++))?\)|(\{[^}]++\}|\[\s*\{.*?\}\s*\]))"
_LINK = r"\w+://|www\.|mailto:|[/#]"
RASA = re.compile(_MARK % "")
SPARING_LINKS = re.compile(_MARK % f"(?!{_LINK})")
"""For text that may have Markdown links in it."""


class MarkError(ValueError):
    """A mark that cannot be read, or a turn that cannot be marked."""


def read(marked: str, intent: str = "", syntax: re.Pattern[str] = RASA, extra: Extra = None) -> Turn:
    """A user's turn. Where a mark gives a canonical value, an `inform` act holds it."""
    if len(marked) > limits.TURN_LENGTH:
        raise MarkError(limits.TOO_LONG)
    pieces = iter(syntax.split(marked))
    text, spans, meant = next(pieces), [], {}
    for said, slot, value, described, following in zip(pieces, pieces, pieces, pieces, pieces, strict=False):
        start, end = len(text), len(text) + len(said)
        text = f"{text}{said}{following}"
        if not (described or value):
            spans.append(Span(start, end, slot))
            continue
        for name, canonical, details in _entities(described) if described else [(slot, value, None)]:
            if canonical and canonical != said:
                meant[len(spans)] = canonical
            spans.append(Span(start, end, name, extra=details and {DETAILS: details}))
    acts = tuple(_informs(text, spans, meant)) if meant else ()
    return Turn("user", text, tuple(spans), acts, (), (), intent, (), None, extra)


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
    marked, done = "", 0
    for (start, end), alike in groupby(spans, key=_range):
        said = turn.text[start:end]
        marked += f"{turn.text[done:start]}[{said}]{_label([_entity(turn, span, said, known) for span in alike])}"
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


def _entity(turn: Turn, span: Span, said: str, known: Canonical) -> dict[str, Any]:
    entity = {"entity": span.slot, **note(span.extra, DETAILS, {})}
    acts = (act for act in turn.acts if act.slot == span.slot and act.canonical)
    stated = {form: value for act in acts for form, value in zip(act.values, act.canonical or (), strict=False)}
    value = stated.get(said, said)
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
