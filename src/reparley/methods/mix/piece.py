"""A run of a dialogue's segments, and all that it needs of the turns before it."""

import re
from collections.abc import Iterator, Set
from functools import cached_property
from typing import NamedTuple

from reparley.dialogue.continuity import FLAGS
from reparley.dialogue.faults import same_value
from reparley.dialogue.kinds import PROPER, Kind
from reparley.dialogue.labels import text_cells
from reparley.dialogue.language import is_english
from reparley.dialogue.lexicon import ANSWERS, MEANINGFUL, NEGATIONS, PLAIN, word_set
from reparley.dialogue.mentions import find_mentions, scan, words_in
from reparley.dialogue.model import Turn
from reparley.dialogue.states import Key, asked_slots, is_exact, latest_states, told_values
from reparley.dialogue.words import parts
from reparley.methods.borrowing.script import ASIDES, KIND_WORDS, OCCASIONS, Script
from reparley.methods.values.catalogue import Catalogue

_POINTING = word_set("same near nearby close closest nearest between there reservation booking booked")
_ALIKE = re.compile(r"\bsame\b|\bthat (?:day|date|time|area)\b", re.IGNORECASE)
_NEARBY = re.compile("附近|周边|周围|旁边")
"""Chinese for "near it", which ties what is found to an entity and not to a value."""
_DEMONSTRATIVE = re.compile("[这那]")
_SILENT_ACTS = word_set("inform inform_count greet welcome")
_REACTIONS = ANSWERS | NEGATIONS | word_set("that it sounds one")
_SECOND_THOUGHTS = re.compile(r"\binstead\b|\b(?:book|reserv)[^.?!]*[.?!]\s+\w", re.IGNORECASE)
"""A remark on booking with a further sentence after it is often about the old domain: "I can book it myself"."""
_SUMMING_UP = re.compile(
    r"\b(?:(?:two|both|three) (?:places|locations|bookings|reservations)|between the two)\b", re.IGNORECASE
)
_RECALLING = re.compile(
    r"\b(?:earlier|previous|first) (?:question|request)|\b(?:mentioned|said) (?:earlier|before)|\b[Yy]ou said"
)
_LIKEWISE = word_set("also too well same")
_BESIDE = re.compile(r"\b(?:near|close to|next to|distance (?:of|from|to)|same area as) your\b", re.IGNORECASE)
_THERE = re.compile(r"(?<!\bis )(?<!\bare )(?<!\bhi )\bthere\b(?! ?(?:is|are|'s)\b)", re.IGNORECASE)
_OPENING = 4
"""Words. A reaction to the system's last turn comes at the start of the user's."""
_NO_ECHO = PLAIN | MEANINGFUL | word_set("town city centre center area place with food street road")
_ENTITIES = PROPER - {Kind.PLACE}


class Carry(NamedTuple):
    """A value that a slot takes over from the turns before the piece."""

    value: str
    origins: tuple[Key, ...]
    """The slots that it may have come from."""


class Handover(NamedTuple):
    """How a user's turn that opens a new domain deals with the old one."""

    asked: frozenset[str]
    """What the system's turn before it does."""
    acts: frozenset[str]
    slots: frozenset[Key]
    """Those of other domains that it fills, by accepting an offer."""


def asked(turn: Turn) -> frozenset[str]:
    """What a turn of the system's does, as far as a reply depends on it."""
    names = {act.name for act in turn.acts if act.name not in _SILENT_ACTS or not (act.slot or act.values)}
    names = (names - {"greet", "welcome"}) | {f"?{slot}" for _, slot in asked_slots(turn)}
    if not is_exact([turn]):
        names |= {"?"} if "?" in turn.text or "\uff1f" in turn.text else set()
        names |= {"else", "book", "sorry"} & scan(turn.text).vocabulary
    if not is_english([turn.text]):  # a remark on what it told is not known from other words
        names |= {f"!{act.slot}" for act in turn.acts if act.values}
    return frozenset(names)


def handover(script: Script, at: int, old: str) -> Handover:
    """That of the turn at a change of domain."""
    acts = {act.name for act in script.turns[at].acts if act.domain == old and (script.exact or act.slot)}
    slots = {key for key in script.changes[at] if key[0] == old}
    return Handover(asked(script.turns[at - 1]), frozenset(acts), frozenset(slots))


class Piece:
    """The segments of a script from `first` up to `last`."""

    def __init__(self, script: Script, first: int, last: int, catalogue: Catalogue, rare: Set[str]) -> None:
        self.script, self.catalogue, self.rare = script, catalogue, rare
        segments = script.segments[first:last]
        self.start, self.end, self.old = segments[0].start, segments[-1].end, script.segments[first - 1].domain
        self.turns = script.turns[self.start : self.end]
        self.domains = tuple(dict.fromkeys(segment.domain for segment in segments))
        self.earlier = latest_states(script.turns[: self.start])
        self.handover = handover(script, self.start, self.old)
        self.flawed = not script.flawed.isdisjoint(range(self.start, self.end))

    @property
    def end_of(self) -> tuple[Script, int]:
        """The place in its own dialogue where it ends."""
        return self.script, self.end

    @cached_property
    def reacts(self) -> bool:
        """Whether its first turn may be a reply to what the system said before it."""
        if not self.script.source.english:
            lead = self.turns[0].text[: min((span.start for span in self.turns[0].spans), default=None)]
            return bool(self.handover.acts or self.handover.slots or _DEMONSTRATIVE.search(lead))
        opening = parts(self.turns[0].text)[:_OPENING]
        replies = not _REACTIONS.isdisjoint(word for word in opening if word not in ("thanks", "thank"))
        return bool(
            self.handover.acts or self.handover.slots or replies or _SECOND_THOUGHTS.search(self.turns[0].text)
        )

    @cached_property
    def sums_up(self) -> bool:
        """Whether it counts what came before it: "between the two places"."""
        return any(_SUMMING_UP.search(turn.text) for turn in self.turns)

    @cached_property
    def strays(self) -> bool:
        """Whether it says or changes something of another domain, but for accepting an offer at its start."""
        others = self.earlier.keys() - set(self.domains)
        changed = {key for changes in self.script.changes[self.start + 1 : self.end] for key in changes}
        changed |= self.script.changes[self.start].keys() - self.handover.slots
        said = {key for turn in self.turns for _, key, _, _ in told_values(turn)}
        asks = {key for turn in self.turns for key in asked_slots(turn)}
        return any(domain not in self.domains for domain, _ in changed) or any(d in others for d, _ in said | asks)

    @cached_property
    def carried(self) -> dict[Key, Carry] | None:
        """By slot, what it takes over; None if it points back at something that no label shows."""
        if _NEARBY.search(self.turns[0].text) or any(_RECALLING.search(turn.text) for turn in self.turns):
            return None
        found: dict[Key, Carry] = {}
        for at in range(self.start, self.end):
            turn, before = self.script.turns[at], len(found)
            if turn.speaker == "system" and self._compares(at, found):
                return None
            alike = turn.speaker == "user" and _ALIKE.search(turn.text) is not None
            likewise = at > self.start and not _LIKEWISE.isdisjoint(scan(turn.text).vocabulary)
            likewise |= _THERE.search(turn.text) is not None
            for key, value in self._newcomers(at):
                told = turn.speaker == "user" and self._is_told(key, value, at)
                named = self.catalogue.inventory.kind(*key) in _ENTITIES
                if (named or alike or likewise or not told) and (origins := self._origins(key, value)):
                    if found.setdefault(key, Carry(value, origins)).value != value:
                        return None
                elif turn.speaker == "user" and not told and self._points_outside(value, at):
                    return None
            if alike and len(found) == before and not (self.script.exact and found):
                return None
        return found

    def _compares(self, at: int, carried: dict[Key, Carry]) -> bool:
        """Whether the system likens something to what came before, unprompted: "in the centre as well?"."""
        text = self.script.turns[at].text
        if not (_BESIDE.search(text) or _LIKEWISE & scan(text).vocabulary):
            return False
        if _BESIDE.search(text) and not carried:
            return True
        own = {value for (domain, _), value in self.script.scenes[at].held.items() if domain in self.domains}
        earlier = set(known_before(self.script, self.start, said=False).values()) - own
        return any(find_mentions(text, value) for value in earlier if not value.isdigit())

    def _newcomers(self, at: int) -> Iterator[tuple[Key, str]]:
        """The values that a state gains, and those that the system proposes in a question."""
        gained = [(key, forms[0]) for key, forms in self.script.changes[at].items() if forms]
        proposed = [(key, value) for name, key, _, value in told_values(self.script.turns[at]) if name == "request"]
        return (one for one in (*gained, *proposed) if one[0][0] in self.domains and one[1].lower() not in FLAGS)

    def _is_told(self, key: Key, value: str, at: int) -> bool:
        """Whether the piece itself gives a value, by the turn whose state gains it."""
        turns = self.script.turns[self.start : at + 1]
        if not self.script.exact:
            return any(find_mentions(turn.text, value) for turn in turns)
        acts = ((turn.speaker, name, its, said) for turn in turns for name, its, _, said in told_values(turn))
        return any(
            (its, said) == (key, value) and (who == "user" or name == "offer") for who, name, its, said in acts
        )

    def _points_outside(self, value: str, at: int) -> bool:
        """Whether an unspoken value rests on words such as "near the hotel", and on no value of the piece's."""
        inside = (forms for changes in self.script.changes[self.start : at] for forms in changes.values())
        pointing = not _POINTING.isdisjoint(scan(self.script.turns[at].text).vocabulary)
        return pointing and not self.script.exact and not any(value in forms for forms in inside)

    def _origins(self, key: Key, value: str) -> tuple[Key, ...]:
        kind_of, name = self.catalogue.inventory.kind, self.catalogue.proper_name
        proper = kind_of(*key) in PROPER
        holders = [
            other
            for other, held in known_before(self.script, self.start, said=True).items()
            if (other != key and (kind_of(*other) is kind_of(*key) or proper or self.script.exact))
            and kind_of(*other) is not Kind.TALLY
            and same_value(name(held), name(value))
        ]
        return tuple([other for other in holders if other[1] == key[1]] or holders)

    @cached_property
    def echoes(self) -> frozenset[str]:
        """The words with which it may point back at what came before: "the church", "the hotel"."""
        before = [label for label in self.script.source.labels if 0 <= label.turn < self.start]
        kinds = self.catalogue.inventory.kind
        words = {
            word
            for label in before
            if kinds(*label[2:4]) in (Kind.NAME, Kind.CATEGORY)
            for word in parts(label.value)
        }
        said = words_in(self.script.turns[: self.start])
        words |= said & (KIND_WORDS | ASIDES) | {word for word in said if word in self.rare}
        words |= {
            word.removesuffix("s") for s in self.script.segments if s.end <= self.start for word in parts(s.domain)
        }
        words |= OCCASIONS if any("event" in domain.lower() for domain in self.earlier) else set()
        own = [label for label in self.script.source.labels if self.start <= label.turn < self.end]
        words -= {word for label in own if kinds(*label[2:4]) is Kind.CATEGORY for word in parts(label.value)}
        return frozenset(word for word in words - _NO_ECHO if len(word) > 3 and word.isalpha())

    @cached_property
    def entities(self) -> frozenset[str]:
        """The names that came up before it, and the domains."""
        before = (label for label in self.script.source.labels if 0 <= label.turn < self.start)
        names = {label.value for label in before if self.catalogue.inventory.kind(*label[2:4]) in _ENTITIES}
        return frozenset(names | {segment.domain for segment in self.script.segments if segment.end <= self.start})

    def unlabelled_words(self, turns: tuple[Turn, ...]) -> Iterator[str]:
        """The words of its turns, as they are now told, that lie outside the spans."""
        for turn in turns:
            for start, end, word in scan(turn.text).words:
                if not any(span.start <= start and end <= span.end for span in turn.spans):
                    yield word


def _addresses(script: Script, at: int) -> dict[Key, str]:
    """Those of the results that were last spoken of. A user may know one that the system has not told."""
    return {
        (domain, slot): cell
        for scene in script.scenes[: at + 1]
        for domain, rows in scene.offered.items()
        for row in rows[-1:]
        for slot, cell in text_cells(row)
        if "address" in slot
    }


def known_before(script: Script, at: int, said: bool) -> dict[Key, str]:
    """The values that a turn can take over: states and bookings, and with `said` what the system has told."""
    scene = script.scenes[at]
    known = _addresses(script, at) if said else {}
    known |= {key: values[0] for key, values in scene.told.items() if said and len(values) == 1}
    for domain, state in latest_states(script.turns[:at]).items():
        known |= {(domain, slot): cell for row in state.bookings[-1:] for slot, cell in text_cells(row)}
    return known | {key: value for key, value in scene.held.items() if value.lower() not in FLAGS}
