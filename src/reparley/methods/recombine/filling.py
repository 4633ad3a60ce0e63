"""Adds one pair to a path, with the values, calls and bookings of the path's source."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from random import Random

from msgspec.structs import replace

from reparley.dialogue.kinds import PROPER, Kind
from reparley.dialogue.labels import PSEUDO_SLOTS
from reparley.dialogue.lexicon import NEGATIONS, word_set
from reparley.dialogue.mentions import find_mentions, scan, words_in
from reparley.dialogue.model import Row, State, Turn
from reparley.dialogue.scene import Scene
from reparley.dialogue.states import Key, asked_slots, latest_states, told_values, with_other_states
from reparley.dialogue.words import fold
from reparley.methods.borrowing.script import ASIDES, KIND_WORDS
from reparley.methods.recombine.pairs import Pair
from reparley.methods.recombine.template import Template
from reparley.methods.values.cues import UNITS

_PARTICULAR = KIND_WORDS | ASIDES | word_set("movie film dinner lunch haircut")
"""Words that are true of some dialogues of a domain and not of others."""
_GREETING = re.compile(r"(?:hi|hello|greetings|welcome|good (?:morning|afternoon|evening))\b", re.IGNORECASE)
_ASKING = re.compile(r"\b(?:can|could|would|will|do) you\b|\?", re.IGNORECASE)
_WILLING = re.compile(r"yes\b|(?:i|we) (?:sure |certainly )?(?:can|do)\s*[.,!]", re.IGNORECASE)


@dataclass(frozen=True)
class Path:
    """The turns so far, with canonical states."""

    turns: tuple[Turn, ...] = ()
    scene: Scene = field(default_factory=Scene)
    pairs: tuple[Pair, ...] = ()
    reported: int = 0
    """The source's pairs before this one have had their calls and bookings made, or skipped."""

    def plus(self, pair: Pair, turns: tuple[Turn, ...], twin: Pair | None) -> "Path":
        """The path with a pair's finished turns. `twin` is the source's pair whose news they report."""
        earlier, scene = self.turns, self.scene
        for domain, rows in twin.bookings.items() if twin else ():
            state = latest_states(earlier).get(domain, State(domain))
            states = {s.domain: s for s in (*earlier[-1].states, replace(state, bookings=state.bookings + rows))}
            earlier = (*earlier[:-1], replace(earlier[-1], states=tuple(states.values())))
        booked = {domain: state.bookings for domain, state in latest_states(earlier).items()}
        for turn in turns:
            states_now = tuple(replace(state, bookings=booked.get(state.domain, ())) for state in turn.states)
            earlier, scene = (*earlier, replace(turn, states=states_now)), scene.after(turn)
        return Path(earlier, scene, (*self.pairs, pair), twin.number + 1 if twin else self.reported)


class Filler:
    """Fills templates from one source."""

    def __init__(self, pairs: list[Pair]) -> None:
        self.pairs = pairs
        words = words_in(turn for pair in pairs for turn in pair.turns)
        self._vocabulary = words | {word.removesuffix("s") for word in words} | {f"{word}s" for word in words}
        self._wishes: dict[Key, list[str]] = {}
        for changes in pairs[0].script.changes if pairs else ():
            for key, forms in changes.items():
                self._wishes.setdefault(key, []).extend(forms[:1])

    def keep(self, path: Path, pair: Pair) -> Path | None:
        """Add a pair of the source's as it is, if all that it builds on is as it was."""
        ours, theirs = path.scene, pair.before
        if (ours.held, ours.calls, ours.offered) != (theirs.held, theirs.calls, theirs.offered):
            return None
        if (pair.news and pair.number < path.reported) or _lingers(pair, path):
            return None
        later = {
            forms[0]
            for changes in pair.script.changes[pair.start : pair.end]
            for forms in changes.values()
            if forms
        }
        for key, values in theirs.told.items():
            relied_on = not later.isdisjoint(values) if theirs.calls else key not in theirs.held
            if relied_on and list(map(fold, ours.told.get(key, ()))) != list(map(fold, values)):
                return None
        if _answers_what_was_not_said(pair, path) or (not pair.script.exact and _lacks_ground(pair, path)):
            return None
        return None if _asks_again(pair, ours) else path.plus(pair, pair.turns, pair if pair.news else None)

    def borrow(self, path: Path, template: Template, rng: Random) -> Path | None:
        """Add any pair, retold with the source's values."""
        pair, scene = template.pair, path.scene
        twin = self._twin(path, pair) if pair.news else None
        if (pair.news and twin is None) or not (_needs_the_same_slots(pair, scene) and self._suits(template)):
            return None
        if _lingers(pair, path) or _answers_what_was_not_said(pair, path):
            return None
        calls = twin.turns[0].calls if twin else ()
        facts = self._facts(pair, scene, twin)
        wishes = {
            key: rng.choice([v for v in values if v != scene.held.get(key)] or [""])
            for key, values in self._wishes.items()
        }
        if facts is None or (turns := template.fill(scene.known, facts.get, wishes.get, rng)) is None:
            return None
        if _doubled_words(turns) > _doubled_words(pair.turns):
            return None
        done = []
        for was, turn in zip(pair.turns, turns, strict=True):
            if was is pair.system:
                done.append(replace(turn, calls=calls))
                scene = scene.after(done[-1])
            else:
                done.append(self._with_state(replace(turn, states=was.states), turn.states[0], path))
        return None if _asks_again(pair, scene, answered=True) else path.plus(pair, tuple(done), twin)

    def _suits(self, template: Template) -> bool:
        """Whether the words around its values would be true of the source: no "game" where that has a concert."""
        return template.survey.spare & _PARTICULAR <= self._vocabulary and _says_only_what_is_labelled(template)

    def _twin(self, path: Path, pair: Pair) -> Pair | None:
        """The source's pair that has the same kind of news for a user who wants the same."""
        for own in self.pairs[max(path.reported, 1) :]:
            same_entity = own.before.offered == path.scene.offered or any(t.calls for t in own.turns)
            if own.before.held == path.scene.held and same_entity and own.news == pair.news:
                return own
        return None

    def _facts(self, pair: Pair, scene: Scene, twin: Pair | None) -> dict[Key, str] | None:
        """What the pair's system turn has to say of each slot."""
        if pair.system is None:
            return {}
        call = twin.turns[0].calls[0] if twin and twin.turns[0].calls else scene.calls.get(pair.domain)
        rows, row = call.results or () if call else (), self._row(pair, scene, twin)
        reported = twin.script.scenes[twin.start + 1].told if twin else {}
        facts: dict[Key, str] = {}
        new: object
        for name, key, _, value in told_values(pair.system):
            if name == "inform_count" and call:
                new = str(len(rows))
            elif name in ("offer", "inform") and call:
                new = row.get(key[1])
            elif name == "confirm":
                new = scene.known(key) if pair.before.known(key) == value else scene.held.get(key, value)
            elif fold(pair.before.held.get(key, "")) == fold(value):
                new = scene.held.get(key)
            else:
                new = reported[key][0] if len(reported.get(key, ())) == 1 else None
            if name != "request":
                if not isinstance(new, str) or key in facts:
                    return None
                facts[key] = new
        return facts

    @staticmethod
    def _row(pair: Pair, scene: Scene, twin: Pair | None) -> Row:
        """The result that the system speaks of: a new call's first, the next for an offer, else the last."""
        if twin and twin.turns[0].calls:
            return next(iter(twin.turns[0].calls[0].results or ()), {})
        offered = scene.offered.get(pair.domain, ())
        if pair.domain in scene.calls and any(act.name == "offer" for act in pair.turns[0].acts):
            return next((row for row in scene.calls[pair.domain].results or () if row not in offered), {})
        return offered[-1] if offered else {}

    def _with_state(self, turn: Turn, gained: State, path: Path) -> Turn:
        domain, latest = gained.domain, latest_states(path.turns)
        spelt = {(slot, fold(v)): (v,) for (d, slot), values in self._wishes.items() if d == domain for v in values}
        changes = {slot: spelt.get((slot, fold(forms[0])), forms) for slot, forms in gained.values.items()}
        values = latest.get(domain, State(domain)).values | changes
        own = {state.domain: replace(state, values=values) for state in turn.states if state.domain == domain}
        return with_other_states(turn, own, latest)


def _needs_the_same_slots(pair: Pair, scene: Scene) -> bool:
    """Whether the slots that a pair asks for, fills or corrects are as full or empty as in its own dialogue."""
    acts = pair.system.acts if pair.system else ()
    keys = {(act.domain, act.slot) for act in acts if act.slot} | pair.script.changes[pair.end - 1].keys()
    return all((key in scene.held) == (key in pair.before.held) for key in keys)


def _lacks_ground(pair: Pair, path: Path) -> bool:
    """Whether a pair speaks of a value that a replaced turn brought up without a label."""
    earlier = pair.script.turns[: pair.start]
    values = {label.value for label in pair.script.source.labels if pair.start <= label.turn < pair.end}
    return any(
        any(find_mentions(turn.text, value) for turn in earlier)
        and not any(find_mentions(turn.text, value) for turn in path.turns)
        for value in values
    )


def _answers_what_was_not_said(pair: Pair, path: Path) -> bool:
    """Whether a pair takes up a greeting, question or aside that the path lacks: "yes, I can"."""
    if pair.system and pair.number == 1 and len(path.pairs) > 1 and _GREETING.match(pair.system.text):
        return True
    if pair.system and _WILLING.match(pair.system.text):
        asked_there, asked_here = (
            _ASKING.search(t.text) for t in (pair.script.turns[pair.start - 1], path.turns[-1])
        )
        if asked_there and not asked_here:
            return True
    asides = words_in(pair.turns) & ASIDES
    return bool(asides) and not asides & words_in(pair.script.turns[: pair.start]) <= words_in(path.turns)


def _doubled_words(turns: Iterable[Turn]) -> int:
    """A value may bring a word that its new place has already: "after after 13:45"."""
    return sum(a == b for turn in turns for a, b in pairwise(turn.text.lower().split()))


def _lingers(pair: Pair, path: Path) -> bool:
    """Whether the system would ask "anything else?" of a user who has just said that there is not."""
    if not path.pairs or path.pairs[-1] is pair.previous or not _asks_for_more(pair):
        return False
    closing = takewhile(lambda p: {act.name for act in p.turns[-1].acts} <= {"thank", "bye"}, reversed(path.pairs))
    return any(map(_asks_for_more, closing))


def _asks_for_more(pair: Pair) -> bool:
    return any(act.name == "reqmore" for act in pair.turns[0].acts)


def _asks_again(pair: Pair, scene: Scene, answered: bool = False) -> bool:
    """Whether the user asks for what they have just been told, which they did not in their own dialogue."""
    own = pair.script.scenes[pair.start + 1 if answered and pair.number else pair.start]
    asked = asked_slots(pair.user) if pair.user else set()
    return not asked.isdisjoint(scene.told.keys() - own.told.keys())


def _says_only_what_is_labelled(template: Template) -> bool:
    """Where acts are loose, a system turn may make claims that would be untrue of other values."""
    pair, survey = template.pair, template.survey
    if pair.script.exact:
        return True
    if any(survey.spare_numbers.values()):
        return False
    if pair.system is None:
        return True
    vague = any(a.slot not in PSEUDO_SLOTS and not a.values and a.name != "request" for a in pair.system.acts)
    unsure = any(
        value.kind in (Kind.FLAG, Kind.TALLY) or value.kept
        for value in survey.said_in(1)
        if value.kind not in PROPER
    )
    denies = not NEGATIONS.isdisjoint(scan(pair.system.text).vocabulary) and not pair.news
    counted = any(value.kind is Kind.COUNT for value in survey.said_in(1))
    miscounts = bool(pair.bookings) and not counted and not words_in([pair.system]).isdisjoint({*UNITS, "ticket"})
    return bool(pair.system.acts) and not (vague or unsure or denies or miscounts)
