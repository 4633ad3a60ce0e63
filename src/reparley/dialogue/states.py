"""What each turn does to the dialogue state, and how to carry states over to another sequence of turns."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from reparley.dialogue.labels import PSEUDO_SLOTS
from reparley.dialogue.model import State, Turn

Key = tuple[str, str]
"""A domain and one of its slots."""

Changes = dict[Key, tuple[str, ...]]
"""The forms of each slot's new value; none for a slot that is cleared."""

Belief = dict[Key, tuple[str, ...]]
"""The forms of every value that holds after a turn, in all domains. The one that changed last comes last."""


def beliefs(turns: Sequence[Turn]) -> Iterator[tuple[int, Belief]]:
    """The position of each user turn, and the whole state after it."""
    belief: Belief = {}
    for at, (turn, changes) in enumerate(zip(turns, state_changes(turns), strict=True)):
        belief = changed(belief, changes)
        belief |= {(s.domain, slot): forms for s in turn.states for slot, forms in s.values.items() if forms}
        if turn.speaker == "user":
            yield at, belief


def changed(belief: Belief, changes: Changes) -> Belief:
    """A new state, with these changes."""
    kept = {key: forms for key, forms in belief.items() if key not in changes}
    return kept | {key: forms for key, forms in changes.items() if forms}


def state_changes(turns: Sequence[Turn]) -> list[Changes]:
    """By turn, the slots whose value it changes. A further way to say the same value is no change."""
    held: dict[str, Mapping[str, tuple[str, ...]]] = {}
    found = []
    for turn in turns:
        changes: Changes = {}
        for state in turn.states:
            before, held[state.domain] = held.get(state.domain, {}), state.values
            if before != state.values:
                changes |= {(state.domain, slot): () for slot in before if slot not in state.values}
                for slot, forms in state.values.items():
                    if not forms or (forms != (old := before.get(slot, ())) and set(forms).isdisjoint(old)):
                        changes[state.domain, slot] = forms
        found.append(changes)
    return found


def latest_states(turns: Sequence[Turn]) -> dict[str, State]:
    """By domain, the state that holds after these turns."""
    return {state.domain: state for turn in turns for state in turn.states}


def latest_state(turns: Sequence[Turn], domain: str, before: int) -> State | None:
    """The state of one domain that holds before a position, found without reading every turn."""
    earlier = (state for at in reversed(range(before)) for state in reversed(turns[at].states))
    return next((state for state in earlier if state.domain == domain), None)


def is_exact(turns: Sequence[Turn]) -> bool:
    """Whether acts have canonical values. Corpora that give them label everything that a turn says."""
    for turn in turns:
        for act in turn.acts:
            if act.canonical is not None:
                return True
    return False


def told_values(turn: Turn) -> Iterator[tuple[str, Key, str, str]]:
    """The name, slot, spoken form and canonical form of each value in a turn's acts."""
    for act in turn.acts:
        if not act.values or act.slot in PSEUDO_SLOTS:
            continue
        if len(act.values) == 1:  # nearly always, and `zip` is slow to start
            yield act.name, (act.domain, act.slot), act.values[0], (act.canonical or act.values)[0]
        else:
            for form, canonical in zip(act.values, act.canonical or act.values, strict=False):
                yield act.name, (act.domain, act.slot), form, canonical


def asked_slots(turn: Turn) -> set[Key]:
    """Those that a turn's acts request."""
    return {(act.domain, act.slot) for act in turn.acts if act.name == "request"}


def canonical_states(turns: Sequence[Turn]) -> tuple[Turn, ...]:
    """The turns with canonical values in their states, which hold whichever forms the turns before them speak."""
    if not is_exact(turns):
        return tuple(turns)
    meanings: dict[str | tuple[Key, str], str] = {}

    def meaning(key: Key, forms: tuple[str, ...]) -> tuple[str, ...]:
        if len(forms) == 1 and (key, forms[0]) in meanings:
            return (meanings[key, forms[0]],)
        known = [meanings[key, form] for form in forms if (key, form) in meanings]
        return tuple((known or [meanings[form] for form in forms if form in meanings])[:1]) or forms

    done = []
    for turn in turns:
        for _, key, form, canonical in told_values(turn):
            meanings[key, form] = meanings[form] = canonical
        done.append(_with_forms(turn, meaning) if turn.states else turn)
    return tuple(done)


def spoken_states(turns: Sequence[Turn]) -> tuple[Turn, ...]:
    """Undo `canonical_states`: a state lists the forms in which its values have been spoken by then."""
    if not is_exact(turns):
        return tuple(turns)
    of_slot: dict[tuple[Key, str], set[str]] = {}
    anywhere: dict[str, set[str]] = {}

    def spoken(key: Key, forms: tuple[str, ...]) -> tuple[str, ...]:
        if forms and (key, forms[0]) not in of_slot:  # carried over from another slot
            of_slot[key, forms[0]] = set(anywhere.get(forms[0], forms))
        return forms and tuple(sorted(of_slot[key, forms[0]]))

    done = []
    for turn in turns:
        for _, key, form, canonical in told_values(turn):
            of_slot.setdefault((key, canonical), set()).add(form)
            anywhere.setdefault(canonical, set()).add(form)
        done.append(_with_forms(turn, spoken) if turn.states else turn)
    return tuple(done)


def _with_forms(turn: Turn, other: Callable[[Key, tuple[str, ...]], tuple[str, ...]]) -> Turn:
    states = []
    for state in turn.states:
        values = {slot: other((state.domain, slot), forms) for slot, forms in state.values.items()}
        states.append(replace(state, values=values))
    return replace(turn, states=tuple(states))


def with_other_states(turn: Turn, own: Mapping[str, State], latest: Mapping[str, State]) -> Turn:
    """A turn that was taken from elsewhere, with the states of the dialogue that it joins.

    The domains in `own` get those states. Some corpora repeat every domain's state on every turn, and any other
    that the turn lists stays as it is in `latest`.
    """
    states = []
    for state in turn.states:
        if state.domain in own:
            states.append(own[state.domain])
        elif before := latest.get(state.domain):
            states.append(replace(before, intent="", requested=()))
        elif not (state.values or state.bookings or state.intent):
            states.append(state)
    return replace(turn, states=tuple(states))
