"""What a corpus knows as a whole, gathered in one pass and bounded in size."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from functools import cached_property
from itertools import chain, islice

from reparley.dialogue.corpus import Database, Schema, Slot, declared_slot
from reparley.dialogue.kinds import NUMERIC, Kind, kind_of
from reparley.dialogue.labels import labels, text_cells
from reparley.dialogue.lexicon import PLAIN, PLAIN_CHINESE
from reparley.dialogue.model import Dialogue, Row, Subject
from reparley.dialogue.spoken.dates import DAYS_AHEAD, read_date
from reparley.dialogue.subjects import Directory
from reparley.dialogue.words import fold, parts

MAX_VALUES = 2000
"""For each slot."""
MAX_ROWS = 5000
"""For each domain."""
_MAX_ALIASES = 4
_ENOUGH_TO_TELL = 60


class Inventory:
    """The values, spoken forms and entities of the dialogues added so far. Add them all before asking."""

    def __init__(
        self, schema: Schema | None = None, database: Database | None = None, knowledge: Sequence[Subject] = ()
    ) -> None:
        self.directory = Directory(knowledge) if knowledge else None
        self.schema, self.database = schema or {}, database or {}
        self.values: defaultdict[tuple[str, str], dict[str, list[str]]] = defaultdict(dict)
        """(domain, slot) → canonical value → other names that speakers gave it."""
        self.rows: defaultdict[str, dict[tuple[str, ...], Row]] = defaultdict(dict)
        """By domain, the distinct rows that services returned."""
        self.dialogues = 0
        self._texts: dict[str, str] = {}
        """Rows share one copy of each, as most of their cells repeat."""
        self._held: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self._in_states: set[tuple[str, str]] = set()
        self._pools: dict[tuple[str, str], list[str]] = {}
        self._todays: Counter[date] = Counter()
        self._kinds: dict[tuple[str, str], Kind] = {}

    def add(self, dialogue: Dialogue) -> None:
        """Take in one dialogue, unless it is held out."""
        if dialogue.held_out:
            return
        self.dialogues += 1
        found = labels(dialogue)
        forms = {label.value for label in found if label.canonical}
        any_state = any(turn.states for turn in dialogue.turns)
        for _, holder, domain, slot, value, canonical in found:
            if not canonical and (value in forms or holder == "goal"):
                continue
            pool, name = self.values[domain, slot], canonical or value
            if name in pool or len(pool) < MAX_VALUES:
                aliases = pool.setdefault(name, [])
                if len(aliases) < _MAX_ALIASES and fold(value) not in map(fold, (name, *aliases)):
                    aliases.append(value)
                if canonical or holder == "state" or not any_state:
                    self._held[domain, slot][name] += 1
                if holder == "state":
                    self._in_states.add((domain, slot))
            if value.lower() in DAYS_AHEAD and (day := read_date(name)) and len(self._todays) < MAX_VALUES:
                self._todays[day - timedelta(DAYS_AHEAD[value.lower()])] += 1
        for turn in dialogue.turns:
            for call in turn.calls:
                rows = self.rows[call.domain]
                for row in (call.results or ())[: MAX_ROWS - len(rows)]:
                    if _key(row) not in rows:
                        shared = {slot: self._texts.setdefault(text, text) for slot, text in text_cells(row)}
                        rows[_key(shared)] = row | shared

    def declared(self, domain: str, slot: str) -> Slot:
        """What the schema says of a slot; nothing, where it has no such slot."""
        return declared_slot(self.schema, domain, slot) or Slot()

    def pool(self, domain: str, slot: str) -> list[str]:
        """The values worth drawing for a slot: not "cheap|moderate", nor the loose words that some acts hold."""
        if (domain, slot) not in self._pools:
            held = self._held.get((domain, slot), ())
            self._pools[domain, slot] = [value for value in held if not {"|", "<", ">"} & {*value}]
        return self._pools[domain, slot]

    def closed_set(self, domain: str, slot: str) -> tuple[str, ...]:
        """All that a slot may hold, where the schema lists it or the states keep repeating a few values."""
        if self.schema or (domain, slot) not in self._in_states:
            declared = self.declared(domain, slot)
            return declared.values or tuple(self.pool(domain, slot)) if declared.categorical else ()
        counts = self._held[domain, slot]
        usual = tuple(value for value in self.pool(domain, slot) if counts[value] > 1)
        unseen = 1 - sum(counts[value] for value in usual) / counts.total()  # Good-Turing
        return usual if counts.total() >= 15 and unseen < 0.3 and len(usual) <= 25 else ()

    def kind(self, domain: str, slot: str) -> Kind:
        """What a slot holds, going by the database, the services' results, the schema or the labels."""
        if (kind := self._kinds.get((domain, slot))) is None:
            rows = self.database.get(domain) or self.rows.get(domain, {}).values()
            cells = dict.fromkeys(row[slot] for row in rows if isinstance(row.get(slot), str))
            declared = self.declared(domain, slot)
            values = cells or declared.values or self.values.get((domain, slot), ())
            kind = kind_of(slot, list(islice(values, _ENOUGH_TO_TELL)), declared.categorical)
            self._kinds[domain, slot] = kind
        return kind

    @cached_property
    def today(self) -> date | None:
        """The day on which the dialogues take place, if those that say "today" or "tomorrow" agree on one."""
        for day, votes in self._todays.most_common(1):
            if votes > 0.95 * self._todays.total():
                return day
        return None

    @cached_property
    def value_words(self) -> frozenset[str]:
        """Words that would be read as a value: one-word values, and the words of categories and places."""
        pools = {key: list(pool) for key, pool in self.values.items()}
        for domain, service in self.schema.items():
            for name, slot in service.slots.items():
                pools.setdefault((domain, name), []).extend(slot.values)
        words: set[str] = set()
        for (domain, name), pool in pools.items():
            if (kind := self.kind(domain, name)) not in NUMERIC:
                by_word = kind in (Kind.CATEGORY, Kind.PLACE)
                words.update(word for value in pool if by_word or " " not in value for word in parts(value))
        return frozenset(word for word in words - PLAIN - PLAIN_CHINESE if len(word) > 1 or not word.isascii())


def _key(row: Row) -> tuple[str, ...]:
    return tuple(chain.from_iterable(text_cells(row)))
