"""What the span tracker can predict, and how each slot's labels spell what was said."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from msgspec import Struct

from reparley.dialogue.corpus import Schema, declared_slot
from reparley.dialogue.kinds import PROPER, Kind, kind_of
from reparley.dialogue.mentions import find_mentions
from reparley.dialogue.model import DONTCARE, Dialogue
from reparley.dialogue.spoken.numbers import read_number
from reparley.dialogue.spoken.times import clock, read_time
from reparley.dialogue.states import Key, is_exact, state_changes
from reparley.dialogue.words import fold, parts
from reparley.tasks.state.span.settings import Context, SpanSettings

_MOST_CHOICES = 40
_MOST_VALUES = 2000
_SHORTEST = 5
_NEARLY_ALL = 0.85
_OPEN = PROPER | {Kind.TIME, Kind.DATE, Kind.PRICE}
_STYLES: dict[str, Callable[[str], object]] = {
    "digits": re.compile(r"\d+").fullmatch,
    "clock": re.compile(r"\d\d:\d\d").fullmatch,
    "lower": lambda value: value == value.lower(),
}


class SlotLabels(Struct, frozen=True, omit_defaults=True, dict=True):
    domain: str
    slot: str
    choices: tuple[str, ...] = ()
    """Values that can be meant without being said: "nothing fancy"."""
    style: str = ""
    """How labels write what is said: `digits`, `clock`, `lower`, or as it is."""
    spellings: tuple[str, ...] = ()
    """Labels that were said with other capitals, spaces or punctuation."""

    @cached_property
    def _spelt(self) -> dict[str, str]:
        return {fold(value): value for value in (*self.spellings, *self.choices)}

    def label(self, said: str) -> str | None:
        """The value that some words stand for, if this slot can hold it."""
        if self.style == "digits":
            return None if (number := read_number(said)) is None else f"{number:g}"
        if self.style == "clock":
            return clock(readings[0]) if (readings := read_time(said)) else None
        return self._spelt.get(fold(said)) or (said.lower() if self.style == "lower" else said)

    def means(self, said: str, forms: Iterable[str]) -> bool:
        """Whether some words stand for the value that has these forms."""
        return fold(self.label(said) or said) in map(fold, forms)


class Labels(Struct, frozen=True, dict=True):
    slots: tuple[SlotLabels, ...]
    acts: tuple[str, ...]
    """The names of the system's acts."""
    context: Context

    @cached_property
    def numbers(self) -> dict[Key, int]:
        return {(slot.domain, slot.slot): n for n, slot in enumerate(self.slots)}

    def spelt(self, n: int, said: str) -> str | None:
        """A slot's value for some words. Where labels tidy names, "the Ashley" is the one known to have them."""
        slot = self.slots[n]
        if (value := slot.label(said)) is None or slot.style != "lower" or slot.choices or value in self._names:
            return value
        words = f" {' '.join(parts(value)).removeprefix('the ')} "
        fitting = [name for name, its in self._names.items() if words in its]
        return fitting[0] if len(fitting) == 1 and len(words) > _SHORTEST else value

    @cached_property
    def _names(self) -> dict[str, str]:
        slots = [slot for slot in self.slots if slot.style == "lower" and not slot.choices]
        return {name: f" {' '.join(parts(name))} " for slot in slots for name in slot.spellings}


def gather(settings: SpanSettings, dialogues: Iterable[Dialogue], schema: Schema, known: Labels | None) -> Labels:
    seen: dict[Key, _Seen] = defaultdict(_Seen)
    acts, exact = dict.fromkeys(known.acts if known else ()), True
    for dialogue in dialogues:
        system = [turn for turn in dialogue.turns if turn.speaker == "system"]
        exact &= not system or is_exact(system) or all(turn.acts and is_exact(dialogue.turns) for turn in system)
        acts.update(dict.fromkeys(act.name for turn in system for act in turn.acts))
        for turn, changes in zip(dialogue.turns, state_changes(dialogue.turns), strict=True):
            for key, forms in changes.items():
                seen[key].add(forms, turn.text)
    slots = {(slot.domain, slot.slot): slot for slot in (known.slots if known else ())}
    earlier = [*slots.values()]
    tidied = any(values.respelt for values in seen.values()) or any(slot.style for slot in earlier)
    for key in sorted(seen):
        like = SlotLabels(*key, style=next((earlier[n].style for n in namesakes(earlier, key[1])), ""))
        declared = declared_slot(schema, *key)
        categorical = declared.categorical if declared else None
        slots[key] = seen[key].labels(key, categorical, slots.get(key, like), tidied)
    context = settings.context
    if context == "auto":
        context = known.context if known else "acts" if exact and acts else "both"
    return Labels(tuple(slots.values()), tuple(acts), context)


class _Seen:
    """The values that one slot took, and how they were said."""

    def __init__(self) -> None:
        self.values, self.unspoken = Counter[str](), Counter[str]()
        self.respelt: dict[str, None] = {}

    def add(self, forms: tuple[str, ...], text: str) -> None:
        if not forms or (value := forms[0]) == DONTCARE:
            return
        if len(self.values) < _MOST_VALUES or value in self.values:
            self.values[value] += 1
            said = [text[start:end] for form in forms for start, end in find_mentions(text, form)]
            self.unspoken[value] += not said
            if said and set(said).isdisjoint(forms):
                self.respelt[value] = None

    def labels(self, key: Key, categorical: bool | None, known: SlotLabels, tidied: bool) -> SlotLabels:
        """`known` is what the model had for this slot. In a `tidied` corpus, labels respell."""
        likely = self.values if categorical else Counter[str]()
        if categorical is None and (kind := kind_of(key[1], self.values)) not in _OPEN:
            likely = self.values if kind in (Kind.CATEGORY, Kind.FLAG) else +self.unspoken
        choices = dict.fromkeys([*known.choices, *sorted(value for value, _ in likely.most_common(_MOST_CHOICES))])
        spellings = dict.fromkeys([*known.spellings, *self.respelt])
        respells = bool(self.respelt or categorical or (tidied and categorical is None))
        style = self._style(respells) if self.values else known.style
        return SlotLabels(*key, tuple(choices), style, tuple(spellings))

    def _style(self, respells: bool) -> str:
        """Labels that only ever repeat the text are left to do so, since the next may say "7 pm" or "two"."""
        for style, fits in _STYLES.items() if respells else ():
            if sum(n for value, n in self.values.items() if fits(value)) >= _NEARLY_ALL * self.values.total():
                return style
        return ""


def namesakes(slots: Sequence[SlotLabels], name: str) -> list[int]:
    """The numbers of the slots with this name, in whichever domain."""
    return [n for n, slot in enumerate(slots) if slot.slot == name]
