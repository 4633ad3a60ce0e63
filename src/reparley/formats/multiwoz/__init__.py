"""The `multiwoz` format: `data.json` of MultiWOZ 2.0, 2.1 and 2.4. Version 2.2 is a kind of `sgd`.

The file maps ids to dialogues. Some repackagings are a list instead: its dialogues are numbered from 1,
and new ones among them are named after their source. An agent's predictions have a form of their own.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Raw, ValidationError

from reparley.dialogue.corpus import Corpus, Part
from reparley.dialogue.model import Dialogue
from reparley.errors import InputError
from reparley.formats import jsonfile, sources
from reparley.formats.multiwoz import database, held_out, names, predictions
from reparley.formats.multiwoz.log import Log, read_dialogue, write_dialogue
from reparley.formats.output import Output
from reparley.formats.scratch import Ids
from reparley.formats.wire import note

_FILE = "data.json"
FILES = (_FILE, predictions.FILE, *database.FILES, *held_out.FILES)
LACKS = (
    "active intents",
    "requested slots in states",
    "several forms of a state value",
    "canonical values",
    "service calls",
    "intents of whole utterances",
    "system prompts",
    "citations",
    "ratings",
)

_TABLES = frozenset(names.DOMAINS) - {"bus"}  # No goal has a bus, and its table is a copy of the trains'.


def recognise(path: Path) -> bool:
    return sources.holds(path, _FILE, _fits) or _holds_predictions(path)


def read(path: Path) -> Corpus:
    if not sources.holds(path, _FILE, _fits) and _holds_predictions(path):
        return predictions.read(path)
    files = sources.require(path, _FILE, _fits)
    lists = held_out.list_files(files[0].parent)
    tables = database.read_database(files[0], _TABLES)
    idless = {"idless": True} if sources.head(files[0]).startswith(b"[") else {}
    return Corpus(
        parts=lambda: (Part(str(file), _read_file(file, lists)) for file in files),
        database=tables.rows,
        format="multiwoz",
        inputs=tuple(dict.fromkeys([path, *files, *lists, *tables.files])),
        extra=tables.extra | idless or None,
    )


def write(corpus: Corpus, output: Output) -> None:
    if predictions.is_predicted(corpus):
        predictions.write(corpus, output)
        return
    idless = note(corpus.extra, "idless")
    lists, seen = held_out.Lists(), Ids()
    with jsonfile.stream(output.main(_FILE), b"[]" if idless else b"{}") as stream:
        for dialogue in corpus:
            lists.add(dialogue)
            if idless:
                stream.append(write_dialogue(dialogue))
                continue
            if dialogue.id in seen:
                raise InputError(output.path, f"two dialogues have the id {dialogue.id!r}, and it can hold one")
            seen.add(dialogue.id)
            stream.put(dialogue.id, write_dialogue(dialogue))
    lists.write(output)
    database.write_database(corpus, output)
    if corpus.schema:
        output.notes.append("multiwoz cannot hold a schema: left out")


def _fits(head: bytes) -> bool:
    return head.startswith((b"{", b"[")) and re.search(rb'"log"\s*:', head) is not None


def _holds_predictions(path: Path) -> bool:
    file = path if path.is_file() else sources.find(path, predictions.FILE)
    return file is not None and predictions.fits(sources.head(file))


def _read_file(path: Path, lists: Sequence[Path]) -> Iterator[Dialogue]:
    entries = jsonfile.load(path, dict[str, Raw] | list[Raw])
    if not entries:
        raise InputError(path, sources.NO_DIALOGUES)
    if isinstance(entries, list):
        yield from _read_list(path, entries)
        return
    listed = held_out.find_held_out(entries, lists)
    for id, raw in entries.items():
        dialogue = _read_log(path, id, jsonfile.entry(path, f"dialogue {id}", raw, Log))
        yield held_out.hold_out(dialogue, listed[id]) if id in listed else dialogue


def _read_list(path: Path, entries: Sequence[Raw]) -> Iterator[Dialogue]:
    counts: Counter[str] = Counter()
    for number, raw in enumerate(entries, 1):
        log = jsonfile.entry(path, f"dialogue {number}", raw, Log)
        prefix = f"{log.reparley_origin.source}~" if log.reparley_origin else ""
        counts[prefix] += 1
        yield _read_log(path, f"{prefix}{counts[prefix]}", log)


def _read_log(path: Path, id: str, log: Log) -> Dialogue:
    try:
        return read_dialogue(id, log)
    except ValidationError as error:
        raise jsonfile.fault(path, error, place=f"dialogue {id}") from None
