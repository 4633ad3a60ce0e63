"""ConvLab's names for MultiWOZ's slots, which read into the same names as in every other version."""

from collections.abc import Iterable

from reparley.dialogue.model import Row
from reparley.formats.multiwoz.names import DOMAINS, slot_of_key

_SPACED = ("price range", "book day", "book time", "book people", "book stay", "leave at", "arrive by")
_USUAL = {slot_of_key(key): key for key in (*_SPACED, "train id", "entrance fee")}
_KEYS = (*_USUAL.values(), "leaveAt", "arriveBy", "trainID", "reference")
_SLOTS = {domain: {key: slot_of_key(key) for key in _KEYS} for domain in DOMAINS}
_BOOKED = {"ref": "reference", "trainid": "trainID"}


def is_multiwoz(domain: str) -> bool:
    return domain in _SLOTS


def slot_of(domain: str, key: str) -> str:
    return _SLOTS[domain].get(key, key) if domain in _SLOTS else key


def key_of(domain: str, slot: str, spelt: Iterable[str] = ()) -> str:
    """A slot as it is `spelt` in the source, or else as ConvLab usually spells it."""
    if domain not in _SLOTS:
        return slot
    return next((key for key in spelt if slot_of(domain, key) == slot), _USUAL.get(slot, slot))


def read_rows(domain: str, rows: tuple[Row, ...], spelt: dict[str, None]) -> tuple[Row, ...]:
    """Rows under the model's names. Their own keys are added to `spelt`."""
    if domain not in _SLOTS:
        return rows
    for row in rows:
        spelt.update(dict.fromkeys(row))
    return tuple([{_SLOTS[domain].get(key, key): cell for key, cell in row.items()} for row in rows])


def write_rows(domain: str, rows: Iterable[Row], spelt: Iterable[str]) -> tuple[Row, ...]:
    keys = (*spelt, *_BOOKED.values())
    return tuple([{key_of(domain, slot, keys): cell for slot, cell in row.items()} for row in rows])
