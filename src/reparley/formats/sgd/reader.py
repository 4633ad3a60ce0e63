"""Reading SGD's files and their companions."""

import re
from collections.abc import Iterator
from pathlib import Path

from msgspec import Raw

from reparley.dialogue.corpus import Corpus, Part, Schema
from reparley.dialogue.model import Dialogue
from reparley.errors import InputError
from reparley.formats import jsonfile, sources, wire
from reparley.formats.multiwoz.database import read_database
from reparley.formats.multiwoz.names import DOMAINS
from reparley.formats.sgd import dialog_acts, schema
from reparley.formats.sgd.decode import read_dialogue
from reparley.formats.sgd.dialog_acts import ActsFile
from reparley.formats.sgd.prefixes import strip_prefixes
from reparley.formats.sgd.records import DialogueEntry

PATTERN = "dialogues_*.json"


def recognise(path: Path) -> bool:
    return sources.holds(path, PATTERN, _fits)


def read(path: Path) -> Corpus:
    files = sources.require(path, PATTERN, _fits)
    if (schema_file := sources.companion(files[0], schema.FILE)) is None:
        raise InputError(path, f"SGD needs its {schema.FILE}: put it beside the dialogues, or a folder or two up")
    services = schema.read_schema(schema_file)
    tables = read_database(files[0], services.keys() & DOMAINS)
    acts_file = _find_acts(files[0], schema_file, services)
    acts = ActsFile(acts_file) if acts_file else None
    prefixed = schema.prefixed_domains(services)
    return Corpus(
        parts=lambda: (Part(str(file), _read_file(file, prefixed, acts)) for file in files),
        schema=services,
        database=tables.rows,
        format="sgd",
        inputs=tuple(dict.fromkeys(filter(None, [path, *files, schema_file, acts_file, *tables.files]))),
        extra=tables.extra | ({dialog_acts.MARK: True} if acts else {}) or None,
    )


def _fits(head: bytes) -> bool:
    keys = set(re.findall(rb'"(dialogue_id|services|frames)"\s*:', head))
    return b"frames" in keys or len(keys) == 2


def _find_acts(file: Path, schema_file: Path, services: Schema) -> Path | None:
    """Acts belong to a MultiWOZ corpus, and one that lies beyond its schema is another corpus's."""
    found = sources.companion(file, dialog_acts.FILE)
    if found and found.is_relative_to(schema_file.parent) and not services.keys().isdisjoint(DOMAINS):
        return found
    return None


def _read_file(path: Path, prefixed: set[str], acts: ActsFile | None) -> Iterator[Dialogue]:
    if not (entries := jsonfile.load(path, list[Raw])):
        raise InputError(path, sources.NO_DIALOGUES)
    for number, raw in enumerate(entries, 1):
        try:
            entry = wire.decode(raw, DialogueEntry)
            dialogue = read_dialogue(entry)
        except jsonfile.FAULTS as error:
            place = jsonfile.dialogue_place(raw, "dialogue_id", f"dialogue number {number}")
            raise jsonfile.fault(path, error, place=place) from None
        dialogue = strip_prefixes(dialogue, prefixed)
        yield acts.attach(dialogue) if acts else dialogue
