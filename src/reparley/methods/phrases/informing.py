"""Says a set of values anew, each in its role."""

import re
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
_PLAIN = ("people", "person", "place", "stay", "date", "time", "count", "food", "name")
"""Roles with no counterpart. The others keep their words even in an answer, as "What city?" names neither end."""
_ON = re.compile(r"\bon \{\}")
_SUBJECTS = ("I ", "I'", "It ", "It'", "The ", "My ", "We ", "We'", "There ", "Our ")


class Informer:
    """Draws the sentences that give values."""

    def __init__(self, bank: Bank, rng: Random) -> None:
        self._bank, self._rng = bank, rng

    def say(self, details: Sequence[Detail], asked: Collection[str], changing: bool) -> Pieces | None:
        """Whole sentences, given the slots that the system asked for and whether the values replace others."""
        rng, first = self._rng, details[0]
        answering = len(details) == 1 and list(asked) == [first.anchor.slot] and not _bound(first)
        if answering and (first.role in ("", "choice") or (first.role in _PLAIN and rng.random() < 0.45)):
            answer = self._phrase("answer", first, whole=False)
            return cased(answer, True) if answer else None
        waiting = sorted(details, key=lambda detail: (detail.role in _LATER, rng.random()))
        sentences: list[Pieces | None] = []
        group = self._group(waiting)
        if (len(group) > 1 or (changing and group and group[0].role not in _ENDS)) and rng.random() < 0.7:
            waiting = [detail for detail in waiting if detail not in group]
            sentences.append(self._listed(group, changing))
        for detail in waiting:
            section = _section(detail, details, asked)
            if changing and detail.noun and not _bound(detail) and rng.random() < 0.35:
                section = "change"
            sentences.append(self._phrase(section, detail, whole=len(details) > 1))
        said = [sentence for sentence in sentences if sentence]
        return self._joined(said) if len(said) == len(sentences) else None

    def pick(self, detail: Detail) -> Pieces | None:
        """A sentence that takes an offer by its name."""
        return self._phrase("pick", detail, whole=False)

    def fragments(self, details: Sequence[Detail]) -> Pieces | None:
        """Values as the end of a sentence, "from Ely to York on Monday", if all of them can be given so."""
        group = self._group(list(details))
        return self._fragments(group) if len(group) == len(details) else None

    def _group(self, details: list[Detail]) -> list[Detail]:
        """The values that can be given in one breath."""
        roles = [detail.role for detail in details]
        order = _JOURNEY if any(role in _ENDS for role in roles) else _SETTING
        group = [d for d in details if d.role in order and roles.count(d.role) == 1 and not d.leads]
        if order is _JOURNEY:
            turned = self._rng.random() < 0.25
            group.sort(key=lambda d: 0 if turned and d.role == "destination" else 1 + order.index(d.role))
        return group

    def _fragments(self, group: list[Detail]) -> Pieces | None:
        listed: Pieces = []
        for detail in group:
            role = detail.role
            if role in ("date", "leave date") and group[0].role in _ENDS:  # "leaving" is said once at most
                role = "date" if any(other.role == "leave time" for other in group) else "leave date"
            if not (fragment := self._phrase(f"{role} detail", detail, whole=False)):
                return None
            verbal = isinstance(fragment[0], str) and "ing " in fragment[0] and detail.role != "start date"
            listed += [", " if verbal else " ", *fragment] if listed else fragment
        return listed

    def _listed(self, group: list[Detail], changing: bool) -> Pieces | None:
        if not (listed := self._fragments(group)):
            return None
        section = "journey" if group[0].role in _ENDS else "change details" if changing else "details"
        line = self._bank.say(section, self._rng, lambda line: isinstance(listed[0], str) or line[0] != "{")
        return fill(line, listed) if line else None

    def _phrase(self, section: str, detail: Detail, whole: bool) -> Pieces | None:
        """A phrasing with a value in it. A `whole` one has a subject and a verb."""
        bound, fragment = _bound(detail), section.endswith(" detail")

        def fits(line: str) -> bool:
            if ("{slot}" in line and not detail.noun) or (bound and "at {}" not in line.lower()):
                return False
            plain = line.startswith(_SUBJECTS) and "please" not in line
            if whole and not (plain or detail.leads or section == "change"):
                return False
            return fragment or detail.leads in (None, line.startswith("{}"))

        if (line := self._bank.say(section, self._rng, fits)) is None:
            return None
        if bound:
            line = line.replace("at {}", f"{bound} {{}}").replace("At {}", f"{bound} {{}}")
        elif not detail.preposition and "planning on" not in line:
            instead = "for {}" if section == "date detail" or (section == "date" and " it on" in line) else "{}"
            line = _ON.sub(instead, line)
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


def _section(detail: Detail, details: Sequence[Detail], asked: Collection[str]) -> str:
    """The section that makes clear which slot a value is for."""
    role, unasked = detail.role, detail.anchor.slot not in asked
    alike = role != "count" and sum(other.role == role for other in details) > 1
    if not role or alike or (role == "choice" and unasked and detail.noun and len(detail.pieces) == 1):
        return "named"
    return "choice" if role == "name" and unasked else role


def _bound(detail: Detail) -> str:
    """The word that makes a time a limit rather than a moment."""
    return "" if detail.preposition == "on" else detail.preposition
