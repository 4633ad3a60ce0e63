"""Gathers a dialogue's labels into values, and finds every mention of each."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import TypeVar

from reparley.dialogue.identity import Identity, identify
from reparley.dialogue.inventory import Inventory
from reparley.dialogue.kinds import NUMERIC, PROPER, Kind, is_address, slot_words
from reparley.dialogue.labels import Label
from reparley.dialogue.lexicon import word_set
from reparley.dialogue.mentions import scan
from reparley.dialogue.model import Span
from reparley.dialogue.remembering import lazy
from reparley.dialogue.source import Source
from reparley.dialogue.spoken.dates import WEEKDAYS, is_relative
from reparley.dialogue.spoken.numbers import Number
from reparley.dialogue.spoken.times import clock, read_time
from reparley.dialogue.words import Phrases, Word, fold, parts, word_before
from reparley.methods.values import cues
from reparley.methods.values.database.gazetteer import Entry
from reparley.methods.values.value import Mention, Value

T = TypeVar("T")
Found = tuple[int, int, Value]
LabelKey = tuple[str, str, str]
_BEFORE_A_DATE = word_set("on for by from until till to is be of the about and or it through date")
_PERIODS = ("week", "month")
_UNCLOSED = re.compile("[(\uff08][^)\uff09]*$")


class Survey:
    """The values of one dialogue, their mentions, and the words that are left over."""

    def __init__(self, source: Source, inventory: Inventory, gazetteer: Phrases[Entry] | None) -> None:
        self.source, self.dialogue, self.inventory = source, source.dialogue, inventory
        self.turns = source.dialogue.turns
        self.texts = {at: turn.text for at, turn in enumerate(self.turns) if turn.speaker != "instructions"}
        if goal := self.dialogue.goal:
            self.texts |= {~n: sentence for n, sentence in enumerate(goal.description)}
        self.values: dict[Identity, Value] = {}
        self.of_label: dict[LabelKey, Value] = {}
        self.compounds: dict[LabelKey, list[Found]] = {}
        """Labels that are not one value but hold some: "the centre of town"."""
        self.spare_words: dict[int, list[Word]] = {}
        self.spare_numbers: dict[int, list[Number]] = {}

        self._gazetteer = gazetteer
        self._phrases: Phrases[Value] = Phrases()
        self._gather_labels()
        for at, text in self.texts.items():
            self._gather_mentions(at, text)

    def find(self, kind: Kind, name: str) -> Value | None:
        """The dialogue's value that a cell or label holds, if it has that value."""
        return self.values.get(identify(kind, name))

    def add(self, kind: Kind, name: str, identity: Identity | None = None) -> Value:
        """The value of that name, which is added if the dialogue did not have it."""
        identity = identify(kind, name) if identity is None else identity
        if (value := self.values.get(identity)) is None:
            value = self.values[identity] = Value(kind, identity, name)
        return value

    def of_kind(self, *kinds: Kind) -> list[Value]:
        return [value for value in self.values.values() if value.kind in kinds]

    def said_in(self, at: int) -> list[Value]:
        return [value for value in self.values.values() if value.spoken_in(at)]

    def word_after(self, mention: Mention) -> str:
        return next(iter(parts(self.texts[mention.at][mention.end : mention.end + 16])), "")

    def domains_of(self, value: Value) -> set[str]:
        """The domains that hold a value; for one without a label, those of the turns that speak it."""
        return {domain for domain, _ in value.slots} or {
            domain for mention in value.mentions for domain in self.topics.get(mention.at, ())
        }

    @lazy
    def spare(self) -> set[str]:
        """The words that the speakers use outside any mention."""
        return {word.text for at, words in self.spare_words.items() if at >= 0 for word in words}

    @lazy
    def gender(self) -> str | None:
        """What the spare words make of a person: "female", "male" or nothing; None if they speak of both."""
        female, male = self.spare & cues.FEMALE, self.spare & cues.MALE
        return None if female and male else "female" if female else "male" if male else ""

    @lazy
    def slot_vocabulary(self) -> set[str]:
        """The words in the names of its slots."""
        return {word for value in self.values.values() for _, slot in value.slots for word in slot_words(slot)}

    @lazy
    def has_spare_date(self) -> bool:
        """Whether a text gives a date outside any mention: "the 9th", "next week"."""
        for at, words in self.spare_words.items():
            said = scan(self.texts[at])
            if said.dates and not {word.start for word in words}.isdisjoint(day.start for day in said.dates):
                return True
            pairs = pairwise(word.text for word in words) if not said.vocabulary.isdisjoint(_PERIODS) else ()
            if any(first in ("this", "next") and second in _PERIODS for first, second in pairs):
                return True
        return False

    def stands_bare(self, mention: Mention) -> bool:
        """Whether a day is said as only a relative one can be: "arriving tomorrow", with no "on"."""
        before = word_before(self.texts[mention.at], mention.start)
        return is_relative(mention.said) and before.isalpha() and before not in _BEFORE_A_DATE

    @lazy
    def text(self) -> str:
        """Every word of the dialogue in lower case, with a space on both sides."""
        return f" {' '.join(chain.from_iterable([scan(text).pieces for text in self.texts.values()]))} "

    @lazy
    def topics(self) -> dict[int, set[str]]:
        """By turn, the domains that it is about: those of its labels, else those of the turn before."""
        topics: dict[int, set[str]] = {}
        real = {state.domain for turn in self.turns for state in turn.states}
        for label in self.source.labels:
            if label.turn >= 0 and (label.domain in real or not real):
                topics.setdefault(label.turn, set()).add(label.domain)
        for at, turn in enumerate(self.turns):
            asked = {state.domain for state in turn.states if state.requested}
            own = topics.get(at, set()) | asked | ({act.domain for act in turn.acts} & real)
            topics[at] = own or topics.get(at - 1, set())
        return topics

    def _gather_labels(self) -> None:
        labels = self.source.labels
        canonical = {label.value: label.canonical for label in labels if label.canonical}
        if not canonical:  # then a call's "Milpitas" is the canonical form of a state's "milpitas"
            called = {label.value.lower(): label.value for label in labels if label.holder == "argument"}
            canonical = {label.value: called.get(label.value.lower(), "") for label in labels}
        canonical_in = {label[2:5]: label.canonical for label in labels if label.canonical}
        self._sure_times = {r[0] for label in labels if len(r := read_time(label.canonical or label.value)) == 1}
        outer = {(span.domain, span.slot) for turn in self.turns if turn.spans[1:] for span in _outer(turn.spans)}
        unread, attached = [], dict[LabelKey, Value]()
        for label in labels:
            key: LabelKey = label[2:5]
            if label.canonical is None and key in attached:  # a span or a state that repeats an act
                attached[key].labels.append(label)
                continue
            name = label.canonical or canonical_in.get(key) or canonical.get(label.value) or label.value
            kind = self.inventory.kind(label.domain, label.slot)
            if entry := self._gazetteer and kind not in NUMERIC and self._gazetteer.get(name):
                kind, name = entry
            elif key[:2] in outer or (name == label.value and self._holds_other_values(label, kind)):
                unread.append(label)
                continue
            value = self._attach(label, kind, name)
            plain = not (self._gazetteer or kind in (Kind.TALLY, Kind.TIME))  # or the repeat may be read otherwise
            if plain and label.canonical and label.canonical == canonical_in[key]:
                attached[key] = value
        self._has_weekdays = bool(self.of_kind(Kind.WEEKDAY))
        for label in unread:
            kind, found = self.inventory.kind(*label[2:4]), _longest(self._search(label.value, numbers=False))
            if found and (label.slot != "name" or any(value.kind is kind for _, _, value in found)):
                self.compounds[label[2:5]] = found
                for _, _, value in found:
                    value.labels.append(label)
                    value.slots[label.domain, label.slot] = None
            else:
                self._attach(label, kind, label.value)

    def _holds_other_values(self, label: Label, kind: Kind) -> bool:
        loosely_drawn = label.holder in ("act", "span") and label.canonical is None
        loosely_drawn &= self._gazetteer is not None or kind in (Kind.TALLY, Kind.TIME)
        return (
            loosely_drawn and isinstance(identify(kind, label.value), str) and label.value.lower() not in WEEKDAYS
        )

    def _attach(self, label: Label, kind: Kind, name: str) -> Value:
        if kind is Kind.TIME and (readings := read_time(name)):
            minutes = next((reading for reading in readings if reading in self._sure_times), readings[0])
            value = self.add(kind, clock(minutes), minutes)
        else:
            value = self.add(Kind.ADDRESS if kind is Kind.NAME and is_address(name) else kind, name)
        if value.kind is not kind and not (value.kind in PROPER and kind in PROPER):
            value.keep("it fills slots of different kinds")
        value.labels.append(label)
        value.slots[label.domain, label.slot] = None
        for form in (label.value, label.canonical or label.value):
            if (other := self.of_label.setdefault((label.domain, label.slot, form), value)) is not value:
                other.keep("one form stands for two values")
                value.keep("one form stands for two values")
        if isinstance(value.identity, str) and kind not in (Kind.FLAG, Kind.TALLY):
            aliases = self.inventory.values.get((label.domain, label.slot), {}).get(name, ())
            for form in (name, label.value, *(aliases if kind is Kind.PLACE else ())):
                self._phrases.add(form, value)
        elif kind is Kind.DATE and label.holder != "argument":
            self._phrases.add(label.value, value)
        return value

    def _gather_mentions(self, at: int, text: str) -> None:
        spans, said = self.turns[at].spans if at >= 0 else (), scan(text)
        marked = dict.fromkeys(self._marked(text, spans)) if spans else {}
        found = list(marked)
        for one in _longest(self._search(text)):
            start, end, value = one
            if text[end : end + 1] in (")", "\uff09") and _UNCLOSED.search(text, start, end):
                one = start, (end := end + 1), value  # "Wok (North)"
            if one in marked or (at < 0 and value.kind in NUMERIC and text[start].isalpha()):
                continue  # a goal has its values in digits
            inside = any(low <= start and end <= high for low, high, _ in marked)
            if not inside and self._fits_spans(text, one, spans, marked):
                found.append(one)
        if not found:
            self.spare_words[at], self.spare_numbers[at] = said.words, said.numbers
            return
        covered: set[int] = set()
        for start, end, value in found:
            if not covered.isdisjoint(stretch := range(start, end)):
                for low, high, other in found:
                    if low < end and start < high:
                        other.keep("its mention overlaps another")
            covered.update(stretch)
            value.mentions.append(Mention(at, start, end, text[start:end]))
        self.spare_words[at] = [word for word in said.words if word.start not in covered]
        self.spare_numbers[at] = said.numbers and [one for one in said.numbers if one.start not in covered]

    def _marked(self, text: str, spans: tuple[Span, ...]) -> Iterator[Found]:
        """The mentions that spans mark. A span that misses its value keeps it from changing."""
        for span in spans:
            said = text[span.start : span.end]
            key = (span.domain, span.slot, said if span.value is None else span.value)
            if value := self.of_label.get(key):
                if span.value is None or (0, len(said), value) in self._search(said) or fold(said) == fold(key[2]):
                    yield span.start, span.end, value
                    continue
                inside = [value]
            elif fold(said) == fold(key[2]):
                continue
            else:
                inside = [value for _, _, value in self.compounds.get(key, ())]
            inside += [value for _, _, value in self._search(said)]
            for value in inside if "same" not in parts(said) else ():  # "the same day" fits any day
                value.keep("a span misses it")

    @staticmethod
    def _fits_spans(text: str, found: Found, spans: tuple[Span, ...], marked: Iterable[Found]) -> bool:
        """Whether to count an unmarked mention. One that lies across a span's edge cannot be rewritten."""
        start, end, value = found
        if any(v is value and high == end and fold(text[start:low]) == "the" for low, high, v in marked):
            return False
        if any(s.start < end and start < s.end and not s.start <= start < end <= s.end for s in spans):
            value.keep("its mention overlaps a span")
        return True

    def _search(self, text: str, numbers: bool = True) -> list[Found]:
        """Every mention in a text, overlapping ones included. Unlabelled times and entities become values."""
        said = scan(text)
        found = self._phrases.find(said.words) if self._phrases.may_be_in(said.vocabulary) else []
        if self._gazetteer:
            found += [(s, e, self.add(*entry)) for s, e, entry in _longest(self._gazetteer.find(said.words))]
        if self._has_weekdays and not said.vocabulary.isdisjoint(WEEKDAYS):
            found += [(s, e, self.add(Kind.WEEKDAY, word)) for s, e, word in said.words if word in WEEKDAYS]
        for start, end, readings in said.times:
            known = [self.values[reading] for reading in readings if reading in self.values]
            if len(known) > 1 and not any(label.value == text[start:end] for v in known for label in v.labels):
                for value in known:
                    value.keep("a time could be either of two")
            found.append((start, end, known[0] if known else self.add(Kind.TIME, clock(readings[0]), readings[0])))
        for start, end, amount in said.numbers if numbers else ():
            if (amount,) in self.values:
                found.append((start, end, self.values[amount,]))
        return found


def _longest(found: list[tuple[int, int, T]]) -> list[tuple[int, int, T]]:
    """Of matches that overlap, the longest; of those as long, the first found."""
    if len(found) < 2:
        return found
    chosen: list[tuple[int, int, T]] = []
    covered: set[int] = set()
    for one in sorted(found, key=lambda one: one[0] - one[1]):
        if covered.isdisjoint(stretch := range(one[0], one[1])):
            covered.update(stretch)
            chosen.append(one)
    return sorted(chosen, key=lambda one: one[0])


def _outer(spans: tuple[Span, ...]) -> Iterator[Span]:
    """The spans that hold a shorter one."""
    ordered = sorted((span.start, span.end) for span in spans if span.start < span.end)
    for span in spans:
        inside = ordered[bisect_left(ordered, (span.start,)) : bisect_left(ordered, (span.end,))]
        if any(end <= span.end and end - start < span.end - span.start for start, end in inside):
            yield span
