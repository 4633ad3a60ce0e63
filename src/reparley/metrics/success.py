"""Inform and Success of one dialogue: by the standard rules, or by the lenient ones of interactive evaluation."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from reparley.dialogue.model import Goal, Target
from reparley.dialogue.placeholders import placeholders
from reparley.formats.multiwoz.canonical import canonical_value, class_of
from reparley.formats.multiwoz.forms import BOOK
from reparley.metrics.tables import Tables

CONSTANT = "[name] [trainid] [phone] [address] [postcode] [ref]"
"""Said at every turn, it scores more than most real systems."""

UNCHECKED = "The database has no table for {}, so Inform counts as met there, whatever was offered."

_ALWAYS_MET = ("taxi", "police", "hospital")
_CONTACTS = {"PHONE", "ADDRESS", "POST"}

WholeState = Mapping[str, Mapping[str, str]]
"""Values by domain and slot."""


class Step(NamedTuple):
    """A turn of the system's."""

    response: str
    state: WholeState
    active: Collection[str]
    booked: Collection[str]


class Outcome(NamedTuple):
    """How one domain of a goal fared."""

    matched: bool
    """What was offered fits what the user wanted."""
    missing: frozenset[str]
    """The classes of what was asked for and never given."""


def judge(goal: Goal, steps: Sequence[Step], tables: Tables, *, lenient: bool = False) -> dict[str, Outcome]:
    """By domain. The lenient rules pass over the first turn, and over which domains are active or booked."""
    said = [(step, set(map(class_of, placeholders(step.response)))) for step in (steps[1:] if lenient else steps)]
    return {target.domain: _outcome(target, said, tables, lenient) for target in goal.targets}


def informed(outcomes: Mapping[str, Outcome]) -> bool:
    return all(outcome.matched for outcome in outcomes.values())


def succeeded(outcomes: Mapping[str, Outcome]) -> bool:
    return informed(outcomes) and not any(outcome.missing for outcome in outcomes.values())


def unchecked(domains: Iterable[str], tables: Collection[str]) -> dict[str, list[str]]:
    """An entry for the scores, if any of the goals' domains is met only for want of a table."""
    found = sorted(set(domains).difference(tables, _ALWAYS_MET))
    return {"unchecked": found} if found else {}


def gamed(steps: Sequence[Step]) -> list[Step]:
    """The same states, with the constant response."""
    return [step._replace(response=CONSTANT) for step in steps]


def booking(target: Target) -> dict[str, str]:
    return {slot: value for slot, value in target.values.items() if slot.startswith(BOOK)}


def requests(target: Target) -> frozenset[str]:
    """The classes of placeholder that success needs."""
    asked = set(map(class_of, target.requested)) & ({"TRAINID"} if target.domain == "train" else _CONTACTS)
    return frozenset(asked | {"REFERENCE"} if booking(target) else asked)


def active_domains(states: Sequence[WholeState]) -> Iterator[list[str]]:
    """The evaluation's estimate: the domain whose state changed last."""
    current, before, changed_before = "", set[tuple[str, str, str]](), list[str]()
    for state in states:
        held = {(d, slot, canonical_value(slot, value)) for d in state for slot, value in state[d].items()}
        changed = [domain for domain in state if any(entry[0] == domain for entry in held - before)]
        if changed and current not in changed:
            current = max(changed, key=lambda domain: len(state[domain]))
        elif not changed and len(changed_before) > 1:
            current = next((domain for domain in changed_before if domain in state and domain != current), current)
        before, changed_before = held, changed
        yield [current] if current else []


def _outcome(target: Target, said: Sequence[tuple[Step, set[str]]], tables: Tables, lenient: bool) -> Outcome:
    domain, wanted = target.domain, requests(target)
    offers = {"NAME", "TRAINID"} if lenient else {"TRAINID" if domain == "train" else "NAME"}
    offered, given = frozenset[int](), set[str]()
    for step, classes in said:
        if not (lenient or domain in step.active):
            continue
        if offers & classes:
            found = tables.find(domain, step.state[domain]) if domain in step.state else frozenset()
            if found - offered if lenient else not (offered and offered <= found):
                offered = found
        given |= classes if lenient or domain in step.booked else classes - {"REFERENCE"}
    if "name" in target.values or domain in _ALWAYS_MET or domain not in tables.rows:
        matched = True
    elif not offered:
        matched = domain == "train" and "TRAINID" not in wanted
    else:
        fitting = tables.find(domain, target.values)
        matched = bool(offered & fitting) if lenient else offered <= fitting
    return Outcome(matched, wanted - given)
