"""The guard on a dialogue whose values were replaced. It learns what changed by comparing the labels."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, TypeVar

from reparley.dialogue.faults import find_faults
from reparley.dialogue.identity import Identity, identify
from reparley.dialogue.inventory import Inventory
from reparley.dialogue.kinds import NUMERIC, Kind
from reparley.dialogue.labels import PSEUDO_SLOTS, labels, text_cells
from reparley.dialogue.mentions import find_mentions, is_figure, scan
from reparley.dialogue.model import Call, Dialogue, Row, Turn
from reparley.dialogue.source import Source
from reparley.dialogue.states import is_exact
from reparley.dialogue.words import fold

T = TypeVar("T")

Change = tuple[str, str, str, str]
"""A label's domain and slot, what it held, and what it holds now."""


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


def _paired(old: Sequence[T], new: Sequence[T]) -> Iterable[tuple[T, T]]:
    """A strict `zip`, which is slow to start, and most turns have one label of a sort or none."""
    if len(old) == len(new) < 2:
        return ((old[0], new[0]),) if old else ()
    return zip(old, new, strict=True)


def _canonical_changes(before: Turn, after: Turn) -> Iterator[Change]:
    """Canonical values where the format has them, else states."""
    for was, now in _paired(before.acts, after.acts):
        if was.canonical and now.canonical and was.slot not in PSEUDO_SLOTS:
            for old, new in _paired(was.canonical, now.canonical):
                yield was.domain, was.slot, old, new
    for called, calls in _paired(before.calls, after.calls):
        for slot, cell in text_cells(called.arguments):
            yield called.domain, slot, cell, calls.arguments[slot]
    if not is_exact([before]):
        for held, holds in _paired(before.states, after.states):
            for slot, forms in held.values.items():
                if len(forms) == 1:
                    yield held.domain, slot, forms[0], holds.values[slot][0]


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
        if after.acts == before.acts:
            continue
        marked = {after.text[span.start : span.end] for span in after.spans}
        for was, now in _paired(before.acts, after.acts):
            for old, new in _paired(was.values, now.values):
                unmarked = old != new and new not in marked
                if unmarked and not find_mentions(after.text, new) and find_mentions(before.text, old):
                    yield "value no longer spoken"


def _left_behind(turns: list[tuple[Turn, Turn]], changes: list[Change], inventory: Inventory) -> Iterator[str]:
    """An old value may still stand in the text only as a part of some longer value: a city in a hotel's name."""
    gone = {old for domain, slot, old, new in changes if old != new and inventory.kind(domain, slot) not in NUMERIC}
    current, scans = {new for _, _, _, new in changes}, [scan(after.text) for _, after in turns]
    everything = "|".join([said.folded for said in scans])
    phrases = [old for old in gone if fold(old) in everything]
    figures = [old for old in gone if old[:1].isdigit() and is_figure(old)]
    for (before, after), said in zip(turns, scans, strict=True):
        for old in phrases + figures if said.has_numerals else phrases:
            if find_mentions(before.text, old) and (found := said.find(old)):
                ranges = [(span.start, span.end) for span in after.spans]
                ranges += [mention for value in current for mention in said.find(value)]
                for start, end in found:
                    if not any(low <= start and end <= high and high - low > end - start for low, high in ranges):
                        yield "old value left behind"


def _misfit_results(turns: list[tuple[Turn, Turn]]) -> Iterator[str]:
    """Results fit their call as far as they did, and what the system offers is still among them."""
    latest: dict[str, tuple[Call, Call]] = {}
    for before, after in turns:
        for was, now in _paired(before.calls, after.calls):
            latest[was.domain] = was, now
            if len(was.results or ()) != len(now.results or ()):
                yield "number of results changed"
            for old, new in zip(was.results or (), now.results or (), strict=False):
                for slot, cell in was.arguments.items():
                    if old.get(slot) == cell and new.get(slot) != now.arguments[slot]:
                        yield "result does not fit the call"
        for domain, (was, now) in latest.items() if before.speaker == "system" else ():
            if not _offer_is_among(after, domain, now.results or ()) and _offer_is_among(
                before, domain, was.results or ()
            ):
                yield "offer not among the results"


def _offer_is_among(turn: Turn, domain: str, rows: tuple[Row, ...]) -> bool:
    """Whether one row has all that a turn tells of an entity, and each name that it offers is in some."""
    told = [act for act in turn.acts if act.domain == domain and act.name in ("offer", "inform") and act.canonical]
    if not told:
        return True
    single = {act.slot: act.canonical[0] for act in told if act.canonical and len(act.canonical) == 1}
    listed = [(a.slot, value) for a in told for value in a.canonical or () if single.get(a.slot) != value]
    return any(single.items() <= row.items() for row in rows) and all(
        any(row.get(slot) == value for row in rows) for slot, value in listed
    )
