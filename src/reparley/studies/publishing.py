"""The folder of a result: refused before the work if it must not be written, and whole when it appears."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import msgspec

from reparley.formats.output import refuse_unsafe, staged
from reparley.report.results import Result

_BESIDE = "report.html curve.svg arms.svg arms-[0-9]*.svg groups.svg table.md table.csv".split()
"""What a result's folder may hold beside its JSON, and so what `--force` may remove."""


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
        return (self.main, *_BESIDE) if (self.path / self.main).is_file() else ()
