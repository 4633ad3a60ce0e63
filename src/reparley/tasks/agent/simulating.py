"""`simulate`: dialogues between an agent and a simulated user, and how they went."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from typing import Any

from reparley.backends.progress import Progress
from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue
from reparley.dialogue.placeholders import placeholders
from reparley.errors import ReparleyError
from reparley.formats.wire import noted
from reparley.metrics.agent import goals_of, has_goal, means_of, tally_of
from reparley.metrics.success import unchecked
from reparley.metrics.tally import Tally
from reparley.pipeline.inputs import CorpusLike, as_corpus
from reparley.tasks.agent.checks import require_goals
from reparley.tasks.agent.outside import as_multiwoz
from reparley.tasks.splits import part
from reparley.tasks.trained import Trained, loaded


@dataclass(frozen=True)
class Simulation:
    """What `simulate` gives."""

    scores: dict[str, Any]
    dialogues: Corpus
    """With real values under spans. Each one's `extra` has its own scores."""


def simulate(
    model: Trained | str | PathLike[str],
    goals: CorpusLike | None = None,
    *,
    split: str | None = None,
    count: int | None = None,
    judges: Trained | str | PathLike[str] | None = None,
    settings: Mapping[str, object] | None = None,
    progress: Progress | None = None,
) -> Simulation:
    """Let an agent serve a simulated user, once for each goal.

    Args:
        goals: Dialogues that have goals. Left out, they are the hundred that the frozen simulator keeps: of its
            development set if it had one, and else of its training set.
        split: The part of `goals` to take, as for `predict`.
        count: Only the first so many goals.
        judges: Another model, whose simulator is the frozen one, and whose scorers are used.
        settings: Changes to how a saved model is run, as for `load`.
    """
    if count is not None and count < 1:
        raise ReparleyError(f"`count` must be at least 1, not {count}")
    if split is not None and goals is None:
        raise ReparleyError("--split takes a part of --goals, and none are given")
    corpus = Corpus.of(()) if goals is None else as_multiwoz(part(as_corpus(goals), split))
    trained = loaded(model, settings)

    from reparley.tasks.agent.examining import agent_model, simulated  # It needs the extra, which is there by now.

    network = agent_model(trained)
    others = network if judges is None else agent_model(loaded(judges))
    network.consult(corpus)
    database = network.consulted().database
    if goals is None:
        sources = [Dialogue(str(n), (), goal=goal) for n, goal in enumerate(others.stage("user").labels.goals, 1)]
    else:
        require_goals(corpus, bool(database))
        sources = list(filter(has_goal, corpus))
    sources, total, dialogues = sources[:count], Tally(), list[Dialogue]()
    results = simulated(network, goals_of(sources), others)
    for source, (talk, means) in zip(sources, results, strict=True):
        said = sum(len(placeholders(step.response)) for step in talk.steps)
        own = tally_of(means | {"turns": (len(talk.steps), 1), "placeholders": (said, len(talk.steps))})
        total.update(own)
        dialogues.append(noted(talk.dialogue(source.id), **means_of(own)))
        if progress:
            progress(len(dialogues), len(sources))
    scores: dict[str, Any] = {**means_of(total), "dialogues": len(dialogues)}
    scores |= unchecked((domain for dialogue in dialogues for domain in dialogue.domains), database)
    return Simulation(scores, Corpus.of(dialogues))
