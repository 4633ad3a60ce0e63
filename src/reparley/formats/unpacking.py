"""Gzipped files and other encodings, turned into plain UTF-8 files before any format sees them."""

import codecs
import gzip
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import Context, ContextVar, copy_context
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory, gettempdir
from typing import IO, Any, NamedTuple, TypeVar

from reparley.dialogue import limits
from reparley.dialogue.corpus import Corpus, Part
from reparley.errors import InputError, ReparleyError

T = TypeVar("T")

ZIP = b"PK\x03\x04"
_GZIP = b"\x1f\x8b"
_BLOCK = 1 << 20
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


class _Declared(NamedTuple):
    path: Path
    encoding: str


_declared: ContextVar[_Declared | None] = ContextVar("declared", default=None)


def declaring(path: Path, encoding: str) -> Context:
    """A context in which `path` is read in this encoding, as is any other file that is not UTF-8."""
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise ReparleyError(f"unknown encoding {encoding!r}; try one such as cp1252, utf-16 or gb18030") from None
    context = copy_context()
    context.run(_declared.set, _Declared(path, encoding))
    return context


def read_in(context: Context, corpus: Corpus) -> Corpus:
    """A corpus whose lazy reading happens in `context`."""

    def within(items: Iterable[T]) -> Iterator[T]:
        remaining = context.run(iter, items)
        while (item := context.run(next, remaining, None)) is not None:
            yield item

    def parts() -> Iterator[Part]:
        return (Part(part.file, within(part.dialogues)) for part in within(context.run(corpus.parts)))

    return replace(corpus, parts=parts)


def plain(path: Path) -> Path:
    """The file itself, or a temporary one with its content unzipped and in UTF-8. It is made once."""
    status, declared = path.stat(), _declared.get()
    if declared is None and not _starts_with(path, _GZIP):
        return path
    return _unpack(path.absolute(), (status.st_ino, status.st_mtime_ns, status.st_size), declared, path)


def wide_encoding(start: bytes) -> str | None:
    """UTF-16 or UTF-32, if a file's first bytes show it."""
    marked = next((name for mark, name in _MARKS.items() if start.startswith(mark)), None)
    unmarked = {(False, True, False, True): "utf-16-le", (True, False, True, False): "utf-16-be"}
    return marked or unmarked.get(tuple(byte == 0 for byte in start[:4]))  # type: ignore[arg-type]


def compress(file: Path, target: Path) -> None:
    """Replace a file by a gzipped one, whose bytes depend on nothing but the content."""
    with file.open("rb") as source, target.open("wb") as raw, gzip.GzipFile("", "wb", 6, raw, mtime=0) as packed:
        shutil.copyfileobj(source, packed, _BLOCK)
    file.unlink()


@cache
def _scratch() -> TemporaryDirectory[str]:
    """Removed when Python exits."""
    return TemporaryDirectory(prefix="reparley-")


@cache
def _unpack(file: Path, _version: tuple[int, ...], declared: _Declared | None, path: Path) -> Path:
    if _starts_with(file, _GZIP):
        file = _unzip(file, path)
    if declared and not _starts_with(file, ZIP) and (path == declared.path or not _is_utf8(file)):
        file = _recode(file, path, declared.encoding)
    return file


def _starts_with(file: Path, mark: bytes) -> bool:
    with file.open("rb", buffering=0) as opened:
        return opened.read(len(mark)) == mark


@contextmanager
def _temporary(path: Path, mode: str, **options: Any) -> Iterator[IO[Any]]:
    """A file for the content of `path`."""
    try:
        with NamedTemporaryFile(mode, dir=_scratch().name, delete=False, **options) as file:
            yield file
    except OSError as error:
        problem = f"cannot be unpacked into {gettempdir()}: {error.strerror}. Set TMPDIR to a folder with room"
        raise InputError(path, problem) from error


def _unzip(file: Path, path: Path) -> Path:
    with file.open("rb") as raw, gzip.open(raw) as packed, _temporary(path, "wb") as unpacked:
        try:
            while unpacked.write(packed.read(_BLOCK)):
                if limits.expands_too_far(raw.tell(), unpacked.tell()):
                    raise InputError(path, f"{limits.TOO_PACKED}; if you trust it, unpack it yourself")
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise InputError(path, "the gzip file is damaged or cut short") from None
    return Path(unpacked.name)


def _is_utf8(file: Path) -> bool:
    try:
        with file.open(encoding="utf-8") as text:
            return not any("\0" in block for block in iter(lambda: text.read(_BLOCK), ""))
    except UnicodeError:
        return False


def _recode(file: Path, path: Path, encoding: str) -> Path:
    try:
        with (
            file.open(encoding=encoding, newline="") as text,
            _temporary(path, "w", encoding="utf-8", newline="") as recoded,
        ):
            shutil.copyfileobj(text, recoded, _BLOCK)
    except UnicodeError:
        raise InputError(path, f"the file is not in {encoding}; give its real encoding with --encoding") from None
    return Path(recoded.name)
