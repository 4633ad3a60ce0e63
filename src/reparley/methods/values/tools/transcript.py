"""A transcript laid out as cells of text, so that one value can be found and edited in speech and JSON alike."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, Literal, NamedTuple

from msgspec.structs import replace

from reparley.dialogue.edit import Edit, edit_text, edit_turn
from reparley.dialogue.kinds import slot_words
from reparley.dialogue.mentions import scan
from reparley.dialogue.model import Dialogue, Row
from reparley.dialogue.tools import ASIDE, MEDIA, Leaf, Path, parameters, schema_at
from reparley.dialogue.words import fold
from reparley.methods.values.value import Mention

_PLAIN_KEY = re.compile(r"[a-z][A-Za-z_]*\d?")


class Cell(NamedTuple):
    """What a speaker said, a string or number in a call, or a key of a result that is itself a value."""

    text: str
    role: Literal["user", "assistant", "argument", "result", "key"]
    turn: int
    call: int = -1
    path: Path = ()
    slot: str = ""
    numeric: bool = False

    @property
    def spoken(self) -> bool:
        return self.call < 0

    @property
    def words(self) -> set[str]:
        """Those of its slot's name."""
        return set(slot_words(self.slot))

    @property
    def holder(self) -> tuple[object, ...]:
        """Equal for the cells of one JSON object."""
        return self.turn, self.call, self.role, self.path[:-1]


class Transcript:
    """The cells of a dialogue in the order in which they came about. A `Mention.at` is a cell's position."""

    def __init__(self, dialogue: Dialogue) -> None:
        self.dialogue, self.cells = dialogue, list[Cell]()
        self.calls: dict[tuple[int, int], list[Cell]] = {}
        fixed: list[str] = []
        for at, turn in enumerate(dialogue.turns):
            fixed += (turn.extra or {}).get(ASIDE, ())
            if turn.speaker == "instructions":
                fixed.append(turn.text)
            elif turn.text:
                self.cells.append(Cell(turn.text, "user" if turn.speaker == "user" else "assistant", at))
            for n, call in enumerate(turn.calls):
                own = [*_cells(call.arguments, Cell("", "argument", at, n))]
                self.calls[at, n] = [*own, *_cells(call.results or (), Cell("", "result", at, n))]
                self.cells += self.calls[at, n]
        self.fixed = scan("\n".join(fixed))
        """All the text that cannot be edited."""
        self.has_media = any(MEDIA in (turn.extra or ()) for turn in dialogue.turns)
        self.arguments = [cell for cell in self.cells if cell.role == "argument"]

    @cached_property
    def _schemas(self) -> dict[str, Row]:
        return parameters(self.dialogue)

    @cached_property
    def _folded(self) -> list[str]:
        return [scan(cell.text).folded if cell.spoken else fold(cell.text) for cell in self.cells]

    def tool(self, cell: Cell) -> str:
        return self.dialogue.turns[cell.turn].calls[cell.call].name

    def schema(self, cell: Cell) -> Row:
        """What the tool declares of an argument; nothing, for any other cell."""
        return schema_at(self._schemas.get(self.tool(cell), {}), cell.path) if cell.role == "argument" else {}

    def call_of(self, cell: Cell) -> list[Cell]:
        """The arguments and results of a cell's call."""
        return self.calls[cell.turn, cell.call]

    def beside(self, cell: Cell) -> list[Cell]:
        """The other cells of a cell's object."""
        holder = cell.holder
        return [other for other in self.call_of(cell) if other is not cell and other.holder == holder]

    def about(self, cell: Cell) -> list[Cell]:
        """The results that tell of a cell: those in an object with its text, or else any of an argument's call."""
        results = [other for other in self.call_of(cell) if other.role == "result"]
        holders = {other.holder for other in results if other.text == cell.text}
        return [other for other in results if other.holder in holders] if holders else results

    def find(self, value: str) -> list[Mention]:
        """Every mention of a phrase in any case, or of a number in digits or words."""
        key, found = fold(value), []
        numeric = bool(scan(value).numbers)
        for at, cell in enumerate(self.cells):
            if cell.text == value:
                found.append(Mention(at, 0, len(value), value))
            elif numeric or key in self._folded[at]:
                for start, end in scan(cell.text).find(value):
                    end = (
                        start + len(value)
                        if cell.text.startswith(value, start) and end - start < len(value)
                        else end
                    )
                    found.append(Mention(at, start, end, cell.text[start:end]))
        return found

    def search(self, pattern: str | re.Pattern[str]) -> list[Mention]:
        """Every match of a regular expression."""
        finditer = re.compile(pattern).finditer
        return [Mention(at, *m.span(), m[0]) for at, cell in enumerate(self.cells) for m in finditer(cell.text)]

    def around(self, mention: Mention) -> tuple[str, str]:
        """The text of its cell before a mention, and after it."""
        text = self.cells[mention.at].text
        return text[: mention.start], text[mention.end :]

    def first_role(self, mentions: Iterable[Mention]) -> str:
        """Where a value comes from."""
        return next((self.cells[mention.at].role for mention in sorted(mentions)), "")

    def edited(self, edits: Mapping[int, list[Edit]]) -> Dialogue:
        """The dialogue with these sorted edits made, by cell."""
        turns, changed = list(self.dialogue.turns), dict[tuple[int, int], dict[tuple[str, Path], Any]]()
        for at, made in edits.items():
            cell = self.cells[at]
            if cell.spoken:
                turns[cell.turn] = edit_turn(turns[cell.turn], made)
            else:
                text = edit_text(cell.text, made)
                new = (int(text) if text.lstrip("-").isdecimal() else float(text)) if cell.numeric else text
                changed.setdefault((cell.turn, cell.call), {})[cell.role, cell.path] = new
        for (at, n), new_cells in changed.items():
            calls, call = list(turns[at].calls), turns[at].calls[n]
            arguments = _rebuilt(call.arguments, "argument", (), new_cells)
            calls[n] = replace(call, arguments=arguments, results=_rebuilt(call.results, "result", (), new_cells))
            turns[at] = replace(turns[at], calls=tuple(calls))
        return replace(self.dialogue, turns=tuple(turns))


def _cells(value: Any, like: Cell, path: Path = ()) -> Iterator[Cell]:
    if isinstance(value, dict | list | tuple):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            if like.role == "result" and isinstance(step, str) and not _PLAIN_KEY.fullmatch(step):
                yield Cell(step, "key", like.turn, like.call, (*path, step))
            yield from _cells(item, like, (*path, step))
    elif type(value) in (str, int, float) and value != "":
        yield Cell(
            str(value), like.role, like.turn, like.call, path, Leaf(path, value).slot, type(value) is not str
        )


def _rebuilt(value: Any, role: str, path: Path, new: Mapping[tuple[str, Path], Any]) -> Any:
    if isinstance(value, dict):
        return {
            new.get(("key", (*path, key)), key): _rebuilt(item, role, (*path, key), new)
            for key, item in value.items()
        }
    if isinstance(value, list | tuple):
        return type(value)(_rebuilt(item, role, (*path, n), new) for n, item in enumerate(value))
    return new.get((role, path), value)
