"""From what a generative tracker wrote to a label, spelt as in the dialogue or in the corpus's labels."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from unicodedata import combining

from msgspec import Struct

from reparley.dialogue.mentions import find_mentions
from reparley.dialogue.model import DONTCARE, Dialogue, conversation
from reparley.dialogue.states import Key, state_changes
from reparley.dialogue.words import pieces

Letters = Mapping[int, str]
"""How a model spells characters that it cannot write, as a table for `str.translate`."""

_MOST_UNSAID = 2000
_NEARLY_ALL = 0.9


class SlotSpelling(Struct, frozen=True, omit_defaults=True):
    domain: str
    slot: str
    lower: bool = False
    """Its labels are in lower case, however they were said."""
    unsaid: tuple[str, ...] = ()
    """Labels that their dialogue did not hold letter for letter, the commonest first."""


class Spellings:
    """Gathers the slots of a corpus, and how the labels of each are spelt."""

    def __init__(self) -> None:
        self._lower: dict[Key, Counter[bool]] = defaultdict(Counter)
        self._unsaid: dict[Key, Counter[str]] = defaultdict(Counter)

    def add(self, dialogue: Dialogue) -> None:
        for at, changes in enumerate(state_changes(dialogue.turns)):
            for key, forms in changes.items():
                cases = self._lower[key]
                if forms and DONTCARE not in forms:
                    value = form_said(forms, texts := said_by(dialogue, at))
                    cases[value == value.lower()] += 1
                    if not any(value in text for text in texts):
                        self._unsaid[key][value] += 1

    def after(self, known: Sequence[SlotSpelling]) -> tuple[SlotSpelling, ...]:
        """The `known` slots in their places, and then the new ones."""
        slots = {(slot.domain, slot.slot): slot for slot in known}
        for key, cases in sorted(self._lower.items()):
            unsaid = [value for value, _ in self._unsaid[key].most_common(_MOST_UNSAID)]
            old = slots.get(key, SlotSpelling(*key, bool(unsaid) and cases[True] >= _NEARLY_ALL * cases.total()))
            slots[key] = SlotSpelling(*key, old.lower, tuple(dict.fromkeys([*old.unsaid, *unsaid])))
        return tuple(slots.values())


class Speller:
    """Gives a written value back the capitals, spaces and rare characters that a model's tokens lose."""

    def __init__(self, slots: Iterable[SlotSpelling], letters: Letters) -> None:
        self._letters, self._slots = letters, {(slot.domain, slot.slot): slot for slot in slots}
        self._labels: dict[tuple[Key, str], str] = {}
        for key, slot in self._slots.items():
            for label in (DONTCARE, *slot.unsaid):
                self._labels.setdefault((key, self._bare(label)), label)

    def label(self, key: Key, written: str, texts: Sequence[str]) -> str | None:
        """A label that the slot has had; or else the first place where `texts` say it; or else as it is.

        None if the model has made it up: the slot's labels have always been said, and this one is in no form.
        """
        if known := self._labels.get((key, bare := squeezed(written))):
            return known
        slot, said = self._slots[key], next((place for text in texts for place in self._places(text, bare)), None)
        if not (said or slot.unsaid or any(find_mentions(text, written) for text in texts)):
            return None
        return (said or written).lower() if slot.lower else said or written

    def _bare(self, text: str) -> str:
        return squeezed(text.translate(self._letters))

    def _places(self, text: str, wanted: str) -> Iterator[str]:
        if not wanted or wanted not in (bare := self._bare(text)):
            return
        origins = [at for at, character in enumerate(text) for _ in self._bare(character)]
        in_words = {at for word in pieces(text) for at in range(word.start + 1, word.end)}
        at = -1
        while (at := bare.find(wanted, at + 1)) >= 0:
            start, end = origins[at], origins[at + len(wanted) - 1] + 1
            while end < len(text) and combining(text[end]):
                end += 1
            if in_words.isdisjoint((start, end)) and self._bare(text[start:end]) == wanted:
                yield text[start:end]


def squeezed(text: str) -> str:
    """Without case or spaces. Unlike `fold` it keeps punctuation, with which a value may start or end."""
    return "".join(text.casefold().split())


def said_by(dialogue: Dialogue, at: int) -> list[str]:
    """What both speakers have said up to and in a turn, the latest first."""
    return [turn.text for turn in conversation(dialogue.turns[at::-1])]


def form_said(forms: Sequence[str], texts: Iterable[str]) -> str:
    """Which of a value's forms to teach: the longest in the first text that has any, so that it can be copied."""
    longest = sorted(forms, key=len, reverse=True)
    return next((form for text in texts for form in longest if form in text), forms[0])
