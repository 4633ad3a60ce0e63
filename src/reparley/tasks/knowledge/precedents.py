"""The answers that training showed. A later question about the same aspect gets the same snippets, as a set."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from hashlib import blake2b

from msgspec import Struct

from reparley.tasks.knowledge.lessons import answers_in
from reparley.tasks.knowledge.library import Ask, Shelf, Snippet

_WORDINGS = 6
"""Of one answer's questions, how many are kept."""


class Precedent(Struct, frozen=True):
    """Questions about one subject that all had the same answer."""

    questions: tuple[str, ...]
    cited: tuple[str, ...]


class Precedents(Struct, frozen=True):
    """Of one subject. Snippets go by a digest of their text, so one that is new or changed has no precedent."""

    read: tuple[str, ...]
    answers: tuple[Precedent, ...]


def digest(snippet: Snippet) -> str:
    return blake2b(snippet.text.encode(errors="replace"), digest_size=6).hexdigest()


def key_of(shelf: Shelf) -> str:
    return f"{shelf.subject.domain} {shelf.subject.id}"


def gather(asks: Iterable[Ask], known: Mapping[str, Precedents]) -> dict[str, Precedents]:
    """A subject that was `known` keeps its precedents, unless these questions are about it too."""
    found: dict[Shelf, dict[tuple[str, ...], dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
    for ask in asks:
        for shelf, cited in answers_in(ask):
            if len(questions := found[shelf][tuple(sorted(map(digest, cited)))]) < _WORDINGS:
                questions[ask.question] = None
    return dict(known) | {
        key_of(shelf): Precedents(
            tuple(map(digest, shelf.snippets)),
            tuple(Precedent(tuple(questions), cited) for cited, questions in answers.items()),
        )
        for shelf, answers in found.items()
    }
