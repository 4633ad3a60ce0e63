"""The whole job, from files to files: beside a script around fast-aug, and on a corpus in each format."""

from functools import partial

from benchmarks.common.markdown import Row
from benchmarks.timing import augmenting
from benchmarks.timing.augmenting import COPIES, Made
from benchmarks.timing.bench import SGD, WAYS, Bench, Sample, Table
from benchmarks.timing.clock import best, cli
from benchmarks.timing.corpora import in_format
from reparley.formats.registry import FORMATS

SMALL = 50


def start(bench: Bench) -> list[Row]:
    return [["`reparley --help`", None, best(partial(cli, "--help"), 3).seconds, *[None] * 5]]


def drop(bench: Bench) -> list[Row]:
    small, large, warm = _inputs(bench)

    def script(sample: Sample) -> float:
        return bench.writing(lambda output: bench.peer("sgd_job.py", sample.path, output, COPIES), 3).seconds

    theirs = [script(small), None, script(large), None]
    ours = augmenting.ways(bench, small, large, warm.corpus, {"only": "drop"}, repeats=3)
    whole = Made((COPIES + 1) * large.size, (COPIES + 1) * large.turns)
    return [
        _row(bench, "Script around fast-aug", large, theirs, whole),
        _row(bench, "`--only drop`", large, ours.cells, ours.large_api.result),
    ]


def default(bench: Bench) -> list[Row]:
    small, large, warm = _inputs(bench)
    ours = augmenting.ways(bench, small, large, warm.corpus, {})
    return [_row(bench, "Default recipe", large, ours.cells, ours.large_api.result)]


def corpus(format: str, bench: Bench) -> list[Row]:
    name, (sample,) = in_format(bench, format, bench.pick(1_500, 15_000))
    seconds = cli(*augmenting.arguments(sample.path, output := bench.fresh(), {})).seconds
    turns = augmenting.made(output).turns
    return [[f"`{format}`", name, sample.turns, turns, seconds, turns / seconds]]


def _inputs(bench: Bench) -> list[Sample]:
    """At full size the large one is the corpus as it lies."""
    small, warm, large = bench.samples(SGD, SMALL, 5, 1_000)
    return [small, bench.pick(large, Sample(bench.read(SGD)[0], bench.path(SGD))), warm]


def _row(bench: Bench, name: str, large: Sample, cells: Row, made: Made) -> Row:
    seconds = cells[WAYS.index("Large, CLI")]
    sizes = f"{SMALL} / {large.size:,}"
    return [name, sizes, *cells, made.turns / seconds, seconds / augmenting.floor(bench, large, made)]


TABLES = (
    Table(
        "job",
        ("Job", "Dialogues", *WAYS, "Turns written/s", "Time ÷ floor"),
        {"start": start, "drop": drop, "default": default},
    ),
    Table(
        "job-by-format",
        ("Format", "Corpus", "Turns read", "Turns written", "CLI", "Turns written/s"),
        {format: partial(corpus, format) for format in FORMATS},
    ),
)
