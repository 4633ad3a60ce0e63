"""What the public functions accept as input, and the way back to plain dicts."""

from collections.abc import Iterable
from os import PathLike

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Row
from reparley.formats import read
from reparley.formats.in_memory import Example, as_dialogues

CorpusLike = Corpus | str | PathLike[str] | Example | Iterable[Example]
"""A corpus, a file or folder to read one from, or dialogues in memory: objects, dicts or a data frame's rows."""


def as_corpus(source: CorpusLike) -> Corpus:
    """The corpus that `source` is, names or makes up."""
    if isinstance(source, Corpus):
        return source
    if isinstance(source, str | PathLike):
        return read(source)
    return Corpus.of(as_dialogues(source))


def to_dicts(corpus: CorpusLike) -> list[Row]:
    """Plain dicts, each in the shape that its source was given in, with an `id` and an `origin`."""
    from reparley.formats.dicts import to_dict

    return [to_dict(dialogue) for dialogue in as_corpus(corpus)]
