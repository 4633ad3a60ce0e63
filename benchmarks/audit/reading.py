"""Find and read the dialogue files under a path, and pair copies with their sources."""

import json
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from . import multiwoz, sgd
from .model import Corpus, Dialogue

_COMPANIONS = {"schema.json", "dialog_acts.json"}
_COPY_MARK = re.compile(r"~\d+(?=(?:\.json)?$)")


class UnreadableError(Exception):
    """A path that holds no SGD or MultiWOZ dialogues."""


def load_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise UnreadableError(f"{path}: {error}") from error


def dialogue_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = sorted(file for file in path.glob("*.json") if file.name not in _COMPANIONS)
    if not files:
        raise UnreadableError(f"{path}: no dialogue files")
    return files


def schema_file(path: Path) -> Path | None:
    folder = path if path.is_dir() else path.parent
    places = (folder / "schema.json", folder.resolve().parent / "schema.json")
    return next((place for place in places if place.exists()), None)


def _dialogues(content: Any) -> Iterator[tuple[Dialogue, Any]]:
    """Each dialogue and its origin. In a MultiWOZ list, which has no ids, sources count from 1."""
    sources = count(1)
    for name, raw in content.items() if isinstance(content, dict) else enumerate(content):
        origin = raw.get("reparley_origin") or {}
        if "log" not in raw:
            yield sgd.dialogue(raw), origin
        elif isinstance(name, str):
            yield multiwoz.dialogue(name, raw), origin
        else:
            yield multiwoz.dialogue(f"{origin['source']}~{name}" if origin else str(next(sources)), raw), origin


def read_dialogues(path: Path) -> Iterator[Dialogue]:
    for file in dialogue_files(path):
        content = load_json(file)
        try:
            for dialogue, origin in _dialogues(content):
                dialogue.methods = frozenset(origin.get("methods", ()))
                dialogue.donors = tuple(origin.get("donors", ()))
                yield dialogue
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise UnreadableError(f"{file}: not SGD or MultiWOZ dialogues ({error!r})") from error


def read_corpus(path: Path) -> Corpus:
    dialogues = list(read_dialogues(path))
    if not any(dialogue.sgd for dialogue in dialogues):
        return Corpus(dialogues, multiwoz.CATEGORIES)
    if not (schema := schema_file(path)):
        raise UnreadableError(f"{path}: no schema.json beside it or one folder up")
    return Corpus(dialogues, sgd.categories(load_json(schema)))


def source_id(copy_id: str) -> str:
    return _COPY_MARK.sub("", copy_id)
