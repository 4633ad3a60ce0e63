"""Round trip, yield and label faults for real files of each format, as a Markdown table.

    python -m benchmarks.correctness.formats CORPORA

CORPORA has `formats/`, `dstc11/` and `quality/uss/`. The round trip covers whole files, and the default recipe
runs on a seeded sample of a file with many turns. The exit status is 1 if a file changed or a copy has a fault.
"""

import argparse
import io
import json
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

import reparley
from benchmarks.audit import chat, corpora, nlu
from benchmarks.common.files import parse
from benchmarks.common.samples import part_of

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
    sampled: bool


def files(path: Path, format: str) -> list[Path]:
    if path.is_file():
        return [path]
    if format == "dstc11":
        base = next(at / "knowledge.json" for at in (path, path.parent) if (at / "knowledge.json").exists())
        return [path / "logs.json", path / "labels.json", base]
    return sorted(path.rglob("*.yml")) if format == "rasa" else [path / n for n in ("seq.in", "seq.out", "label")]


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
        part = part_of(corpus, [dialogues[at] for at in chosen], next(iter(corpus.parts())).file)
        source = reparley.write(part, sample).path
    reparley.write(reparley.augment(source, copies=COPIES), output)
    before, after = (list(map(parse, files(at, corpus.format))) for at in (path, same))
    return Row(corpus.format, before == after, *audit(source, output, corpus.format), source != path)


def sources(folder: Path) -> Iterator[Path]:
    for path in (path for pattern in PATTERNS for path in sorted(folder.glob(pattern))):
        if path.parent.name == "rasa" and not (path / "data").is_dir():
            yield from sorted(path.glob("*.yml"))
        elif path.name not in NO_CORPORA:
            yield path


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.correctness.formats", description=__doc__)
    parser.add_argument("corpora", type=Path)
    folder = parser.parse_args(arguments).corpora
    if not (paths := list(sources(folder))):
        parser.error(f"{folder} has none of {', '.join(PATTERNS)}")
    print("| File | Format | Round trip | Copies made of those asked | Faults |")
    print("|---|---|---|---|---|")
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
        )
        print(f"| {' | '.join(map(str, cells))} |", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
