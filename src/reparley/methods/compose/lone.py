"""A lone utterance with a phrase more or less, or another sort of place, as others of its intent have them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from reparley.dialogue.edit import Edit, edit_turn, insert_turn
from reparley.dialogue.kinds import slot_words
from reparley.dialogue.lexicon import NEGATIONS, TIME_WORDS, word_set
from reparley.dialogue.mentions import find_mentions
from reparley.dialogue.model import Dialogue, Turn, is_lone
from reparley.dialogue.revision import Revision
from reparley.dialogue.source import Source
from reparley.dialogue.spoken.numbers import NUMBER_WORDS
from reparley.dialogue.words import parts
from reparley.methods.borrowing.donors import MAX_OF_A_KIND, crediting
from reparley.methods.phrases.carriers import role_of, slot_role

_MASKS = {"place": "P", "time": "T", "when": "W", "party": "N", "service": "S"}
"""What stands for each character of a value, in a text that is otherwise in lower case. Any other value is `X`."""
_FOLLOWS = r"(?= ?[.?!]?$| please| W| (?:in|on|at|for) [PTNS])"
_PHRASES = {
    "place": r" in (?:the )?P+(?:,? P+)?",
    "time": r" (?:(?:on|at) T+|W+)",
    "party": r" for N+(?: people| guests)?",
    "service": r" (?:on|using) S+",
    "name of a place": r"(?:(?<= in )|(?<= for ))(?:the )?P+(?:,? P+)?",
}
_PATTERNS = {role: re.compile(phrase + _FOLLOWS) for role, phrase in _PHRASES.items()}
_COMPLETE = re.compile(r"(?:[A-Z]|N (?:people|guests)|\b(?:table|reservation|weather|forecast|music))$")
"""What a phrase can follow, and a sentence can end with."""
_SEVERAL_CLAUSES = re.compile(r"[.?!;:] \S|\b(?:but|because|if|or|was|were|did)\b")
_GOVERNS = re.compile(r"\b(?:in|on|at|for|by|to|from|of|until|right|is|am|are)$")
_REGIONS = word_set("city state country")
_PLAIN_PLACES = _REGIONS | word_set("name location poi geographic")
"""The words of slots that say what sort of place a value is, and not what it is for."""
_TELLS_OF = {
    "time": TIME_WORDS | {"when", "time"},
    "party": NUMBER_WORDS | {"people", "party", "us"},
    "place": word_set("here there near"),
}


class _Phrase(NamedTuple):
    """A stretch of an utterance, and the same as a turn of its own."""

    role: str
    start: int
    end: int
    said: Turn
    donor: str

    @property
    def slots(self) -> list[str]:
        return [span.slot for span in self.said.spans]


class _Example:
    """An utterance, and those of its phrases that can come and go."""

    def __init__(self, dialogue: Dialogue) -> None:
        (self.turn,) = dialogue.turns
        turn, masked = self.turn, [letter.lower()[0] for letter in self.turn.text]
        for span in turn.spans:
            mask = "X" if span.extra else _MASKS.get(role_of(span.slot, turn.text[span.start : span.end]), "X")
            masked[span.start : span.end] = mask * (span.end - span.start)
        self.masked, self.roles = "".join(masked), {slot_role(span.slot) for span in turn.spans}
        self.words = {*parts(re.sub("[A-Z]", " ", self.masked))}
        is_simple = not (turn.acts or _SEVERAL_CLAUSES.search(self.masked) or self.words & NEGATIONS)
        self.is_open = is_simple and bool(turn.intent) and turn.speaker == "user"
        self.phrases = list(self._phrases(dialogue.id)) if self.is_open else []

    def _phrases(self, id: str) -> Iterator[_Phrase]:
        for role, pattern in _PATTERNS.items():
            for start, end in (match.span() for match in pattern.finditer(self.masked)):
                if role in _MASKS and _GOVERNS.search(self.masked, 0, start):
                    continue  # "for [tomorrow]", "the hotel is in [Oslo]"
                spans = [span for span in self.turn.spans if span.start < end and start < span.end]
                plain = all(_PLAIN_PLACES.issuperset(slot_words(span.slot)) for span in spans)
                if ("place" not in role or plain) and all(start <= s.start and s.end <= end for s in spans):
                    moved = tuple(replace(span, start=span.start - start, end=span.end - start) for span in spans)
                    yield _Phrase(role, start, end, Turn("user", self.turn.text[start:end], moved), id)

    def lacks(self, role: str) -> bool:
        return role not in self.roles and self.words.isdisjoint(_TELLS_OF.get(role, ()))


class LoneComposer:
    """The phrases of a corpus's lone utterances. They are gathered when the first is asked for."""

    def __init__(self, dialogues: Iterable[Dialogue]) -> None:
        self._dialogues = dialogues

    def draw(self, source: Source, rng: Random) -> Revision:
        """One change, of a sort that is drawn from those that are possible."""
        example = None if source.faults else _Example(source.dialogue)
        changes = [self._relocated, self._extended, self._shortened] if example and example.is_open else []
        for change in rng.sample(changes, len(changes)):
            if example and (made := change(example, rng)):
                turn, donor = made
                turn = replace(turn, spans=tuple(sorted(turn.spans, key=lambda span: span.start)))
                return Revision(
                    dialogue=crediting(replace(source.dialogue, turns=(turn,)), [donor] if donor else [])
                )
        return Revision()

    def _relocated(self, example: _Example, rng: Random) -> tuple[Turn, str] | None:
        """Wherever a town can be named, so can a country, or a town with its state."""
        places = [phrase for phrase in example.phrases if phrase.role == "name of a place"]
        if len(places) != 1:
            return None
        (old,) = places
        own = self._phrases[example.turn.intent, old.role]
        offered = [*own, *(self._phrases["", old.role] if _is_region(old) else ())]
        if new := _pick([phrase for phrase in offered if phrase.slots != old.slots], example, rng):
            return insert_turn(_without(example.turn, old), old.start, new.said), new.donor
        return None

    def _extended(self, example: _Example, rng: Random) -> tuple[Turn, str] | None:
        end = len(example.masked.rstrip(" .?!"))
        if not _COMPLETE.search(example.masked, 0, end):
            return None
        roles = [role for role in _PHRASES if role in _MASKS and example.lacks(role)]
        new = _pick([phrase for role in roles for phrase in self._phrases[example.turn.intent, role]], example, rng)
        return (insert_turn(example.turn, end, new.said), new.donor) if new else None

    def _shortened(self, example: _Example, rng: Random) -> tuple[Turn, str] | None:
        """Without a phrase of a sort that other examples of the intent do without."""
        spare = [
            phrase
            for phrase in example.phrases
            if (example.turn.intent, phrase.role) in self._optional
            and _COMPLETE.search(example.masked, 0, phrase.start)
        ]
        return (_without(example.turn, rng.choice(spare)), "") if spare else None

    @cached_property
    def _survey(self) -> tuple[defaultdict[tuple[str, str], list[_Phrase]], set[tuple[str, str]]]:
        phrases, optional = defaultdict[tuple[str, str], list[_Phrase]](list), set[tuple[str, str]]()
        for example in (_Example(d) for d in self._dialogues if is_lone(d) and not d.held_out):
            optional.update(
                (example.turn.intent, role) for role in _PHRASES if role in _MASKS and example.lacks(role)
            )
            for phrase in example.phrases:
                for intent in (example.turn.intent, "") if _is_region(phrase) else (example.turn.intent,):
                    if len(some := phrases[intent, phrase.role]) < MAX_OF_A_KIND:
                        some.append(phrase)
        return phrases, optional

    @property
    def _phrases(self) -> defaultdict[tuple[str, str], list[_Phrase]]:
        """By intent and role. Towns, states and countries are under the empty intent too."""
        return self._survey[0]

    @property
    def _optional(self) -> set[tuple[str, str]]:
        return self._survey[1]


def _is_region(phrase: _Phrase) -> bool:
    return all(not _REGIONS.isdisjoint(slot_words(slot)) for slot in phrase.slots)


def _pick(phrases: list[_Phrase], example: _Example, rng: Random) -> _Phrase | None:
    """One whose values the utterance does not speak already."""
    if not phrases:
        return None
    said = (phrase := rng.choice(phrases)).said
    spoken = any(find_mentions(example.turn.text, said.text[span.start : span.end]) for span in said.spans)
    return None if spoken else phrase


def _without(turn: Turn, phrase: _Phrase) -> Turn:
    kept = tuple(span for span in turn.spans if not phrase.start <= span.start < phrase.end)
    return edit_turn(replace(turn, spans=kept), [Edit(phrase.start, phrase.end, "")])
