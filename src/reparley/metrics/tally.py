"""What every task's scorer offers. Scores come from counts that add up, so resampling dialogues is cheap."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

if TYPE_CHECKING:  # `--help` imports this module
    from reparley.dialogue.model import Dialogue, Turn

Tally = Counter[tuple[str, ...]]
"""Sums by name. A name says where, and then what is counted: ("domains", "hotel", "turns")."""

DISTANCES = frozenset({"mean_nmd", "mean_rsnod", "jsd", "rnss"})
"""The measures of which less is better."""


class Mistake(NamedTuple):
    """One wrong label, as a report shows it."""

    dialogue: str
    turn: int
    label: str
    """The slot, or `intent`."""
    kind: str
    """`missed`, `invented` or `wrong value`; of a rating, `too high` or `too low`."""
    gold: str
    predicted: str
    text: str
    before: str = ""
    """The turn before."""


class Scorer(Protocol):
    """A task's measures, set up for one gold corpus."""

    metric: str
    """The measure that `lift` compares and early stopping watches. `sense` says which way is better."""

    def tally(self, gold: "Dialogue", predicted: "Dialogue") -> Tally: ...

    def scores(self, total: Tally) -> dict[str, Any]:
        """The measures by name, and under `domains` and `slots` those of each."""

    def headline(self, tally: Tally) -> tuple[float, float]:
        """The numerator and denominator of `metric`."""

    def mistakes(self, gold: "Dialogue", predicted: "Dialogue") -> Iterator[Mistake]: ...


def sense(metric: str) -> int:
    """1, or -1 for a distance. Of scores that are multiplied by it, the highest is the best."""
    return -1 if metric in DISTANCES else 1


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def f_scores(total: Tally, *where: str, prefix: str = "") -> dict[str, float]:
    """F1, precision and recall, from the counts `gold`, `predicted` and `right`. All six names take the prefix."""
    gold, predicted, right = (total[*where, prefix + name] for name in ("gold", "predicted", "right"))
    scores = {"f1": (2 * right, gold + predicted), "precision": (right, predicted), "recall": (right, gold)}
    return {prefix + name: ratio(*counts) for name, counts in scores.items()}


def groups(total: Tally, kind: str) -> list[str]:
    """The domains or slots that something was counted for."""
    return sorted({name[1] for name in total if len(name) > 2 and name[0] == kind})


def mistake_kind(gold: object, predicted: object) -> str:
    return "wrong value" if gold and predicted else "missed" if gold else "invented"


def in_context(turns: Sequence["Turn"], at: int) -> tuple[str, str]:
    """The `text` and `before` of a mistake in this turn."""
    return turns[at].text, turns[at - 1].text if at else ""
