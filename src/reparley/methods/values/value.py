"""One value of one dialogue, and the choice of what the values of a copy become."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from reparley.dialogue.identity import Identity, identify
from reparley.dialogue.kinds import Kind
from reparley.dialogue.labels import Label
from reparley.dialogue.words import fold, parts

BLANKS = ("", "none", "null", "unknown", "na")


class Mention(NamedTuple):
    """Where a value is spoken."""

    at: int
    """A turn's position, or `~n` for sentence n of the goal."""
    start: int
    end: int
    said: str


@dataclass(eq=False, slots=True)
class Value:
    """Everything in a dialogue that has to change together, or not at all."""

    kind: Kind
    identity: Identity
    name: str
    """The canonical form."""
    labels: list[Label] = field(default_factory=list)
    slots: dict[tuple[str, str], None] = field(default_factory=dict)
    """The domains and slots that hold it, as an ordered set."""
    mentions: list[Mention] = field(default_factory=list)
    kept: str = ""
    """Why it must stay as it is; empty when it may be replaced."""
    shuns: set[str] = field(default_factory=set)
    needs: set[str] = field(default_factory=set)
    """Words that its replacement may not have, and must have, to fit the text around it."""

    def keep(self, reason: str) -> None:
        self.kept = self.kept or reason

    def suits(self, folded: str) -> bool:
        return all(word in folded for word in self.needs) and not any(word in folded for word in self.shuns)

    def spoken_in(self, at: int) -> int:
        """How many times a turn says it."""
        return [mention.at for mention in self.mentions].count(at)


class Choice:
    """What values become in one copy. No two become the same, and none becomes one that the source speaks."""

    def __init__(self, values: Iterable[Value], text: str) -> None:
        self.new: dict[Value, str] = {}
        self.cells: dict[str, str] = {}
        """What the unspoken cells of spoken entities become."""
        self.made_up: set[str] = set()
        """Cells that were generated or given, and so belong to no entity of the corpus."""
        self._taken: set[Identity] = set()
        self._text = text
        for value in values:
            self._taken.add(value.identity)
            if value.kept:
                self.new[value] = value.name

    def fork(self) -> "Choice":
        """A copy to try something on."""
        other = Choice((), self._text)
        other.new, other.cells, other._taken = self.new.copy(), self.cells.copy(), self._taken.copy()
        other.made_up = self.made_up.copy()
        return other

    def get(self, value: Value) -> Identity:
        """What a value stands for in the copy: itself, until something else is chosen."""
        new = self.new.get(value, value.name)
        return value.identity if new == value.name else identify(value.kind, new)

    def moved(self, value: Value) -> bool:
        return self.new.get(value, value.name) != value.name

    def allows(self, value: Value, new: str) -> bool:
        """Whether `value` is `new` already, or could become it. Staying is always open to an undecided value."""
        identity = identify(value.kind, new)
        if value in self.new or identity == value.identity:
            return identity == self.get(value)
        if not isinstance(identity, str):
            plural = identity not in ((0,), (1,))  # as the old number was, so the words around it still agree
            return plural and identity not in self._taken and type(identity) is type(value.identity)
        # One name inside another would read as a mention of it: "San Jose" and "South San Jose".
        nested = fold(value.name) in identity and len(value.name) > 3
        misfit = (value.shuns or value.needs) and not value.suits(identity)
        return not (identity in self._taken or identity in BLANKS or nested or misfit or self.is_spoken(new))

    def is_spoken(self, phrase: str) -> bool:
        """Whether the source has these words already, for whatever reason."""
        return _as_spoken(phrase) in self._text

    def bind(self, value: Value, new: str) -> bool:
        """Decide on a value, if that is allowed."""
        if not self.allows(value, new):
            return False
        if value not in self.new:
            identity = identify(value.kind, new)
            self.new[value] = value.name if identity == value.identity else new
            self._taken.add(identity)
        return True

    def rebind(self, value: Value, new: str) -> bool:
        """Decide anew on a value, if that is allowed."""
        before = self.new.pop(value, value.name)
        if not (done := self.bind(value, new)):
            self.new[value] = before
        return done

    def hold(self, values: Iterable[Value]) -> None:
        """Decide that the undecided among `values` stay."""
        for value in values:
            self.new.setdefault(value, value.name)


@lru_cache(maxsize=1 << 14)
def _as_spoken(phrase: str) -> str:
    return f" {' '.join(parts(phrase))}{' ' * (len(phrase) < 4)}"  # "north" is in "northern"
