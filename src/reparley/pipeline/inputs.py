"""What the public functions accept as input, and the way back to plain dicts."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue, Row
from reparley.errors import ReparleyError
from reparley.formats import read

Example = Dialogue | Mapping[str, Any]
CorpusLike = Corpus | str | PathLike[str] | Example | Iterable[Example]
"""A corpus, a file or folder to read one from, or dialogues in memory: objects, dicts or a data frame's rows."""


def as_corpus(source: CorpusLike) -> Corpus:
    """The corpus that `source` is, names or makes up."""
    if isinstance(source, Corpus):
        return source
    if isinstance(source, str | PathLike):
        return read(source)
    return Corpus.of(_dialogue(example, number) for number, example in enumerate(_examples(source)))


def to_dicts(corpus: CorpusLike) -> list[Row]:
    """Plain dicts, each in the shape that its source was given in, with an `id` and an `origin`."""
    from reparley.formats.dicts import to_dict

    return [to_dict(dialogue) for dialogue in as_corpus(corpus)]


def _examples(source: Any) -> Iterable[object]:
    if isinstance(source, Mapping) and any(hasattr(split, "features") for split in source.values()):
        raise ReparleyError(f"this holds several splits ({', '.join(source)}); give one, such as data['train']")
    if isinstance(source, Dialogue | Mapping):
        return [source]
    rows: Iterable[object] = source.to_dict("records") if hasattr(source, "itertuples") else source
    return rows


def _dialogue(example: object, number: int) -> Dialogue:
    if isinstance(example, Dialogue):
        return example
    if not isinstance(example, Mapping):
        raise ReparleyError(f"row {number}: expected a dict or a Dialogue, not {type(example).__name__}")
    from reparley.formats.dicts import from_dict

    return from_dict(example, number)
