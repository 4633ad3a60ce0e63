"""A corpus: dialogues that are read on demand, with the schema and database that go with them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path

from reparley.dialogue.model import DONTCARE, Dialogue, Extra, Record, Row, Subject


class Slot(Record, frozen=True):
    """What a schema says of one slot."""

    categorical: bool = False
    values: tuple[str, ...] = ()
    description: str = ""
    extra: Extra = None

    @property
    def closed(self) -> bool:
        """It can hold `values` and nothing else. A categorical slot that lists none rules none out."""
        return self.categorical and bool(self.values)


class Service(Record, frozen=True):
    """What a schema says of one domain."""

    slots: dict[str, Slot] = {}
    description: str = ""
    extra: Extra = None

    @property
    def intents(self) -> dict[str, dict[str, str | None]]:
        """Where the schema is SGD's: the slots that each intent takes, with the default of each optional one."""
        entries = [entry for entry in (self.extra or {}).get("intents") or () if isinstance(entry, dict)]
        return {
            entry.get("name", ""): {
                slot: default
                for written, default in (
                    dict.fromkeys(entry.get("required_slots", ())) | entry.get("optional_slots", {})
                ).items()
                for slot in (written, written.partition("-")[2])
                if slot in self.slots
            }
            for entry in entries
        }

    def without_values(self) -> "Service":
        """Its slots and intents, but no value that a slot may take or has by default."""
        intents = [
            {
                "name": name,
                "required_slots": [slot for slot, default in slots.items() if default is None],
                "optional_slots": {s: d if d == DONTCARE else "" for s, d in slots.items() if d is not None},
            }
            for name, slots in self.intents.items()
        ]
        slots = {name: Slot(slot.categorical, (), slot.description) for name, slot in self.slots.items()}
        return Service(slots, self.description, {"intents": intents} if intents else None)


Schema = Mapping[str, Service]
"""By domain. Empty when the corpus declares none."""

Database = Mapping[str, Sequence[Row]]
"""Every entity that exists, by domain, with columns named as slots. Empty when the corpus has none."""


def declared_slot(schema: Schema, domain: str, slot: str) -> Slot | None:
    """What a schema says of a slot, if it has it."""
    return schema[domain].slots.get(slot) if domain in schema else None


class Part(Record, frozen=True):
    """The dialogues of one file, which can be iterated once."""

    file: str
    """The path to name in messages; empty for dialogues made in memory."""
    dialogues: Iterable[Dialogue]


@dataclass(frozen=True, kw_only=True)
class Corpus:
    """Dialogues that can be iterated any number of times, each time afresh from their files."""

    parts: Callable[[], Iterable[Part]]
    schema: Schema = field(default_factory=dict)
    database: Database = field(default_factory=dict)
    knowledge: Sequence[Subject] = ()
    """What the turns' citations refer to."""
    format: str = "reparley"
    """The format that it is written in unless another is asked for."""
    inputs: tuple[Path, ...] = ()
    """Every file that it is read from, which no output may replace."""
    extra: Extra = None
    for_training: bool = False
    """Its held-out dialogues are not to be written where they would pass for training data."""

    @staticmethod
    def of(
        dialogues: Iterable[Dialogue],
        schema: Schema | None = None,
        database: Database | None = None,
        knowledge: Sequence[Subject] = (),
    ) -> "Corpus":
        """A corpus of dialogues that are already in memory."""
        held = [Part("", tuple(dialogues))]
        return Corpus(parts=lambda: held, schema=schema or {}, database=database or {}, knowledge=knowledge)

    @property
    def name(self) -> Path | str:
        """What to call it in a message: the path that it was read from, or nothing."""
        return self.inputs[0] if self.inputs else ""

    def through(self, change: Callable[[Iterable[Dialogue]], Iterable[Dialogue]]) -> "Corpus":
        """The same corpus, with each file's dialogues passed through `change` whenever they are read."""
        shared = {field.name: getattr(self, field.name) for field in fields(Corpus) if field.name != "parts"}
        return Corpus(parts=lambda: (Part(part.file, change(part.dialogues)) for part in self.parts()), **shared)

    def where(self, keep: Callable[[Dialogue], object]) -> "Corpus":
        """Just some of its dialogues."""
        return self.through(lambda dialogues: filter(keep, dialogues))

    def __iter__(self) -> Iterator[Dialogue]:
        for part in self.parts():
            yield from part.dialogues
