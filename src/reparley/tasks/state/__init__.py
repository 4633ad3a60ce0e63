"""Dialogue state tracking: what the user wants after each of their turns."""

from collections.abc import Collection, Mapping
from typing import Any

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue
from reparley.metrics.state import StateScorer, topics
from reparley.tasks.base import Task
from reparley.tasks.state.blinding import blind
from reparley.tasks.state.slots import scored_slots


class StateTask(Task):
    name = "state"
    needs = "dialogue states on the user's turns"
    features = ("states", "spans, acts and states")
    models = {
        "span": "reparley.tasks.state.span.model:SpanTracker",
        "t5": "reparley.tasks.state.t5:T5Tracker",
        "trade": "reparley.tasks.state.trade:Trade",
    }

    def is_labelled(self, dialogue: Dialogue) -> bool:
        return any(state.values for turn in dialogue.turns for state in turn.states)

    def blind(self, dialogue: Dialogue) -> Dialogue:
        return blind(dialogue)

    def topics(self, dialogue: Dialogue) -> set[str]:
        return topics(dialogue)

    def scorer(self, gold: Corpus, domains: Collection[str] = ()) -> StateScorer:
        return StateScorer(*scored_slots(gold, domains))

    def definition(self, scores: Mapping[str, Any]) -> str:
        return (
            "As TRADE defines them: means over the user's turns, of the whole state in all scored domains. "
            "A value is right if it is exactly one of the gold value's forms; there is no fuzzy matching. "
            f"Slot accuracy is over {round(scores.get('slot_count', 0)) or 'all scored'} slots."
        )


TASK = StateTask()
