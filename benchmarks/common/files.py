"""A file's content, as the library under its format parses and dumps it, with no labels built or checked."""

import csv
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import msgspec
from ruamel.yaml import YAML


def parse(file: Path) -> Any:
    """Tags and USS have no library: each line is split."""
    if file.suffix == ".zip":
        with ZipFile(file) as archive:
            names = (name for name in archive.namelist() if name.endswith(("dialogues.json", "ontology.json")))
            return {Path(name).name: msgspec.json.decode(archive.read(name)) for name in names}
    if file.suffix == ".json":
        return msgspec.json.decode(file.read_bytes())
    if file.suffix == ".jsonl":
        return msgspec.json.Decoder().decode_lines(file.read_bytes())
    if file.suffix == ".yml":
        return YAML(typ="safe").load(file)
    if file.suffix == ".csv":
        with file.open(encoding="utf-8", newline="") as lines:
            return list(csv.reader(lines))
    lines = file.read_text("utf-8").strip("\r\n").split("\n")
    return [line.split("\t") for line in lines] if file.suffix == ".txt" else list(map(str.split, lines))


def dump(content: Any, file: Path) -> None:
    """The inverse of `parse`, but for archives."""
    if file.suffix == ".json":
        file.write_bytes(msgspec.json.encode(content))
    elif file.suffix == ".jsonl":
        file.write_bytes(msgspec.json.Encoder().encode_lines(content))
    elif file.suffix == ".yml":
        YAML(typ="safe").dump(content, file)
    elif file.suffix == ".csv":
        with file.open("w", encoding="utf-8", newline="") as lines:
            csv.writer(lines).writerows(content)
    else:
        file.write_text("\n".join(map("\t".join, content)), "utf-8")
