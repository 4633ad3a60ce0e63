"""CPU time to read ConvLab, DSTC11, DialEval and USS files, against their bare parse by msgspec or csv.

python -m benchmarks.corpora_reading PATH...
"""

import csv
import sys
from collections import deque
from functools import partial
from pathlib import Path
from zipfile import ZipFile

import msgspec

import reparley
from benchmarks.nlu_reading import seconds


def parse(files: list[Path]) -> None:
    for file in files:
        if file.suffix == ".zip":
            with ZipFile(file) as archive:
                deque((msgspec.json.decode(archive.read(name)) for name in archive.namelist()), 0)
        elif file.suffix == ".json":
            msgspec.json.decode(file.read_bytes())
        else:
            with file.open(encoding="utf-8", newline="") as lines:
                list(csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def read(path: Path) -> None:
    deque(reparley.read(path), 0)


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]):
        files = [path] if path.is_file() else [file for file in reparley.read(path).inputs if file.is_file()]
        ours, bare = seconds(partial(read, path)), seconds(partial(parse, files))
        print(f"{path}: {ours * 1000:.1f} ms, bare {bare * 1000:.1f} ms, {ours / bare:.1f} times")
