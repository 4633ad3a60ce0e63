"""The audit's own readers of Rasa, BIO, CoNLL and tables. Tables must have their header in the first row."""

import csv
import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

_MARK = re.compile(r"\[([^\]]+)\](\([^)]+\)|\{[^}]+\}|\[\{.*?\}\])")


class Entity(NamedTuple):
    """A labelled value. Its label is its slot, role and group."""

    label: str
    said: str
    value: str = ""


class Example(NamedTuple):
    """One utterance. `around` is its text with a NUL in place of each value."""

    text: str
    intent: str
    entities: tuple[Entity, ...]
    around: str


@dataclass
class Files:
    """All that a file or folder holds."""

    examples: list[Example] = field(default_factory=list)
    synonyms: list[tuple[str, str]] = field(default_factory=list)
    others: list[str] = field(default_factory=list)
    """Comments, and blocks that are no examples."""
    flaws: list[tuple[str, str]] = field(default_factory=list)
    """Where the files contradict themselves: the kind, and the text."""


def read(path: Path) -> Files:
    files = Files()
    if (path / "seq.in").exists():
        columns = [(path / name).read_text("utf-8").splitlines() for name in ("seq.in", "seq.out", "label")]
        for text, tags, intent in zip(*columns, strict=True):
            _add_tagged(files, text.split(), tags.split(), intent.strip(), " ".join(text.split()))
    elif path.suffix == ".conll":
        for block in re.split(r"\n\s*\n", path.read_text("utf-8").strip()):
            _add_sentence(files, block.splitlines())
    elif path.suffix in (".csv", ".tsv", ".xlsx"):
        _add_table(files, path)
    else:
        for file in sorted(path.rglob("*.yml")) if path.is_dir() else [path]:
            _add_rasa(files, file.read_text("utf-8"))
    return files


def _marked(line: str, intent: str) -> Example:
    entities = []
    for said, mark in _MARK.findall(line):
        slot, _, value = mark[1:-1].partition(":")
        described = {"entity": slot, "value": value} if mark[0] == "(" else json.loads(mark)
        for one in described if isinstance(described, list) else [described]:
            label = "/".join(str(one.get(key, "")) for key in ("entity", "role", "group"))
            entities.append(Entity(label, said, one.get("value", "")))
    return Example(_MARK.sub(r"\1", line), intent, tuple(entities), _MARK.sub("\0", line))


def _add_rasa(files: Files, text: str) -> None:
    from ruamel.yaml import YAML

    content = YAML(typ="safe").load(text) or {}
    files.others += re.findall(r"(?m)^ *(#.*)", text)
    files.others += [repr(item) for item in content.items() if item[0] != "nlu"]
    for block in content.get("nlu") or ():
        listed = block.get("examples") or ""
        if isinstance(listed, str):
            lines = [line[1:].strip(" ") for line in listed.splitlines() if line.startswith("-")]
        else:
            lines = [example["text"].strip("\n ") for example in listed]
        if "intent" in block:
            files.examples += [_marked(line, str(block["intent"])) for line in lines if line]
        else:
            files.others.append(repr(block))
            files.synonyms += [(line, block["synonym"]) for line in lines if "synonym" in block]


def _add_tagged(files: Files, tokens: list[str], tags: list[str], intent: str, text: str) -> list[str]:
    """Returns each entity as `start:end:slot`."""
    runs: list[list[Any]] = []
    done = 0
    if len(tokens) != len(tags) or "".join(text.split()) != "".join("".join(tokens).split()):
        files.flaws.append(("tokens-miss-the-text", text))
        text = " ".join(tokens)
    for token, tag, previous in zip(tokens, tags, ["O", *tags], strict=False):
        start = text.index(token, done)
        done = start + len(token)
        if tag.startswith("I-") and previous[2:] == tag[2:]:
            runs[-1][1] = done
        elif tag != "O":
            runs.append([start, done, tag[2:]])
    around = text
    for start, end, _ in reversed(runs):
        around = f"{around[:start]}\0{around[end:]}"
    entities = tuple(Entity(slot, text[start:end]) for start, end, slot in runs)
    files.examples.append(Example(text, intent, entities, around))
    return [":".join(map(str, run)) for run in runs]


def _add_sentence(files: Files, lines: list[str]) -> None:
    told = dict(found.groups() for line in lines if (found := re.match(r"# (\S+?) ?[=:] ?(.*)", line)))
    rows = [line.split("\t" if "\t" in line else None) for line in lines if not line.startswith(("# ", "-DOC"))]
    if not rows:
        return
    numbered = len(rows[0]) > 2 and rows[0][0] == "1"
    tokens = [row[numbered] for row in rows]
    text, intent = told.get("text", " ".join(tokens)).rstrip(), told.get("intent", "")
    offsets = _add_tagged(files, tokens, [row[-1] for row in rows], intent, text)
    if numbered and [row[0] for row in rows] != [str(number + 1) for number in range(len(rows))]:
        files.flaws.append(("misnumbered", text))
    if intent in rows[0] and not all(intent in row for row in rows):
        files.flaws.append(("stale-intent-column", text))
    if "slots" in told and told["slots"].strip() != ",".join(offsets):
        files.flaws.append(("stale-slots-comment", text))


def _add_table(files: Files, path: Path) -> None:
    if path.suffix == ".xlsx":
        from openpyxl import load_workbook

        cells = list(load_workbook(path).worksheets[0].iter_rows())
        files.flaws += [("formula", cell.value) for row in cells for cell in row if cell.data_type == "f"]
        rows = [[str(cell.value or "") for cell in row] for row in cells]
    else:
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.reader(file, delimiter="\t" if path.suffix == ".tsv" else ","))
        files.flaws += [("formula", cell) for row in rows for cell in row if cell.startswith(("=", "@"))]
        rows = [[re.sub(r"^'(?='*[-=+@])", "", cell) for cell in row] for row in rows]
    for row in (dict(zip(map(str.lower, rows[0]), row, strict=False)) for row in rows[1:]):
        if row.get("speaker", "user").lower() == "user":
            files.examples.append(_marked(row["text"].strip(), row.get("intent", "")))
        for heading, cell in row.items():
            if heading.startswith("slot_") and cell.lower() not in row["text"].lower():
                files.flaws.append(("slot-cell-not-spoken", row["text"]))
