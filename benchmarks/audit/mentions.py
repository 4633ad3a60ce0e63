"""Check that every value and number in the text, labelled or not, follows the labels."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from .labels import Aliases
from .lexicon import Lexicon
from .model import EVERYDAY, FLAGS, PLACE_SLOTS, Fault
from .pairing import Link, Pair
from .speech import NUMBER, TIME, WEEKDAYS, says

_TITLE_SLOTS = frozenset({"album", "movie_name", "song_name", "title"})
# MultiWOZ slots whose acts hold the whole of a value. Others may quote more: "after 17:00", "4 stars".
_WHOLE_SLOTS = PLACE_SLOTS | {"address", "department", "car"}
_COUNTED = {
    "people|seats|tickets|passengers|riders|travelers|adults|group|party": (
        "people|persons?|guests?|seats?|tickets?|passengers?|adults?|of us"
    ),
    "stay|days": "nights?|days?",
    "star": "stars?",
    "rooms": "rooms?",
    "beds": "bed(?:room)?s?",
    "baths": "bath(?:room)?s?",
    "bags": "bags?",
}


def _differing_word(old: str, new: str) -> tuple[str, str]:
    """`after 17:00` and `after 09:30` differ in one word, which is then the value."""
    before, after = old.split(), new.split()
    differing = [words for words in zip(before, after, strict=False) if words[0] != words[1]]
    return differing[0] if len(before) == len(after) and len(differing) == 1 else (old, new)


def _on_a_dial(time: str) -> str:
    """People say "1:45" for 13:45."""
    return f"{(int(time[:2]) - 1) % 12 + 1:02}{time[2:]}"


class Replacements:
    """What the labels say that each phrase of the source should have become."""

    def __init__(
        self, pair: Pair, aliases: Aliases, base: Lexicon | None, implied: Iterable[tuple[str, str]]
    ) -> None:
        self.lexicon = Lexicon(base)
        for weekday in WEEKDAYS:
            self.lexicon.add(weekday)
        self._required: dict[str, set[str]] = defaultdict(set)
        self._optional: dict[str, set[str]] = defaultdict(set)
        self._titles: dict[str, str] = {}  # one-word titles such as "Us", which only a capital sets apart
        self._introduced: set[str] = set()
        by_value: dict[str, tuple[set[str], set[str]]] = defaultdict(lambda: (set(), set()))
        for link in pair.links:
            if link.old.meaning not in FLAGS:
                for keys, found in zip(by_value[link.old.meaning], self._keys(pair, link, aliases), strict=True):
                    keys |= found
        for old_keys, new_keys in by_value.values():
            for key in old_keys:
                self._required[key] |= new_keys
            self._introduced |= new_keys - old_keys
        for old, new in implied:
            if old and new:
                self.lexicon.add(old)
                self.lexicon.add(new)
                self._optional[old].add(new)

    def _keys(self, pair: Pair, link: Link, aliases: Aliases) -> tuple[set[str], set[str]]:
        sgd, slot = pair.source.sgd, link.old.slot
        old, new = ({*label.keys, label.meaning, *aliases.get(label.meaning, ())} for label in (link.old, link.new))
        if not sgd and slot not in _WHOLE_SLOTS:
            if not link.changed and " " in link.old.meaning:
                return set(), set()
            if slot != "food" and len(old) == len(new) == 1:
                old, new = ({word} for word in _differing_word(link.old.meaning, link.new.meaning))
        for key in (old | new) - FLAGS:
            self.lexicon.add(key, place=not sgd and slot in PLACE_SLOTS)
        if TIME.fullmatch(link.old.meaning) and TIME.fullmatch(link.new.meaning):
            self._optional[_on_a_dial(link.old.meaning)].add(_on_a_dial(link.new.meaning))
        if slot in _TITLE_SLOTS:
            self._titles |= {key: key.capitalize() for key in old | new if key.isalpha()}
        return old, new

    def is_everyday(self, key: str, text: str) -> bool:
        if key in self._titles:
            return not re.search(rf"[^.?!] {self._titles[key]}\b", text)
        return key in EVERYDAY

    def allows(self, old: str, new: str, text: str) -> bool:
        if new in self._required.get(old, ()) or new in self._optional.get(old, ()):
            return True
        free = old not in self._required or NUMBER.fullmatch(old) or self.is_everyday(old, text)
        return old == new and bool(free)

    def collides(self, key: str) -> bool:
        """Whether a new value is one that the source mentions, unlabelled, as something else."""
        distinctive = key in WEEKDAYS or not (key.isalpha() or NUMBER.fullmatch(key))
        return distinctive and key in self._introduced and key not in self._required


def _unmatched(old: list[str], new: list[str], text: str, rules: Replacements) -> tuple[list[str], list[str]]:
    """The mentions left over on each side by the longest alignment that keeps their order."""
    best: list[tuple[tuple[int, int], ...]] = [()] * (len(new) + 1)
    for i, before in enumerate(old):
        row = [best[0]]
        for j, after in enumerate(new):
            extended = (*best[j], (i, j)) if rules.allows(before, after, text) else ()
            row.append(max(extended, best[j + 1], row[j], key=len))
        best = row
    kept_old, kept_new = {i for i, _ in best[-1]}, {j for _, j in best[-1]}
    lost = [key for i, key in enumerate(old) if i not in kept_old]
    return lost, [key for j, key in enumerate(new) if j not in kept_new]


def mention_faults(
    index: int | None, old: list[str], new: list[str], text: str, rules: Replacements
) -> Iterator[Fault]:
    """Compare the mentions of a source turn with those of its copy, whose `text` is given."""
    lost, added = _unmatched(old, new, text, rules)
    for key in lost:
        if key in added:
            added.remove(key)
            yield Fault("old-value-left", index, key, f"{key!r} in {text!r}")
        elif not rules.is_everyday(key, text):
            kind = "number-lost" if NUMBER.fullmatch(key) else "value-lost"
            yield Fault(kind, index, key, f"{key!r} has no counterpart in {text!r}")
    for key in added:
        if not rules.is_everyday(key, text):
            kind = "number-added" if NUMBER.fullmatch(key) else "value-added"
            yield Fault(kind, index, key, f"{key!r} in {text!r}")
    for key in old:
        if key in new and rules.collides(key):
            yield Fault("values-merged", index, key, f"the new value {key!r} was already in {text!r}")


def category_faults(index: int | None, old: list[str], new: list[str], values: set[str]) -> Iterator[Fault]:
    """Noise brings none of the schema's `values` into a turn, whose words go from `old` to `new`."""
    if not set(new) <= set(old):
        before, after = " ".join(old), " ".join(new)
        for value in sorted(values - FLAGS - EVERYDAY):
            if says(after, value) and not says(before, value):
                yield Fault("value-added", index, value, f"{value!r} in {after!r}")


def stale_count_faults(pair: Pair) -> Iterator[Fault]:
    """A bare number may be anything, but "2 people" must go when the party of 2 becomes one of 3."""
    counts = [link for link in pair.links if NUMBER.fullmatch(link.old.meaning)]
    for slots, nouns in _COUNTED.items():
        links = [link for link in counts if re.search(slots, link.old.slot)]
        for number in sorted({link.old.meaning for link in links} - {link.new.meaning for link in links}):
            phrase = re.compile(rf"(?<!\S){number} (?:{nouns})\b")
            for index, _, turn in pair.turns():
                if (left := phrase.search(pair.copy.words(index))) and phrase.search(pair.source.words(index)):
                    yield Fault("old-value-left", index, number, f"{left[0]!r} in {turn.text!r}")
