"""The `table` format: CSV, TSV or xlsx with one utterance a row, under a header that names the columns."""

from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from reparley.dialogue import limits
from reparley.dialogue.corpus import Corpus, Part
from reparley.dialogue.model import Dialogue, Turn
from reparley.errors import InputError
from reparley.formats import sources
from reparley.formats.table import cells
from reparley.formats.table.cells import Cells, Row
from reparley.formats.table.columns import NAME, Columns, TableError, cell_text, columns_of, roles
from reparley.formats.table.writer import FILE, write
from reparley.formats.utterances.examples import BEYOND_UTTERANCES
from reparley.formats.utterances.marks import MarkError
from reparley.formats.utterances.tags import TagError

__all__ = ["FILES", "LACKS", "read", "recognise", "write"]

FILES = (FILE,)
LACKS = BEYOND_UTTERANCES

_SUFFIXES = (".csv", ".tsv", ".xlsx")
_TOP = 20
"""The rows among which the header is looked for."""
_SAMPLE = 500
_HELD_OUT = ("dev", "val", "valid", "validation", "test", "testing")


class _Table(NamedTuple):
    """Where in a file the table is."""

    rows: Callable[[], Iterator[Row]]
    top: list[Row]
    header: int
    """Its position in `top`."""
    notes: dict[str, Any]


def recognise(path: Path) -> bool:
    if path.is_dir():
        return bool(_files(path))
    return sources.suffix(path) in _SUFFIXES or (sources.suffix(path) == ".txt" and bool(_in_text(path)))


def read(path: Path) -> Corpus:
    file, *others = (_files(path) if path.is_dir() else [path]) or [path / FILE]
    if others:
        raise InputError(path, f"this folder holds several tables; give one, such as {file}")
    table = _in_workbook(file) if sources.suffix(file) == ".xlsx" else _in_text(file)
    if table is None:
        problem = f"none of the first {_TOP} rows is a header that names a `text` column, as in `text,intent`"
        raise InputError(file, problem)
    (number, header), *body = table.top[table.header :]
    if not body:
        raise InputError(file, "there is no row below the header")
    unit = "row" if "sheet" in table.notes else "line"
    try:
        columns = columns_of(header, [row + [""] * (len(header) - len(row)) for _, row in body])
    except TableError as error:
        raise InputError(file, str(error), f"{unit} {number}") from None
    above = [row for _, row in table.top[: table.header]]
    return Corpus(
        parts=lambda: [
            Part(str(file), _dialogues(file, unit, islice(table.rows(), len(above) + 1, None), columns))
        ],
        format=NAME,
        inputs=tuple(dict.fromkeys([path, file])),
        extra={NAME: {"columns": columns._asdict(), "above": above, **table.notes}},
    )


def _files(folder: Path) -> list[Path]:
    return [file for file in sources.glob(folder, "[!.~]*") if file.is_file() and sources.suffix(file) in _SUFFIXES]


def _header(top: list[Row]) -> tuple[int, int] | None:
    """How many columns the likeliest header names, and its position."""
    named = [roles(row) for _, row in top[:_TOP]]
    found = [(len(columns), at) for at, columns in enumerate(named) if "text" in columns]
    return max(found, key=lambda one: min(one[0], 2), default=None)


def _in_text(file: Path) -> _Table | None:
    """The delimiter is the one under which the header makes most sense."""
    found = []
    for delimiter in cells.DELIMITERS:
        top: list[Row] = []
        with suppress(InputError):  # Under the right delimiter, the fault is met again below.
            top.extend(islice(cells.text_rows(file, delimiter), _TOP))
        if header := _header(top):
            found.append((header[0], len(top[header[1]][1]), header[1], delimiter))
    if not found:
        sources.require_utf8(file)
        return None
    *_, at, delimiter = max(found, key=lambda one: one[:2])
    rows = partial(cells.text_rows, file, delimiter)
    with sources.opened(file) as content:
        bom = content.read(3) == BOM_UTF8
    return _Table(rows, list(islice(rows(), _SAMPLE)), at, {"delimiter": delimiter, "bom": bom})


def _in_workbook(file: Path) -> _Table | None:
    tops = cells.sheet_tops(file, _SAMPLE)
    headers = {title: header for title, top in tops.items() if (header := _header(top))}
    if len(headers) > 1:
        raise InputError(file, f"several sheets hold utterances ({', '.join(headers)}); save one by itself")
    for title, (_, at) in headers.items():
        notes = {"sheet": title, "other sheets": [other for other in tops if other != title and tops[other]]}
        return _Table(partial(cells.sheet_rows, file, title), tops[title], at, notes)
    return None


def _dialogues(file: Path, unit: str, rows: Iterator[Row], columns: Columns) -> Iterator[Dialogue]:
    """A run of rows with one dialogue id is a dialogue. An empty id, as in merged cells, continues the run."""
    turns: list[Turn] = []
    id, held_out, width = "", False, len(columns.headings)
    grouped, split = columns.dialogue is not None, columns.split
    named = columns.dialogue if grouped else columns.id
    for count, (number, row) in enumerate(rows, 1):
        try:
            if len(row) != width:
                row = _fitted(row, width, unit)
            turn = columns.read(row)
        except (TableError, MarkError, TagError) as error:
            raise InputError(file, str(error), f"{unit} {number}") from None
        name = "" if named is None else cell_text(row, named)
        if not (turns and grouped and name in ("", id)):
            if turns:
                yield Dialogue(id, tuple(turns), (), None, None, held_out)
            id, turns, held_out = name or str(count), [], False
        if split is not None:
            held_out |= cell_text(row, split).lower() in _HELD_OUT
        turns.append(turn)
        if len(turns) > limits.TURNS:
            raise InputError(file, limits.TOO_MANY_TURNS, f"{unit} {number}")
    yield Dialogue(id, tuple(turns), held_out=held_out)


def _fitted(row: Cells, width: int, unit: str) -> Cells:
    if any(str(cell).strip() for cell in row[width:]):
        advice = "put quotes around a text with the delimiter in it" if unit == "line" else "give its column one"
        raise TableError(f"a cell is under no heading; {advice}")
    return row[:width] + [""] * (width - len(row))
