"""The dialogue model, which every format reads into and every method works on.

Objects are frozen and copies share their unchanged parts, so treat the dicts inside them as read-only.
Offsets count code points and exclude their end. A slot is named without its domain.
"""

from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct

Speaker = Literal["user", "system", "instructions"]
"""`instructions` is a system prompt: no method touches it."""

Row = dict[str, Any]
"""One entity of a database or of a service's answer, by slot."""

Extra = dict[str, Any] | None
"""What a format needs to write an object back and the model does not name. Never a copy of a label."""

Ratings = dict[str, dict[str, int | float]]
"""Criterion → label → the number of raters who chose it."""

DONTCARE = "dontcare"
"""The value of a slot that the user has no preference for, however the file spells it."""


class Record(
    Struct, frozen=True, omit_defaults=True, repr_omit_defaults=True, forbid_unknown_fields=True, gc=False
):
    """The settings that all parts of the model share."""


class Span(Record, frozen=True):
    """Where a turn's text speaks a slot's value."""

    start: int
    end: int
    slot: str
    domain: str = ""
    value: str | None = None
    """What the file says the span covers, in formats that say so."""
    extra: Extra = None


class Act(Record, frozen=True):
    """One thing that a turn does: `inform`, `request`, `offer`, … in lower case."""

    name: str
    domain: str = ""
    slot: str = ""
    values: tuple[str, ...] = ()
    canonical: tuple[str, ...] | None = None
    """Parallel to `values`, in formats that have them: `2019-03-09` for "the 9th"."""
    extra: Extra = None


class State(Record, frozen=True):
    """What the user wants of one domain after a turn. Values accumulate over turns; requests do not."""

    domain: str
    values: dict[str, tuple[str, ...]] = {}
    """Slot → the equivalent spoken forms of its value. Unset slots are absent."""
    intent: str = ""
    requested: tuple[str, ...] = ()
    bookings: tuple[Row, ...] = ()
    """The bookings completed once the system has answered this turn."""
    extra: Extra = None


class Call(Record, frozen=True):
    """A call to a service or tool, in canonical values."""

    name: str
    domain: str = ""
    arguments: Row = {}
    results: tuple[Row, ...] | None = None
    """Empty when nothing matched; None when the answer was not recorded."""
    extra: Extra = None


class Citation(Record, frozen=True):
    """A snippet of knowledge that a turn draws on: a review's sentence or an FAQ."""

    domain: str
    entity: str
    kind: str
    document: str
    sentence: str | None = None


class Document(Record, frozen=True):
    """A review, whose sentences are cited one by one, or an FAQ, which is cited whole."""

    kind: str
    id: str
    sentences: dict[str, str]
    """By id. An FAQ has `question` and `answer`."""
    extra: Extra = None


class Subject(Record, frozen=True):
    """A hotel, restaurant or other entity of a knowledge base, and what is written about it."""

    domain: str
    id: str
    name: str = ""
    documents: tuple[Document, ...] = ()
    extra: Extra = None


class Turn(Record, frozen=True):
    """One utterance and its labels. States sit on user turns, calls on the system turn that reports them."""

    speaker: Speaker
    text: str
    spans: tuple[Span, ...] = ()
    acts: tuple[Act, ...] = ()
    states: tuple[State, ...] = ()
    """A domain without a state here keeps the one that it had."""
    calls: tuple[Call, ...] = ()
    intent: str = ""
    """The label of the whole utterance, in corpora that have one instead of acts."""
    citations: tuple[Citation, ...] = ()
    ratings: Ratings | None = None
    extra: Extra = None

    def rewords(self, other: "Turn") -> bool:
        """Whether it has all but its text and spans from `other`.

        That is by identity, since equal labels may be written apart: 1 and 1.0, or keys in another order.
        """
        return (
            self.acts is other.acts
            and self.states is other.states
            and self.calls is other.calls
            and self.extra is other.extra
            and self.citations is other.citations
            and self.ratings is other.ratings
            and self.intent == other.intent
            and self.speaker == other.speaker
        )


class Target(Record, frozen=True):
    """What the user was told to achieve in one domain."""

    domain: str
    values: dict[str, str] = {}
    failing: dict[str, str] = {}
    """Values to try first, which the system cannot satisfy."""
    requested: tuple[str, ...] = ()
    extra: Extra = None


class Goal(Record, frozen=True):
    """The user's task, as labels and as the sentences that they were given."""

    targets: tuple[Target, ...] = ()
    description: tuple[str, ...] = ()
    extra: Extra = None


class Origin(Record, frozen=True):
    """How a new dialogue was made."""

    source: str
    methods: tuple[str, ...]
    seed: int
    donors: tuple[str, ...] = ()
    """Other dialogues that gave it turns."""


class Dialogue(Record, frozen=True):
    """A conversation. A lone labelled utterance is a dialogue of one turn."""

    id: str
    turns: tuple[Turn, ...]
    domains: tuple[str, ...] = ()
    goal: Goal | None = None
    ratings: Ratings | None = None
    held_out: bool = False
    """The corpus keeps it for development or testing, so it is never copied and gives no values."""
    origin: Origin | None = None
    extra: Extra = None
    knowledge: tuple[Subject, ...] = ()
    """The subjects that it speaks of and its corpus's knowledge base lacks. Writing adds them to the base."""

    @property
    def rated(self) -> bool:
        """Whether people rated it, or any of its turns."""
        return bool(self.ratings) or bool([turn for turn in self.turns if turn.ratings])


def conversation(turns: Iterable[Turn]) -> tuple[Turn, ...]:
    """The turns, but for system prompts."""
    return tuple([turn for turn in turns if turn.speaker != "instructions"])


def is_lone(dialogue: Dialogue) -> bool:
    """Whether a dialogue is one utterance, labelled by no more than an intent and values."""
    if len(dialogue.turns) != 1 or dialogue.goal:
        return False
    (turn,) = dialogue.turns
    return not (turn.states or turn.calls or turn.citations or any(act.domain for act in turn.acts))
