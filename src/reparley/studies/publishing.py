"""The folder of a result: refused before the work if it must not be written, and whole when it appears."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import msgspec

from reparley.formats.output import refuse_unsafe, staged
from reparley.report.results import Result


@dataclass(frozen=True)
class ResultFolder:
    path: Path
    main: str
    """The name of the JSON file, by which a folder is known to be an earlier result."""
    inputs: Sequence[Path]
    force: bool

    def __post_init__(self) -> None:
        refuse_unsafe(self.path, self.inputs, force=self.force, replaceable=self._replaceable, is_folder=True)

    @contextmanager
    def writing(self, result: Result) -> Iterator[Path]:
        """Write a result, and lend the folder for what goes with it."""
        with staged([self.path], self.inputs, force=self.force, replaceable=self._replaceable, folders=True) as (
            output,
        ):
            (output.stage / self.main).write_bytes(msgspec.json.format(msgspec.json.encode(result)) + b"\n")
            yield output.stage

    def _replaceable(self) -> Sequence[str]:
        is_result = (self.path / self.main).is_file()
        return (self.main, "report.html", "*.svg", "table.md", "table.csv") if is_result else ()
