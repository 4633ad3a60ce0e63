"""The names and attributes in a database, under the shorter forms that people use for them too."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from reparley.dialogue.kinds import PROPER, STREET_WORDS, Kind
from reparley.dialogue.words import Phrases, fold, parts
from reparley.methods.values.cues import AMBIGUOUS, COMMON
from reparley.methods.values.table import Table

_SUFFIXES = ("restaurant", "hotel", "guest house", "guesthouse", "bed and breakfast", "b and b", "train station")
_SPELLINGS = ({"centre": "center", "theatre": "theater"}, {"saint": "st"}, {"s": ""})
_LONGEST = 12
"""Words. Longer cells are prose."""


class Entry(NamedTuple):
    """A cell of the database."""

    kind: Kind
    name: str


def gazetteer(tables: Iterable[Table]) -> Phrases[Entry]:
    """Everything in complete tables that can be looked for as a phrase."""
    entries: dict[Entry, None] = {}
    for table in tables:
        for column, kind in table.kinds.items():
            if table.complete and (kind in PROPER or kind is Kind.CATEGORY):
                cells = dict.fromkeys(row[column] for row in table.rows if column in row)
                usable = (c for c in cells if len(parts(c)) <= _LONGEST and not (c.isdigit() and len(c) < 7))
                entries.update(dict.fromkeys(Entry(kind, cell) for cell in usable))
    phrases: Phrases[Entry] = Phrases()
    short: dict[str, list[Entry]] = {}
    for entry in entries:
        phrases.add(entry.name, entry)
        if entry.kind is not Kind.CODE:
            for form in set(map(fold, _other_forms(entry))):
                short.setdefault(form, []).append(entry)
    for form, owners in short.items():
        if len(owners) == 1:
            phrases.add(form, owners[0])
    return phrases


def _other_forms(entry: Entry) -> Iterator[str]:
    words = parts(entry.name)
    if entry.kind is Kind.CATEGORY:
        yield from (f"{entry.name}ly", f"{entry.name}s")
    for spelt in dict.fromkeys((words, *(tuple(table.get(w, w) for w in words) for table in _SPELLINGS))):
        yield (whole := " ".join(spelt))
        if entry.kind is Kind.ADDRESS:  # without the district
            yield from (" ".join(spelt[: at + 1]) for at, word in enumerate(spelt) if at and word in STREET_WORDS)
        if entry.kind is Kind.NAME:
            whole = whole.removeprefix("the ")
            for form in (whole, *(whole.removesuffix(f" {suffix}") for suffix in _SUFFIXES)):
                if len(form) > 3 and not (COMMON | AMBIGUOUS).issuperset(form.split()):
                    yield from (form, f"the {form}")
