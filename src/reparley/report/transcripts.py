"""Simulated dialogues and their scores, as lines of plain text."""

from collections.abc import Iterator
from textwrap import wrap

from reparley.dialogue.model import Dialogue, Target, Turn
from reparley.formats.wire import note
from reparley.metrics.success import CONSTANT, UNCHECKED
from reparley.report.results import Scores
from reparley.report.tables import Table
from reparley.report.text import counted
from reparley.report.wording import PERCENT, measure

_WIDTH = 110
_COLUMNS = ("lenient_inform", "lenient_success", "strict_inform", "strict_success")
_ROWS = {
    "": "agent",
    "constant_": "constant response",
    "frozen_": "agent, frozen user",
    "frozen_constant_": "constant response, frozen user",
}


def transcript_lines(dialogue: Dialogue) -> Iterator[str]:
    """What the agent wrote as a placeholder stands in brackets."""
    verdicts = (f"{rules}: {_verdict(dialogue, rules)}" for rules in ("lenient", "strict"))
    yield f"{dialogue.id} ({', '.join(verdicts)})"
    yield from (f"  goal   {_wanted(target)}" for target in (dialogue.goal.targets if dialogue.goal else ()))
    for turn in dialogue.turns:
        yield f"  user   {turn.text}" if turn.speaker == "user" else f"  agent  {_bracketed(turn)}"
    yield ""


def simulation_lines(scores: Scores) -> Iterator[str]:
    rows = [
        [name, *(PERCENT.score(scores[prefix + column]) for column in _COLUMNS)]
        for prefix, name in _ROWS.items()
        if prefix + _COLUMNS[0] in scores
    ]
    yield from Table(["", *map(measure, _COLUMNS)], rows).lines()
    yield ""
    notes = [
        f"In percent, of {counted(scores['dialogues'], 'dialogue')} with a mean of {scores['turns']:.1f} turns of "
        f"the user's and {scores['placeholders']:.1f} placeholders in a response.",
        f"The constant response is {CONSTANT!r}, with the agent's own states.",
        *["The user is frozen: it has not learnt along with the agent."] * (len(rows) == 2),
        *(
            f"The {name} score is {scores[f'{name}_score']:.3f} ({sense} is better)."
            for name, sense in (("sentence", "lower"), ("session", "higher"))
            if f"{name}_score" in scores
        ),
    ]
    if domains := scores.get("unchecked"):
        notes.append(UNCHECKED.format(" or ".join(domains)))
    yield from wrap(" ".join(notes), _WIDTH)


def _verdict(dialogue: Dialogue, rules: str) -> str:
    if note(dialogue.extra, f"{rules}_success"):
        return "success"
    return "a request is unanswered" if note(dialogue.extra, f"{rules}_inform") else "no fitting offer"


def _wanted(target: Target) -> str:
    values = ", ".join(f"{slot}={value}" for slot, value in target.values.items())
    return f"{target.domain}: {values}" + (f"; ask for {', '.join(target.requested)}" if target.requested else "")


def _bracketed(turn: Turn) -> str:
    text = turn.text
    for span in reversed(turn.spans):
        text = f"{text[: span.start]}[{text[span.start : span.end]}]{text[span.end :]}"
    return text
