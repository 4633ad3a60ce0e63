"""Faults of a grounded corpus that no single instance shows."""

from collections import deque
from collections.abc import Iterator, Sequence

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.knowledge import instances
from reparley.dialogue.model import Subject
from reparley.errors import InputError
from reparley.tasks.knowledge.matching import Matcher

_RUN, _BY_CHANCE = 20, 6
"""Of so many answers in a row, no more than these are about the right entity when the labels have slipped."""
_LISTED = 5


def require_aligned(corpus: Corpus) -> None:
    """Refuse labels that belong to other logs. Equal counts do not show that they match."""
    latest = deque[tuple[str, bool]](maxlen=_RUN)
    for agreement in _agreements(corpus):
        latest.append(agreement)
        if len(latest) == _RUN and (right := sum(agrees for _, agrees in latest)) <= _BY_CHANCE:
            first = next(id for id, agrees in latest if not agrees)
            problem = (
                f"logs and labels seem misaligned from about here on: {_RUN - right} of {_RUN} responses in a row "
                "cite an entity other than the one under discussion. The two files are matched by position"
            )
            raise InputError(corpus.name, problem, f"instance {first}")


def _agreements(corpus: Corpus) -> Iterator[tuple[str, bool]]:
    """For each response to a history that names an entity, whether it cites one that is named."""
    matcher, keys = Matcher(corpus.knowledge), [(subject.domain, subject.id) for subject in corpus.knowledge]
    for dialogue in corpus.where(lambda dialogue: not dialogue.knowledge):
        for history, answer in instances(dialogue):
            if answer and answer.citations and (named := {keys[at] for at in matcher.match(history)}):
                yield dialogue.id, any((cited.domain, cited.entity) in named for cited in answer.citations)


def unreviewed(subjects: Sequence[Subject]) -> list[str]:
    """A remark on the entities that have no reviews, if there are any."""
    names = [
        subject.name or f"{subject.domain} {subject.id}"
        for subject in subjects
        if not any(document.kind == "review" and document.sentences for document in subject.documents)
    ]
    if not names:
        return []
    listed = ", ".join(names[:_LISTED]) + (f" and {len(names) - _LISTED:,} more" if names[_LISTED:] else "")
    return [f"The knowledge base has no reviews of {listed}. What no FAQ answers gets a response that says so."]
