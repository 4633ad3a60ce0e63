"""Dialogue state tracking: what the user wants after each of their turns."""

from collections.abc import Collection

from msgspec.structs import replace

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue, Turn
from reparley.dialogue.states import is_exact
from reparley.metrics.state import StateScorer
from reparley.tasks.base import Task
from reparley.tasks.state.slots import scored_slots


class StateTask(Task):
    name = "state"
    needs = "dialogue states on the user's turns"
    models = {
        "span": "reparley.tasks.state.span.model:SpanTracker",
        "t5": "reparley.tasks.state.t5:T5Tracker",
        "trade": "reparley.tasks.state.trade:Trade",
    }

    def is_labelled(self, dialogue: Dialogue) -> bool:
        return any(state.values for turn in dialogue.turns for state in turn.states)

    def blind(self, dialogue: Dialogue) -> Dialogue:
        """The system knows its own acts and spans. Its calls, the goal and MultiWOZ's domains would tell the state.

        SGD's dialogues keep their services, which its benchmark gives: two services may sound just alike.
        """
        turns = [
            Turn("user", turn.text) if turn.speaker == "user" else replace(turn, states=(), calls=())
            for turn in dialogue.turns
        ]
        domains = dialogue.domains if is_exact(turns) else ()
        return Dialogue(dialogue.id, tuple(turns), domains)

    def scorer(self, gold: Corpus, domains: Collection[str] = ()) -> StateScorer:
        return StateScorer(*scored_slots(gold, domains))


TASK = StateTask()
