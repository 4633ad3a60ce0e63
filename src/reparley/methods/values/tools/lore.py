"""What the transcripts of a corpus, and the user's `--values`, know of the values that an argument can take.

Many arguments are not spoken as they are written: "Bank of America" is `BAC`, "last month" is `1mo`. Such a link is
believed only on evidence, and never if the corpus contradicts it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from reparley.dialogue.inventory import MAX_VALUES
from reparley.dialogue.mentions import scan
from reparley.dialogue.model import Dialogue, Row
from reparley.dialogue.names import find_names, find_periods
from reparley.dialogue.spoken.numbers import read_number
from reparley.dialogue.spoken.times import read_time
from reparley.dialogue.tools import SPOKEN, is_transcript
from reparley.dialogue.words import Word, fold, parts
from reparley.methods.values.tools.codes import is_id
from reparley.methods.values.tools.localities import locality
from reparley.methods.values.tools.transcript import Cell, Transcript
from reparley.methods.values.value import Value

_MOST_WORDS = 6
_LEAST_ABBREVIATED = 0.6
"""The share of a slot's codes that must abbreviate their names for the others to be believed too."""


class Link(NamedTuple):
    """How an argument is spoken, and how it is written."""

    spoken: str
    value: str


class Lore:
    """Keyed by slot, since tools that share an argument's name mostly share its meaning. Bounded in size."""

    def __init__(self, dialogues: Iterable[Dialogue], given: Mapping[str, list[Row]]) -> None:
        self._given = given
        self._rows: dict[tuple[str, str], list[Row]] = {}
        self.literal: defaultdict[tuple[str, str], dict[str, None]] = defaultdict(dict)
        """(tool, slot) → the values that users spoke as they are written."""
        self.localities: dict[tuple[str, str, str], None] = {}
        """City, state and postcode, as they were seen together."""
        self.unowned: set[str] = set()
        """Names that were seen with no "'s" after them, which may otherwise be a part of the name."""
        self._named: defaultdict[str, Counter[Link]] = defaultdict(Counter)
        self._timed: defaultdict[str, Counter[Link]] = defaultdict(Counter)
        self._declined: set[str] = set()
        self._led: dict[tuple[str, str], list[Row]] = {}
        self._homes: dict[str, tuple[str, str]] = {}
        """A name → a tool and slot that hold it, and that some of the user's rows are for."""
        self._figures: defaultdict[tuple[str, str], set[float]] = defaultdict(set)
        """Such a name and another column of those rows → the figures that tools gave for it."""
        for dialogue in dialogues:
            if is_transcript(dialogue) and not dialogue.held_out:
                self._add(Transcript(dialogue))
        self.names = {slot: _believed_names(seen) for slot, seen in self._named.items()}
        self.periods = {
            slot: [link for link in _consistent(seen) if seen[link] > 1] for slot, seen in self._timed.items()
        }

    def given(self, tool: str, slot: str) -> list[Row]:
        """The user's rows with a cell for this slot. A row of several columns may be meant for any tool."""
        if (tool, slot) not in self._rows:
            own = [row for row in self._given.get(tool, ()) if slot in row]
            others = (row for rows in self._given.values() for row in rows if slot in row)
            self._rows[tool, slot] = own or [row for row in others if len(row.keys() - {SPOKEN}) > 1]
        return self._rows[tool, slot]

    def rows_for(self, tool: str, cell: Cell) -> tuple[str, list[Row]]:
        """The column that a cell is a value of, and the user's rows for it.

        Tools call one thing by several names, so a `query` that is a `product` elsewhere is one here too.
        """
        if rows := self._led_by(tool, cell.slot):
            return cell.slot, rows
        tool, slot = self._homes.get(cell.text, (tool, cell.slot))
        return slot, self._led_by(tool, slot)

    def figure(self, name: str, column: str) -> float | None:
        """Such as a product's price, if the corpus agrees on one."""
        found = self._figures.get((name, column), ())
        return min(found) if len(found) == 1 else None

    def _led_by(self, tool: str, slot: str) -> list[Row]:
        if (tool, slot) not in self._led:
            self._led[tool, slot] = [row for row in self.given(tool, slot) if slot in _asked_for(row)]
        return self._led[tool, slot]

    def given_for(self, value: Value) -> list[str]:
        """The user's values for any slot that holds this one."""
        return [row[slot] for tool, slot in value.slots for row in self.given(tool, slot)]

    def is_doubted(self, name: str) -> bool:
        """Whether a name is like one for which the assistant made no call, so that its code may be a guess."""
        return any(word in self._declined for word in parts(name) if len(word) > 3)

    def _add(self, transcript: Transcript) -> None:
        said = [cell for cell in transcript.cells if cell.role == "user"]
        if not transcript.calls and len(self._declined) < 10 * MAX_VALUES:
            self._declined.update(w for cell in said for name in find_names(cell.text) for w in parts(name.text))
        for cell in transcript.cells:
            if self._given and cell.slot and len(self._homes) < 10 * MAX_VALUES:
                self._add_name(transcript, cell)
            if len(self.localities) < MAX_VALUES and (found := locality(transcript, cell)):
                self.localities[found[0].text, found[1].text, found[2].text] = None
        for (at, _), cells in transcript.calls.items():
            before = [cell.text for cell in said if cell.turn < at]
            unspoken = []
            for cell in cells:
                if cell.role != "argument" or not is_short_text(cell):
                    continue
                if not any(scan(text).find(cell.text) for text in before) or len(cell.text) == 1:
                    unspoken.append(cell)
                elif len(pool := self.literal[transcript.tool(cell), cell.slot]) < MAX_VALUES:
                    pool[cell.text] = None
                    if cell.text.isupper():
                        unspoken.append(cell)  # a code may be its own name, as "IBM" is
            if before and not any(call[0] < at for call in transcript.calls):  # else a result may be the source
                self._add_links(before[-1], unspoken, {fold(cell.text) for cell in cells if cell not in unspoken})

    def _add_name(self, transcript: Transcript, cell: Cell) -> None:
        rows = self._led_by(tool := transcript.tool(cell), cell.slot)
        if rows and is_short_text(cell) and not (cell.text.islower() or is_id(cell)):
            self._homes.setdefault(cell.text, (tool, cell.slot))
            for other in transcript.about(cell):
                if other.slot in rows[0] and (figure := read_number(other.text)) is not None:
                    self._figures[cell.text, other.slot].add(figure)

    def _add_links(self, text: str, cells: list[Cell], explained: set[str]) -> None:
        names = [name for name in find_names(text) if fold(name.text) not in explained]
        for name, cell in _paired(names, [cell for cell in cells if not cell.text.islower()]):
            if len(self._named[cell.slot]) < MAX_VALUES:
                self._named[cell.slot][Link(name.text, cell.text)] += 1
                if not text.startswith(("'s", "’s"), name.end):
                    self.unowned.add(name.text)
        periods, rest = find_periods(text), [cell for cell in cells if cell.text.islower()]
        if len(periods) == len(rest) == 1 and len(self._timed[rest[0].slot]) < MAX_VALUES:
            self._timed[rest[0].slot][Link(periods[0].text.lower(), rest[0].text)] += 1


def _asked_for(row: Row) -> list[str]:
    """The columns that a user names a row by: its first, and any up to the first that is no id or figure."""
    cells = [Cell(str(value), "argument", 0, slot=slot) for slot, value in row.items()]
    worded = (at for at, cell in enumerate(cells) if read_number(cell.text) is None and not is_id(cell))
    return [*row][: 1 if SPOKEN in row else next(worded, 0) + 1]


def is_short_text(cell: Cell) -> bool:
    """Whether a cell could be a name or a category: a few words, and not a number, a date or a time."""
    is_moment = re.match(r"\d{4}-\d\d-\d\d", cell.text) or read_time(cell.text)
    return (
        not (cell.numeric or is_moment) and cell.text.count(" ") < _MOST_WORDS and any(map(str.isalpha, cell.text))
    )


def _paired(names: list[Word], cells: list[Cell]) -> Iterator[tuple[Word, Cell]]:
    """Each code with the one name that it abbreviates; or the only code with the only name."""
    for cell in cells:
        fitting = names if len(names) == len(cells) == 1 else [n for n in names if _abbreviates(cell.text, n.text)]
        if len(fitting) == 1:
            yield fitting[0], cell


def _abbreviates(code: str, name: str) -> bool:
    """`MSFT` for "Microsoft"; also the name with more after it, as in `Paris, France`."""
    letters, short = iter(fold(name)), fold(code)
    return short[:1] == fold(name)[:1] and (
        all(letter in letters for letter in short) or short.startswith(fold(name))
    )


def _consistent(seen: Counter[Link]) -> list[Link]:
    meanings = Counter(fold(link.spoken) for link in seen)
    return [link for link in seen if meanings[fold(link.spoken)] == 1]


def _believed_names(seen: Counter[Link]) -> list[Link]:
    """All of a slot whose codes are mostly abbreviations; of any other, those that were seen twice."""
    links = _consistent(seen)
    abbreviated = sum(_abbreviates(link.value, link.spoken) for link in links)
    coded = abbreviated > 1 and abbreviated >= _LEAST_ABBREVIATED * len(links)
    return [link for link in links if coded or seen[link] > 1]
