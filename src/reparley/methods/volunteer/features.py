"""Reads the name of a yes-or-no slot as something that can be said of a thing."""

from typing import NamedTuple

from reparley.dialogue.kinds import slot_words

_VERBS = {"has": "have", "offers": "offer", "serves": "serve", "includes": "include", "allows": "allow"}
_WELCOME = ("allowed", "welcome", "permitted")


class Feature(NamedTuple):
    """`serves_alcohol` is ("serve", "serves", "alcohol")."""

    verb: str
    third: str
    rest: str

    @property
    def question(self) -> str:
        return f"Is it {self.rest}?" if self.verb == "be" else f"Does it {self.verb} {self.rest}?"


def feature_of(slot: str) -> Feature | None:
    """None where the name does not tell how to say it."""
    first, *rest = words = slot_words(slot) or ("",)
    if not "".join(words).isalpha():
        return None
    if rest and first in _VERBS:
        return Feature(_VERBS[first], first, " ".join(rest))
    if rest and first == "is":
        return Feature("be", "is", " ".join(rest))
    if rest and words[-1] in _WELCOME:
        return Feature("allow", "allows", " ".join(words[:-1]))
    if (not rest and first.endswith(("ed", "able", "ible"))) or rest[:1] == ["for"]:
        return Feature("be", "is", " ".join(words))
    if first == "free" or (words[-1].endswith("s") and len(words) < 3):
        return Feature("have", "has", " ".join(words))
    return None
