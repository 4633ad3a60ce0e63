"""An end-to-end agent: from what the user says to the state, the database's answer, an act and a response."""

from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue, Turn
from reparley.dialogue.placeholders import delexicalise
from reparley.errors import ReparleyError, unknown
from reparley.formats.multiwoz import predictions
from reparley.metrics.agent import HEADLINES, AgentScorer
from reparley.metrics.success import CONSTANT, UNCHECKED
from reparley.tasks.agent.checks import require_goals
from reparley.tasks.agent.outside import as_multiwoz
from reparley.tasks.base import Aids, Task

if TYPE_CHECKING:
    from reparley.tasks.trained import Trained

HEARD = "heard"
"""In the `extra` of a blinded turn of the system's: its response, which an agent reads after giving its own."""


class AgentTask(Task):
    name = "agent"
    needs = "responses of the system's"
    features = ("states", "spans, acts and states", "system turns")
    compared = {"stages": "user,agent,reinforce"}
    submission = "multiwoz"
    takes = ("booked",)
    models = {"t5": "reparley.tasks.agent.model:AgentModel"}

    def __init__(self, metric: str = "") -> None:
        self._metric = metric

    def is_labelled(self, dialogue: Dialogue) -> bool:
        return any(turn.text for turn in dialogue.turns if turn.speaker == "system")

    def blind(self, dialogue: Dialogue) -> Dialogue:
        turns = (
            Turn("user", turn.text) if turn.speaker == "user" else Turn("system", "", extra=_heard(turn))
            for turn in dialogue.turns
            if turn.speaker != "instructions"
        )
        return Dialogue(dialogue.id, tuple(turns))

    def as_predictions(self, corpus: Corpus) -> Corpus:
        return predictions.as_predictions(corpus)

    def key(self, dialogue: Dialogue) -> str:
        return predictions.key(dialogue.id)

    def topics(self, dialogue: Dialogue) -> set[str]:
        return {target.domain for target in dialogue.goal.targets} if dialogue.goal else set()

    def scorer(self, gold: Corpus, domains: Collection[str] = ()) -> AgentScorer:
        if self._metric not in ("", "session_score"):
            require_goals(gold)
        return AgentScorer(gold, domains, metric=self._metric or "success")

    def aided_scorer(self, gold: Corpus, domains: Collection[str], aids: Aids) -> AgentScorer:
        return AgentScorer(gold, domains, booked=aids.booked)

    def measured_by(self, measure: str) -> "AgentTask":
        if measure not in HEADLINES:
            raise ReparleyError(unknown("measure", measure, HEADLINES))
        return AgentTask(measure)

    def for_comparing(self) -> "AgentTask":
        return AgentTask(self._metric or HEADLINES[0])

    def as_test(self, corpus: Corpus) -> Corpus:
        return as_multiwoz(corpus)

    def examined(self, model: "Trained", corpus: Corpus) -> Iterable[Dialogue]:
        from reparley.tasks.agent.examining import examined

        return examined(model, corpus, self._metric)

    def definition(self, scores: Mapping[str, Any]) -> str:
        text = (
            "BLEU is sacreBLEU's, against the gold responses delexicalised by their own spans. Those are not the "
            "standard references, so it cannot be compared with published figures."
        )
        if scores and "inform" not in scores:
            return f"Inform and Success need user goals and a database, and the gold dialogues lack either. {text}"
        flags = (
            "the given file" if scores.get("booked") == "file" else "the corpus, not from the evaluation (--booked)"
        )
        text = (
            f"Inform and Success are the standard MultiWOZ evaluation's, with booking flags from {flags}. The "
            f"constant scores are for the same states, with {CONSTANT!r} as every response. {text} Combined is "
            "the mean of Inform and Success, plus BLEU."
        )
        if count := scores.get("unanswered"):
            text += f" Turns at the end of a dialogue that have no prediction: {count:,}."
        if domains := scores.get("unchecked"):
            text += f" {UNCHECKED.format(' or '.join(domains))}"
        if "lenient_success" in scores or not scores:
            text += (
                " Lenient and strict scores are of dialogues with a simulated user. The sentence score is a loss "
                "in nats, so lower is better; a table in percent shows a hundred times that."
            )
        return text


def _heard(turn: Turn) -> dict[str, str]:
    return {HEARD: delexicalise(turn).text}


TASK = AgentTask()
