"""What a corpus needs for each part of the agent task, and what can be done with one that lacks some of it."""

from collections.abc import Collection

from reparley.dialogue.corpus import Corpus
from reparley.errors import InputError
from reparley.metrics.agent import has_goal

GOALS, ACTS, STATES, DATABASE = "user goals", "acts of the system's", "dialogue states", "database"
NEEDS = {
    "user": {GOALS, ACTS, STATES},
    "agent": {STATES, DATABASE},
    "sentence": set(),
    "session": set(),
    "reinforce": {GOALS, DATABASE},
}
_WHERE = "A database is a db/ folder beside the dialogues; with --shots it is kept only by --ontology."


def lacking(corpus: Corpus, kept: bool) -> list[str]:
    """A model may have `kept` a database of its own."""
    lacks = dict.fromkeys([GOALS, ACTS, STATES], True) | {DATABASE: not (corpus.database or kept)}
    for dialogue in corpus:
        lacks[GOALS] &= not has_goal(dialogue)
        lacks[ACTS] &= not any(turn.acts for turn in dialogue.turns if turn.speaker == "system")
        lacks[STATES] &= not any(state.values for turn in dialogue.turns for state in turn.states)
        if not (lacks[GOALS] or lacks[ACTS] or lacks[STATES]):
            break
    return [what for what, absent in lacks.items() if absent]


def require_for_stages(corpus: Corpus, stages: Collection[str], kept: bool) -> None:
    lacks = lacking(corpus, kept)
    if not (barred := [stage for stage in stages if NEEDS[stage].intersection(lacks)]):
        return
    possible = [stage for stage in NEEDS if NEEDS[stage].isdisjoint(lacks) and stage != "reinforce"]
    if "agent" in possible:
        rest = "which is enough for `predict` and `chat`"
    else:
        rest = "and `reparley augment` works on them" if STATES in lacks else "and `reparley train state` a tracker"
    problem = (
        f"{_none_of(lacks)}, so these stages cannot be trained: {', '.join(barred)}. "
        f"--stages {','.join(possible)} trains the others, {rest}."
    )
    raise InputError(corpus.name, f"{problem} {_WHERE}" if DATABASE in lacks else problem)


def require_goals(corpus: Corpus, kept: bool = False) -> None:
    """For a corpus that success is to be measured on."""
    if lacks := [what for what in lacking(corpus, kept) if what in (GOALS, DATABASE)]:
        problem = (
            f"{_none_of(lacks)}, so no dialogue can be simulated or judged a success. "
            "`reparley predict` and `reparley score agent` still give the BLEU of an agent's responses."
        )
        raise InputError(corpus.name, f"{problem} {_WHERE}" if DATABASE in lacks else problem)


def _none_of(lacks: Collection[str]) -> str:
    return f"these dialogues have no {' and no '.join(lacks)}"
