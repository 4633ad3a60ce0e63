"""The predictions of the standard MultiWOZ evaluation: by dialogue, each turn's response, state and domains."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from msgspec import Raw, Struct

from reparley.dialogue.corpus import Corpus, Part
from reparley.dialogue.model import Dialogue, State, Turn
from reparley.errors import InputError
from reparley.formats import jsonfile, sources
from reparley.formats.multiwoz.canonical import slot_name
from reparley.formats.output import Output
from reparley.formats.wire import SUBMITTED, note

FILE = "predictions.json"
ACTIVE = "active_domains"
"""In a system turn's `extra`: the domains that it is about."""
STATELESS = "stateless"
"""In a dialogue's `extra`: the true states are to stand in for its own."""
_PREDICTED = "responses"


class Entry(Struct, omit_defaults=True):
    response: str
    state: dict[str, dict[str, str]] | None = None
    active_domains: list[str] | None = None


def fits(head: bytes) -> bool:
    return re.match(rb'\{\s*"[^"]*"\s*:\s*\[\s*\{\s*"(?:response|state|active_domains)"', head) is not None


def key(id: str) -> str:
    """A dialogue's id, as the evaluation spells it."""
    return id.lower().removesuffix(".json")


def as_predictions(corpus: Corpus) -> Corpus:
    """A corpus that is written in this form."""
    return replace(corpus, format="multiwoz", extra={_PREDICTED: True})


def is_predicted(corpus: Corpus) -> bool:
    return bool(note(corpus.extra, _PREDICTED))


def read(path: Path) -> Corpus:
    """The user's turns have no text, and each has the whole state."""
    [file, *_] = sources.require(path, FILE, fits)
    return as_predictions(Corpus(parts=lambda: [Part(str(file), _dialogues(file))], inputs=(path, file)))


def write(corpus: Corpus, output: Output) -> None:
    with jsonfile.stream(output.main(FILE), b"{}") as stream:
        for dialogue in corpus:
            stream.put(key(dialogue.id), list(entries(dialogue)))


def entries(dialogue: Dialogue) -> Iterator[Entry]:
    """One for each turn of the system's, if the user's turn before it has the whole state."""
    state = None
    for turn in dialogue.turns:
        if turn.speaker == "user" and not note(dialogue.extra, STATELESS):
            state = {s.domain: {slot: forms[0] for slot, forms in s.values.items() if forms} for s in turn.states}
        elif turn.speaker == "system":
            yield Entry(turn.text, state, note(turn.extra, ACTIVE))


def read_booked(path: Path) -> dict[str, list[list[str]]]:
    """The evaluation's flags: by dialogue, the domains that are booked at each turn of the system's."""
    with sources.reading(path):
        return {key(id): flags for id, flags in jsonfile.load(path, dict[str, list[list[str]]]).items()}


def _dialogues(file: Path) -> Iterator[Dialogue]:
    """As in the evaluation, states and domains count only if every turn of the file has them."""
    raws = jsonfile.load(file, dict[str, Raw])
    found = {id: jsonfile.entry(file, f"dialogue {id}", raw, list[Entry]) for id, raw in raws.items()}
    if not found:
        raise InputError(file, sources.NO_DIALOGUES)
    stateless = any(entry.state is None for some in found.values() for entry in some)
    active = all(entry.active_domains is not None for some in found.values() for entry in some)
    for id, some in found.items():
        turns = []
        for entry in some:
            states = [
                State(domain, {slot_name(slot): (value,) for slot, value in values.items()})
                for domain, values in (entry.state or {}).items()
            ]
            turns.append(Turn("user", "", states=() if stateless else tuple(states)))
            turns.append(Turn("system", entry.response, extra={ACTIVE: entry.active_domains} if active else None))
        yield Dialogue(id, tuple(turns), extra={SUBMITTED: True, STATELESS: stateless})
