"""A knowledge base as the models read it: each subject's snippets, and the questions that are put to them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from reparley.dialogue.knowledge import instances
from reparley.dialogue.model import Citation, Dialogue, Document, Subject, Turn
from reparley.dialogue.subjects import Certainty, Directory
from reparley.errors import InputError
from reparley.formats.dstc11.knowledge import items_of

_ANY_NAME = "place"


class Snippet(NamedTuple):
    """A review's sentence, or an FAQ's question with its answer."""

    citation: Citation
    name: str
    """Of its subject."""
    text: str
    items: tuple[str, ...] = ()
    """The dishes and drinks that its review is about."""


@dataclass(eq=False)
class Shelf:
    """All that is written about one subject."""

    subject: Subject

    @property
    def name(self) -> str:
        """As it would stand in a sentence. DSTC11 has its names in capitals."""
        name = self.subject.name or self.subject.domain
        return " ".join(map(str.capitalize, name.split())) if name.isupper() else name

    @cached_property
    def snippets(self) -> list[Snippet]:
        return [snippet for document in self.subject.documents for snippet in self._cut(document)]

    def _cut(self, document: Document) -> Iterator[Snippet]:
        cited = Citation(self.subject.domain, self.subject.id, document.kind, document.id)
        if document.kind != "review":
            yield Snippet(cited, self.name, " ".join(document.sentences.values()))
            return
        for id, text in document.sentences.items():
            yield Snippet(replace(cited, sentence=id), self.name, text, items_of(document))


class Ask(NamedTuple):
    """A turn that seeks knowledge, and as much of its answer as is known so far."""

    history: tuple[Turn, ...]
    question: str
    """The last turn without the names in it, which say nothing of what is asked."""
    shelves: Sequence[Shelf]
    cited: Sequence[Snippet] = ()
    response: str = ""

    @property
    def candidates(self) -> list[Snippet]:
        return [snippet for shelf in self.shelves for snippet in shelf.snippets]


class Library:
    def __init__(self, subjects: Sequence[Subject]) -> None:
        self.subjects = subjects
        self.shelves = list(map(Shelf, subjects))
        self._by_key = {(shelf.subject.domain, shelf.subject.id): shelf for shelf in self.shelves}

    @cached_property
    def _directory(self) -> Directory:
        return Directory(self.subjects)

    def ask(self, history: tuple[Turn, ...], shelves: Sequence[Shelf], added: Sequence[Subject] = ()) -> Ask:
        return Ask(history, self.nameless(history[-1].text, added), shelves)

    def nameless(self, text: str, added: Sequence[Subject] = ()) -> str:
        """A text without the names of these subjects, or of those that its dialogue has `added`."""
        others = [Directory([replace(subject, documents=()) for subject in added])] if added else []
        for directory in (*others, self._directory):
            for naming in reversed(directory.find(text)):
                if naming.certainty >= Certainty.LIKELY:
                    text = f"{text[: naming.start]}{_ANY_NAME}{text[naming.end :]}"
        return text

    def answered(self, dialogues: Iterable[Dialogue]) -> Iterator[Ask]:
        """The responses that cite something, each with the subjects that it cites."""
        for dialogue in dialogues:
            brought = {(subject.domain, subject.id): Shelf(subject) for subject in dialogue.knowledge}
            for history, answer in instances(dialogue):
                if answer and answer.citations:
                    keys = dict.fromkeys((cited.domain, cited.entity) for cited in answer.citations)
                    shelves = [shelf for key in keys if (shelf := brought.get(key) or self._by_key.get(key))]
                    ask, wanted = self.ask(history, shelves, dialogue.knowledge), set(answer.citations)
                    cited = [snippet for snippet in ask.candidates if snippet.citation in wanted]
                    if lacking := wanted.difference(snippet.citation for snippet in cited):
                        raise InputError("", _no_snippet(min(lacking, key=repr)), f"dialogue {dialogue.id}")
                    yield ask._replace(cited=cited, response=answer.text)


def transcript(history: Sequence[Turn], turns: int) -> str:
    """The turns before the question, of the last `turns`. The latest is first, so that cutting loses the oldest."""
    return " ".join(f"{turn.speaker}: {turn.text}" for turn in reversed(history[-turns:-1]))


def _no_snippet(cited: Citation) -> str:
    sentence = "" if cited.sentence is None else f"sentence {cited.sentence} of "
    document = f"{cited.kind} {cited.document} of {cited.domain} {cited.entity}"
    return f"it refers to {sentence}{document}, which is no snippet of the knowledge base"
