"""The `db/` folder: one `DOMAIN_db.json` table for each domain."""

import re
from collections.abc import Container
from pathlib import Path
from typing import Any, NamedTuple

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Row
from reparley.formats import jsonfile, sources, wire
from reparley.formats.multiwoz import names
from reparley.formats.output import Output

FILES = ("db", "db/*_db.json")


class Tables(NamedTuple):
    """What was read from a `db/` folder."""

    rows: dict[str, list[Row]]
    files: list[Path]
    extra: dict[str, Any]


def read_database(near: Path, domains: Container[str]) -> Tables:
    """The tables of these domains that go with a data file: in a `db/` folder, or right beside it."""
    tables = Tables({}, [], {})
    for folder in (*(folder / "db" for folder in sources.surroundings(near)), near.parent):
        for file in sorted(folder.glob("*_db.json")):
            if (domain := file.name.removesuffix("_db.json")) in domains:
                tables.files.append(file)
                _read_table(domain, file, tables)
        if tables.files:
            break
    return tables


def write_database(corpus: Corpus, output: Output) -> None:
    """Put the tables in a folder output. A single file goes without."""
    if not output.is_folder:
        return
    for domain, rows in corpus.database.items():
        if re.fullmatch(r"[\w-]+", domain):
            table = [{names.key_of_slot(slot): value for slot, value in row.items()} for row in rows]
            output.companion(f"db/{domain}_db.json").write_bytes(wire.encode(table))
        else:
            output.notes.append(f"the database table {domain!r} is left out: its name cannot be a file's")
    if (taxi := wire.note(corpus.extra, "taxi_db")) is not None and "taxi" not in corpus.database:
        output.companion("db/taxi_db.json").write_text(taxi, encoding="utf-8")


def _read_table(domain: str, file: Path, tables: Tables) -> None:
    if domain == "taxi":  # Lists of colours and makes, not entities; in some releases not even JSON.
        tables.extra["taxi_db"] = sources.text(file)
    else:
        rows = jsonfile.load(file, list[Row])
        tables.rows[domain] = [{names.slot_of_key(key): value for key, value in row.items()} for row in rows]
