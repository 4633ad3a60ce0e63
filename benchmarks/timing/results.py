"""Each case's rows, saved as it finishes, and the tables of the page that they go into."""

import json
import re
from hashlib import sha256
from pathlib import Path

import reparley
from benchmarks.common.markdown import Row, table
from benchmarks.timing.bench import Table
from benchmarks.timing.clock import BenchmarkError


class Results:
    """Those of one size, machine, data folder and state of reparley's code. Any others count as not measured."""

    def __init__(self, folder: Path, size: str, machine: str, data: Path) -> None:
        self._folder, self._caption = folder / size, f"{size.capitalize()} size, on one core of {machine}."
        self._stamp = [machine, str(data.resolve()), _code()]

    def rows(self, of: Table, case: str) -> list[Row] | None:
        try:
            saved = json.loads(self._file(of, case).read_text("utf-8"))
        except (OSError, ValueError):
            return None
        return saved["rows"] if saved["stamp"] == [*self._stamp, *of.columns] else None

    def save(self, of: Table, case: str, rows: list[Row]) -> None:
        (file := self._file(of, case)).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps({"stamp": [*self._stamp, *of.columns], "rows": rows}), "utf-8")

    def is_whole(self, of: Table) -> bool:
        return all(self.rows(of, case) for case in of.cases)

    def markdown(self, of: Table) -> str:
        rows = [row for case in of.cases for row in self.rows(of, case) or ()]
        return f"{table(of.columns, rows)}\n\n{self._caption}"

    def _file(self, of: Table, case: str) -> Path:
        return self._folder / of.name / f"{case}.json"


def replaced(page: str, name: str, markdown: str) -> str:
    """The page with this between `<!-- name -->` and `<!-- /name -->`."""
    start, end = f"<!-- {name} -->", f"<!-- /{name} -->"
    page, found = re.subn(f"{start}.*?{end}", lambda _: f"{start}\n{markdown}\n{end}", page, flags=re.DOTALL)
    if found != 1:
        raise BenchmarkError(f"the page needs the markers {start} and {end}, once")
    return page


def _code() -> str:
    files = sorted(file for file in Path(reparley.__file__).parent.rglob("*.*") if file.suffix != ".pyc")
    return sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
