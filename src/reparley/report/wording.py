"""How scores, times and recipes are put into words, the same on a terminal and on a page."""

from collections.abc import Mapping
from typing import Any


def measure(key: str, *, capital: bool = True) -> str:
    """`slot_f1` as "Slot F1"."""
    return (key.capitalize() if capital else key).replace("_", " ").replace("f1", "F1")


def percent(score: float | None) -> str:
    return "" if score is None else f"{100 * score:.1f}"


def points(difference: float | None) -> str:
    """A difference between scores, with its sign."""
    return "" if difference is None else f"{100 * difference:+z.1f}"


def bounds(interval: tuple[float, float] | None) -> str:
    return " to ".join(map(points, interval or ()))


def duration(seconds: float) -> str:
    """The two largest units: "45 s", "3 min 20 s", "2 h 5 min"."""
    minutes, rest = divmod(max(1, round(seconds)), 60)
    hours, minutes = divmod(minutes, 60)
    parts = ((hours, "h"), (minutes, "min"), (0 if hours else rest, "s"))
    return " ".join(f"{number} {unit}" for number, unit in parts if number)


def methods_of(recipe: Mapping[str, Any]) -> str:
    """The names in a recipe document."""
    return ", ".join(recipe["methods"])
