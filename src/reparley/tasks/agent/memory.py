"""What an agent keeps in mind between turns, and how a corpus's dialogue looks through its eyes."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.fuzz import partial_ratio

from reparley.dialogue.model import Dialogue, Turn
from reparley.dialogue.placeholders import UNSPOKEN, delexicalise, placeholders
from reparley.dialogue.states import Belief, Changes, Key, changed, state_changes
from reparley.formats.multiwoz.acts import BOOKING
from reparley.formats.multiwoz.canonical import canonical_value, detokenised
from reparley.formats.multiwoz.names import is_closed
from reparley.metrics.agent import whole_state
from reparley.metrics.tables import Tables
from reparley.tasks.agent.notation import (
    Lesson,
    write_changes,
    write_history,
    write_result,
    write_said,
    write_state,
)

_MARKED_BY = {"name": "offered", "trainid": "offered", "ref": "booked"}
_NO_TOPIC = ("", "general", BOOKING)
_SAID = 80
"""How like some part of a text a value must be, to have been said in it."""


class Memory(NamedTuple):
    texts: tuple[str, ...] = ()
    """The user's turns and the delexicalised responses, by turns."""
    belief: Belief = {}
    domain: str = ""
    """The one under discussion."""
    marks: frozenset[Key] = frozenset()
    """The domains in which it has named something, and those in which it has booked."""

    def hearing(self, text: str) -> "Memory":
        return self._replace(texts=(*self.texts, text))

    def changing(self, changes: Changes, domain: str) -> "Memory":
        return self._replace(belief=changed(self.belief, changes), domain=domain)

    def saying(self, response: str, heard: str | None = None) -> "Memory":
        """On a corpus's turns the user has `heard` the true response, and goes on from that."""
        marks = {(self.domain, _MARKED_BY[slot]) for slot in placeholders(response) if slot in _MARKED_BY}
        return self.hearing(detokenised(response if heard is None else heard))._replace(marks=self.marks | marks)

    def prompt(self, window: int, plain: Callable[[str], str]) -> str:
        state = write_state({key: plain(forms[0]) for key, forms in self.belief.items()}, self.domain, self.marks)
        said = write_history(self.texts[-window:], ("user", "system"))
        return " ".join([*said[:2], f"[state] {state}".strip(), *said[2:]])

    def result(self, tables: Tables) -> str:
        found = tables.find(self.domain, whole_state(self.belief).get(self.domain, {}))
        return write_result(self.domain, len(found) if self.domain in tables.rows else None)


class Exchange(NamedTuple):
    """A turn of the user's in a corpus, and the system's after it."""

    user: Turn
    changes: Changes
    system: Turn
    response: str
    """Delexicalised."""
    domain: str


def exchanges(dialogue: Dialogue) -> Iterator[Exchange]:
    domain = ""
    for (user, system), changes in zip(pairwise(dialogue.turns), state_changes(dialogue.turns), strict=False):
        if (user.speaker, system.speaker) == ("user", "system"):
            domain = _topic(user, changes, system, domain)
            values = [(act.slot, value) for act in system.acts for value in act.values]
            yield Exchange(user, changes, system, detokenised(delexicalise(system, values).text), domain)


def agent_lessons(dialogue: Dialogue, tables: Tables, window: int, plain: Callable[[str], str]) -> Iterator[Lesson]:
    """`plain` spells the user's words and values as the agent reads them."""
    memory, offered = Memory(), list[str]()
    for user, changes, system, response, domain in exchanges(dialogue):
        memory = memory.hearing(plain(user.text))
        prompt = memory.prompt(window, plain)
        values = {key: plain(canonical_value(key[1], forms[0])) if forms else "" for key, forms in changes.items()}
        values = {key: value for key, value in values.items() if _knowable(key, value, prompt, offered, memory)}
        written = write_changes(values, domain, memory.domain)
        memory = memory.changing({key: (value.lower(),) if value else () for key, value in values.items()}, domain)
        yield Lesson(prompt, written, memory.result(tables), write_said(system.acts, response))
        memory = memory.saying(response)
        offered += [system.text[span.start : span.end].lower() for span in system.spans if span.slot == "name"]


def _knowable(key: Key, value: str, prompt: str, offered: Sequence[str], memory: Memory) -> bool:
    """The agent reads `[name]` where the system gave a name. To teach it that name would be to teach guessing."""
    if not value:
        return key in memory.belief
    if value in UNSPOKEN or is_closed(*key) or partial_ratio(value, prompt) >= _SAID:
        return True
    return key[1] != "name" and not any(partial_ratio(value.lower(), name) >= _SAID for name in offered)


def _topic(user: Turn, changes: Changes, system: Turn, before: str) -> str:
    """The system's acts say it best. Of several domains, it is one that the user has turned to."""
    answered, raised = ([a.domain for a in turn.acts] + [s.domain for s in turn.spans] for turn in (system, user))
    stated = [domain for domain, _ in changes]
    both = [domain for domain in answered if domain in (stated or raised)]
    return next((domain for domain in (*both, *answered, *stated, *raised) if domain not in _NO_TOPIC), before)
