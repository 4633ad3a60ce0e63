"""Read dialogues in SGD's layout, which MultiWOZ 2.2 shares."""

from collections.abc import Iterator
from typing import Any

from . import multiwoz
from .model import Dialogue, Label, Slot, Span, Turn, key_of

Json = dict[str, Any]


def categories(schema: list[Json]) -> dict[Slot, frozenset[str]]:
    return {
        (service["service_name"], slot["name"]): frozenset(map(_key, slot["possible_values"]))
        for service in schema
        for slot in service["slots"]
        if slot["is_categorical"]
    }


def _key(value: str) -> str:
    return key_of(value, "", True)


def _values(action: Json) -> list[str]:
    values = action["values"] if "values" in action else [action["value"]]
    return [] if action["slot"] == "intent" else [value for value in values if value not in ("", "?")]


def _covered(text: str, start: int, end: int) -> str | None:
    cuts_word = any(0 < edge < len(text) and text[edge - 1 : edge + 1].isalnum() for edge in (start, end))
    return text[start:end] if 0 <= start < end <= len(text) and not cuts_word else None


def _spans(text: str, frame: Json) -> Iterator[Span]:
    for span in frame["slots"]:
        if "start" in span:
            acts = (action for action in frame.get("actions", []) if action["slot"] == span["slot"])
            values = [span["value"]] if "value" in span else [v for act in acts for v in _values(act)]
            covered = _covered(text, span["start"], span["exclusive_end"])
            yield Span(span["slot"], covered, tuple(values), tokens=False)


def _outline(frame: Json) -> Iterator[str]:
    for action in frame.get("actions", []):
        if not _values(action):
            yield f"{action['act']}({action['slot']}{''.join(f'={v}' for v in action.get('values', []))})"
    if state := frame.get("state"):
        yield f"{frame['service']}:{state['active_intent']}"
        yield from (f"{frame['service']}:{slot}?" for slot in state["requested_slots"])


def _sgd_labels(frame: Json, canonical: dict[str, str]) -> Iterator[Label]:
    """`canonical` gathers the meaning of each form that the dialogue's acts have used so far."""
    service = frame["service"]
    for action in frame["actions"]:
        for form, value in zip(_values(action), action["canonical_values"], strict=False):
            key, meaning = _key(form), _key(value)
            canonical[key] = meaning
            yield Label("act", action["act"], service, action["slot"], (form,), (key,), meaning)
    for slot, forms in frame.get("state", {}).get("slot_values", {}).items():
        keys = tuple(map(_key, forms))
        meanings = sorted({canonical.get(key, key) for key in keys})
        yield Label("state", "", service, slot, tuple(forms), keys, " / ".join(meanings))
    if call := frame.get("service_call"):
        for slot, value in call["parameters"].items():
            yield Label("call", call["method"], service, slot, (value,), (_key(value),), _key(value))


def _multiwoz_labels(frame: Json) -> Iterator[Label]:
    domain = frame["service"]
    for action in frame.get("actions", []):
        for value in _values(action):
            yield multiwoz.label("act", action["act"], domain, action["slot"], value)
    for span in frame["slots"]:
        forms = span["value"] if "copy_from" in span else [span["value"]]
        yield multiwoz.label("span", span.get("copy_from", ""), domain, span["slot"], *forms)
    for slot, forms in frame.get("state", {}).get("slot_values", {}).items():
        yield multiwoz.label("state", "", domain, slot, *forms)


def dialogue(raw: Json) -> Dialogue:
    services = {frame["service"] for entry in raw["turns"] for frame in entry["frames"]}
    sgd = not services <= multiwoz.DOMAINS
    canonical: dict[str, str] = {}
    turns = []
    for entry in raw["turns"]:
        turn = Turn(entry["speaker"] == "USER", entry["utterance"])
        for frame in entry["frames"]:
            turn.labels += _sgd_labels(frame, canonical) if sgd else _multiwoz_labels(frame)
            turn.spans += _spans(turn.text, frame)
            turn.outline += _outline(frame)
            if "service_results" in frame:
                rows = frame["service_results"]
                turn.results[frame["service"]] = [{s: _key(value) for s, value in row.items()} for row in rows]
        turns.append(turn)
    return Dialogue(raw["dialogue_id"], sgd, turns, Turn(False, ""))
