"""Finds the turns that draw on knowledge, looks up what they cite, and collects what copies add to a base."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from reparley.dialogue.model import Citation, Dialogue, Subject, Turn, conversation

REFERENCES = "references"
"""The key of a turn's `extra` that marks it as a response even if it cites nothing."""
QUOTED = "quoted"
"""The key of a turn's `extra` that tells, by a citation's position, which numeric ids its file gave as strings."""

Instance = tuple[tuple[Turn, ...], Turn | None]
"""A history that ends with a turn of the user's, and the response if that turn seeks knowledge."""


def is_response(turn: Turn) -> bool:
    """Whether a turn answers a request for knowledge. It may have found none to cite."""
    return turn.speaker == "system" and (bool(turn.citations) or REFERENCES in (turn.extra or ()))


def response(text: str, citations: Iterable[Citation]) -> Turn:
    cited = tuple(citations)
    return Turn("system", text, citations=cited, extra=None if cited else {REFERENCES: {}})


def instances(dialogue: Dialogue) -> Iterator[Instance]:
    """One for each response to the user, and one for the user's last turn if it has none. No system prompts."""
    turns = conversation(dialogue.turns)
    ends = [at + 1 for at, turn in enumerate(turns) if turn.speaker == "user"]
    for end in ends:
        if end < len(turns) and is_response(turns[end]):
            yield turns[:end], turns[end]
        elif end == ends[-1]:
            yield turns[:end], None


def cited_domains(turn: Turn | None) -> tuple[str, ...]:
    return tuple(dict.fromkeys(cited.domain for cited in turn.citations)) if turn else ()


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
