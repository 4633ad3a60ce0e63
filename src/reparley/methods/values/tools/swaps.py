"""Values that change together, and the record of which text each has claimed."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random

from reparley.dialogue.identity import identify
from reparley.dialogue.kinds import NUMERIC, Kind
from reparley.dialogue.mentions import scan
from reparley.dialogue.names import find_names, find_periods
from reparley.dialogue.spoken.numbers import say_number
from reparley.dialogue.words import Word, fold, match_case, parts
from reparley.methods.values.tools.transcript import Cell, Transcript
from reparley.methods.values.traces import leaves_traces
from reparley.methods.values.value import Mention, Value

_SENTENCE_WORDS = 6
"""A result with this many words is prose: it may speak of a value as a person would."""


def as_written(value: Value, new: str, mention: Mention) -> str:
    """Say a new value as the mention says the old."""
    if value.kind in NUMERIC:
        return say_number(float(new), mention.said)
    if mention.said == value.name and not value.name.islower():
        return new
    return match_case(new.title() if new.islower() and mention.said.istitle() else new, mention.said)


@dataclass(eq=False)
class Swap:
    """Values that are replaced together or not at all. The first must become one that the transcript lacks."""

    values: list[Value]
    draw: Callable[[Random], Sequence[str]]
    """A replacement for each value; none if the attempt fails."""
    veto: Callable[[], object] = bool
    """Whether something outside its mentions speaks of it. Asked once every value has been claimed."""
    say: Callable[[Value, str, Mention], str] = as_written
    needs: list[Value] = field(default_factory=list)
    """It may be replaced only if these are."""


class Claims:
    """Hands each stretch of a transcript to the first value that asks for it, and knows what is left."""

    def __init__(self, transcript: Transcript) -> None:
        self.transcript = transcript
        self.inside: dict[Value, list[Value]] = {}
        """The values whose mentions hold a mention of this one: a city in a hotel's name."""
        self._claimed: dict[int, list[tuple[int, int, Value]]] = {}
        self._positions = {id(cell): at for at, cell in enumerate(transcript.cells)}

    def claim(self, kind: Kind, name: str, mentions: Iterable[Mention], *, listed: bool = False) -> Value:
        """A value with these mentions. Unless it is `listed` in an enum, it may not touch an argument that is."""
        value, transcript = Value(kind, identify(kind, name), name), self.transcript
        for mention in mentions:
            cell = transcript.cells[mention.at]
            if owners := self._owners(*mention[:3]):
                if value not in owners:
                    self.inside.setdefault(value, []).extend(owners)
                continue
            if not listed and transcript.schema(cell).keys() & {"enum", "const"}:
                value.keep("the schema lists it")
            if cell.numeric and kind not in NUMERIC and not (kind is Kind.CODE and name.isdecimal()):
                value.keep("it is a part of a number")
            self._claimed.setdefault(mention.at, []).append((mention.start, mention.end, value))
            value.mentions.append(mention)
            if not cell.spoken:
                value.slots[transcript.tool(cell), cell.slot] = None
        if not listed and transcript.fixed.find(name):
            value.keep("the system prompt has it")
        return value

    def owners(self, cell: Cell) -> list[Value]:
        """The values that have claimed any of a cell."""
        return self._owners(self._positions[id(cell)], 0, len(cell.text))

    def is_free(self, at: int, start: int, end: int) -> bool:
        return not self._owners(at, start, end)

    def _owners(self, at: int, start: int, end: int) -> list[Value]:
        return [value for low, high, value in self._claimed.get(at, ()) if low < end and start < high]

    @cached_property
    def _prose(self) -> list[tuple[int, Cell]]:
        cells = enumerate(self.transcript.cells)
        return [(at, c) for at, c in cells if c.spoken or c.text.count(" ") >= _SENTENCE_WORDS or "://" in c.text]

    def _unclaimed(self, cells: Iterable[tuple[int, Cell]], find: Callable[[str], Iterable[Word]]) -> list[Mention]:
        found = (Mention(at, *word) for at, cell in cells for word in find(cell.text))
        return [mention for mention in found if self.is_free(*mention[:3])]

    @cached_property
    def spare(self) -> set[str]:
        """The words of all cells that no value has claimed."""
        return {word.said for word in self._unclaimed(enumerate(self.transcript.cells), lambda t: scan(t).words)}

    @cached_property
    def spare_prose(self) -> set[str]:
        """Those of the speakers, and of results that are sentences."""
        return {word.said for word in self._unclaimed(self._prose, lambda text: scan(text).words)}

    @cached_property
    def cell_words(self) -> set[str]:
        """The unclaimed words of arguments and results."""
        cells = (cell for cell in self.transcript.cells if not cell.spoken and not self.owners(cell))
        return {word for cell in cells for word in parts(cell.text)}

    @cached_property
    def stray_names(self) -> list[Mention]:
        """Names that are spoken, and are no cell of any call. What they have to do with a value is unknown."""
        known = {fold(cell.text) for cell in self.transcript.cells if not cell.spoken}
        return [name for name in self._unclaimed(self._prose, find_names) if fold(name.said) not in known]

    @cached_property
    def stray_periods(self) -> list[Mention]:
        return self._unclaimed(self._prose, find_periods)

    @cached_property
    def stray_numbers(self) -> list[tuple[Mention, float]]:
        return [
            (Mention(at, start, end, cell.text[start:end]), amount)
            for at, cell in self._prose
            for start, end, amount in scan(cell.text).numbers
            if self.is_free(at, start, end)
        ]

    def has_traces(self, name: str, *, in_prose: bool = False) -> bool:
        """Whether a part of a name, a short form or a misspelling stands outside its mentions."""
        spare = self.spare_prose if in_prose else self.spare
        return leaves_traces(spare, name)

    def is_abbreviated(self, name: str) -> bool:
        """Whether a speaker may be saying a name by its initials or its start: "NYC", "San Fran", "Alex"."""
        words = re.findall(r"[^\W\d_]+", name.lower())
        initials = "".join(word[0] for word in words)
        if len(words) > 1 and not self.spare_prose.isdisjoint((initials, f"{initials}c", f"{initials}o")):
            return True
        return any(
            len(n.said) > 1 and word.startswith(n.said.lower()[:3]) for n in self.stray_names for word in words
        )


def tie(one: Swap, other: Swap) -> None:
    """Let two swaps be made together or not at all."""
    one.needs += other.values
    other.needs += one.values
