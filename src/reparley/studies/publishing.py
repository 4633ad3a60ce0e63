"""The folder of a `lift` or a `study`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import msgspec

from reparley.formats.folder import OutputFolder
from reparley.report.results import Result

_BESIDE = "report.html curve.svg arms.svg arms-[0-9]*.svg groups.svg table.md table.csv".split()
"""What a result's folder may hold beside its JSON, and so what `--force` may remove."""


@dataclass(frozen=True, kw_only=True)
class ResultFolder(OutputFolder):
    main: str
    """The name of the JSON file."""

    def files(self) -> Sequence[str]:
        return self.main, *_BESIDE

    @contextmanager
    def writing(self, result: Result) -> Iterator[Path]:
        """Write a result, and lend the folder for what goes with it."""
        with self.filling() as stage:
            (stage / self.main).write_bytes(msgspec.json.format(msgspec.json.encode(result)) + b"\n")
            yield stage
