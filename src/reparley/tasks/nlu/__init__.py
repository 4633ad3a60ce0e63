"""Language understanding: the intent of each of the user's utterances, and the spans of its slots."""

from collections.abc import Collection, Mapping
from typing import Any

from msgspec.structs import replace

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue, Turn
from reparley.dialogue.states import is_exact
from reparley.formats.table.columns import NAME as TABLE
from reparley.formats.wire import note
from reparley.metrics.nlu import NluScorer, intent_of, meaning
from reparley.tasks.base import Task


class NluTask(Task):
    name = "nlu"
    needs = "intents or slot spans on the user's turns"
    features = ("spans", "spans, acts and states")
    topic = "intent"
    models = {"joint": "reparley.tasks.nlu.model:JointModel"}

    def is_labelled(self, dialogue: Dialogue) -> bool:
        return any(any(meaning(turn)) for turn in dialogue.turns if turn.speaker == "user")

    def blind(self, dialogue: Dialogue) -> Dialogue:
        """Only SGD's dialogues keep their services, which its benchmark gives."""
        turns = tuple(_bare(turn) if turn.speaker == "user" else turn for turn in dialogue.turns)
        return replace(dialogue, turns=turns, domains=dialogue.domains if is_exact(turns) else (), goal=None)

    def topics(self, dialogue: Dialogue) -> set[str]:
        return {intent_of(turn) for turn in dialogue.turns if turn.speaker == "user"}

    def scorer(self, gold: Corpus, domains: Collection[str] = ()) -> NluScorer:
        return NluScorer(gold, domains)

    def definition(self, scores: Mapping[str, Any]) -> str:
        return (
            "Intent accuracy is over utterances. Slot F1 is micro-averaged over spans, as in CoNLL: "
            "a span is right if its slot and both its ends are."
        )

    def key(self, dialogue: Dialogue) -> str:
        """A lone utterance goes by its text: most files only number them, and Rasa's sort them by intent."""
        return "".join(dialogue.turns[0].text.split()) if len(dialogue.turns) == 1 else dialogue.id

    def kind(self, dialogue: Dialogue) -> str:
        return intent_of(dialogue.turns[0]) if len(dialogue.turns) == 1 else ""


def _bare(turn: Turn) -> Turn:
    """A table's row stays with its turn, so that the other columns are written back."""
    cells = note(turn.extra, TABLE)
    return Turn("user", turn.text, extra=cells and {TABLE: cells})


TASK = NluTask()
