"""Reading and writing each format, beside the bare parse and dump of the same files."""

from collections import deque
from dataclasses import replace
from functools import partial
from pathlib import Path

import reparley
from benchmarks.common.files import dump, parse
from benchmarks.common.markdown import Row
from benchmarks.timing.bench import WAYS, Bench, Table
from benchmarks.timing.clock import Timing, call, forked, timed
from benchmarks.timing.corpora import in_format
from reparley.dialogue.corpus import Part
from reparley.formats.origins import FILE as ORIGINS
from reparley.formats.registry import FORMATS


def measure(format: str, bench: Bench) -> list[Row]:
    name, (warm, small, large) = in_format(bench, format, 1, 100, bench.pick(10_000, 250_000))
    source = large.path
    files = [file for file in source.rglob("*") if file.is_file() and file.name != ORIGINS]

    def warm_up() -> None:
        reparley.convert(warm.path, bench.fresh(), format)

    def read(output: Path) -> Timing:
        return call(lambda: deque(reparley.read(source, format), 0), warm_up)

    def write(output: Path) -> Timing:
        warm_up()
        corpus = reparley.read(source)
        parts = [Part(part.file, list(part.dialogues)) for part in corpus.parts()]
        return timed(partial(reparley.write, replace(corpus, parts=lambda: parts), output))

    def bare_read(output: Path) -> Timing:
        return call(lambda: deque(map(parse, files), 0))

    def bare_write(output: Path) -> Timing:
        output.mkdir()
        return timed(partial(deque, map(dump, list(map(parse, files)), [output / file.name for file in files]), 0))

    reading, parsing = (bench.writing(work, 3).seconds for work in (read, bare_read))
    writing, dumping = (
        bench.writing(lambda output, work=work: forked(partial(work, output)), 2).seconds
        for work in (write, bare_write)
    )
    ways = bench.ways(
        small.path,
        source,
        lambda path, output: reparley.convert(path, output, format),
        lambda path, output: ["convert", path, "-o", output, "--to", format],
        warm_up,
    )
    rates = large.turns / reading, reading / parsing, large.turns / writing, writing / dumping
    return [[f"`{format}`", name, f"{small.turns:,} / {large.turns:,}", *ways.cells, *rates]]


TABLE = Table(
    "formats",
    ("Format", "Corpus", "Turns", *WAYS, "Turns read/s", "Time ÷ bare", "Turns written/s", "Time ÷ bare"),
    {format: partial(measure, format) for format in FORMATS},
)
