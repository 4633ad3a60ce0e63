"""One entry of `logs.json` with its entry of `labels.json`."""

from collections import Counter
from typing import Any, Literal, cast

from msgspec import UNSET, UnsetType

from reparley.dialogue.knowledge import (
    QUOTED,
    REFERENCES,
    Snippets,
    cited_domains,
    instances,
    is_response,
    response,
)
from reparley.dialogue.model import Citation, Dialogue, Turn, conversation
from reparley.formats.wire import Wire, note, noted

NAME = "dstc11"
"""The key of an `extra` under which unknown fields are kept."""
PREFIX = "prefix"
"""The key of a dialogue's `extra` that says that only the user's last turn is labelled."""


class Said(Wire):
    speaker: Literal["U", "S"]
    text: str


class Reference(Wire):
    domain: str
    entity_id: int | str
    doc_type: Literal["review", "faq"]
    doc_id: int | str
    sent_id: int | str | None = None


_IDS = ("entity_id", "doc_id", "sent_id")
_ABSENT = cast(list[Reference], UNSET)  # In a union, `wire` would not look for unknown fields in the list.


class Label(Wire):
    target: bool
    knowledge: list[Reference] = _ABSENT
    response: str | UnsetType = UNSET


Entry = tuple[list[Said], Label]


def read_instance(id: str, log: list[Said], label: Label | None, snippets: Snippets | None) -> Dialogue:
    """Raises `ValueError` if the label is incomplete, or refers to none of the `snippets` where those are known."""
    turns = [
        Turn("user" if said.speaker == "U" else "system", said.text, extra=said.unknown and {NAME: said.unknown})
        for said in log
    ]
    if label is None:
        return Dialogue(id, tuple(turns), extra={PREFIX: True})
    unknown = label.unknown
    if label.target:
        turns.append(_read_response(label, snippets))
    elif label.knowledge:
        raise ValueError("its target is false, and yet it has knowledge")
    elif label.knowledge is not _ABSENT or label.response is not UNSET:
        idle = {"knowledge": label.knowledge, "response": label.response}
        unknown = {key: value for key, value in idle.items() if value is not UNSET} | (unknown or {})
    return Dialogue(
        id, tuple(turns), cited_domains(turns[-1]), extra={PREFIX: True} | ({NAME: unknown} if unknown else {})
    )


def without_idle_label(dialogue: Dialogue) -> Dialogue:
    """Without the `knowledge` and `response` that were kept from a label whose target is false."""
    if not (unknown := note(dialogue.extra, NAME)):
        return dialogue
    return noted(dialogue, **{NAME: {k: v for k, v in unknown.items() if k not in ("knowledge", "response")}})


def _read_response(label: Label, snippets: Snippets | None) -> Turn:
    if label.knowledge is _ABSENT or label.response is UNSET:
        raise ValueError("its target is true, so it needs both knowledge and a response")
    citations, unknown, quoted = [], {}, {}
    for at, to in enumerate(label.knowledge):
        sentence = None if to.sent_id is None else str(to.sent_id)
        citations.append(Citation(to.domain, str(to.entity_id), to.doc_type, str(to.doc_id), sentence))
        if snippets:
            snippets.text(citations[-1])
        if to.unknown:
            unknown[str(at)] = to.unknown
        if names := [name for name in _IDS if isinstance(id := getattr(to, name), str) and _id(id) != id]:
            quoted[str(at)] = names
    turn = response(label.response, citations)
    notes = {key: found for key, found in ((REFERENCES, unknown), (QUOTED, quoted)) if found}
    return noted(turn, **notes) if notes else turn


def write_instances(dialogue: Dialogue, lost: Counter[str]) -> list[Entry]:
    """The log and the label of each of its instances."""
    turns = conversation(dialogue.turns)
    log = [Said("U" if t.speaker == "user" else "S", t.text, unknown=note(t.extra, NAME)) for t in turns]
    cuts = [(len(history), answer) for history, answer in instances(dialogue)]
    if sum(answer is not None for _, answer in cuts) < sum(map(is_response, turns)):
        raise ValueError("a response with citations must come right after a turn of the user's")
    if len(turns) > max((end + (answer is not None) for end, answer in cuts), default=0):
        lost["the system's closing turns, unless they cite knowledge"] += 1
    unknown = note(dialogue.extra, NAME)
    return [
        (log[:end], Label(True, _references(to), to.text, unknown=unknown) if to else Label(False, unknown=unknown))
        for end, to in cuts
    ]


def _references(turn: Turn) -> list[Reference]:
    unknown, quoted, references = note(turn.extra, REFERENCES, {}), note(turn.extra, QUOTED, {}), []
    for at, cited in enumerate(turn.citations):
        if cited.kind not in ("review", "faq"):
            raise ValueError(f"it cites a {cited.kind!r}, and the format has only reviews and faqs")
        given = zip(_IDS, (cited.entity, cited.document, cited.sentence), strict=True)
        ids: dict[str, Any] = {
            name: id if id is None or name in quoted.get(str(at), ()) else _id(id) for name, id in given
        }
        kind: Literal["review", "faq"] = "faq" if cited.kind == "faq" else "review"
        references.append(Reference(cited.domain, doc_type=kind, unknown=unknown.get(str(at)), **ids))
    return references


def _id(name: str) -> int | str:
    """Ids are integers in the labels, and strings in the knowledge base."""
    return int(name) if name.isdecimal() and str(int(name)) == name else name
