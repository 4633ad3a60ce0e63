"""A labels file on its own, under any name: the form in which the track's entries were submitted."""

import re
from collections.abc import Iterator
from dataclasses import replace
from enum import Enum
from pathlib import Path

from msgspec import Raw

from reparley.dialogue.corpus import Corpus, Part
from reparley.dialogue.model import Dialogue
from reparley.errors import InputError
from reparley.formats import jsonfile, sources
from reparley.formats.dstc11.instances import NAME, Label, Said, read_instance
from reparley.formats.wire import note

UNLABELLED, _LOGLESS, _PREDICTED = "unlabelled", "logless", "predicted"
"""Keys of a corpus's `extra`."""
_STAND_IN = [Said("U", "")]


class _Mark(Enum):
    """A file gives it back as a plain value, so that only a model's own output is written without its logs."""

    FRESH = "fresh"


def is_submission(path: Path) -> bool:
    if not path.is_file() or not re.match(rb"\[\s*\{", head := sources.head(path)):
        return False
    idle = re.match(rb'\[\s*\{\s*"target"\s*:\s*\w+\s*\}', head)
    return bool(idle or (re.search(rb'"target"\s*:', head) and re.search(rb'"knowledge"\s*:\s*\[', head)))


def read_submission(path: Path) -> Corpus:
    """Each label answers one empty turn of the user's, which stands for its log."""
    return Corpus(
        parts=lambda: [Part(str(path), _labels(path))], format=NAME, inputs=(path,), extra={_LOGLESS: True}
    )


def lacks_logs(corpus: Corpus) -> bool:
    return bool(note(corpus.extra, _LOGLESS))


def require_logs(corpus: Corpus) -> None:
    if lacks_logs(corpus):
        problem = "these are labels without their logs, and can only be scored; give the folder that has logs.json"
        raise InputError(corpus.name, problem)


def as_predictions(corpus: Corpus) -> Corpus:
    """A corpus that a model labels. Its labels are written even if it came without any, and alone to one file."""
    require_logs(corpus)
    extra = {key: value for key, value in (corpus.extra or {}).items() if key != UNLABELLED}
    return replace(corpus, extra=extra | {_PREDICTED: _Mark.FRESH})


def is_predicted(corpus: Corpus) -> bool:
    return note(corpus.extra, _PREDICTED) is _Mark.FRESH and not corpus.for_training


def _labels(path: Path) -> Iterator[Dialogue]:
    for number, raw in enumerate(jsonfile.load(path, list[Raw]), 1):
        label = jsonfile.entry(path, place := f"instance {number}", raw, Label)
        try:
            yield read_instance(str(number), _STAND_IN, label, None)
        except ValueError as error:
            raise InputError(path, str(error), place) from None
