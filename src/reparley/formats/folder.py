"""A folder that long work is to fill, such as a model's or a study's."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from reparley.formats.output import refuse_unsafe, staged


@dataclass(frozen=True)
class OutputFolder:
    """It is refused at once if it must not be written, and is whole when it appears."""

    path: Path
    inputs: Sequence[Path] = ()
    force: bool = False

    def __post_init__(self) -> None:
        refuse_unsafe(self.path, self.inputs, force=self.force, replaceable=self._replaceable, is_folder=True)

    def files(self) -> Sequence[str]:
        """The patterns of all that `force` may remove. The first is the file that shows it to be an earlier one."""
        raise NotImplementedError

    @contextmanager
    def filling(self) -> Iterator[Path]:
        """Lend a folder that takes its place when the block ends."""
        with staged(
            [self.path], self.inputs, force=self.force, replaceable=self._replaceable, folders=True
        ) as lent:
            yield lent[0].stage

    def _replaceable(self) -> Sequence[str]:
        return self.files() if (self.path / self.files()[0]).is_file() else ()
