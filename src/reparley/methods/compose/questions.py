"""The system's questions for slots, gathered from the corpus, that would make sense in any of its dialogues."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from reparley.dialogue.lexicon import word_set
from reparley.dialogue.mentions import scan
from reparley.dialogue.model import Dialogue, Turn

_MOST = 12
"""Questions kept for one set of slots."""
_ONE_QUESTION = re.compile(
    r"(?i:(?:(?:on|at|in|for|from|to) )?(?:what|which|where|when|how)|do you|can you|could you)"
    r"(?: I\b|[a-z '’-])+\?"
)
_CONTEXTUAL = word_set("""
    else other another instead that this these those same there again also too different change then say said about
    it them one
""")


class Topic(NamedTuple):
    """What a question is asked for."""

    domain: str
    intent: str


class Question(NamedTuple):
    """A system's turn that asks for slots and does nothing else."""

    turn: Turn
    donor: str


Questions = dict[Topic, dict[frozenset[str], list[Question]]]
"""By topic and by the slots that are asked for."""


def only_asks(turn: Turn) -> bool:
    """Whether this is a turn of the system's that asks for slots of one domain, and does nothing else."""
    asks = all(act.name == "request" and act.slot for act in turn.acts)
    plain = turn.speaker == "system" and not (turn.calls or turn.citations)
    return plain and asks and len({act.domain for act in turn.acts}) == 1


def seems_to_ask(turn: Turn) -> bool:
    """Whether a turn of the system's that has no labels is one plain question."""
    bare = not (turn.acts or turn.spans or turn.calls or turn.citations)
    return bare and _stands_alone(turn.text, False, frozenset())


def topic_of(turn: Turn, domain: str) -> Topic:
    """What the user is doing in a domain after this turn of theirs."""
    return Topic(domain, next((state.intent for state in turn.states if state.domain == domain), ""))


def gather_questions(dialogues: Iterable[Dialogue], value_words: frozenset[str]) -> Questions:
    """A question counts if its user answered it, and it names no value and points at nothing."""
    questions: Questions = {}
    for dialogue in dialogues:
        for turn, answer in () if dialogue.held_out else pairwise(dialogue.turns):
            if not only_asks(turn) or turn.spans or any(act.values for act in turn.acts):
                continue
            domain, slots = turn.acts[0].domain, frozenset(act.slot for act in turn.acts)
            if not slots <= {act.slot for act in answer.acts if act.values and act.domain == domain}:
                continue
            kept = questions.setdefault(topic_of(answer, domain), {}).setdefault(slots, [])
            if len(kept) < _MOST and _stands_alone(turn.text, len(slots) == 1, value_words - {domain}):
                kept.append(Question(replace(turn, extra=None), dialogue.id))
    return questions


def _stands_alone(text: str, one_slot: bool, value_words: frozenset[str]) -> bool:
    if not _ONE_QUESTION.fullmatch(text.strip()):
        return False
    said = scan(text)
    lists = one_slot and not said.vocabulary.isdisjoint(("and", "or"))
    return not (lists or said.numbers or said.vocabulary & _CONTEXTUAL or said.vocabulary & value_words)
