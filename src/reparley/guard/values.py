"""The guard on a dialogue whose values were replaced. It learns what changed by comparing the labels."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from reparley.dialogue.faults import find_faults
from reparley.dialogue.identity import Identity, identify
from reparley.dialogue.inventory import Inventory
from reparley.dialogue.kinds import NUMERIC, Kind
from reparley.dialogue.labels import PSEUDO_SLOTS, labels, text_cells
from reparley.dialogue.mentions import find_mentions, scan
from reparley.dialogue.model import Call, Dialogue, Row, Turn
from reparley.dialogue.source import Source
from reparley.dialogue.words import fold


class Change(NamedTuple):
    """What one label held, and what it holds now."""

    domain: str
    slot: str
    old: str
    new: str


def reject_values(source: Source, candidate: Dialogue, inventory: Inventory) -> str | None:
    """Why a candidate's labels may be wrong where its source's were right, or None."""
    turns = list(zip(source.dialogue.turns, candidate.turns, strict=True))
    if reason := source.new_fault(find_faults(candidate, labels(candidate), inventory.schema)):
        return reason
    canonical = dict.fromkeys(change for pair in turns for change in _canonical_changes(*pair))
    reasons = (
        *_broken_relations(list(canonical), inventory),
        *_unspoken(turns),
        *_left_behind(turns, list(canonical), inventory),
        *_misfit_results(turns),
    )
    return reasons[0] if reasons else None


def _canonical_changes(before: Turn, after: Turn) -> Iterator[Change]:
    """Canonical values where the format has them, else states."""
    for was, now in zip(before.acts, after.acts, strict=True):
        if was.canonical and now.canonical and was.slot not in PSEUDO_SLOTS:
            yield from (
                Change(was.domain, was.slot, *pair) for pair in zip(was.canonical, now.canonical, strict=True)
            )
    for called, calls in zip(before.calls, after.calls, strict=True):
        yield from (
            Change(called.domain, slot, cell, calls.arguments[slot]) for slot, cell in text_cells(called.arguments)
        )
    if not any(act.canonical is not None for act in before.acts):
        for held, holds in zip(before.states, after.states, strict=True):
            for slot, forms in held.values.items():
                if len(forms) == 1:
                    yield Change(held.domain, slot, forms[0], holds.values[slot][0])


def _broken_relations(changes: list[Change], inventory: Inventory) -> Iterator[str]:
    forward: dict[Identity, Identity] = {}
    scales: dict[Kind, dict[Any, Any]] = {Kind.TIME: {}, Kind.DATE: {}}
    for domain, slot, old, new in changes:
        kind = inventory.kind(domain, slot)
        was, now = identify(kind, old), identify(kind, new)
        if forward.setdefault(was, now) != now:
            yield "one value became two"
        if kind in scales and not isinstance(was, str) and type(was) is type(now):
            scales[kind][was] = now
    if len(set(forward.values())) < len(forward):
        yield "two values became one"
    if any(scale[a] >= scale[b] for scale in scales.values() for a, b in pairwise(sorted(scale))):
        yield "order changed"


def _unspoken(turns: list[tuple[Turn, Turn]]) -> Iterator[str]:
    for before, after in turns:
        if before.speaker == "instructions" and after.text != before.text:
            yield "protected turn"
        marked = {after.text[span.start : span.end] for span in after.spans}
        for was, now in zip(before.acts, after.acts, strict=True):
            for old, new in zip(was.values, now.values, strict=True):
                unmarked = old != new and new not in marked
                if unmarked and not find_mentions(after.text, new) and find_mentions(before.text, old):
                    yield "value no longer spoken"


def _left_behind(turns: list[tuple[Turn, Turn]], changes: list[Change], inventory: Inventory) -> Iterator[str]:
    """An old value may still stand in the text only as a part of some longer value: a city in a hotel's name."""
    gone = {old for domain, slot, old, new in changes if old != new and inventory.kind(domain, slot) not in NUMERIC}
    current = {change.new for change in changes}
    everything = "|".join([scan(after.text).folded for _, after in turns])
    suspects = [old for old in gone if old[:1].isdigit() or fold(old) in everything]
    for before, after in turns:
        for old in suspects:
            if (found := scan(after.text).find(old)) and find_mentions(before.text, old):
                ranges = [(span.start, span.end) for span in after.spans]
                ranges += [mention for value in current for mention in find_mentions(after.text, value)]
                for start, end in found:
                    if not any(low <= start and end <= high and high - low > end - start for low, high in ranges):
                        yield "old value left behind"


def _misfit_results(turns: list[tuple[Turn, Turn]]) -> Iterator[str]:
    """Results fit their call as far as they did, and what the system offers is still among them."""
    latest: dict[str, tuple[Call, Call]] = {}
    for before, after in turns:
        for was, now in zip(before.calls, after.calls, strict=True):
            latest[was.domain] = was, now
            if len(was.results or ()) != len(now.results or ()):
                yield "number of results changed"
            for old, new in zip(was.results or (), now.results or (), strict=False):
                if any(
                    old.get(slot) == cell and new.get(slot) != now.arguments[slot]
                    for slot, cell in was.arguments.items()
                ):
                    yield "result does not fit the call"
        for domain, (was, now) in latest.items() if before.speaker == "system" else ():
            if _offer_is_among(before, domain, was.results or ()) and not _offer_is_among(
                after, domain, now.results or ()
            ):
                yield "offer not among the results"


def _offer_is_among(turn: Turn, domain: str, rows: tuple[Row, ...]) -> bool:
    """Whether one row has all that a turn tells of an entity, and each name that it offers is in some."""
    told = [act for act in turn.acts if act.domain == domain and act.name in ("offer", "inform") and act.canonical]
    if not told:
        return True
    single = {act.slot: act.canonical[0] for act in told if act.canonical and len(act.canonical) == 1}
    listed = [(act.slot, value) for act in told for value in act.canonical or ()]
    return any(single.items() <= row.items() for row in rows) and all(
        any(row.get(slot) == value for row in rows) for slot, value in listed
    )
