"""Check that values were replaced one for one, and that dates and times keep their order."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import combinations

from .model import FLAGS, Fault, Label
from .pairing import Link, Pair
from .speech import DATE, NUMBER, TIME, TYPED, on_a_dial, says


def _asked_for(pair: Pair) -> set[tuple[str, str]]:
    return {(link.old.slot, link.old.meaning) for link in pair.links if link.old.where in ("state", "goal", "call")}


def _scoped(pair: Pair) -> Iterator[tuple[str, Link]]:
    """Each link, with the scope in which its value must have one replacement.

    Equal names, dates and times are the same thing wherever they stand. Two seats and two nights are
    not, so a number or flag is tied to its slot. Numbers that only the system reports, such as ratings
    and counts, belong to a result and are checked against that.
    """
    asked = _asked_for(pair)
    for link in pair.links:
        old = link.old
        if old.meaning not in FLAGS and not NUMBER.fullmatch(old.meaning):
            yield "", link
        elif (old.slot, old.meaning) in asked:
            yield f"{old.service}.{old.slot}" if pair.source.sgd else old.slot, link


def _same(first: str, second: str, sgd: bool, loosely: bool) -> bool:
    """MultiWOZ has no canonical values, so there "museums" and "museum" stand for one value.

    So do "1:30" and 13:30, if one of them is `loosely` written: a quotation, not a state or a goal.
    """
    if first == second:
        return True
    if not sgd and TIME.fullmatch(first) and TIME.fullmatch(second):
        return loosely and min(first, second) == on_a_dial(max(first, second))
    if sgd or (TYPED.search(first) and TYPED.findall(first) != TYPED.findall(second)):
        return False
    return says(first, second) or says(second, first) or SequenceMatcher(None, first, second).ratio() > 0.85


def _quotes(*labels: Label) -> bool:
    return any(label.where in ("act", "span", "text") and len(label.forms[0]) < len("01:30") for label in labels)


def mapping_faults(pair: Pair) -> Iterator[Fault]:
    """Equal values stay equal, and different ones different."""
    by_old: dict[tuple[str, str], Link] = {}
    by_new: dict[tuple[str, str], Link] = {}
    for scope, link in _scoped(pair):
        first = by_old.setdefault((scope, link.old.meaning), link)
        if not _same(first.new.meaning, link.new.meaning, pair.source.sgd, _quotes(first.new, link.new)):
            yield link.fault("value-split", f"elsewhere it became {first.new}")
        first = by_new.setdefault((scope, link.new.meaning), link)
        if not _same(first.old.meaning, link.old.meaning, pair.source.sgd, _quotes(first.old, link.old)):
            yield link.fault("values-merged", f"so did {first.old}")


def carry_over_faults(pair: Pair) -> Iterator[Fault]:
    """A number that a state took from another service, unsaid, still equals the one it came from."""
    states = [link for link in pair.links if link.old.where == "state" and NUMBER.fullmatch(link.old.meaning)]
    acts = {(link.old.service, link.old.slot, link.old.meaning) for link in pair.links if link.old.where == "act"}
    for position, link in enumerate(states):
        old = link.old
        if (old.service, old.slot, old.meaning) in acts or says(pair.source.words(link.turn), old.meaning):
            continue
        origins = [other.new for other in states[:position] if other.old.meaning == old.meaning]
        origins = [origin for origin in origins if origin.service != old.service]
        if pair.source.sgd and origins and all(origin.meaning != link.new.meaning for origin in origins):
            yield link.fault("value-split", f"it was carried over from {origins[0]}")


def order_faults(pair: Pair) -> Iterator[Fault]:
    """Dates keep their order. So do the times of one service, and all the times that the user asks for."""
    asked = {meaning for _, meaning in _asked_for(pair)}
    for kind, pattern in (("date-order", DATE), ("time-order", TIME)):
        links = {
            (link.old.service, link.old.meaning): link
            for link in pair.links
            if pattern.fullmatch(link.old.meaning) and pattern.fullmatch(link.new.meaning)
        }
        for first, second in combinations(sorted(links.values(), key=lambda link: link.old.meaning), 2):
            related = (
                pattern is DATE
                or first.old.service == second.old.service
                or {first.old.meaning, second.old.meaning} <= asked
            )
            if related and first.old.meaning < second.old.meaning and first.new.meaning > second.new.meaning:
                yield second.fault(kind, f"it came after {first.old}, now {first.new.meaning}")
