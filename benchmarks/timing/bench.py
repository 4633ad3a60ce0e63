"""What every section works with: the corpora, the size of the run, the peers, and the four ways to time a job."""

import gc
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any, NamedTuple, TypeVar

import reparley
from benchmarks.common.markdown import Row
from benchmarks.common.samples import part_of, shuffled
from benchmarks.timing.clock import BenchmarkError, Timing, best, call, cli, command
from reparley import Corpus, Dialogue

T = TypeVar("T")

SGD = "sgd/train"
MULTIWOZ = "multiwoz/MultiWOZ_2.1/test.json"
SNIPS = "formats/bio/snips/train"
DSTC11 = "dstc11/test_half"
USS = "quality/uss/dataset/ReDial.txt"
"""Paths under DATA."""

WAYS = ("Small, CLI", "Small, API", "Large, CLI", "Large, API")
"""The columns of `Ways.cells`."""


class Table(NamedTuple):
    """One table of the page, whose marker there is its `name`."""

    name: str
    columns: Sequence[str]
    cases: Mapping[str, Callable[["Bench"], list[Row]]]
    """Each is measured and saved by itself."""


class Sample(NamedTuple):
    """Dialogues, and the folder that holds them in their corpus's format."""

    corpus: Corpus
    path: Path

    @property
    def size(self) -> int:
        return sum(1 for _ in self.corpus)

    @property
    def turns(self) -> int:
        return sum(len(dialogue.turns) for dialogue in self.corpus)


class Ways(NamedTuple):
    small_cli: Timing
    small_api: Timing
    large_cli: Timing | None
    large_api: Timing

    @property
    def cells(self) -> Row:
        return [timing and timing.seconds for timing in self]


@dataclass(frozen=True)
class Bench:
    data: Path
    quick: bool
    peer_python: Path | None
    scratch: Path
    """It is emptied after each case."""

    def pick(self, quick: T, full: T) -> T:
        return quick if self.quick else full

    def path(self, corpus: str) -> Path:
        if not (path := self.data / corpus).exists():
            raise BenchmarkError(f"{path} is missing")
        return path

    def fresh(self) -> Path:
        """A path that nothing has yet."""
        return Path(mkdtemp(dir=self.scratch), "files")

    def read(self, corpus: str) -> tuple[Corpus, list[Dialogue]]:
        """A corpus, and its dialogues in a random order."""
        return _read(self.path(corpus))

    def samples(self, corpus: str, *sizes: int) -> list[Sample]:
        """Random samples of at most these sizes, which share no dialogue if the corpus has enough."""
        whole, dialogues = self.read(corpus)
        rest = cycle(dialogues)
        return [self.written(part_of(whole, list(islice(rest, min(size, len(dialogues)))))) for size in sizes]

    def written(self, corpus: Corpus, format: str | None = None) -> Sample:
        return Sample(corpus, reparley.write(corpus, self.fresh(), format).path)

    def peer(self, script: str, *arguments: object, input: str = "") -> Timing:
        """Run one of the scripts in peers/, in the peers' environment."""
        if not self.peer_python:
            raise BenchmarkError("this needs --peer-python")
        return command(self.peer_python, Path(__file__).parents[1] / "peers" / script, *arguments, input=input)

    def writing(self, measure: Callable[[Path], Timing], repeats: int = 1) -> Timing:
        """The best time of a job that is given a path to write to. Removing its output is not timed."""

        def once() -> Timing:
            with TemporaryDirectory(dir=self.scratch) as folder:
                return measure(Path(folder, "output"))

        return best(once, repeats)

    def ways(
        self,
        small: T,
        large: T,
        api: Callable[[T, Path], Any],
        arguments: Callable[[T, Path], Sequence[object]],
        warm: Callable[[], object],
        *,
        model: bool = False,
        repeats: int = 1,
        inspect: Callable[[Path], object] | None = None,
    ) -> Ways:
        """One job, on both inputs, through the API and through the command that has these `arguments`.

        The API goes first, so that `warm` pays for downloads and conversions. With a `model`, a quick run leaves
        out the large input through the CLI. The API's result is what `inspect` finds in its output, if given.
        """

        def through_api(given: T) -> Timing:
            def once(output: Path) -> Timing:
                timing = call(lambda: api(given, output), warm)
                return timing._replace(result=inspect(output)) if inspect else timing

            return self.writing(once, repeats)

        def through_cli(given: T) -> Timing:
            return self.writing(lambda output: cli(*arguments(given, output)), repeats)

        small_api, large_api = through_api(small), through_api(large)
        return Ways(through_cli(small), small_api, None if model and self.quick else through_cli(large), large_api)


@cache
def _read(path: Path) -> tuple[Corpus, list[Dialogue]]:
    corpus = reparley.read(path)
    dialogues = shuffled(corpus)
    gc.freeze()  # or every timed call would pay for the collector's walks over them
    return corpus, dialogues
