"""Marks the names that a spaCy pipeline recognises in text without labels."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from reparley.backends.extras import require
from reparley.backends.spacy_pipeline import load_pipeline
from reparley.dialogue.edit import touches_span
from reparley.dialogue.kinds import STREET_WORDS
from reparley.dialogue.model import Span, Turn
from reparley.dialogue.names import find_names
from reparley.dialogue.source import Source
from reparley.dialogue.words import parts
from reparley.methods.values.cues import HEADS, HUBS
from reparley.methods.values.generators import gender_of

if TYPE_CHECKING:
    from spacy.tokens import Doc

UNLABELLED = "~recognised~"
"""The domain of the spans that are made here, which no copy keeps."""

_GEOGRAPHY = STREET_WORDS | HUBS
_CONTINUED_BEFORE = re.compile(r"\w [A-Z]\w+(?::| and| from| in| the) $")
_CONTINUED_AFTER = re.compile(r" \d|(?::| and the| and| in the) [A-Z]")
"""What may be the rest of a longer name: "Century Napa and XD Theater", "Ocean Stadium 11"."""


class Recogniser:
    """Finds people, venues and works. Cities, streets and stations stay: much depends on where they are."""

    def __init__(self, pipeline: str) -> None:
        require("spacy", "entities")
        self._pipeline = load_pipeline(pipeline, "ner")

    def mark(self, sources: Sequence[Source]) -> list[Source]:
        """Each source with a span on every name found, or itself if there is none or it is in another language."""
        english = self._pipeline.lang == "en"
        suited = [source for source in sources if source.english or not english]
        texts = list(dict.fromkeys(turn.text for source in suited for turn in source.dialogue.turns))
        found = dict(zip(texts, (list(_spans(doc)) for doc in self._pipeline.pipe(texts)), strict=True))
        marked = []
        for source in sources:
            turns = tuple([_marked(turn, found.get(turn.text, ())) for turn in source.dialogue.turns])
            changed = turns != source.dialogue.turns
            marked.append(Source(replace(source.dialogue, turns=turns), source.schema) if changed else source)
        return marked


def _spans(doc: "Doc") -> Iterator[Span]:
    """An entity counts if it is a whole run of capitalised words, and its own words say what kind it is."""
    runs = {name[:2] for name in find_names(doc.text)}
    for entity in doc.ents:
        start, end = entity.start_char + 4 * entity.text.startswith("the "), entity.end_char
        words = parts(doc.text[start:end])
        if ((start, end) not in runs and (start + 4, end) not in runs) or not _GEOGRAPHY.isdisjoint(words):
            continue
        if _CONTINUED_BEFORE.search(doc.text, 0, start) or _CONTINUED_AFTER.match(doc.text, end):
            continue
        if entity.label_ in ("FAC", "ORG", "PERSON") and len(words) > 1 and words[-1] in HEADS:
            yield Span(start, end, "venue", UNLABELLED)
        elif entity.label_ in ("PERSON", "PER") and len(words) == 2 and gender_of(words[0]) is not None:
            yield Span(start, end, "person", UNLABELLED)
        elif entity.label_ == "WORK_OF_ART":
            yield Span(start, end, "title", UNLABELLED)


def _marked(turn: Turn, spans: Sequence[Span]) -> Turn:
    free = [new for new in spans if not touches_span(turn, new.start, new.end)]
    return replace(turn, spans=(*turn.spans, *free)) if free and turn.speaker != "instructions" else turn
