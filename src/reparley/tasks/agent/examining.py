"""The measures of simulated dialogues, and of their language."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from reparley.backends.batching import chunks
from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue, Goal
from reparley.errors import ReparleyError
from reparley.formats.wire import noted
from reparley.metrics.agent import MEANS, Means, goals_of, has_goal
from reparley.metrics.success import informed, succeeded
from reparley.tasks.agent import TASK
from reparley.tasks.agent.interaction import Talk, interact
from reparley.tasks.agent.model import AgentModel
from reparley.tasks.agent.scorers import utterances
from reparley.tasks.trained import Trained
from reparley.training.hardware import predicting

RULES = ("lenient", "strict")
_AT_ONCE = 500
"""Dialogues."""


class Simulated(NamedTuple):
    talk: Talk
    means: Means


def agent_model(trained: Trained) -> AgentModel:
    if not isinstance(trained.network, AgentModel):
        raise ReparleyError(f"this is a {trained.card.task} model, and dialogues are simulated with an agent")
    return trained.network


def simulated(model: AgentModel, goals: Sequence[Goal], judges: AgentModel) -> Iterator[Simulated]:
    """Dialogues with the user that the agent learnt with, and again with the frozen one, if that is another.

    The frozen user and the scorers are those of `judges`.
    """
    agent, frozen = model.agent, judges.stage("user")
    own = getattr(model.stages.get("reinforce"), "partner", None) or model.stages.get("user", frozen)
    for number, some in enumerate(chunks(goals, _AT_ONCE)):
        with predicting(model.settings):
            talks = interact(own, agent, some)
            others = talks if own is frozen else interact(frozen, agent, some)
            judged = talks[: max(0, model.settings.judged - number * _AT_ONCE)]
            language = _language(judges, [talk.dialogue("") for talk in judged])
        for at, (talk, other) in enumerate(zip(talks, others, strict=True)):
            means = _verdicts(talk) | _verdicts(talk, "constant_", constant=True)
            if own is not frozen:
                means |= _verdicts(other, "frozen_") | _verdicts(other, "frozen_constant_", constant=True)
            yield Simulated(talk, means | (language[at] if at < len(language) else {}))


def examined(trained: Trained, corpus: Corpus, measure: str) -> Iterator[Dialogue]:
    """Predictions, each with what came of simulating its goal. Scorers without an agent score the corpus itself."""
    model, dialogues = agent_model(trained), list(corpus)
    if measure == "session_score" and "agent" not in model.stages:
        with predicting(model.settings):
            for dialogue, means in zip(dialogues, _language(model, dialogues), strict=True):
                yield noted(TASK.blind(dialogue), **{MEANS: means})
        return
    model.consult(corpus)
    on_turns_only = measure in ("success", "inform") and "user" not in model.stages
    results = iter(()) if on_turns_only else simulated(model, goals_of(dialogues), model)
    for dialogue, predicted in zip(dialogues, trained.predict(corpus), strict=True):
        result = next(results, None) if has_goal(dialogue) else None
        yield noted(predicted, **{MEANS: result.means}) if result else predicted


def _verdicts(talk: Talk, prefix: str = "", *, constant: bool = False) -> Means:
    return {
        f"{prefix}{rules}_{name}": (verdict(outcomes), 1)
        for rules in RULES
        for outcomes in [talk.outcomes(rules, constant=constant)]
        for name, verdict in (("inform", informed), ("success", succeeded))
    }


def _language(model: AgentModel, dialogues: Sequence[Dialogue]) -> list[Means]:
    """Sums over utterances and over pairs of them, so that the scores are pooled."""
    texts, found = list(map(utterances, dialogues)), [Means() for _ in dialogues]
    scored: dict[str, Sequence[Sequence[object]]] = {
        "sentence": texts,
        "session": [[*pairwise(it)] for it in texts],
    }
    for name, items in scored.items():
        if name in model.stages:
            scores = iter(model.stages[name].score([item for some in items for item in some]))
            for means, some in zip(found, items, strict=True):
                means[f"{name}_score"] = sum(next(scores) for _ in some), len(some)
    return found
