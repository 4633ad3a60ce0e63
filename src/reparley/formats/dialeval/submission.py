"""DialEval's submissions: a dialogue's id and its predicted distributions, with no text.

The official entries are `quality` and `nugget`. Turns' ratings on other criteria go under `turn_ratings`.
"""

import re

from reparley.dialogue.model import Dialogue, Ratings, Turn
from reparley.formats.dialeval.labels import NUGGET, NUGGETS
from reparley.formats.wire import SUBMITTED, Wire, note

PREDICTED = "predicted"
"""In a dialogue's `extra`: its ratings are a model's chances, and not votes."""
NUMERIC_ID = "numeric id"

_ByTurn = list[dict[str, float]]


class Submission(Wire):
    id: str | int
    quality: Ratings | None = None
    nugget: _ByTurn | None = None
    turn_ratings: dict[str, _ByTurn] | None = None


def fits(start: bytes) -> bool:
    """Whether some JSON has predictions, and no conversation."""
    predictions = rb'"quality"\s*:\s*\{\s*"[^"]*"\s*:\s*\{|"nugget"\s*:\s*\[\s*\{|"turn_ratings"\s*:\s*\{'
    return re.search(predictions, start) is not None and re.search(rb'"turns"\s*:', start) is None


def decode(entry: Submission) -> Dialogue:
    lists = (entry.turn_ratings or {}) | ({NUGGET: entry.nugget} if entry.nugget else {})
    if len(set(map(len, lists.values()))) > 1:
        raise ValueError(f"its lists for {' and '.join(lists)} differ in length, and each needs one entry a turn")
    turns = tuple(_turn(dict(zip(lists, each, strict=True))) for each in zip(*lists.values(), strict=True))
    extra = {PREDICTED: True, SUBMITTED: True, NUMERIC_ID: isinstance(entry.id, int)}
    return Dialogue(str(entry.id), turns, ratings=entry.quality or None, extra=extra)


def encode(dialogue: Dialogue, turns: tuple[Turn, ...]) -> Submission:
    criteria = dict.fromkeys(criterion for turn in turns for criterion in turn.ratings or ())
    lists = {criterion: [(turn.ratings or {}).get(criterion, {}) for turn in turns] for criterion in criteria}
    return Submission(written_id(dialogue), dialogue.ratings, lists.pop(NUGGET, None), lists or None)


def written_id(dialogue: Dialogue) -> str | int:
    return int(dialogue.id) if note(dialogue.extra, NUMERIC_ID) and dialogue.id.isdecimal() else dialogue.id


def _turn(ratings: Ratings) -> Turn:
    by_helpdesk = any(label in NUGGETS["system"] for label in ratings.get(NUGGET, ()))
    given = {criterion: chances for criterion, chances in ratings.items() if chances}
    return Turn("system" if by_helpdesk or not given else "user", "", ratings=given or None)
