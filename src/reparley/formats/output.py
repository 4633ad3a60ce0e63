"""An output that appears whole or not at all, and never at the cost of another file."""

import errno
import filecmp
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from hashlib import blake2b
from itertools import permutations
from pathlib import Path
from shutil import rmtree
from tempfile import mkdtemp

from locket import LockError, lock_file

from reparley.errors import InputError
from reparley.formats import sources, unpacking

_CLUTTER = (".DS_Store", "Thumbs.db")
_SLASH = os.fsencode(os.sep)
_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP)
"""What some mounts of NFS and Lustre answer."""


@dataclass(frozen=True)
class Output:
    """Where a format writes. Nothing is seen at `path` until all is written."""

    path: Path
    """The final place, with links resolved."""
    is_folder: bool
    inputs: frozenset[Path]
    stage: Path
    checkpoint: Path
    """Where a long run may keep what is to outlast its failure."""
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
        if (inside := Path(name)).anchor or ".." in inside.parts or "\0" in name:
            raise InputError(self.path, f"the corpus names a file outside the output: {name!r}")
        file = self.stage / name
        file.parent.mkdir(parents=True, exist_ok=True)
        return file


@contextmanager
def staged(
    paths: Sequence[Path],
    inputs: Sequence[Path],
    *,
    force: bool,
    replaceable: Callable[[], Iterable[str]],
    folders: bool = False,
) -> Iterator[list[Output]]:
    """Refuse paths that must not be written; else lend a stage for each, and move all into place on success.

    `replaceable` gives the patterns of the files that `force` may remove from a folder.
    With `folders`, a path is a folder even if it has a suffix.
    """
    _spare_each_other(paths)
    with ExitStack() as stages:
        outputs = []
        for path in paths:
            is_folder = folders or not path.suffix
            refuse_unsafe(path, inputs, force=force, replaceable=replaceable, is_folder=is_folder)
            with _writing(path):
                outputs.append(_stage(path, is_folder, inputs, stages))
        with _writing(paths[0]):
            yield outputs
            for path, output in zip(paths, outputs, strict=True):
                _compress(output)
                _spare_existing(path, output.is_folder, force, replaceable)  # The work may have taken hours.
            _place(outputs)


def refuse_unsafe(
    path: Path, inputs: Sequence[Path], *, force: bool, replaceable: Callable[[], Iterable[str]], is_folder: bool
) -> None:
    """The refusals of `staged`, for a caller that has long work to do before it has anything to write."""
    with _writing(path):
        _spare_inputs(path, inputs)
        _spare_existing(path, is_folder, force, replaceable)
        with ExitStack() as trial:
            _stage(path, is_folder, inputs, trial)


@contextmanager
def claimed(path: Path) -> Iterator[None]:
    """Refuse any other run that claims or stages `path` while the block lasts."""
    with ExitStack() as claim:
        with _writing(path):
            _claim(path, claim)
        yield


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(path, f"cannot be written: {error.strerror or error}") from error


def _stage(path: Path, is_folder: bool, inputs: Sequence[Path], stages: ExitStack) -> Output:
    final, temporary = _real(path), _claim(path, stages)
    rmtree(work := temporary / "work", ignore_errors=True)  # what a run that was killed left
    checkpoint = _near(final, lambda name: f"{os.fsdecode(name.replace(_SLASH, b'--')[:200])}.reparley-checkpoint")
    output = Output(final, is_folder, frozenset(map(_real, inputs)), work / "new", checkpoint)
    output.stage.mkdir(parents=True)
    return output


def _claim(path: Path, stack: ExitStack) -> Path:
    """A folder that is this run's alone until `stack` closes."""
    temporary = _near(_real(path), lambda name: f".reparley-{blake2b(name, digest_size=8).hexdigest()}.tmp")
    temporary.mkdir(mode=0o700, exist_ok=True)
    try:
        stack.enter_context(lock_file(temporary / "lock", timeout=0))
    except LockError:
        raise InputError(path, "another run is writing this output; wait for it, or choose another path") from None
    except OSError as error:
        if error.errno not in _NO_LOCKS:
            raise
        with suppress(OSError):  # unless another machine, which can lock, is working in it
            (temporary / "lock").unlink()
            temporary.rmdir()
        temporary = Path(mkdtemp(".tmp", ".reparley-", temporary.parent))
    stack.callback(rmtree, temporary, ignore_errors=True)
    return temporary


def _near(final: Path, named: Callable[[bytes], str]) -> Path:
    """A place in the nearest parent that exists, unless a run began to use one when fewer of them did."""
    places = [folder / named(bytes(final.relative_to(folder))) for folder in final.parents if folder.exists()]
    return next(filter(os.path.lexists, places), places[0])


def _compress(output: Output) -> None:
    if not output.is_folder and (main := output.main("")).name != output.path.name and main.exists():
        unpacking.compress(main, main.with_name(output.path.name))


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Unlike `resolve`, it does not raise on a loop of links.


def _spare_each_other(paths: Sequence[Path]) -> None:
    for one, other in permutations(paths, 2):
        if _real(one).is_relative_to(_real(other)):
            raise InputError(one, f"this is, or is inside, the other output {other}; choose another path")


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


def _spare_existing(path: Path, is_folder: bool, force: bool, replaceable: Callable[[], Iterable[str]]) -> None:
    if not os.path.lexists(path):
        return
    if path.exists() and not is_folder and not path.is_file():
        raise InputError(path, "an output with a suffix is one file, but this is not a file")
    if path.exists() and is_folder and not path.is_dir():
        raise InputError(path, "an output without a suffix is a folder, but this is not a folder")
    if not force:
        raise InputError(path, "the output already exists; use --force to replace it")
    patterns = [*replaceable(), *_CLUTTER]
    for entry in path.rglob("*"):
        name = entry.relative_to(path).as_posix()
        if not any(fnmatchcase(name, pattern) for pattern in patterns):
            raise InputError(path, f"replacing this folder would delete {name}; choose another path")


def _place(outputs: Sequence[Output]) -> None:
    """Move everything into place, or put back what was there."""
    moves: dict[Path, tuple[Path | None, Output]] = {}
    for output in outputs:
        for target, new in _moves(output):
            earlier, owner = moves.setdefault(target, (new, output))
            if owner is not output and not (earlier and new and filecmp.cmp(earlier, new, shallow=False)):
                problem = f"it and {owner.path.name} each need a {target.name} of their own; write folders instead"
                raise InputError(output.path, problem)
    with ExitStack() as undo:
        for number, (target, (new, output)) in enumerate(moves.items()):
            target.parent.mkdir(parents=True, exist_ok=True)
            _move(new, target, output.stage.with_name(f"old-{number}"), undo)
        undo.pop_all()


def _moves(output: Output) -> Iterator[tuple[Path, Path | None]]:
    """Each place, and what goes there. The dialogues go last, so as never to be seen without their companions."""
    if output.is_folder:
        yield output.path, output.stage
        return
    yield from ((file, None) for file in output.obsolete if not (output.stage / file.name).exists())
    for file in sorted(output.stage.iterdir(), key=lambda file: file.name == output.path.name):
        yield output.path.with_name(file.name), file


def _move(new: Path | None, target: Path, old: Path, undo: ExitStack) -> None:
    if os.path.lexists(target):
        if new and new.is_file() and target.is_dir():
            raise InputError(target, "a file of the output belongs here, but this is a folder")
        if new and new.is_file():
            with suppress(OSError):  # With a second name for the old file, its place is never empty.
                old.hardlink_to(target)
        if not os.path.lexists(old):
            target.rename(old)
        undo.callback(old.replace, target)
    if new:
        new.replace(target)
        undo.callback(target.replace, new)
