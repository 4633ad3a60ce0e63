"""Finding and opening the files of an input. What reads through here reads gzip and `--encoding` too."""

import os
import re
from codecs import BOM_UTF8, getincrementaldecoder
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from io import TextIOWrapper
from pathlib import Path
from typing import IO, AnyStr, BinaryIO

from reparley.dialogue import limits
from reparley.errors import InputError
from reparley.formats import unpacking

NO_DIALOGUES = "the file holds no dialogues"

_HEAD = 1 << 16
_SPLIT = re.compile(r"(?<![a-z])(train|dev|val|test)(?:ing|id|idation)?(?![a-z]|_db\.)", re.IGNORECASE)
_SUFFIX = re.compile(r"\.[a-z*]+$")
_DATA_SUFFIXES = (".json", ".jsonl", ".csv", ".tsv", ".xlsx", ".conll", ".bio", ".iob", ".txt", ".yml", ".yaml")
_RASA_FILES = ("domain.yml", "domain.yaml", "domain", "config.yml")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn the system's refusals into messages."""
    try:
        yield
    except OSError as error:
        raise InputError(error.filename or path, f"cannot be read: {error.strerror}") from error


def check(path: Path) -> None:
    """Refuse a path that no format could read, or whose splits would leak into each other."""
    if not path.exists():
        raise InputError(path, "no such file or folder")
    if path.is_file():
        if not head(path):
            raise InputError(path, "the file is empty")
        _refuse_wide(path, head(path))
        return
    if not path.is_dir():
        raise InputError(path, "this is neither a file nor a folder; an input is read more than once")
    splits = {} if _is_rasa_project(path) else _splits(path)
    if len(set(splits.values())) > 1:
        example = next((name for name, split in splits.items() if split == "train"), min(splits))
        problem = f"this folder holds several splits ({', '.join(splits)}); give one, such as {path / example}"
        raise InputError(path, problem)


def _is_rasa_project(folder: Path) -> bool:
    """Such a project trains on `data/`, whatever tests lie beside it."""
    return (folder / "data").is_dir() and any((folder / name).exists() for name in _RASA_FILES)


def _splits(folder: Path) -> dict[str, str]:
    return {
        entry.name + "/" * entry.is_dir(): match[1].lower()
        for entry in sorted(folder.iterdir())
        if (match := _SPLIT.search(entry.name)) and (entry.is_dir() or suffix(entry) in _DATA_SUFFIXES)
        if not entry.name.startswith(".") and not entry.name.endswith(".origins.jsonl")
    }


def name(path: Path) -> str:
    """A file's name without `.gz`."""
    return path.stem if path.suffix.lower() == ".gz" else path.name


def part_name(file: str) -> str:
    """The name of the file that a part was first read from, also after a stay in the `reparley` format."""
    return name(Path(file)).rpartition("#")[2]


def suffix(path: Path) -> str:
    """What kind of file a name says it is, in lower case: `.csv` for `Train.CSV.gz`."""
    return Path(name(path)).suffix.lower()


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    """A file's bytes, unzipped and recoded to UTF-8, with any byte-order mark. It can seek."""
    with reading(path), unpacking.plain(path).open("rb") as file:
        yield file


def head(path: Path) -> bytes:
    """Enough of a file to recognise its format by."""
    with opened(path) as file:
        return file.read(_HEAD).removeprefix(BOM_UTF8).lstrip()


def content(path: Path) -> bytes:
    with opened(path) as file:
        return file.read().removeprefix(BOM_UTF8)


def text(path: Path) -> str:
    """The whole file, with its own line ends."""
    require_utf8(path)
    return content(path).decode()


def require_utf8(path: Path) -> None:
    """Refuse a file that is in another encoding, by the first line that shows it."""
    _refuse_wide(path, head(path))
    decoder, line = getincrementaldecoder("utf-8")(), 1
    with opened(path) as file:
        try:
            for block in iter(partial(file.read, _HEAD), b""):
                line += decoder.decode(block).count("\n")
            decoder.decode(b"", final=True)
        except UnicodeDecodeError as error:
            line += error.object.count(b"\n", 0, error.start)
            advice = "name its encoding, as in --encoding cp1252 (Western Windows) or --encoding gb18030 (Chinese)"
            raise InputError(path, f"the file is not UTF-8; {advice}", f"line {line}") from None


def lines(path: Path) -> Iterator[str]:
    """Each line, blank ones too, without its LF, CRLF or CR. The file is never held whole."""
    with opened(path) as file, TextIOWrapper(file, encoding="utf-8-sig") as decoded:
        _refuse_wide(path, file.read(4))
        file.seek(0)
        try:
            for number, line in enumerate(bounded(decoded, path), 1):
                if "\0" in line:
                    raise InputError(path, "a NUL byte: the file is damaged, or is not text", f"line {number}")
                yield line.removesuffix("\n").lstrip("\ufeff")  # Files that were joined have a mark each.
        except UnicodeDecodeError:
            require_utf8(path)
            raise


def bounded(file: IO[AnyStr], path: Path, first: int = 1) -> Iterator[AnyStr]:
    """The lines of an open file, numbered from `first`. One that is beyond the limit is never read whole."""
    return iter(file) if os.fstat(file.fileno()).st_size <= limits.LINE_LENGTH else _bounded(file, path, first)


def _bounded(file: IO[AnyStr], path: Path, number: int) -> Iterator[AnyStr]:
    while line := file.readline(limits.LINE_LENGTH + 1):
        if len(line) > limits.LINE_LENGTH:
            problem = f"the line has more than {limits.LINE_LENGTH:,} characters, which is the limit"
            raise InputError(path, problem, f"line {number}")
        yield line
        number += 1


def _refuse_wide(path: Path, start: bytes) -> None:
    if encoding := unpacking.wide_encoding(start):
        raise InputError(path, f"the file is not UTF-8 but {encoding.upper()}; read it with --encoding {encoding}")


def data_files(path: Path, pattern: str, fits: Callable[[bytes], bool]) -> list[Path]:
    """A file itself; or a folder's files that match `pattern`; or else those of that suffix whose head fits."""
    if path.is_file():
        return [path]
    return glob(path, pattern) or [
        file for file in glob(path, f"[!.]*{Path(pattern).suffix}") if file.is_file() and fits(head(file))
    ]


def glob(folder: Path, pattern: str) -> list[Path]:
    """What matches, in order and whatever its suffix's case, with gzipped files that have no unzipped twin."""
    pattern = _SUFFIX.sub(lambda suffix: re.sub("[a-z]", lambda c: f"[{c[0]}{c[0].upper()}]", suffix[0]), pattern)
    found = set(folder.glob(pattern))
    return sorted(found | {file for file in folder.glob(f"{pattern}.gz") if file.with_suffix("") not in found})


def holds(path: Path, pattern: str, fits: Callable[[bytes], bool]) -> bool:
    """Whether a path has data files that fit. Those that a folder names by `pattern` are taken on trust."""
    return fits(head(path)) if path.is_file() else bool(data_files(path, pattern, fits))


def require(path: Path, pattern: str, fits: Callable[[bytes], bool]) -> list[Path]:
    """The data files, of which there must be some."""
    if files := data_files(path, pattern, fits):
        return files
    raise InputError(path, f"this folder has no {pattern}")


def surroundings(file: Path) -> list[Path]:
    """Where a file's companions may be, nearest first: its folder and the two above."""
    folder = file.parent.resolve()
    return [folder, *folder.parents[:2]]


def find(folder: Path, name: str) -> Path | None:
    """The file of this name in a folder, gzipped or not, and with its suffix in either case."""
    file = folder / name
    forms = (
        file,
        folder / f"{name}.gz",
        file.with_suffix(file.suffix.lower()),
        file.with_suffix(file.suffix.upper()),
    )
    return next(filter(Path.exists, forms), None)


def companion(file: Path, name: str) -> Path | None:
    return next(filter(None, (find(folder, name) for folder in surroundings(file))), None)
