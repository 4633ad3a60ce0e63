"""How scores, times and recipes are put into words, the same on a terminal and on a page."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from reparley.metrics.tally import DISTANCES

_INITIALS = re.compile(r"(?:mean_)?(nmd|rsnod|jsd|rnss|bleu|meteor|rouge_[12l])")


class Unit(NamedTuple):
    """How a measure's scores are shown: in percent, or as they are if they are distances."""

    factor: int
    digits: int
    phrase: str
    """It follows the measure's name in a caption, and `bracket` does on an axis."""
    bracket: str
    points: str
    """It follows a difference."""

    def score(self, score: float | None) -> str:
        return "" if score is None else f"{self.factor * score:.{self.digits}f}"

    def gain(self, difference: float | None) -> str:
        """With its sign."""
        return "" if difference is None else f"{self.factor * difference:+z.{self.digits}f}"

    def bounds(self, interval: tuple[float, float] | None) -> str:
        return " to ".join(map(self.gain, interval or ()))


PERCENT = Unit(100, 1, " in percent", "(%)", " points")
RAW = Unit(1, 4, " (lower is better, so a gain is a fall)", "(lower is better)", "")
NATS = RAW._replace(digits=2)


def unit_of(*keys: str) -> Unit:
    """Measures that stand beside a distance are shown as it is."""
    return PERCENT if DISTANCES.isdisjoint(keys) else RAW


def measure(key: str, *, capital: bool = True) -> str:
    """`slot_f1` as "Slot F1"."""
    if initials := _INITIALS.fullmatch(key):
        return initials[1].upper().replace("_", "-")
    return (key.capitalize() if capital else key).replace("_", " ").replace("f1", "F1")


def duration(seconds: float) -> str:
    """The two largest units: "45 s", "3 min 20 s", "2 h 5 min"."""
    minutes, rest = divmod(max(1, round(seconds)), 60)
    hours, minutes = divmod(minutes, 60)
    parts = ((hours, "h"), (minutes, "min"), (0 if hours else rest, "s"))
    return " ".join(f"{number} {unit}" for number, unit in parts if number)


def methods_of(recipe: Mapping[str, Any]) -> str:
    """The names in a recipe document."""
    return ", ".join(recipe["methods"])
