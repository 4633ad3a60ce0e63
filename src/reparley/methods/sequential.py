"""The `sequential` method: the user says at once what the system drew out of them over several turns."""

import re
from collections.abc import Sequence
from functools import cached_property, partial, reduce
from random import Random
from typing import Annotated, ClassVar, Literal

from msgspec import Meta
from msgspec.structs import replace

from reparley.dialogue.continuity import FLAGS
from reparley.dialogue.edit import Edit, edit_turn
from reparley.dialogue.inventory import Inventory
from reparley.dialogue.kinds import NUMERIC, PROPER, Kind, slot_words
from reparley.dialogue.lexicon import ANSWERS, NEGATIONS, negates, word_set
from reparley.dialogue.mentions import find_mentions, scan
from reparley.dialogue.model import DONTCARE, Turn
from reparley.dialogue.revision import Revision
from reparley.dialogue.source import Source
from reparley.dialogue.states import Key, asked_slots, told_values
from reparley.dialogue.words import parts
from reparley.methods.base import Context, Draw, Method, Prepare, Stage
from reparley.methods.borrowing.donors import crediting
from reparley.methods.borrowing.script import Script
from reparley.methods.values.cues import MEASURES

_REPLIES = ANSWERS | NEGATIONS | word_set("that either both any anything whatever whichever")
_INDIFFERENCE = word_set("matter matters care mind preference picky particular either whichever whatever")
_ROLE = re.compile(
    r"\b(?:from|leav|depart|arriv|return|back|check|pick|drop|until|till|start|end|destination)[^.?!,]{0,24}$"
    r"|\bto (?:the )?$",
    re.IGNORECASE,
)
_PLAIN_QUESTION = re.compile(
    r"(?:what|which|where|when|how many|do you have)\b(?! about)[^.!?]*\?\s*", re.IGNORECASE
)
_UNITS = MEASURES | word_set("person ticket seat room day of dollars bucks")
_TAKES_PART = 0.8
"""The chance that a window is opened where one can be, so that copies differ."""


class Sequential(Method, frozen=True, kw_only=True):
    """Join turns of the user's that follow one another into one, which has the state of the last."""

    name: ClassVar[str] = "sequential"
    stage: ClassVar[Stage] = Stage.STRUCTURE

    window: Annotated[int, Meta(ge=2, le=10)] = 3
    """The most turns to join into one."""

    def start(self, context: Context) -> Prepare:
        def prepare(sources: Sequence[Source]) -> list[Draw]:
            return [partial(self._draw, _Seams(Script(source), context.inventory)) for source in sources]

        return prepare

    def _draw(self, seams: "_Seams", rng: Random) -> Revision:
        if not seams.open:
            return Revision()
        dialogue, certain = seams.script.dialogue, rng.choice(list(seams.open))
        chosen = {at for at in seams.open if at == certain or rng.random() < _TAKES_PART}
        turns, at = list[Turn](), 0
        while at < len(dialogue.turns):
            last = at
            while last + 1 in chosen and last - at < 2 * (self.window - 1) and seams.extends(at, last + 2):
                last += 2
            replies = [dialogue.turns[n] for n in range(at + 1, last, 2) if seams.open[n] == "answer"]
            replies += dialogue.turns[last + 1 : last + 2]
            turns += [reduce(_join, part) for part in (dialogue.turns[at : last + 1 : 2], replies) if part]
            at = last + 2
        return Revision(dialogue=crediting(replace(dialogue, turns=tuple(turns)), ()))


class _Seams:
    """The system's turns that can be taken from between two of the user's."""

    def __init__(self, script: Script, inventory: Inventory) -> None:
        self.script, self.inventory = script, inventory

    @cached_property
    def open(self) -> dict[int, Literal["question", "answer"]]:
        """By position: a "question" that the joined turn answers is dropped, and an "answer" waits for the next."""
        found: dict[int, Literal["question", "answer"]] = {}
        for _, start, end in self.script.segments:
            for at in range(start + 1, end - 1, 2):
                if self._is_plain(at) and self.extends(at - 1, at + 1):
                    if self._is_question(at) and self._stands_alone(at + 1):
                        found[at] = "question"
                    elif self._is_answer(at) and self._only_asks(at + 1):
                        found[at] = "answer"
        return found

    def extends(self, first: int, last: int) -> bool:
        """Whether a user's turn adds to those from `first` on, and neither corrects nor repeats them."""
        turns, changes = self.script.turns, self.script.changes
        before = {key for at in range(first, last, 2) for key in (*changes[at], *_requests(turns[at]))}
        return before.isdisjoint((*changes[last], *_requests(turns[last])))

    def _is_plain(self, at: int) -> bool:
        """Nothing happens there that a joined turn could not show."""
        first, system, second = around = self.script.turns[at - 1 : at + 2]
        if system.calls or any(turn.intent or turn.citations or turn.ratings for turn in around):
            return False
        kept = [
            {s.domain: (s.intent, s.bookings) for s in turn.states if s.intent or s.bookings}
            for turn in (first, second)
        ]
        settled = all(kept[1].get(domain, (intent, ()))[0] == intent for domain, (intent, _) in kept[0].items())
        earlier = self.script.turns[at - 3].states if at > 1 else ()
        booked = sum(len(s.bookings) for s in first.states) > sum(len(s.bookings) for s in earlier)
        return settled and not booked and self.script.flawed.isdisjoint(range(at - 1, at + 2))

    def _is_question(self, at: int) -> bool:
        asked, system = self.script.turns[at - 1 : at + 1]
        if _requests(asked) or not system.acts:
            return not _requests(asked) and _PLAIN_QUESTION.fullmatch(system.text) is not None
        names = {act.name for act in system.acts} - {"greet"}
        news = [
            key
            for name, key, _, value in told_values(system)
            if name != "request" and self.script.scenes[at].held.get(key, "").lower() != value.lower()
        ]
        tallies = all(self.inventory.kind(*key) is Kind.TALLY for key in news)
        return "request" in names and names <= {"request", "inform"} and tallies and not _denies(system)

    def _is_answer(self, at: int) -> bool:
        asked, system = self.script.turns[at - 1 : at + 1]
        told = {(act.domain, act.slot) for act in system.acts if act.name == "inform"}
        following = self.script.turns[at + 2 : at + 3]
        return (
            bool(told)
            and told == _requests(asked)
            and len(following) == 1
            and all(act.name == "inform" and not turn.calls for turn in (system, *following) for act in turn.acts)
            and "?" not in system.text
            and all(self._is_clear(turn) for turn in (system, *following))
        )

    def _is_clear(self, answer: Turn) -> bool:
        """A yes or a no has to stand next to its question."""
        flags = any(value.lower() in FLAGS for *_, value in told_values(answer))
        return bool(answer.acts) and not flags and _REPLIES.isdisjoint(parts(answer.text)[:1])

    def _only_asks(self, at: int) -> bool:
        turn = self.script.turns[at]
        plain = all(act.name == "request" for act in turn.acts) and _REPLIES.isdisjoint(parts(turn.text)[:3])
        return bool(turn.acts) and plain and not self.script.changes[at] and "what about" not in turn.text.lower()

    def _stands_alone(self, at: int) -> bool:
        """Whether a turn says what it means without the question that it answers."""
        turn, changes = self.script.turns[at], self.script.changes[at]
        words = parts(turn.text)
        if not _REPLIES.isdisjoint(words[:2]) or not _INDIFFERENCE.isdisjoint(words) or _denies(turn):
            return False
        informs = all(act.name == "inform" for act in turn.acts)
        return (
            bool(changes)
            and informs
            and all(self._is_plainly_said(turn, key, forms) for key, forms in changes.items())
        )

    def _is_plainly_said(self, turn: Turn, key: Key, forms: tuple[str, ...]) -> bool:
        if not forms or forms[0] == DONTCARE:
            return False
        kind, vocabulary = self.inventory.kind(*key), scan(turn.text).vocabulary
        if kind is Kind.FLAG:
            return not vocabulary.isdisjoint({*slot_words(key[1])} - {"has", "is", "for", "with"})
        said = [form for _, its, form, _ in told_values(turn) if its == key]
        found = [mention for form in (*said, *forms) for mention in find_mentions(turn.text, form)]
        if not found:
            return False
        start, end = found[0]
        if kind in NUMERIC:
            return turn.text[start] == "$" or not _UNITS.isdisjoint(parts(turn.text[end:])[:2])
        return not self._has_rival(key, kind) or _ROLE.search(turn.text, 0, start) is not None

    def _has_rival(self, key: Key, kind: Kind) -> bool:
        """Whether the domain has another slot that the value could be meant for: an origin and a destination."""
        if kind not in PROPER and kind not in (Kind.TIME, Kind.DATE):
            return False
        schema, held = self.inventory.schema.get(key[0]), self.script.scenes[-1].held
        slots = {slot for domain, slot in held if domain == key[0]}
        if kind is Kind.TIME and not (schema and self.script.exact):
            slots |= {slot for domain, slot in self.inventory.values if domain == key[0]}
        return any(self.inventory.kind(key[0], slot) is kind for slot in slots - {key[1]})


def _requests(turn: Turn) -> set[Key]:
    return asked_slots(turn) | {(state.domain, slot) for state in turn.states for slot in state.requested}


def _denies(turn: Turn) -> bool:
    return negates(scan(turn.text).vocabulary)


def _join(first: Turn, second: Turn) -> Turn:
    """One turn that says both, with the later states and the requests of both."""
    opening = first.text.rstrip()
    if opening[-1:] not in ".!?":
        opening = opening.rstrip(",; ") + (" ." if re.search(r" [.,?!]", first.text + second.text) else ".")
    moved = edit_turn(second, [Edit(0, 0, f"{opening} ")])
    states = {state.domain: state for state in first.states}
    for state in second.states:
        requested = states[state.domain].requested if state.domain in states else ()
        states[state.domain] = replace(state, requested=tuple(dict.fromkeys(requested + state.requested)))
    acts = (*first.acts, *(act for act in second.acts if act not in first.acts))
    return replace(moved, spans=first.spans + moved.spans, acts=acts, states=tuple(states.values()))
