"""CPU time to read Rasa, BIO, CoNLL and tables, against the bare parse of the same files.

    python -m benchmarks.nlu_reading RASA_FILE BIO_FOLDER

The other files are the BIO folder, converted. BIO and CoNLL have no library: their bare parse splits each line.
"""

import csv
import sys
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from openpyxl import load_workbook
from ruamel.yaml import YAML

import reparley
from reparley.formats.utterances import tags


def seconds(work: Callable[[], object]) -> float:
    def once() -> float:
        tags.entities.cache_clear()
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(5))


def split(*files: Path) -> None:
    for file in files:
        with file.open(encoding="utf-8") as lines:
            deque(map(str.split, lines), 0)


def rows(file: Path) -> object:
    if file.suffix == ".xlsx":
        return deque(load_workbook(file, read_only=True).worksheets[0].values, 0)
    with file.open(encoding="utf-8", newline="") as lines:
        return deque(csv.DictReader(lines), 0)


def main(rasa: Path, bio: Path) -> None:
    with TemporaryDirectory() as folder:
        tables = [reparley.convert(bio, Path(folder, name), "table").path for name in ("a.csv", "a.xlsx")]
        conll = reparley.convert(bio, Path(folder, "a.conll"), "conll").path
        bare = {
            rasa: partial(YAML(typ="safe").load, rasa),
            bio: partial(split, bio / "seq.in", bio / "seq.out", bio / "label"),
            conll: partial(split, conll),
            **{table: partial(rows, table) for table in tables},
        }
        for path, parse in bare.items():
            ours, theirs = seconds(lambda path=path: deque(reparley.read(path), 0)), seconds(parse)
            print(f"{path.name}: {ours * 1000:.1f} ms, bare {theirs * 1000:.1f} ms, {ours / theirs:.1f} times")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
