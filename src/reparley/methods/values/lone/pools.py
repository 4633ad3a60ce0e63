"""The values of a corpus of lone utterances, by intent and slot, and which of them may stand for which."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from enum import Enum, auto
from functools import cached_property

from reparley.dialogue.inventory import MAX_VALUES, Inventory
from reparley.dialogue.kinds import Kind, slot_words
from reparley.dialogue.lexicon import MEANINGFUL, PLAIN, word_set
from reparley.dialogue.model import Dialogue, Turn, is_lone
from reparley.dialogue.words import fold, parts
from reparley.methods.values.generators import gender_of
from reparley.methods.values.lone.spoken import (
    DETERMINERS,
    PREPOSITIONS,
    Spoken,
    form,
    is_name,
    is_unspaced,
    spoken_values,
    timing,
)

_MAX_FRAMES = 200_000
_PLENTY = 100
"""With this many values of its own, a slot takes built-in ones half as often."""
_TELLING = 5
"""Fewer mentions cannot show that a slot's values are a closed set."""
_VARIED = 4
"""An intent with this many values of a slot is about none of them in particular."""
_NAMED = word_set("""
    name state country playlist company organization organisation org vendor merchant brand language poi airline
    airport cuisine food dish topping drink ingredient genre color colour currency team app service gpe loc per
    singer band musician performer podcast landmark attraction cafe
""")
"""Words of the names of slots whose values are all nouns or all adjectives, besides those of `Kind`."""
_UNNAMED = word_set("type current relation description owner")
_TIMED = word_set("date time datetime day")
GOVERNING = DETERMINERS | PREPOSITIONS | word_set("right next last later is was than till during since and or")
_GOVERNING_CHINESE = frozenset("在个的从到于为之时内里前后")
_SUBJECTS = word_set("i it we you they be is are was to")
_BEFORE_NOUNS = word_set("for from in into of with about")


class Sort(Enum):
    """How far the grammar of a slot's values varies, and so how much of their setting two must share."""

    NAMES = auto()
    """People, places, titles: the determiner before them."""
    PHRASES = auto()
    """Many and various, as jobs or things to do are: the word before them."""
    WORDS = auto()
    """A few, of any part of speech, such as "rain", "hot" and "umbrella": two words next to them, unless
    both are known to be nouns."""


class Pool:
    """What is known of the values of one slot."""

    def __init__(self, domain: str, slot: str, inventory: Inventory) -> None:
        self.slot, self.kind = slot, inventory.kind(domain, slot)
        declared = inventory.declared(domain, slot)
        self.listed = [Spoken(value) for value in declared.values if is_name(value)]
        self.forms: dict[str, list[str]] = (declared.extra or {}).get("forms", {})
        """Canonical value → the other ways to say it."""
        self._means = {fold(form): fold(value) for value, forms in self.forms.items() for form in forms}
        self.by_intent: defaultdict[str, Counter[Spoken]] = defaultdict(Counter)
        self._alike: dict[str | None, dict[Hashable, list[Spoken]]] = {}

    def add(self, intent: str, value: Spoken) -> None:
        if value in (seen := self.by_intent[intent]) or len(seen) < MAX_VALUES:
            seen[value] += 1
            if value.canonical:
                self._means.setdefault(fold(value.text), fold(value.canonical))

    def meaning(self, text: str) -> str:
        """What all the synonyms of a value share."""
        return self._means.get(fold(text), fold(text))

    @cached_property
    def texts(self) -> Counter[str]:
        """How often each value is spoken, under any intent."""
        counts = Counter[str]()
        for seen in self.by_intent.values():
            for value, count in seen.items():
                counts[value.text] += count
        return counts

    @cached_property
    def novelty(self) -> float:
        """How often a value from outside the corpus is called for.

        The share of values that are spoken just once is Good and Turing's estimate of the chance that the next is
        new. It is nothing for a closed set. The more real values there are, the less a made-up one can add.
        """
        total = self.texts.total()
        once = max(total < _TELLING, sum(count == 1 for count in self.texts.values()))
        return once / max(total, 1) * _PLENTY / (_PLENTY + len(self.texts))

    @cached_property
    def sort(self) -> Sort:
        counts, words = self.texts, {*slot_words(self.slot)}
        if (
            _TIMED & words
            or sum(bool(timing(text)) or form(text)[0] == "number" for text in counts) > len(counts) / 2
        ):
            return Sort.WORDS
        named = self.kind in (Kind.PLACE, Kind.PERSON, Kind.TITLE, Kind.NAME, Kind.CODE, Kind.ADDRESS)
        capitalised = sum(text[:1].isupper() for text in counts) > 0.6 * len(counts) > 1
        if self.listed or ((named or capitalised or words & _NAMED) and not words & _UNNAMED):
            return Sort.NAMES
        various = len(counts) >= 25 and sum(count == 1 for count in counts.values()) > len(counts) / 2
        return Sort.PHRASES if various else Sort.WORDS

    @cached_property
    def holds_people(self) -> bool:
        """By its name, or else by its values: a `trainer` called Tom."""
        named = (text for text in self.texts if text.istitle() and self.kind is Kind.CATEGORY)
        return self.kind is Kind.PERSON or any(gender_of(text.split()[0]) is not None for text in named)

    def is_name(self, text: str) -> bool:
        return self.sort is Sort.NAMES and is_name(text)

    def alike(self, value: Spoken, intent: str | None) -> list[Sequence[Spoken]]:
        """The values seen in settings like this one's, the likest first; under one intent, or under any."""
        if intent not in self._alike:
            found = defaultdict[Hashable, dict[str, Spoken]](dict)
            for seen in self.by_intent.values() if intent is None else [self.by_intent.get(intent, Counter())]:
                for other in seen:
                    for setting in self._settings(other):
                        found[setting].setdefault(other.text, other)
            self._alike[intent] = {setting: list(values.values()) for setting, values in found.items()}
        return [self._alike[intent].get(setting, ()) for setting in self._settings(value)]

    def _settings(self, value: Spoken) -> list[Hashable]:
        if self.is_name(value.text):
            return [value.determiner]
        shape, last = form(value.text), value.before[1]
        if shape[0] == "number":
            return [shape]
        if self.sort is Sort.PHRASES:
            return [(shape[0], last, value.modifies)]
        near: list[Hashable] = [(shape, value.before, value.modifies)]
        if is_unspaced(value.text) and _TIMED & {*slot_words(self.slot)}:
            return [*near, tuple(word if word in _GOVERNING_CHINESE else "" for word in (last, value.after))]
        if (when := timing(value.text)) and last not in GOVERNING and not value.modifies and value.after != "s":
            return [*near, ("adverb", "past" in when)]  # "tomorrow", "in an hour", "this week"
        takes_any_noun = value.modifies or value.determiner != "a"
        nouns = [("noun", shape)] if takes_any_noun and value.text in self._nouns else []
        return near if last in _SUBJECTS else [*near, (shape, last, value.after), *nouns]

    @cached_property
    def _nouns(self) -> set[str]:
        """The values that stand alone after a preposition somewhere, as no verb or adjective does: "for [yoga]"."""
        spoken = (value for seen in self.by_intent.values() for value in seen)
        return {v.text for v in spoken if v.before[1] in _BEFORE_NOUNS and not v.modifies and not timing(v.text)}

    def tells(self, turn: Turn) -> bool:
        """Whether an utterance's intent may rest on which of these values it has."""
        if turn.intent in self.owners:
            return True
        # Where values tell some intents apart, another may be about two of them: "How do A and B differ?"
        compared = sum(span.slot == self.slot for span in turn.spans) > 1
        return self.divides and (compared or not self.varies(turn.intent))

    def varies(self, intent: str) -> bool:
        return len(self._meanings[intent]) >= _VARIED

    @cached_property
    def divides(self) -> bool:
        """Whether there are intents that differ by this slot's value."""
        return len({*self.owners.values()}) > 1

    @cached_property
    def _meanings(self) -> defaultdict[str, Counter[str]]:
        found = {i: Counter(self.meaning(v.text) for v in seen.elements()) for i, seen in self.by_intent.items()}
        return defaultdict(Counter, found)

    @cached_property
    def owners(self) -> dict[str, str]:
        """The intents that say mostly one value of several, and so may be told by it, each with that value."""
        meanings = {self.meaning(value.text) for value in self.listed}.union(*self._meanings.values())
        return {
            intent: commonest
            for intent, counts in self._meanings.items()
            for commonest, count in counts.most_common(1)
            if len(meanings) > 1 and count > max(0.6 * counts.total(), 2)
        }


class Pools:
    """The pool of each slot, and what tells the intents apart."""

    def __init__(self, dialogues: Iterable[Dialogue], inventory: Inventory) -> None:
        self._pools: dict[tuple[str, str], Pool] = {}
        self._inventory = inventory
        self._frames: dict[int, str | None] = {}
        self.named_by = defaultdict[str, set[str]](set)
        """A word → the intents that have it in their name."""
        intents = set()
        for turn in (d.turns[0] for d in dialogues if not d.held_out and is_lone(d)):
            intents.add(turn.intent)
            for span, value in zip(turn.spans, spoken_values(turn), strict=True):
                self.of(span.domain, span.slot).add(turn.intent, value)
            frame = _frame(turn)
            if frame is not None and (frame in self._frames or len(self._frames) < _MAX_FRAMES):
                self._frames[frame] = turn.intent if self._frames.get(frame, turn.intent) == turn.intent else None
        for intent in intents:
            for word in {*slot_words(intent), fold(intent.rpartition("/")[2])} - PLAIN - MEANINGFUL:
                self.named_by[word].add(intent)

    def of(self, domain: str, slot: str) -> Pool:
        if (domain, slot) not in self._pools:
            self._pools[domain, slot] = Pool(domain, slot, self._inventory)
        return self._pools[domain, slot]

    def belongs_elsewhere(self, value: str, pool: Pool) -> bool:
        """Whether the corpus has a value in other slots only."""
        return pool not in self._holders.get(fold(value), (pool,))

    @cached_property
    def _holders(self) -> dict[str, set[Pool]]:
        holders = defaultdict[str, set[Pool]](set)
        for pool in self._pools.values():
            for text in pool.texts:
                holders[fold(text)].add(pool)
        return holders

    def rests_on_values(self, turn: Turn) -> bool:
        """Whether the same words with other values in the same slots have another intent."""
        frame = _frame(turn)
        return frame is not None and self._frames.get(frame, turn.intent) != turn.intent

    def intents_named(self, value: str) -> set[str]:
        """The intents that are named after a value, as `order_pizza` is."""
        return self.named_by.get(fold(value)) or self.named_by.get(fold(value).removesuffix("s"), set())


def _frame(turn: Turn) -> int | None:
    """A hash of what an utterance says around its values."""
    words, done = list[str](), 0
    for span in sorted(turn.spans, key=lambda span: span.start):
        words += (*parts(turn.text[done : span.start]), f"<{span.slot}>")
        done = span.end
    return hash((*words, *parts(turn.text[done:]))) if words else None
