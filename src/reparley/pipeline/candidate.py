"""Makes one candidate from the proposals of several methods, with the guard on each step."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from reparley.dialogue.articles import with_articles
from reparley.dialogue.edit import Edit, EditConflictError, edit_turn, move
from reparley.dialogue.inventory import Inventory
from reparley.dialogue.model import Dialogue
from reparley.dialogue.revision import revise
from reparley.dialogue.source import Source
from reparley.guard.values import reject_values
from reparley.guard.wording import reject_wording
from reparley.methods.base import Draw, Method


class Candidate(NamedTuple):
    """A dialogue that the guard accepted. With no methods, it is the source itself."""

    dialogue: Dialogue
    methods: tuple[str, ...]
    """Those that changed something."""
    noisy_turns: int = 0


class Rejection(NamedTuple):
    """Why the guard refused a candidate, and whose step it refused."""

    reason: str
    method: str


def make_candidate(
    source: Source, steps: Sequence[tuple[Method, Draw]], inventory: Inventory, rng: Random
) -> Candidate | Rejection:
    """Replace values first, then reword. Each turn is reworded by the first method that offers to."""
    dialogue = source.dialogue
    used: list[str] = []
    made: dict[int, list[Edit]] = {}
    reworded: set[int] = set()
    noisy = 0
    for method, draw in sorted(steps, key=lambda step: not step[0].relabels):
        revision = draw(rng)
        if not revision.edits or (method.relabels and used):
            continue
        try:
            if method.relabels:
                revised, made = revise(dialogue, revision)
                outcome = reject_values(source, revised, inventory) or revised
            else:
                edits = {
                    at: rebased
                    for at, new in revision.edits.items()
                    if at not in reworded and (rebased := _rebase(new, made[at]) if at in made else new)
                }
                outcome = _reword(source, dialogue, edits, inventory)
                reworded.update(edits)
                noisy += len(edits) if method.noise else 0
        except EditConflictError:
            outcome = "edits conflict"
        if isinstance(outcome, str):
            return Rejection(outcome, method.name)
        if outcome.turns != dialogue.turns:
            dialogue = outcome
            used.append(method.name)
    return Candidate(dialogue, tuple(used), noisy)


def _rebase(edits: list[Edit], earlier: list[Edit]) -> list[Edit]:
    """Edits to the source's text, in the offsets that earlier edits left, less those that they overtook."""
    clear = (e for e in edits if not any(e.start < done.end and done.start < e.end for done in earlier))
    return [Edit(*move(start, end, earlier), text) for start, end, text in clear]


def _reword(
    source: Source, dialogue: Dialogue, edits: dict[int, list[Edit]], inventory: Inventory
) -> Dialogue | str:
    turns = list(dialogue.turns)
    for at, changes in edits.items():
        if at not in source.wordings:
            return "protected turn"
        before = turns[at]
        turns[at] = edit_turn(before, with_articles(before.text, changes))
        if reason := reject_wording(before, turns[at], source.wordings[at], inventory.value_words):
            return reason
    return replace(dialogue, turns=tuple(turns))
