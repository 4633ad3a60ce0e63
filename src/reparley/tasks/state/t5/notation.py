"""States and their changes as text: `[hotel] area = north; stars = []; [taxi] leaveat = 17:15;`."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from reparley.dialogue.states import Changes, Key
from reparley.tasks.state.spelling import Letters, SlotSpelling, Speller, squeezed

_CLEARED = "[]"
_ENTRY = re.compile(r"\s*(?:\[(?P<domain>[^\[\]]*)\])?(?P<slot>[^=]*)=(?P<value>[^=]*)")


class Notation:
    """Writes values by slot, and reads back whatever makes sense of what a model wrote."""

    def __init__(self, slots: Sequence[SlotSpelling], letters: Letters) -> None:
        self.slots = dict.fromkeys((slot.domain, slot.slot) for slot in slots).keys()
        self._letters, self._speller = letters, Speller(slots, letters)
        self._domain_names = self._names(slot.domain for slot in slots)
        self._slot_names = self._names(slot.slot for slot in slots)

    def plain(self, text: str) -> str:
        """An utterance or value as a model reads and writes it."""
        return " ".join(text.translate(self._letters).split())

    def write(self, values: Mapping[Key, str], domains: Collection[str] = ()) -> str:
        """An empty value clears its slot. `domains` are named even if they have no value."""
        entries: dict[str, list[str]] = {domain: [] for domain in self._domain_names if domain in domains}
        for domain, slot in filter(values.__contains__, self.slots):
            value = self.plain(values[domain, slot]) if values[domain, slot] else _CLEARED
            entries.setdefault(domain, []).append(f"{self._slot_names[slot]} = {value};")
        return " ".join(" ".join([f"[{self._domain_names[domain]}]", *some]) for domain, some in entries.items())

    def read(self, written: str, slots: Collection[Key], texts: Sequence[str]) -> Changes:
        """The entries that are whole and name one of `slots`, with their values spelt as in `texts`.

        An entry whose domain is missing or garbled counts if only one of `slots` has its name.
        """
        domains = {squeezed(name): domain for domain, name in self._domain_names.items()}
        names = {squeezed(name): slot for slot, name in self._slot_names.items()}
        changes: Changes = {}
        domain = None
        for entry in filter(None, map(_ENTRY.fullmatch, written.split(";")[:-1])):
            if entry["domain"] is not None:
                domain = domains.get(squeezed(entry["domain"]))
            slot, value = names.get(squeezed(entry["slot"])), entry["value"].strip()
            keys = [key for key in slots if key[1] == slot and domain in (None, key[0])]
            if len(keys) != 1 or not value:
                continue
            if squeezed(value) == _CLEARED:
                changes.setdefault(keys[0], ())
            elif label := self._speller.label(keys[0], value, texts):
                changes.setdefault(keys[0], (label,))
        return changes

    def _names(self, originals: Iterable[str]) -> dict[str, str]:
        """Names in words. One that would read like an earlier one is numbered."""
        names: dict[str, str] = {}
        for number, original in enumerate(dict.fromkeys(originals)):
            name = self.plain(original.replace("_", " "))
            while squeezed(name) in map(squeezed, names.values()):
                name += f" {number}"
            names[original] = name
        return names
