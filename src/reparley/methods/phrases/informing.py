"""Says a set of values anew, each in its role."""

from collections.abc import Collection, Sequence
from random import Random

from reparley.methods.phrases.bank import Bank
from reparley.methods.phrases.roles import Detail
from reparley.methods.phrases.style import Pieces, cased, fill, unmarked

_ENDS = ("origin", "destination")
_JOURNEY = (*_ENDS, "date", "leave date", "leave time", "arrive time", "return date")
_SETTING = ("people", "person", "place", "stay", "start date", "date", "time")
_LATER = ("return date", "check out", "end date", "dropoff date")
"""Roles that people give after their counterparts."""
_SUBJECTS = ("I ", "I'", "It ", "It'", "The ", "My ", "We ", "We'", "There ", "Our ")


class Informer:
    """Draws the sentences that give values."""

    def __init__(self, bank: Bank, rng: Random) -> None:
        self._bank, self._rng = bank, rng

    def say(self, details: Sequence[Detail], asked: Collection[str], changing: bool) -> Pieces | None:
        """Whole sentences, given the slots that the system asked for and whether the values replace others."""
        rng, first = self._rng, details[0]
        if len(details) == 1 and list(asked) == [first.anchor.slot] and not _bound(first):
            if not first.role or first.role == "choice" or rng.random() < 0.45:
                return self._phrase("answer", first, whole=False)
        waiting = sorted(details, key=lambda detail: (detail.role in _LATER, rng.random()))
        sentences: list[Pieces | None] = []
        if group := self._group(waiting, changing):
            waiting = [detail for detail in waiting if detail not in group]
            sentences.append(self._listed(group, changing))
        for detail in waiting:
            section = "choice" if detail.role == "name" and detail.anchor.slot not in asked else detail.role
            alike = sum(other.role == section for other in details) > 1 and section != "count"
            if not section or alike:
                section = "named"
            if changing and detail.noun and not _bound(detail) and rng.random() < 0.35:
                section = "change"
            sentences.append(self._phrase(section, detail, whole=len(details) > 1))
        said = [sentence for sentence in sentences if sentence]
        return self._joined(said) if len(said) == len(sentences) else None

    def _group(self, details: list[Detail], changing: bool) -> list[Detail]:
        """The values to give in one breath: "from Ely to York on Monday"."""
        if any(detail.leads for detail in details) or self._rng.random() < 0.3:
            return []
        roles = [detail.role for detail in details]
        order = _JOURNEY if any(role in _ENDS for role in roles) else _SETTING
        group = [detail for detail in details if detail.role in order and roles.count(detail.role) == 1]
        if order is _JOURNEY:
            turned = self._rng.random() < 0.25
            group.sort(key=lambda d: 0 if turned and d.role == "destination" else 1 + order.index(d.role))
        return group if len(group) > 1 or (changing and order is _SETTING) else []

    def _listed(self, group: list[Detail], changing: bool) -> Pieces | None:
        listed: Pieces = []
        for detail in group:
            if not (fragment := self._phrase(f"{detail.role} detail", detail, whole=False)):
                return None
            verbal = isinstance(fragment[0], str) and "ing " in fragment[0] and detail.role != "start date"
            listed += [", " if verbal else " ", *fragment] if listed else fragment
        section = "journey" if group[0].role in _ENDS else "change details" if changing else "details"
        opens_well = isinstance(listed[0], str)
        line = self._bank.say(section, self._rng, lambda line: opens_well or not line.startswith("{}"))
        return fill(line, listed) if line else None

    def _phrase(self, section: str, detail: Detail, whole: bool) -> Pieces | None:
        """A phrasing with a value in it. A `whole` one has a subject and a verb."""
        bound, fragment = _bound(detail), section.endswith(" detail")

        def fits(line: str) -> bool:
            if ("{slot}" in line and not detail.noun) or (bound and "at {}" not in line.lower()):
                return False
            if whole and not detail.leads and not line.startswith(_SUBJECTS) and section != "change":
                return False
            return fragment or detail.leads in (None, line.startswith("{}"))

        if (line := self._bank.say(section, self._rng, fits)) is None:
            return None
        if bound:
            line = line.replace("at {}", f"{bound} {{}}").replace("At {}", f"{bound} {{}}")
        elif not detail.preposition and "planning on" not in line:
            line = line.replace(" it on {}", " it for {}").replace(" on {}", " {}").removeprefix("on ")
        return fill(line.replace("{slot}", detail.noun).replace("{unit}", detail.unit), detail.pieces)

    def _joined(self, sentences: list[Pieces]) -> Pieces:
        joined, run = cased(sentences[0], True), 1
        for sentence in sentences[1:]:
            body, mark = unmarked(joined)
            opening = sentence[0]
            plain = isinstance(opening, str) and opening.startswith(_SUBJECTS) and unmarked(sentence)[1] == "."
            if plain and mark == "." and run == 1 and self._rng.random() < 0.6:
                joined, run = [*body, self._rng.choice((" and ", ", and ")), *cased(sentence, False)], 2
            else:
                joined, run = [*joined, " ", *cased(sentence, True)], 1
        return joined


def _bound(detail: Detail) -> str:
    """The word that makes a time a limit rather than a moment."""
    return "" if detail.preposition == "on" else detail.preposition
