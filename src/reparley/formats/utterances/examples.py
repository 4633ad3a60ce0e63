"""Any dialogue as labelled utterances, and a count of those that a format cannot write."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from reparley.dialogue.model import Dialogue, Turn
from reparley.errors import InputError
from reparley.formats.output import Output
from reparley.formats.utterances.marks import MarkError
from reparley.formats.utterances.tags import TagError

BEYOND_UTTERANCES = (
    "origin",
    "goals",
    "states",
    "acts other than informing a value",
    "service calls",
    "system prompts",
    "citations",
    "ratings",
)
"""What none of these formats has room for."""
BEYOND_EXAMPLES = (*BEYOND_UTTERANCES, "system turns", "the order of a dialogue's turns", "held-out marks")
"""What those lack that hold the user's utterances one by one."""
BEYOND_TAGS = (*BEYOND_EXAMPLES, "canonical values")


def examples(dialogue: Dialogue) -> Iterator[tuple[str, Turn]]:
    """The user's turns, each with an id of its own."""
    for at, turn in enumerate(dialogue.turns):
        if turn.speaker == "user":
            yield dialogue.id if len(dialogue.turns) == 1 else f"{dialogue.id}:{at}", labelled(turn)


def labelled(turn: Turn) -> Turn:
    """A turn without its empty spans. Where it has acts and no intent, their names make one: `affirm+inform`."""
    intent = turn.intent
    if not intent and any(act.name != "inform" or act.domain for act in turn.acts):
        names = {act.values[0] if act.slot == "intent" and act.values else act.name for act in turn.acts}
        intent = "+".join(sorted(names))
    spans = tuple([span for span in turn.spans if span.start < span.end])
    return turn if (intent, spans) == (turn.intent, turn.spans) else replace(turn, intent=intent, spans=spans)


class Ledger:
    """Leaves out what cannot be written truly, and says so."""

    def __init__(self, output: Output, unit: str = "example") -> None:
        self._output, self._unit = output, unit
        self._written = 0
        self._left_out: Counter[str] = Counter()
        self._first: dict[str, str] = {}

    @contextmanager
    def writing(self, id: str) -> Iterator[None]:
        try:
            yield
            self._written += 1
        except (MarkError, TagError) as error:
            self.leave_out(id, str(error))

    def leave_out(self, id: str, reason: str) -> None:
        self._left_out[reason] += 1
        self._first.setdefault(reason, id)

    def close(self) -> None:
        notes = [
            f"{count:,} {self._unit}{'s' * (count > 1)} left out (the first is {self._first[reason]}): {reason}"
            for reason, count in self._left_out.items()
        ]
        if notes and not self._written:
            raise InputError(self._output.path, f"there is nothing to write; {notes[0]}")
        self._output.notes.extend(notes)
