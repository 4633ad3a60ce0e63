"""What the public functions accept as input."""

from collections.abc import Iterable
from os import PathLike

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue
from reparley.formats import read

CorpusLike = Corpus | str | PathLike[str] | Dialogue | Iterable[Dialogue]
"""A corpus, a file or folder to read one from, or dialogues in memory."""


def as_corpus(source: CorpusLike) -> Corpus:
    """The corpus that `source` is, names or makes up."""
    if isinstance(source, Corpus):
        return source
    if isinstance(source, str | PathLike):
        return read(source)
    return Corpus.of([source] if isinstance(source, Dialogue) else source)
