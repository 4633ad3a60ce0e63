"""Looks up what citations refer to, and collects what copies add to a knowledge base."""

from collections.abc import Iterable

from msgspec.structs import replace

from reparley.dialogue.model import Citation, Dialogue, Subject


class Snippets:
    """The texts of a knowledge base, by citation."""

    def __init__(self, subjects: Iterable[Subject]) -> None:
        self._documents = {(s.domain, s.id): {(d.kind, d.id): d.sentences for d in s.documents} for s in subjects}

    def text(self, cited: Citation) -> str:
        """A review's sentence, or an FAQ's question and answer. Raises `ValueError` if there is no such thing."""
        if (documents := self._documents.get((cited.domain, cited.entity))) is None:
            raise ValueError(f"it refers to {cited.domain} {cited.entity}, which the knowledge base lacks")
        if (sentences := documents.get((cited.kind, cited.document))) is not None:
            if cited.sentence in sentences:
                return sentences[cited.sentence]
            if cited.sentence is None and cited.kind != "review":
                return " ".join(sentences.values())
        document = f"{cited.kind} {cited.document} of {cited.domain} {cited.entity}"
        if sentences is None:
            raise ValueError(f"it refers to {document}, which the knowledge base lacks")
        if cited.sentence is None:
            raise ValueError(f"it refers to {document} without saying which sentence")
        raise ValueError(f"it refers to sentence {cited.sentence} of {document}, which has no such sentence")


class Additions:
    """A knowledge base that grows by the subjects which dialogues bring, each kept once."""

    def __init__(self, subjects: Iterable[Subject]) -> None:
        self._subjects = {(subject.domain, subject.id): subject for subject in subjects}

    @property
    def subjects(self) -> list[Subject]:
        return list(self._subjects.values())

    def take(self, dialogue: Dialogue) -> Dialogue:
        """The dialogue without the subjects that it brought, which are now in the base."""
        for subject in dialogue.knowledge:
            self._subjects.setdefault((subject.domain, subject.id), subject)
        return replace(dialogue, knowledge=()) if dialogue.knowledge else dialogue
