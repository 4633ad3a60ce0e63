"""The `conll` format: one token a line with its tag, and a blank line after each sentence.

The columns are worked out from the first sentences (`layout`). Comment lines may give a sentence's text, intent and
id. A sentence that was not changed is written back as it was read.
"""

from collections.abc import Iterable, Iterator
from itertools import dropwhile, islice
from pathlib import Path

from reparley.dialogue import limits
from reparley.dialogue.corpus import Corpus, Part
from reparley.dialogue.model import Dialogue
from reparley.errors import InputError
from reparley.formats import sources
from reparley.formats.conll.layout import NAME, Layout, LineError, blocks, detect, read_sentence
from reparley.formats.conll.writer import FILE, write
from reparley.formats.utterances.examples import BEYOND_TAGS

__all__ = ["FILES", "LACKS", "read", "recognise", "write"]

FILES = (FILE,)
LACKS = BEYOND_TAGS

_SAMPLE = 1000
"""Lines."""
_SUFFIXES = (".conll", ".conllu", ".bio", ".iob", ".iob2")


def recognise(path: Path) -> bool:
    if path.is_dir():
        return bool(_files(path))
    if (suffix := sources.suffix(path)) in _SUFFIXES:
        return True
    lines = (line.decode(errors="replace") for line in sources.head(path).splitlines())
    return suffix != ".xlsx" and _layout(lines) is not None


def read(path: Path) -> Corpus:
    file, *others = (_files(path) if path.is_dir() else [path]) or [path / FILE]
    if others:
        raise InputError(path, f"this folder holds several corpora; give one, such as {file}")
    if (layout := _layout(sources.lines(file))) is None:
        sources.require_utf8(file)
        raise InputError(file, "no column holds tags, such as O, B-city and I-city, beside a column of tokens")
    return Corpus(
        parts=lambda: [Part(str(file), _dialogues(file, layout))],
        format=NAME,
        inputs=tuple(dict.fromkeys([path, file])),
        extra={NAME: layout._asdict()},
    )


def _files(folder: Path) -> list[Path]:
    return [file for file in sources.glob(folder, "[!.]*") if file.is_file() and sources.suffix(file) in _SUFFIXES]


def _layout(lines: Iterable[str]) -> Layout | None:
    sample = islice(dropwhile(lambda line: not line.strip(), lines), _SAMPLE)
    return detect([block for _, block in blocks(sample)])


def _dialogues(file: Path, layout: Layout) -> Iterator[Dialogue]:
    """Lines that belong to no sentence, such as `-DOCSTART-`, are kept with the next one, or else the last."""
    count, loose, latest = 0, list[str](), None
    for number, block in blocks(sources.lines(file)):
        if len(block) > limits.TURN_LENGTH:
            raise InputError(file, f"{limits.TOO_LONG} with blank lines", f"line {number}")
        try:
            sentence = read_sentence(block, layout)
        except LineError as error:
            raise InputError(file, error.problem, f"line {number + block.index(error.line)}") from None
        if sentence is None:
            loose += (*block, "")
            continue
        if latest:
            yield latest
        count += 1
        extra = {NAME: block, "before": loose} if loose else {NAME: block}
        latest, loose = Dialogue(sentence.id or str(count), (sentence.turn,), extra=extra), []
    if latest:
        yield Dialogue(latest.id, latest.turns, extra={**(latest.extra or {}), "after": loose}) if loose else latest
