"""What the agent and the simulator read and write. Whatever stands in brackets is one token.

agent   [user] 2 nights please [system] how long ? [state] [hotel] [offered] [area] north
     →  [bookstay] 2 [db] [db_3] [book] [ref] [say] Your reference is [ref].
user    [goal] [hotel] [inform] [bookstay] [request] [ref] [told] [area] [system] For how long?
     →  [inform] [bookstay] [say] For [bookstay] nights, please.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import cycle
from typing import NamedTuple

from reparley.dialogue.model import Act
from reparley.dialogue.placeholders import PLACEHOLDER, placeholders
from reparley.dialogue.states import Changes, Key
from reparley.formats.multiwoz.canonical import detokenised

DB, SAY = "[db]", "[say]"
RESULTS = ("[db_0]", "[db_1]", "[db_2]", "[db_3]", "[db_null]")
"""No row, one or a few, some, many, and no table to ask."""
MARKS = (DB, SAY, *RESULTS, "[state]", "[user]", "[system]", "[offered]", "[booked]")
FAREWELLS = frozenset({"bye", "thank"})


class Lesson(NamedTuple):
    """A text to read, and what is written in answer."""

    prompt: str
    state: str = ""
    """The agent's changes to the state."""
    result: str = ""
    """One of `RESULTS`, which the agent is given and does not write."""
    said: str = ""
    """The act and the utterance."""

    @property
    def act(self) -> list[str]:
        return placeholders(self.said.partition(SAY)[0])

    @property
    def text(self) -> str:
        return self.said.partition(SAY)[2].strip()


def symbol(name: str) -> str:
    return f"[{name}]"


def symbols(names: Iterable[str]) -> list[str]:
    return list(map(symbol, names))


def write_history(texts: Sequence[str], speakers: Sequence[str]) -> list[str]:
    """The latest first, so that the oldest are cut off. `speakers` take turns, going back."""
    return [f"[{speaker}] {text}" for speaker, text in zip(cycle(speakers), reversed(texts), strict=False)]


def write_said(acts: Iterable[Act], text: str) -> str:
    """Acts of one name go together, without their domains and values."""
    slots: dict[str, dict[str, None]] = {}
    for act in acts:
        slots.setdefault(act.name, {})[act.slot] = None
    named = [name for act in sorted(slots) for name in (act, *sorted(slots[act])) if name]
    return " ".join([*symbols(named), SAY, detokenised(text)])


def write_state(values: Mapping[Key, str], last: str, marks: Collection[Key] = ()) -> str:
    """The `last` domain is named in any case. A slot with an empty value is one that is cleared."""
    entries = dict.fromkeys(sorted(marks), "") | dict(sorted(values.items()))
    domains = [*sorted({domain for domain, _ in entries} - {last}), last]
    parts = [
        part
        for domain in filter(None, domains)
        for part in (symbol(domain), *(f"[{key[1]}] {value}" for key, value in entries.items() if key[0] == domain))
    ]
    return " ".join(map(str.strip, parts))


def write_changes(values: Mapping[Key, str], domain: str, before: str) -> str:
    """They begin in the domain that was at hand `before`, which need not be named."""
    return write_state(values, domain).removeprefix(symbol(before)).strip()


def read_state(text: str, slots: Mapping[str, Collection[str]], domain: str) -> tuple[Changes, str]:
    """Whatever makes sense of a written state, and the last domain that it names, or else `domain`."""
    changes: Changes = {}
    _, *parts = PLACEHOLDER.split(text)
    for name, value in zip(parts[::2], map(str.strip, parts[1::2]), strict=True):
        if name in slots:
            domain = name
        elif name in slots.get(domain, ()):
            changes[domain, name] = (value.lower(),) if value else ()
    return changes, domain


def write_result(domain: str, rows: int | None) -> str:
    few, some = (5, 10) if domain == "train" else (1, 3)
    return RESULTS[-1 if rows is None else (rows > 0) + (rows > few) + (rows > some)]
