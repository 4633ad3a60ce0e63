"""Loads a spaCy pipeline, by package name or folder, with only the components that a method needs."""

from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from reparley.errors import ReparleyError

if TYPE_CHECKING:
    from spacy.language import Language

ENGLISH = "en_core_web_sm"
_COMPONENTS = frozenset({"tagger", "parser", "senter", "attribute_ruler", "lemmatizer", "ner"})


@lru_cache(maxsize=4)
def load_pipeline(name: str, *components: str) -> "Language":
    """The pipeline with these components, such as "ner" or "parser", and whatever they listen to."""
    if find_spec("spacy") is None:
        raise ReparleyError('spaCy is not installed. In the clone of reparley, run: pip install ".[spacy]"')
    import spacy

    folder = Path(name).expanduser()
    if not spacy.util.is_package(name) and not (folder / "config.cfg").is_file():
        if folder.exists() or len(folder.parts) > 1:
            raise ReparleyError(f"spaCy pipeline {name!r}: not a folder with a config.cfg")
        raise ReparleyError(f"the spaCy pipeline {name} is not installed. Run: python -m spacy download {name}")
    try:
        pipeline = spacy.load(name if spacy.util.is_package(name) else folder, exclude=_COMPONENTS - {*components})
    except Exception as error:  # a damaged pipeline fails in whichever library reads the damaged file
        raise ReparleyError(f"spaCy pipeline {name!r} cannot be loaded: {error}") from error
    if missing := [component for component in components if component not in pipeline.pipe_names]:
        raise ReparleyError(f"spaCy pipeline {name!r} has no {missing[0]}; {ENGLISH} has one")
    return pipeline
