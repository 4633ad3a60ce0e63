"""What the default selector trains on. Each answer counts once, however often its question was put.

An answer is all that one subject's snippets say of one aspect. Corpora ask for a few of them again and again.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from random import Random
from typing import NamedTuple

from reparley.tasks.knowledge.library import Ask, Shelf, Snippet

_WORDINGS = 3
"""Of one answer's questions, in an epoch."""
_FAQ_ODDS = 0.25
"""FAQs are seldom cited and easy to tell, so they are drawn less often than reviews."""


class Question(NamedTuple):
    text: str
    cited: frozenset[Snippet]
    weight: float
    share: float
    """Of its answer. The shares of an answer's questions add up to 1."""


class Lesson(NamedTuple):
    """Questions about one subject. What one of them cites is a hard negative for the others."""

    questions: list[Question]
    snippets: list[Snippet]


def answers_in(ask: Ask) -> Iterator[tuple[Shelf, frozenset[Snippet]]]:
    return ((shelf, frozenset(ask.cited).intersection(shelf.snippets)) for shelf in ask.shelves)


def lessons(asks: Iterable[Ask], rng: Random) -> list[Lesson]:
    """One epoch, in a random order."""
    answers: dict[Hashable, dict[tuple[str, Shelf], frozenset[Snippet]]] = defaultdict(dict)
    for ask in asks:
        for shelf, cited in answers_in(ask):
            answers[_answer_key(shelf, cited)][ask.question, shelf] = cited
    asked: dict[Shelf, list[Question]] = defaultdict(list)
    for wordings in answers.values():
        some = rng.sample(list(wordings.items()), min(_WORDINGS, len(wordings)))
        for (text, shelf), cited in some:
            asked[shelf].append(Question(text, cited, len(some) ** -0.5, 1 / len(some)))
    made = [Lesson(questions, _with_negatives(shelf, questions, rng)) for shelf, questions in asked.items()]
    return rng.sample(made, len(made))


def _answer_key(shelf: Shelf, cited: frozenset[Snippet]) -> Hashable:
    """It does not change when a copy renames the subject."""
    return tuple((snippet.citation.document, snippet in cited) for snippet in shelf.snippets)


def _with_negatives(shelf: Shelf, questions: list[Question], rng: Random) -> list[Snippet]:
    answers = {question.cited for question in questions}
    cited = frozenset[Snippet]().union(*answers)

    def luck(snippet: Snippet) -> float:
        return rng.expovariate(1 if snippet.citation.kind == "review" else _FAQ_ODDS)

    others = sorted((snippet for snippet in shelf.snippets if snippet not in cited), key=luck)
    return [*(snippet for snippet in shelf.snippets if snippet in cited), *others[: 3 + 2 * len(answers)]]
