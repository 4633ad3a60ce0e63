"""Finds what a user could have added to a turn, and carries it through the rest of the dialogue."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from reparley.dialogue.edit import Edit, edit_turn, touches_span
from reparley.dialogue.inventory import Inventory
from reparley.dialogue.kinds import Kind
from reparley.dialogue.mentions import find_mentions
from reparley.dialogue.model import DONTCARE, Call, Turn
from reparley.dialogue.scene import scenes
from reparley.dialogue.spoken.numbers import say_number
from reparley.dialogue.states import Key, told_values
from reparley.methods.volunteer.hints import is_hinted, is_placeholder, is_pointed_past

_TELLING = frozenset({"inform", "inform_intent", "affirm_intent", "request_alts"})
_BESIDE = frozenset({"select", "negate"})
"""A turn can take a wish if it has one of the first acts, and none but those and these."""
_MOST_TURNS = 32
"""Of a dialogue that may take a wish. Each wish is followed to the dialogue's end."""
_PARTY_SIZES = "1 2 3 4".split()


class Wish(NamedTuple):
    """A value that could hold from the user's turn `at` up to the turn that sets its slot, or to the end."""

    at: int
    until: int
    key: Key
    values: Sequence[str]
    """Canonical. There are several if the results merely repeat a default that nobody speaks of."""
    intents: Collection[str]
    """Those that take the slot."""


def find_wishes(turns: Sequence[Turn], open_turns: Collection[int], inventory: Inventory) -> list[list[Wish]]:
    """For each optional slot that goes unsaid, the ways in which it could have been said."""
    found: dict[Key, list[Wish]] = {}
    for at in [at for at in open_turns if _can_tell(turns, at)][:_MOST_TURNS]:
        for state in turns[at].states:
            intents = inventory.schema[state.domain].intents if state.domain in inventory.schema else {}
            for slot, default in intents.get(state.intent, {}).items():
                if default is None or slot in state.values:
                    continue
                key, takers = (state.domain, slot), [name for name, slots in intents.items() if slot in slots]
                until = next((n for n in range(at, len(turns)) if _sets(turns[n], key)), len(turns))
                if is_pointed_past(turns[at:], key, inventory):
                    continue
                for values in _values(turns, range(at, until), key, default, inventory):
                    found.setdefault(key, []).append(Wish(at, until, key, values, takers))
    return list(found.values())


def _can_tell(turns: Sequence[Turn], at: int) -> bool:
    """Whether the user is saying what they want, in one domain, and the system has yet to act on it."""
    names, reply = {act.name for act in turns[at].acts}, turns[at + 1] if at + 1 < len(turns) else None
    if not (reply and names & _TELLING and names <= _TELLING | _BESIDE and len(turns[at].states) == 1):
        return False
    return bool(reply.calls) or all(act.name in ("request", "confirm") for act in reply.acts)


def _sets(turn: Turn, key: Key) -> bool:
    return any(state.domain == key[0] and key[1] in state.values for state in turn.states)


def _values(
    turns: Sequence[Turn], scope: range, key: Key, default: str, inventory: Inventory
) -> Iterator[Sequence[str]]:
    (domain, slot), kind = key, inventory.kind(*key)
    acts = [(turns[n].speaker, act) for n in scope for act in turns[n].acts if (act.domain, act.slot) == key]
    hinted = is_hinted(turns[: scope.stop], key, inventory)
    calls = [call for n in scope for call in turns[n].calls if call.domain == domain]
    # With no search between them, "any day" and a later "on Monday" are a contradiction and no change of mind.
    unsaid = default == DONTCARE and calls and not (acts or hinted or _is_settled(turns, scope.start, key))
    if unsaid and kind is not Kind.FLAG:
        yield [DONTCARE]
    if any(act.name in ("request", "inform") for _, act in acts):
        return  # nobody asks for what is settled
    if not all(call.results for call in calls):
        return
    offered = [row for scene in scenes(turns[scope.start : scope.stop]) for row in scene.offered.get(domain, ())]
    cells = {row[slot] for row in offered if isinstance(row.get(slot), str)}
    cells |= {value for n in scope for _, told, _, value in told_values(turns[n]) if told == key}
    if len(cells) == 1 and all(slot in row for row in offered):
        (cell,) = cells
        if not is_placeholder(slot, cell) and (acts or not hinted):
            yield _PARTY_SIZES if kind is Kind.COUNT and cell == "1" and not acts else [cell]


def _is_settled(turns: Sequence[Turn], at: int, key: Key) -> bool:
    """Whether the user has heard this of an offer, and does not turn it down: the artist of the chosen song."""
    heard = any(told == key for turn in turns[:at] for _, told, _, _ in told_values(turn))
    return heard and all(act.name != "request_alts" for act in turns[at].acts)


def grant(wish: Wish, turn: Turn, turns: Sequence[Turn]) -> list[Turn] | None:
    """The turns with `turn`, whose last act is the wish, in its place. None if a count of results cannot follow."""
    (domain, slot), done = wish.key, list(turns)
    (value,), done[wish.at] = turn.acts[-1].canonical or (), turn
    for at in range(wish.at, wish.until):
        states = [
            replace(s, values=s.values | {slot: (value,)}) if s.domain == domain else s for s in done[at].states
        ]
        done[at] = replace(done[at], states=tuple(states))
        if value != DONTCARE and done[at].calls:
            calls = tuple(
                _narrowed(call, wish, value) if call.domain == domain else call for call in done[at].calls
            )
            if not (counted := _recounted(done[at], calls)):
                return None
            done[at] = counted
    return done


def _narrowed(call: Call, wish: Wish, value: str) -> Call:
    slot, rows = wish.key[1], call.results or ()
    if len(wish.values) > 1:
        rows = tuple(row | {slot: value} for row in rows)
    if call.name not in wish.intents:
        return replace(call, results=rows)
    arguments = dict(sorted((call.arguments | {slot: value}).items()))
    return replace(call, arguments=arguments, results=tuple(row for row in rows if row.get(slot) == value))


def _recounted(turn: Turn, calls: tuple[Call, ...]) -> Turn | None:
    """The system's turn with other calls, and with the number of their results if it tells that."""
    old, new = (sum(len(call.results or ()) for call in some) for some in (turn.calls, calls))
    turn = replace(turn, calls=calls)
    if old == new:
        return turn
    counts = [act for act in turn.acts if act.name == "inform_count"]
    mentions = [m for m in find_mentions(turn.text, str(old)) if not touches_span(turn, m[0], m[0] + 1)]
    if new < 2 or len(mentions) != len(counts) or len(counts) > 1:  # "1 restaurants" would not agree
        return None
    if any(str(old) in (act.canonical or ()) for act in turn.acts if act not in counts):
        return None  # the number may be that of the bedrooms
    acts = [replace(act, values=(str(new),), canonical=(str(new),)) if act in counts else act for act in turn.acts]
    edits = [Edit(start, end, say_number(float(new), turn.text[start:end])) for start, end in mentions]
    return replace(edit_turn(turn, edits), acts=tuple(acts))
