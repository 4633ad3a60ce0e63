"""Check that every value and number in the text, labelled or not, follows the labels."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from .labels import Aliases
from .lexicon import Lexicon
from .model import EVERYDAY, FLAGS, PLACE_SLOTS, Fault, Turn
from .pairing import Link, Pair
from .roles import COUNTED, Use
from .speech import NUMBER, TIME, TODAY, WEEKDAYS, on_a_dial, says

_TITLE_SLOTS = frozenset({"album", "movie_name", "song_name", "title"})
# MultiWOZ slots whose acts hold the whole of a value. Others may quote more: "after 17:00", "4 stars".
_WHOLE_SLOTS = PLACE_SLOTS | {"address", "department", "car"}
_VAGUE = frozenset({"here", "many", "there"})  # MultiWOZ's acts quote these as values
# "That one" and "one with parking" count nothing.
_PRONOUN = re.compile(
    rf"(?<!\bfor )(?<!\bjust )(?<!\bonly )\bone\b(?![ -]+(?:way|{'|'.join(COUNTED.values())})\b)|\bone that\b"
)


def _differing_word(old: str, new: str) -> tuple[str, str]:
    """`after 17:00` and `after 09:30` differ in one word, which is then the value."""
    before, after = old.split(), new.split()
    differing = [words for words in zip(before, after, strict=False) if words[0] != words[1]]
    return differing[0] if len(before) == len(after) and len(differing) == 1 else (old, new)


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
        self._written: dict[str, str] = {}
        self._sgd = pair.source.sgd
        self._given: dict[int | None, set[str]] = defaultdict(set)
        by_value: dict[str, tuple[set[str], set[str]]] = defaultdict(lambda: (set(), set()))
        for link in pair.links:
            if link.old.where == "act" or link.old.meaning != str(TODAY):
                self._given[link.turn] |= {link.old.meaning, *link.old.keys}
            if link.old.meaning not in FLAGS or (link.old.meaning == "none" and link.changed):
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
        vague = link.old.meaning in _VAGUE or (slot == "choice" and link.old.meaning.isalpha())
        if not sgd and vague and not link.changed:
            return set(), set()
        if not sgd and slot not in _WHOLE_SLOTS:
            if not link.changed and " " in link.old.meaning:
                return set(), set()
            if slot != "food" and len(old) == len(new) == 1:
                old, new = ({word} for word in _differing_word(link.old.meaning, link.new.meaning))
        for key in (old | new) - (FLAGS - {"none"}):
            self.lexicon.add(key, place=not sgd and slot in PLACE_SLOTS)
        if TIME.fullmatch(link.old.meaning) and TIME.fullmatch(link.new.meaning):
            self._optional[on_a_dial(link.old.meaning)].add(on_a_dial(link.new.meaning))
        if slot in _TITLE_SLOTS:
            self._titles |= {key: key.capitalize() for key in old | new if key.isalpha()}
        if slot in _TITLE_SLOTS or slot.endswith("_name"):
            self._written[link.new.keys[0]] = link.new.forms[0]
        return old, new

    def is_everyday(self, key: str, text: str) -> bool:
        if key in self._titles:
            return not re.search(rf"[^.?!] {self._titles[key]}\b", text)
        return key in EVERYDAY

    def is_idiom(self, key: str, text: str) -> bool:
        """Whether words that are also a name are not written as it is: "Count me in"."""
        return self._written.get(key, "") not in text

    def is_small_talk(self, key: str, index: int | None, anew: bool) -> bool:
        """SGD labels every value that a turn gives. The rest may go when the turn is said `anew`."""
        return self._sgd and key not in self._given[index] and (anew or key == str(TODAY))

    def allows(self, old: str, new: str, text: str) -> bool:
        if new in self._required.get(old, ()) or new in self._optional.get(old, ()):
            return True
        free = old not in self._required or NUMBER.fullmatch(old) or self.is_everyday(old, text)
        return old == new and bool(free)

    def split_copy(self, words: str, old: list[str], text: str) -> tuple[list[str], list[str]]:
        """As `Lexicon.split`. "An appointment with Dr Li" names the doctor, though an event has that title."""
        mentions, rest = self.lexicon.split(words)
        strays = {key for key in mentions if not any(self.allows(before, key, text) for before in old)}
        inner = [key for key in self._introduced if not NUMBER.fullmatch(key)] if strays else []
        wrappers = {key for key in strays if any(key != name and says(key, name) for name in inner)}
        return self.lexicon.split(words, wrappers) if wrappers else (mentions, rest)

    def collides(self, key: str) -> bool:
        """Whether a new value is one that the source mentions, unlabelled, as something else."""
        distinctive = key in WEEKDAYS or not (key.isalpha() or NUMBER.fullmatch(key))
        return distinctive and key in self._introduced and key not in self._required


Matches = list[tuple[int, int]]  # positions among the source's mentions and the copy's


def match_in_order(old: list[str], new: list[str], text: str, rules: Replacements) -> Matches:
    """The longest alignment that keeps the order of the mentions."""
    best: list[Matches] = [[]] * (len(new) + 1)
    for i, before in enumerate(old):
        row = [best[0]]
        for j, after in enumerate(new):
            extended = [*best[j], (i, j)] if rules.allows(before, after, text) else []
            row.append(max(extended, best[j + 1], row[j], key=len))
        best = row
    return best[-1]


def match_freely(old: list[Use], new: list[Use], text: str, rules: Replacements) -> Matches:
    """The most pairs in any order, those with one role first. A name may be said more or less often."""
    allowed = [[j for j, after in enumerate(new) if rules.allows(before.key, after.key, text)] for before in old]
    owners: dict[int, int] = {}

    def place(i: int, tried: set[int]) -> bool:
        for j in sorted(allowed[i], key=lambda j: (old[i].role != new[j].role, j in owners)):
            if j not in tried:
                tried.add(j)
                if j not in owners or place(owners[j], tried):
                    owners[j] = i
                    return True
        return False

    spare = [i for i in sorted(range(len(old)), key=lambda i: not any(old[i].role)) if not place(i, set())]
    repeats = [(i, j) for i in range(len(old)) for j in allowed[i] if i in spare or j not in owners]
    return [(i, j) for j, i in owners.items()] + [(i, j) for i, j in repeats if not NUMBER.fullmatch(old[i].key)]


def _is_pronoun(key: str, turn: Turn, other: Turn) -> bool:
    """Whether a 1 that `turn` has and `other` lacks counts nothing. A labelled 1 is checked as a label."""
    return key == "1" and turn.user and len(_PRONOUN.findall(turn.text)) > len(_PRONOUN.findall(other.text))


def mention_faults(
    index: int | None,
    turns: tuple[Turn, Turn],
    old: list[str],
    new: list[str],
    matches: Matches,
    rules: Replacements,
    anew: bool,
) -> Iterator[Fault]:
    """What `matches` leaves over of the `old` mentions of a source turn and the `new` ones of its copy."""
    source, copy = turns
    change = f"{source.text!r} → {copy.text!r}"
    kept_old, kept_new = {i for i, _ in matches}, {j for _, j in matches}
    added = [key for j, key in enumerate(new) if j not in kept_new]
    for key in (key for i, key in enumerate(old) if i not in kept_old):
        if key in added:
            added.remove(key)
            yield Fault("old-value-left", index, key, f"{key!r}: {change}")
        elif source.user and rules.is_small_talk(key, index, anew):
            continue
        elif not rules.is_everyday(key, copy.text) and not _is_pronoun(key, source, copy):
            yield Fault("number-lost" if NUMBER.fullmatch(key) else "value-lost", index, key, f"{key!r}: {change}")
    for key in added:
        idle = rules.is_everyday(key, copy.text) or rules.is_idiom(key, copy.text) or _is_pronoun(key, copy, source)
        polite = key == str(TODAY) and key not in old and "today" in source.text and "today" in copy.text
        if not idle and not polite:
            yield Fault(
                "number-added" if NUMBER.fullmatch(key) else "value-added", index, key, f"{key!r}: {change}"
            )
    for key in old:
        if key in new and rules.collides(key):
            yield Fault("values-merged", index, key, f"the new value {key!r} was already in {copy.text!r}")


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
    for slots, nouns in COUNTED.items():
        links = [link for link in counts if re.search(slots, link.old.slot)]
        for number in sorted({link.old.meaning for link in links} - {link.new.meaning for link in links}):
            phrase = re.compile(rf"(?<!\S){number} (?:{nouns})\b")
            for index, _, turn in pair.turns():
                if (left := phrase.search(pair.copy.words(index))) and phrase.search(pair.source.words(index)):
                    yield Fault("old-value-left", index, number, f"{left[0]!r} in {turn.text!r}")
