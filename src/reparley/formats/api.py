"""`read`, `write` and `convert`: what is the same for every format."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from reparley.dialogue.corpus import Corpus, Part
from reparley.dialogue.limits import within_limits
from reparley.dialogue.model import Dialogue
from reparley.errors import InputError
from reparley.formats import jsonfile, origins, registry, sources, unpacking
from reparley.formats.in_memory import Example, as_dialogues
from reparley.formats.losses import SKIPPED, Tally, lacking
from reparley.formats.output import Output, staged
from reparley.formats.wire import note

StrPath = str | PathLike[str]

_SUGGESTS = {".csv": "table", ".xlsx": "table", ".yml": "rasa", ".yaml": "rasa"}
"""Suffixes that only one format has."""


class Written(NamedTuple):
    """The outcome of writing a corpus."""

    path: Path
    format: str
    dialogues: int
    notes: tuple[str, ...]
    """One sentence for each thing that the output could not hold."""


def read(path: StrPath, format: str | None = None, *, encoding: str | None = None) -> Corpus:
    """Open a file or folder, gzipped or not, recognising its format unless one is named.

    `encoding` is that of a file that is not UTF-8. Dialogues are decoded as they are iterated, so a fault
    in one raises `InputError` only then.
    """
    path = Path(path)
    if encoding is not None:
        context = unpacking.declaring(path, encoding)
        return unpacking.read_in(context, context.run(read, path, format))
    with sources.reading(path):
        sources.check(path)
        corpus = _limited((registry.get(format) if format else _recognise(path)).read(path))
        return origins.restored(corpus, [file]) if (file := origins.file_of(path)) else corpus


def write(
    dialogues: Corpus | Iterable[Example], path: StrPath, to: str | None = None, *, force: bool = False
) -> Written:
    """Write one file if `path` has a suffix and otherwise a folder, whole or not at all.

    The format is `to`, or else the corpus's own. Text is UTF-8, and a file named `.gz` is gzipped.
    A path that must not be written is refused before any dialogue is iterated.
    """
    if isinstance(dialogues, Corpus):
        corpus = dialogues
    else:  # a list may be what `augment` made, so its held-out dialogues must not lose their mark
        corpus = Corpus(parts=lambda: [Part("", as_dialogues(dialogues))], for_training=True)
    with reserve([Path(path)], corpus.inputs, force=force) as (output,):
        written = write_to(output, corpus, to)
    return written._replace(path=Path(path))


def reserve(paths: Sequence[Path], inputs: Sequence[Path], *, force: bool) -> AbstractContextManager[list[Output]]:
    """The first half of `write`, for a caller with several outputs: all are placed as the block ends."""
    return staged(paths, inputs, force=force, replaceable=_written_files)


def write_to(output: Output, corpus: Corpus, to: str | None = None, *, keep_ids: bool = False) -> Written:
    """The second half of `write`. `keep_ids` spares a part of a corpus from being numbered afresh when read."""
    to = to or corpus.format
    target = registry.get(to)
    if corpus.for_training and ("held-out marks" in target.LACKS or (to == "multiwoz" and not output.is_folder)):
        corpus = _without_held_out(corpus, output)
    tally = Tally(to, lacking(to, target.LACKS) if to != corpus.format else ())
    wanted = origins.FEATURE in target.LACKS
    with origins.recorded(tally.watch(corpus), output, wanted=wanted, keep_ids=keep_ids) as watched:
        target.write(watched, output)
    if not tally.dialogues:
        raise InputError(output.path, "there is nothing to write: no dialogue was kept, and no copy was made")
    output.notes.extend(f"{file}: {why}" for file, why in note(corpus.extra, SKIPPED, ()))
    if not output.is_folder and (_SUGGESTS.get(output.suffix, to) != to or not target.recognise(output.main(""))):
        output.notes.append(f"the file is in the {to} format, whatever its name suggests; --to names another")
    return Written(output.path, to, tally.dialogues, (*tally.notes(), *output.notes))


def convert(
    input: StrPath,
    output: StrPath,
    to: str,
    *,
    format: str | None = None,
    encoding: str | None = None,
    force: bool = False,
) -> Written:
    """Write a corpus in another format."""
    return write(read(input, format, encoding=encoding), output, to, force=force)


def _limited(corpus: Corpus) -> Corpus:
    return replace(corpus, parts=lambda: (Part(p.file, within_limits(p.dialogues, p.file)) for p in corpus.parts()))


def _without_held_out(corpus: Corpus, output: Output) -> Corpus:
    def parts() -> Iterator[Part]:
        left_out = 0

        def training(dialogues: Iterable[Dialogue]) -> Iterator[Dialogue]:
            nonlocal left_out
            for dialogue in dialogues:
                left_out += dialogue.held_out
                if not dialogue.held_out:
                    yield dialogue

        yield from (Part(part.file, training(part.dialogues)) for part in corpus.parts())
        if left_out:
            output.notes.append(
                f"development and test dialogues left out, as this output cannot mark them: {left_out:,}"
            )

    return replace(corpus, parts=parts)


def _written_files() -> list[str]:
    return [origins.FILE, *(pattern for name in registry.FORMATS for pattern in registry.get(name).FILES)]


def _recognise(path: Path) -> registry.Format:
    for name in registry.FORMATS:
        if (format := registry.get(name)).recognise(path):
            return format
    names = ", ".join(registry.FORMATS)
    if path.is_dir():
        raise InputError(path, f"this folder has no dialogue files of a known format ({names})")
    if sources.suffix(path) == ".json" and jsonfile.load(path) in ([], {}):
        raise InputError(path, sources.NO_DIALOGUES)
    if not (head := sources.head(path)).startswith(unpacking.ZIP):
        sources.require_utf8(path)  # Another encoding may be the cause.
    start = head.splitlines()[0].decode(errors="replace")[:40]
    raise InputError(path, f"the format is not recognised from {start!r}; name it with --from ({names})")
