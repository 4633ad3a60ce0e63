"""One entry of `logs.json` with its entry of `labels.json`."""

from collections import Counter
from typing import Literal, cast

from msgspec import UNSET, UnsetType

from reparley.dialogue.knowledge import Snippets
from reparley.dialogue.model import Citation, Dialogue, Turn
from reparley.formats.wire import Wire, note

NAME = "dstc11"
"""The key of an `extra` under which unknown fields are kept."""


class Said(Wire):
    speaker: Literal["U", "S"]
    text: str


class Reference(Wire):
    domain: str
    entity_id: int | str
    doc_type: Literal["review", "faq"]
    doc_id: int | str
    sent_id: int | str | None = None


_ABSENT = cast(list[Reference], UNSET)  # In a union, `wire` would not look for unknown fields in the list.


class Label(Wire):
    target: bool
    knowledge: list[Reference] = _ABSENT
    response: str | UnsetType = UNSET


def read_instance(id: str, log: list[Said], label: Label | None, snippets: Snippets) -> Dialogue:
    """Raises `ValueError` if the label is incomplete or refers to no snippet."""
    turns = [
        Turn("user" if said.speaker == "U" else "system", said.text, extra=said.unknown and {NAME: said.unknown})
        for said in log
    ]
    if label is None:
        return Dialogue(id, tuple(turns))
    unknown, domains = label.unknown, ()
    if label.target:
        turns.append(_read_response(label, snippets))
        domains = tuple({citation.domain: None for citation in turns[-1].citations})  # type: ignore[assignment]
    elif label.knowledge:
        raise ValueError("its target is false, and yet it has knowledge")
    elif label.knowledge is not _ABSENT or label.response is not UNSET:
        idle = {"knowledge": label.knowledge, "response": label.response}
        unknown = {key: value for key, value in idle.items() if value is not UNSET} | (unknown or {})
    return Dialogue(id, tuple(turns), domains, extra=unknown and {NAME: unknown})


def _read_response(label: Label, snippets: Snippets) -> Turn:
    if label.knowledge is _ABSENT or label.response is UNSET:
        raise ValueError("its target is true, so it needs both knowledge and a response")
    citations, unknown = [], {}
    for at, to in enumerate(label.knowledge):
        sentence = None if to.sent_id is None else str(to.sent_id)
        citations.append(Citation(to.domain, str(to.entity_id), to.doc_type, str(to.doc_id), sentence))
        snippets.text(citations[-1])
        if to.unknown:
            unknown[str(at)] = to.unknown
    extra = {"references": unknown} if unknown or not citations else None
    return Turn("system", label.response, citations=tuple(citations), extra=extra)


def write_instances(dialogue: Dialogue, lost: Counter[str]) -> list[tuple[list[Said], Label]]:
    """One instance for each response that draws on knowledge; failing that, one for the user's last turn."""
    turns = [turn for turn in dialogue.turns if turn.speaker != "instructions"]
    log = [Said("U" if t.speaker == "user" else "S", t.text, unknown=note(t.extra, NAME)) for t in turns]
    asked = [at + 1 for at, said in enumerate(log) if said.speaker == "U"]
    answered = [at for at in asked if at < len(turns) and _is_response(turns[at])]
    if len(answered) < sum(map(_is_response, turns)):
        raise ValueError("a response with citations must come right after a turn of the user's")
    unknown = note(dialogue.extra, NAME)
    instances = [
        (log[:at], Label(True, _references(turns[at]), turns[at].text, unknown=unknown)) for at in answered
    ]
    if asked and asked[-1] not in answered:
        instances.append((log[: asked[-1]], Label(False, unknown=unknown)))
    if len(turns) > (asked[-1] + (asked[-1] in answered) if asked else 0):
        lost["the system's closing turns, unless they cite knowledge"] += 1
    return instances


def _is_response(turn: Turn) -> bool:
    return turn.speaker == "system" and (bool(turn.citations) or note(turn.extra, "references") is not None)


def _references(turn: Turn) -> list[Reference]:
    unknown, references = note(turn.extra, "references", {}), []
    for at, cited in enumerate(turn.citations):
        if cited.kind not in ("review", "faq"):
            raise ValueError(f"it cites a {cited.kind!r}, and the format has only reviews and faqs")
        kind: Literal["review", "faq"] = "faq" if cited.kind == "faq" else "review"
        entity, document, more = _id(cited.entity), _id(cited.document), unknown.get(str(at))
        sentence = None if cited.sentence is None else _id(cited.sentence)
        references.append(Reference(cited.domain, entity, kind, document, sentence, unknown=more))
    return references


def _id(name: str) -> int | str:
    """Ids are integers in the labels, and strings in the knowledge base."""
    return int(name) if name.isdecimal() and str(int(name)) == name else name
