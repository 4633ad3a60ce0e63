"""Dialogue state tracking: what the user wants after each of their turns."""

from collections.abc import Collection

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue, Turn
from reparley.dialogue.states import is_exact
from reparley.formats.multiwoz.booking import resolve_afresh
from reparley.formats.multiwoz.names import DOMAINS
from reparley.formats.sgd.adopt import is_foreign
from reparley.formats.wire import note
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

        So would what a format keeps with a system's turn, and the domains that reading gave to `Booking` acts.
        SGD's dialogues keep their services, which its benchmark gives: two services may sound just alike.
        """
        turns = resolve_afresh(
            Turn("user", t.text) if t.speaker == "user" else Turn(t.speaker, t.text, t.spans, t.acts)
            for t in dialogue.turns
        )
        if set(dialogue.domains).isdisjoint(DOMAINS):
            given = is_exact(turns) or not is_foreign(dialogue)
        else:  # MultiWOZ numbers its turns in SGD's layout; another corpus may have a "hotel" too
            given = is_exact(turns) and not note(dialogue.extra, "turn_id")
        return Dialogue(dialogue.id, turns, dialogue.domains if given else ())

    def scorer(self, gold: Corpus, domains: Collection[str] = ()) -> StateScorer:
        return StateScorer(*scored_slots(gold, domains))


TASK = StateTask()
