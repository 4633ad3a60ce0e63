"""The rows of a CSV, TSV or xlsx file. What a spreadsheet would take for a formula is written as text."""

import csv
import re
import warnings
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO, TextIOWrapper
from itertools import islice
from pathlib import Path
from tempfile import gettempdir
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from reparley.backends.archive import excess
from reparley.dialogue import limits
from reparley.errors import InputError
from reparley.formats import sources

Cells = list[Any]
Row = tuple[int, Cells]
"""A row that is not empty, and the number of its first line."""

DELIMITERS = ",;\t|"

_FORMULA = re.compile(r"'*(?:[=@]|[-+](?![\d.,]*$)|[\t\r])")
"""With any apostrophes before it, so that putting one more there can be undone."""
_FENCE = re.compile(r"```+\w*\s*")
"""A table that was pasted from Markdown has such a line above and below it."""
_BROKEN = (BadZipFile, KeyError, ValueError, TypeError, IndexError, ParseError, EOFError, zlib.error, RuntimeError)
_SHEET_ROWS = 1 << 20


def text_rows(path: Path, delimiter: str) -> Iterator[Row]:
    number = 1
    with sources.opened(path) as file, TextIOWrapper(file, encoding="utf-8-sig", newline="") as decoded:
        lines = sources.bounded(decoded, path)
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=delimiter != "\t")
        try:
            for cells in reader if delimiter != "\t" else _tab_separated(lines):
                fence = len(cells) == 1 and _FENCE.fullmatch(cells[0])
                if (joined := "".join(cells)) and not joined.isspace() and not fence:
                    yield number, [_unescaped(cell) for cell in cells] if "'" in joined else cells
                number = reader.line_num + 1 if reader.line_num else number + 1
        except UnicodeDecodeError:
            sources.require_utf8(path)
            raise
        except csv.Error as error:
            problem = f"a quoted cell does not end as it should ({error}); double each quote inside a cell"
            if "field limit" in str(error):
                problem = f"a quoted cell does not end, or {limits.TOO_LONG}"
            raise InputError(path, problem, f"line {number}") from None


def _tab_separated(lines: Iterator[str]) -> Iterator[list[str]]:
    """Many TSV files have no quoting, so a quote that does not enclose a whole cell is part of the text."""
    waiting: list[str] = []
    while line := waiting.pop(0) if waiting else next(lines, ""):
        cells = line.rstrip("\r\n").split("\t")
        if '"' in line:
            waiting += islice(lines, 50 - len(waiting))
            reader = csv.reader([line, *waiting], delimiter="\t", strict=True)
            try:
                quoted = next(reader)
            except csv.Error:
                quoted = cells
            else:
                if reader.line_num > 1 and any("\t" in cell for cell in quoted):
                    quoted = cells  # two stray quotes, with whole rows between them
                else:
                    del waiting[: reader.line_num - 1]
            cells = quoted
        yield cells


def _unescaped(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


@contextmanager
def _workbook(path: Path, *, results: bool = False) -> Iterator[Any]:
    from openpyxl import load_workbook  # slow to import

    with sources.opened(path) as file:
        try:
            with ZipFile(file) as zipped:
                if problem := excess(zipped):
                    raise InputError(path, problem)
            with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
                book = load_workbook(file, read_only=True, data_only=results)
            yield book
        except _BROKEN as error:
            raise InputError(path, f"not a readable xlsx workbook ({error})") from None


def sheet_tops(path: Path, size: int) -> dict[str, list[Row]]:
    """The first rows of each sheet."""
    with _workbook(path) as book:
        return {sheet.title: list(islice(_filled(sheet), size)) for sheet in book.worksheets}


def sheet_rows(path: Path, title: str) -> Iterator[Row]:
    """A formula is read as its result, if the workbook has stored one, and otherwise as text."""
    results, latest = _sheet(path, title, results=True), (0, list[Any]())
    for number, cells in _sheet(path, title, results=False):
        if any(isinstance(cell, str) and cell[:1] == "=" for cell in cells):
            while latest[0] < number:
                latest = next(results, (1 << 30, []))
            stored = latest[1] if latest[0] == number else []
            cells[: len(stored)] = [a if b == "" else b for a, b in zip(cells, stored, strict=False)]
        yield number, cells


def _sheet(path: Path, title: str, *, results: bool) -> Iterator[Row]:
    with _workbook(path, results=results) as book:
        yield from _filled(book[title])


def _filled(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs record a wrong size.
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > _SHEET_ROWS:
            raise ValueError(f"a sheet holds {_SHEET_ROWS:,} rows at most")
        cells = ["" if value is None else value for value in values]
        if any(str(cell).strip() for cell in cells):
            yield number, cells


@contextmanager
def text_writer(path: Path, delimiter: str, bom: bool, notes: list[str]) -> Iterator[Callable[[Cells], object]]:
    escaped = 0

    def add(cells: Cells) -> None:
        nonlocal escaped
        safe = [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in cells]
        escaped += safe != cells
        writer.writerow(safe)

    with path.open("w", encoding="utf-8-sig" if bom else "utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=delimiter)
        yield add
    if escaped:
        notes.append(f"in {escaped:,} rows, a cell that a spreadsheet would run as a formula starts with ' instead")


@contextmanager
def sheet_writer(path: Path, title: str, final: Path) -> Iterator[Callable[[Cells], object]]:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    def text(value: str) -> Any:
        if len(value) > 32_767 or ILLEGAL_CHARACTERS_RE.search(value):
            raise InputError(final, f"xlsx cannot hold the text that starts {value[:40]!r}; write a .csv file")
        if not value.startswith(("=", "#")):
            return value or None
        cell = WriteOnlyCell(sheet, value)
        cell.data_type, cell.quotePrefix = "s", True
        return cell

    def add(cells: Sequence[Any]) -> None:
        if not next(room, 0):
            raise InputError(final, f"a sheet holds {_SHEET_ROWS:,} rows at most; write a .csv file")
        sheet.append([text(cell) if isinstance(cell, str) else cell for cell in cells])

    book, room = Workbook(write_only=True), iter(range(_SHEET_ROWS, 0, -1))
    sheet = book.create_sheet(title)
    packed = BytesIO()  # On a full disk, the library would leave a zip file open, which complains at exit.
    try:
        try:
            yield add
        finally:
            book.save(packed)  # This also removes the library's temporary file.
    except Exception as error:
        if "SerialisationError" not in (type(error).__name__, type(error.__context__).__name__):  # lxml's OSError
            raise
        raise InputError(
            final, f"cannot be written: {gettempdir()} is full. Set TMPDIR to a folder with room"
        ) from error
    path.write_bytes(packed.getbuffer())
