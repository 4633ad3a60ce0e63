"""`read`, `write` and `convert`: what is the same for every format."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from reparley.dialogue.corpus import Corpus, Part
from reparley.dialogue.model import Dialogue
from reparley.errors import InputError
from reparley.formats import jsonfile, registry, sources
from reparley.formats.losses import Tally
from reparley.formats.output import staged

StrPath = str | PathLike[str]


class Written(NamedTuple):
    """The outcome of writing a corpus."""

    path: Path
    format: str
    dialogues: int
    notes: tuple[str, ...]
    """One sentence for each thing that the output could not hold."""


def read(path: StrPath, format: str | None = None) -> Corpus:
    """Open a file or folder, recognising its format unless one is named.

    Dialogues are decoded as they are iterated, so a fault in one raises `InputError` only then.
    """
    path = Path(path)
    with sources.reading(path):
        sources.check(path)
        return (registry.get(format) if format else _recognise(path)).read(path)


def write(
    dialogues: Corpus | Iterable[Dialogue], path: StrPath, to: str | None = None, *, force: bool = False
) -> Written:
    """Write one file if `path` has a suffix and otherwise a folder, whole or not at all.

    The format is `to`, or else the corpus's own. A path that must not be written is refused before
    any dialogue is iterated.
    """
    corpus = dialogues if isinstance(dialogues, Corpus) else Corpus(parts=lambda: [Part("", dialogues)])
    to = to or corpus.format
    target = registry.get(to)
    tally = Tally(to, target.LACKS if to != corpus.format else ())
    with staged(Path(path), corpus.inputs, force=force, replaceable=_written_files) as output:
        target.write(tally.watch(corpus), output)
    return Written(Path(path), to, tally.dialogues, (*tally.notes(), *output.notes))


def convert(input: StrPath, output: StrPath, to: str, *, format: str | None = None, force: bool = False) -> Written:
    """Write a corpus in another format."""
    return write(read(input, format), output, to, force=force)


def _written_files() -> list[str]:
    return [pattern for name in registry.FORMATS for pattern in registry.get(name).FILES]


def _recognise(path: Path) -> registry.Format:
    for name in registry.FORMATS:
        if (format := registry.get(name)).recognise(path):
            return format
    names = ", ".join(registry.FORMATS)
    if path.is_dir():
        raise InputError(path, f"this folder has no dialogue files of a known format ({names})")
    if path.suffix == ".json" and jsonfile.load(path) in ([], {}):
        raise InputError(path, sources.NO_DIALOGUES)
    sources.text(path)
    raise InputError(path, f"the format is not recognised; name it with --from ({names})")
