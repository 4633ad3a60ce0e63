"""What all trackers share: they go through a dialogue turn by turn, from the state that they predicted."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from reparley.backends.batching import in_step
from reparley.dialogue.model import Dialogue, State
from reparley.dialogue.states import Belief, Changes, beliefs, changed
from reparley.formats.multiwoz import names
from reparley.tasks.state.blinding import blind
from reparley.training.learner import Example, S
from reparley.training.model import L, Model


class Position(NamedTuple):
    """A user turn, and the state before it."""

    dialogue: Dialogue
    at: int
    previous: Belief


def positions(dialogues: Iterable[Dialogue]) -> Iterator[tuple[Position, Belief]]:
    """Every user turn, with the true state after it. But for the user's labels, it is seen as in prediction."""
    for labelled in dialogues:
        seen = blind(labelled)
        turns = [
            own if own.speaker == "user" else turn for own, turn in zip(labelled.turns, seen.turns, strict=True)
        ]
        dialogue = replace(seen, turns=tuple(turns))
        previous: Belief = {}
        for at, belief in beliefs(dialogue.turns):
            yield Position(dialogue, at, previous), belief
            previous = belief


class Tracker(Model[S, L, Example]):
    """A model of the `state` task."""

    def advance(self, positions: Sequence[Position]) -> list[Changes]:
        """What each of these turns changes."""
        raise NotImplementedError

    def predict(self, dialogues: Sequence[Dialogue]) -> list[Dialogue]:
        """The first turns of all dialogues are one batch, then the second turns, and so on."""
        turns = [list(dialogue.turns) for dialogue in dialogues]
        spoken = [[at for at, turn in enumerate(some) if turn.speaker == "user"] for some in turns]
        held: list[Belief] = [{} for _ in dialogues]
        for places in in_step(spoken):
            going = {n: Position(dialogues[n], at, held[n]) for n, at in places.items()}
            for (n, position), changes in zip(going.items(), self.advance(list(going.values())), strict=True):
                held[n] = changed(position.previous, _possible(changes, position.dialogue))
                turns[n][position.at] = replace(turns[n][position.at], states=_states(held[n], position))
        return [replace(dialogue, turns=tuple(new)) for dialogue, new in zip(dialogues, turns, strict=True)]


def _possible(changes: Changes, dialogue: Dialogue) -> Changes:
    """Only those in the dialogue's services, if it has any. MultiWOZ's "none" means what it would in a file."""
    return {
        (domain, slot): names.read_forms(forms) if domain in names.DOMAINS else forms
        for (domain, slot), forms in changes.items()
        if domain in dialogue.domains or not dialogue.domains
    }


def _states(belief: Belief, position: Position) -> tuple[State, ...]:
    """SGD's scorer wants a state for each service. A domain that has just lost its last value needs one too."""
    domains = sorted({*position.dialogue.domains, *(domain for domain, _ in (*belief, *position.previous))})
    return tuple(State(d, {slot: belief[of, slot] for of, slot in sorted(belief) if of == d}) for d in domains)
