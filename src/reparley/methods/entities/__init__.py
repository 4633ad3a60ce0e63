"""The `entities` method: outside names for the places, people and works that a dialogue names.

`grounded` renames the subjects of a knowledge base, `labelled` the names that labels mark, and `recognised`
marks those that a spaCy pipeline finds, so that they can be renamed as if they were labelled.
"""

from collections.abc import Sequence
from functools import cache
from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from reparley.backends.spacy_pipeline import ENGLISH
from reparley.dialogue.source import Source
from reparley.methods.base import Context, Draw, Method, Prepare, Stage, nothing
from reparley.methods.entities.grounded import Namesakes
from reparley.methods.entities.labelled import Renamer
from reparley.methods.entities.recognised import Recogniser

Finder = Literal["knowledge", "labels", "ner"]


class Entities(Method, frozen=True, kw_only=True):
    """Swap the names of places, people and works for outside names, in text, labels and knowledge."""

    name: ClassVar[str] = "entities"
    stage: ClassVar[Stage] = Stage.VALUES
    english: ClassVar[bool] = False
    also_needs: ClassVar[str] = f"reparley[spacy] with {ENGLISH}, for text without labels"

    find: Annotated[tuple[Finder, ...], Meta(min_length=1)] | None = None
    """How names are found. Left out: by knowledge base and labels, and by NER in a corpus that has neither."""
    beyond_database: bool = False
    """Use outside names even where a database lists every entity. Looking them up in it will then find nothing."""
    pipeline: str = ENGLISH
    """The spaCy pipeline for NER, by name or folder."""

    def start(self, context: Context) -> Prepare:
        directory = context.inventory.directory
        annotated = directory or context.inventory.values
        find = self.find or (("knowledge", "labels") if annotated else ("ner",))
        namesakes = Namesakes(context, directory) if "knowledge" in find and directory else None
        recogniser = Recogniser(self.pipeline) if "ner" in find else None
        renamer = cache(lambda: Renamer(context, self.beyond_database))

        def plan(source: Source, marked: Source) -> Draw:
            if namesakes and (draw := namesakes.plan(source.dialogue)):
                return draw
            if any(turn.citations for turn in source.dialogue.turns):
                return nothing  # any other name in a response may come from the snippets
            if "labels" in find or marked is not source:
                return renamer().plan(marked, labelled="labels" in find)
            return nothing

        def prepare(sources: Sequence[Source]) -> list[Draw]:
            return list(map(plan, sources, recogniser.mark(sources) if recogniser else sources))

        return prepare
