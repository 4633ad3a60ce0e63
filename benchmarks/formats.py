"""Round trip, yield, label faults and reading time for real files of each format, as a Markdown table.

    python -m benchmarks.formats CORPORA

CORPORA has `formats/`, `dstc11/` and `quality/uss/`. The round trip and the times cover whole files, and the
timed read is told the format, as the bare parse is. The default recipe runs on a seeded sample of a file with many
turns. The exit status is 1 if a file changed or a copy has a fault.
"""

import argparse
import io
import json
import sys
import time
import timeit
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from zipfile import ZipFile

import msgspec
from ruamel.yaml import YAML

import reparley
from reparley.dialogue.corpus import Part
from reparley.formats.utterances import tags

from .audit import chat, corpora, nlu

PATTERNS = (
    "formats/rasa/*",
    "formats/bio/*/*/",
    "formats/conll/*/*.conll",
    "formats/openai_chat/*.jsonl",
    "formats/convlab3/*/data.zip",
    "formats/convlab3/*/dummy_data.json",
    "dstc11/*/",
    "quality/uss/dataset/*.txt",
)
NO_CORPORA = ("JDDC-ActionList.txt", "ReDial-action.txt")
"""USS's lists of acts."""
COPIES = 4
TURNS = 6000
"""The most in a sample."""


class Row(NamedTuple):
    """The figures of one file or folder."""

    format: str
    equal: bool
    asked: int
    made: int
    """Without those that differ by noise alone."""
    faults: int
    seconds: float
    bare_seconds: float
    sampled: bool


def parse(file: Path) -> Any:
    """A file's content, by the library under its format. Tags and USS have none: each line is split."""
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
    lines = file.read_text("utf-8").strip("\r\n").split("\n")
    return [line.split("\t") for line in lines] if file.suffix == ".txt" else list(map(str.split, lines))


def files(path: Path, format: str) -> list[Path]:
    if path.is_file():
        return [path]
    if format == "dstc11":
        base = next(at / "knowledge.json" for at in (path, path.parent) if (at / "knowledge.json").exists())
        return [path / "logs.json", path / "labels.json", base]
    return sorted(path.rglob("*.yml")) if format == "rasa" else [path / n for n in ("seq.in", "seq.out", "label")]


def seconds(work: Callable[[], object]) -> float:
    """CPU time, the best of five."""
    return min(timeit.repeat(work, tags.entities.cache_clear, time.process_time, repeat=5, number=1))


def audit(source: Path, output: Path, format: str) -> tuple[int, int, int]:
    """Copies asked for, copies made and faults, by the format's audit."""
    if format in ("rasa", "bio", "conll"):
        found = nlu.audit(source, output, COPIES)
        asked = found["sources"] * COPIES
        return asked, round(found["yield_without_noise_only"] * asked), len(found["faults"])
    if format == "chat":
        with redirect_stdout(io.StringIO()) as printed:
            chat.main([str(source), str(output), "--copies", str(COPIES)])
        found = json.loads(printed.getvalue())
        return found["asked"], found["not_noise_only"], sum(found["faults"].values())
    report = corpora.audit(source, output)
    return report.sources * COPIES, report.copies - report.noise_only, len(report.faults)


def measure(path: Path, scratch: Path) -> Row:
    corpus, source = reparley.read(path), path
    same, sample, output = (scratch / name / path.name for name in ("same", "sample", "output"))
    for target in (same, sample, output):
        target.parent.mkdir()
    reparley.write(corpus, same)
    dialogues = list(corpus)
    if (turns := sum(len(dialogue.turns) for dialogue in dialogues)) > TURNS:
        chosen = sorted(Random(0).sample(range(len(dialogues)), len(dialogues) * TURNS // turns))
        part = Part(next(iter(corpus.parts())).file, [dialogues[at] for at in chosen])
        source = reparley.write(replace(corpus, parts=lambda: [part]), sample).path
    reparley.write(reparley.augment(source, copies=COPIES), output)
    before, after = ({file: parse(file) for file in files(at, corpus.format)} for at in (path, same))
    timed = [file for file, content in before.items() if corpus.format != "rasa" or "nlu" in (content or ())]
    return Row(
        corpus.format,
        list(before.values()) == list(after.values()),
        *audit(source, output, corpus.format),
        seconds(lambda: list(reparley.read(path, corpus.format))),
        seconds(lambda: list(map(parse, timed))),
        source != path,
    )


def sources(folder: Path) -> Iterator[Path]:
    for path in (path for pattern in PATTERNS for path in sorted(folder.glob(pattern))):
        if path.parent.name == "rasa" and not (path / "data").is_dir():
            yield from sorted(path.glob("*.yml"))
        elif path.name not in NO_CORPORA:
            yield path


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.formats", description=__doc__)
    parser.add_argument("corpora", type=Path)
    folder = parser.parse_args(arguments).corpora
    if not (paths := list(sources(folder))):
        parser.error(f"{folder} has none of {', '.join(PATTERNS)}")
    print("| File | Format | Round trip | Copies made of those asked | Faults | Reading | Against the bare parse |")
    print("|---|---|---|---|---|---|---|")
    failed = False
    for path in paths:
        with TemporaryDirectory() as scratch:
            row = measure(path, Path(scratch))
        failed |= not row.equal or row.faults > 0
        cells = (
            path.relative_to(folder),
            row.format,
            "equal" if row.equal else "DIFFERS",
            f"{row.made / row.asked:.1%} of {row.asked:,}{' (sample)' * row.sampled}",
            row.faults,
            f"{row.seconds * 1000:.1f} ms",
            f"{row.seconds / row.bare_seconds:.1f}×",
        )
        print(f"| {' | '.join(map(str, cells))} |", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
