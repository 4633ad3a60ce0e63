"""Finding and opening the files of an input."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from reparley.errors import InputError

NO_DIALOGUES = "the file holds no dialogues"

_HEAD = 1 << 16
_SPLIT = re.compile(r"(train|dev|val|valid|validation|test)(?![a-z]|_db\.)", re.IGNORECASE)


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
        return
    if not path.is_dir():
        raise InputError(path, "this is neither a file nor a folder; an input is read more than once")
    splits = {
        entry.name + "/" * entry.is_dir(): match[1].lower()
        for entry in sorted(path.iterdir())
        if (match := _SPLIT.match(entry.name)) and (entry.is_dir() or entry.suffix in (".json", ".jsonl"))
    }
    if len(set(splits.values())) > 1:
        example = next((name for name, split in splits.items() if split == "train"), min(splits))
        problem = f"this folder holds several splits ({', '.join(splits)}); give one, such as {path / example}"
        raise InputError(path, problem)


def head(path: Path) -> bytes:
    """Enough of a file to recognise its format by."""
    with path.open("rb") as file:
        return file.read(_HEAD).removeprefix(BOM_UTF8).lstrip()


def content(path: Path) -> bytes:
    with reading(path):
        return path.read_bytes().removeprefix(BOM_UTF8)


def text(path: Path) -> str:
    data = content(path)
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(path, "the file is not UTF-8; save it in that encoding", f"line {line}") from None


def data_files(path: Path, pattern: str, fits: Callable[[bytes], bool]) -> list[Path]:
    """A file itself; or a folder's files that match `pattern`; or else those of that suffix whose head fits."""
    if path.is_file():
        return [path]
    others = (file for file in path.glob(f"[!.]*{Path(pattern).suffix}") if file.is_file() and fits(head(file)))
    return sorted(path.glob(pattern)) or sorted(others)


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


def companion(file: Path, name: str) -> Path | None:
    return next((folder / name for folder in surroundings(file) if (folder / name).exists()), None)
