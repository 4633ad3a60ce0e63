"""Retells a piece with the values that it carries over in its new place, and with entities that fit them."""

from collections.abc import Mapping
from datetime import date
from random import Random

from msgspec.structs import replace

from reparley.dialogue.faults import same_value
from reparley.dialogue.identity import identify
from reparley.dialogue.kinds import Kind
from reparley.dialogue.lexicon import word_set
from reparley.dialogue.model import Dialogue, Goal, Turn
from reparley.dialogue.revision import Revision, revise
from reparley.dialogue.states import Key
from reparley.guard.values import reject_values
from reparley.methods.borrowing.excerpt import Excerpt
from reparley.methods.mix.piece import Piece
from reparley.methods.values.given import Given
from reparley.methods.values.plan import Plan
from reparley.methods.values.results import Replacements
from reparley.methods.values.value import Choice, Value

_PARTY = word_set("friends family kids children")
"""Words that fit only some sizes of party."""


def retell(piece: Piece, goal: Goal | None, values: Mapping[Key, str], rng: Random) -> Dialogue | None:
    """The piece's turns and goal with these values in its carried slots; None if that cannot be done right."""
    old, name = {key: carry.value for key, carry in (piece.carried or {}).items()}, piece.catalogue.proper_name
    if all(same_value(name(values[key]), name(old[key])) for key in old):
        return Dialogue("", _respelt(piece.turns, old, values), goal=goal)
    own = [replace(turn, states=tuple(s for s in turn.states if s.domain in piece.domains)) for turn in piece.turns]
    excerpt = Excerpt(piece.script, own, old, piece.catalogue, goal)
    pins: dict[Value, str] = {}
    for key, new in values.items():
        if (value := excerpt.value(key)) is None or pins.setdefault(value, name(new)) != name(new):
            return None
    if not (revision := _Pinned(excerpt).draw_with(pins, rng)):
        return None
    retold = revise(excerpt.dialogue, revision)[0]
    now = {(act.domain, act.slot): (act.canonical or act.values)[0] for act in retold.turns[0].acts}
    if not all(same_value(name(now[key]), name(new)) for key, new in values.items()):
        return None
    if reject_values(excerpt.survey.source, retold, piece.catalogue.inventory):
        return None
    turns = []
    for before, after in zip(piece.turns, retold.turns[1:], strict=True):
        states = {state.domain: state for state in (*before.states, *after.states)}
        turns.append(replace(after, states=tuple(states.values())))
    return replace(retold, turns=_respelt(tuple(turns), now, values))


def _respelt(turns: tuple[Turn, ...], spelt: Mapping[Key, str], values: Mapping[Key, str]) -> tuple[Turn, ...]:
    """The turns with carried values in their states as the states that they come from spell them."""

    def forms(key: Key, held: tuple[str, ...]) -> tuple[str, ...]:
        return (values[key],) if key in spelt and same_value(held[0], spelt[key]) else held

    return tuple(
        replace(
            turn,
            states=tuple(
                replace(
                    state, values={slot: forms((state.domain, slot), held) for slot, held in state.values.items()}
                )
                for state in turn.states
            ),
        )
        for turn in turns
    )


class _Pinned(Plan):
    """A plan in which some values are decided beforehand, and no others change unless they have to."""

    def __init__(self, excerpt: Excerpt) -> None:
        super().__init__(excerpt.survey, excerpt.catalogue.tables, Given({}), (), 0)
        self._in_rows = {value for entity in self._entities for value in entity.links.values()}
        self._in_rows.update(*(lookups.values for lookups in self.lookups))
        self._needs_rows = self._lacks_rows = False

    def draw_with(self, pins: dict[Value, str], rng: Random) -> Revision:
        start = self._start
        if not all(start.bind(value, new) for value, new in (self._other_dates(pins) | pins).items()):
            return Revision()
        if any(start.moved(fact) and not start.moved(name) for name, fact in self.loose.tied()):
            return Revision()  # with no row to go by, an entity would be put in another place
        if any(start.moved(value) for value in self.survey.of_kind(Kind.COUNT)) and self.survey.spare & _PARTY:
            return Revision()
        self._needs_rows = any(map(start.moved, self._in_rows))
        start.hold(v for v in self.survey.values.values() if not (self._needs_rows and v in self._in_rows))
        revision = self.draw(rng)
        return Revision() if self._lacks_rows else revision

    def _other_dates(self, pins: dict[Value, str]) -> dict[Value, str]:
        """Dates move together, so that a stay keeps its length."""
        dates = {v: v.identity for v in self.survey.of_kind(Kind.DATE) if isinstance(v.identity, date)}
        for value, old in dates.items():
            if value in pins and isinstance(new := identify(Kind.DATE, pins[value]), date):
                return {
                    other: str(day + (new - old)) for other, day in dates.items() if day > old and not other.kept
                }
        return {}

    def _choose_results(
        self, choice: Choice, generated: bool, rng: Random
    ) -> tuple[Choice, dict[str, Replacements]]:
        choice, replacements = super()._choose_results(choice, generated, rng)
        self._lacks_rows = self._needs_rows and bool(self.results) and not replacements
        return choice, replacements
