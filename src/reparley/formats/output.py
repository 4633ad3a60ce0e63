"""An output that appears whole or not at all, and never at the cost of another file."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from tempfile import TemporaryDirectory

from reparley.errors import InputError
from reparley.formats import sources, unpacking

_CLUTTER = (".DS_Store", "Thumbs.db")


@dataclass(frozen=True)
class Output:
    """Where a format writes. Nothing is seen at `path` until all is written."""

    path: Path
    """The final place, with links resolved."""
    is_folder: bool
    inputs: frozenset[Path]
    stage: Path
    notes: list[str] = field(default_factory=list)
    """What the user should be told about the result."""
    obsolete: list[Path] = field(default_factory=list)
    """Files beside the output that describe an earlier one, and go when it does."""

    @property
    def suffix(self) -> str:
        """The kind of file that is asked for, such as `.csv` for `out.csv.gz`; empty for a folder."""
        return "" if self.is_folder else sources.suffix(self.path)

    def main(self, name: str) -> Path:
        """Where to write the dialogues: the output itself, or `name` in it if it is a folder.

        Write plain bytes: an output named `.gz` is compressed afterwards.
        """
        return self.companion(name if self.is_folder else sources.name(self.path))

    def companion(self, name: str) -> Path:
        """Where to write a file that goes in the output folder, or beside the output file."""
        file = self.stage / name
        file.parent.mkdir(parents=True, exist_ok=True)
        return file


@contextmanager
def staged(
    path: Path, inputs: Sequence[Path], *, force: bool, replaceable: Callable[[], Iterable[str]]
) -> Iterator[Output]:
    """Refuse a path that must not be written; else lend a stage, and move it into place on success.

    `replaceable` gives the patterns of the files that `force` may remove from a folder.
    """
    try:
        _spare_inputs(path, inputs)
        _spare_existing(path, force, replaceable)
        final = _real(path)
        nearest = next(folder for folder in final.parents if folder.exists())
        with TemporaryDirectory(prefix=".reparley-", suffix=".tmp", dir=nearest) as temporary:
            output = Output(final, not path.suffix, frozenset(map(_real, inputs)), Path(temporary, "new"))
            output.stage.mkdir()
            yield output
            if not output.is_folder and (main := output.main("")).name != final.name and main.exists():
                unpacking.compress(main, main.with_name(final.name))
            _spare_existing(path, force, replaceable)  # The work may have taken hours.
            final.parent.mkdir(parents=True, exist_ok=True)
            (_place_folder if output.is_folder else _place_files)(output)
    except OSError as error:
        raise InputError(path, f"cannot be written: {error.strerror or error}") from error


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Unlike `resolve`, it does not raise on a loop of links.


def _spare_inputs(path: Path, inputs: Sequence[Path]) -> None:
    final = _real(path)
    for source in inputs:
        real, link = _real(source), _real(source.parent) / source.name
        if final.exists() and real.exists() and final.samefile(real):
            raise InputError(path, "the output is an input; choose another path")
        if final in real.parents or (source.is_symlink() and final in link.parents):
            raise InputError(path, f"the output folder holds the input {source}; choose another path")
        if real in final.parents and real.is_dir():
            raise InputError(path, f"the output is inside the input folder {source}; choose a path outside it")


def _spare_existing(path: Path, force: bool, replaceable: Callable[[], Iterable[str]]) -> None:
    if not os.path.lexists(path):
        return
    if path.exists() and path.suffix and not path.is_file():
        raise InputError(path, "an output with a suffix is one file, but this is not a file")
    if path.exists() and not path.suffix and not path.is_dir():
        raise InputError(path, "an output without a suffix is a folder, but this is not a folder")
    if not force:
        raise InputError(path, "the output already exists; use --force to replace it")
    patterns = [*replaceable(), *_CLUTTER]
    for entry in path.rglob("*"):
        name = entry.relative_to(path).as_posix()
        if not any(fnmatchcase(name, pattern) for pattern in patterns):
            raise InputError(path, f"replacing this folder would delete {name}; choose another path")


def _place_folder(output: Output) -> None:
    old = output.stage.with_name("old")
    try:
        if output.path.exists():
            output.path.rename(old)
        output.stage.rename(output.path)
    except BaseException:
        if old.exists() and not output.path.exists():
            old.rename(output.path)
        raise


def _place_files(output: Output) -> None:
    """The dialogues go last, so that they are never seen without their companions."""
    for file in output.obsolete:
        file.unlink(missing_ok=True)
    for file in sorted(output.stage.iterdir(), key=lambda file: file.name == output.path.name):
        file.replace(output.path.with_name(file.name))
