"""Line up a copy with its source after `compose` or `volunteer`, which keep the source's course.

They add, remove and join turns only around the system's questions and answers, so its other turns are in both. What
the user says between two of those counts as one turn, with the labels that both sides have.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from .model import Dialogue, Fault, Label, Turn
from .pairing import Pair, pair_up, place, shape

METHODS = frozenset({"compose", "volunteer"})


class Alignment(NamedTuple):
    pair: Pair
    positions: list[int]  # where in the copy each of the pair's turns begins
    added: list[tuple[int, Label]]  # the copy's acts that the source lacks, with their turns


def align(source: Dialogue, copy: Dialogue, donors: list[Dialogue]) -> Alignment | list[Fault]:
    """The two side by side; or faults, if more has changed than the copy's methods may change."""
    questions = {turn.text for parent in (source, *donors) for turn in parent.turns if _only_asks(turn)}
    fixed = [(-1, -1), *_shared_turns(source, copy, questions), (len(source.turns), len(copy.turns))]
    old, new, positions, regrouped, faults = list[Turn](), list[Turn](), list[int](), set[int](), list[Fault]()
    for (i, j), (next_i, next_j) in pairwise(fixed):
        before, after = source.turns[i + 1 : next_i], copy.turns[j + 1 : next_j]
        while "volunteer" in copy.methods and len(after) > len(before) and _is_exchange(*after[:2]):
            after, j = after[2:], j + 2
        if not _is_regrouping(before, after, questions if "compose" in copy.methods else None):
            faults.append(Fault("structure", j + 1, "", "turns other than questions were added or removed"))
        elif before:
            if len(before) + len(after) > 2 or _doings(before[0]) != _doings(after[0]):
                regrouped.add(len(old))
            old.append(_as_one(before))
            new.append(_as_one(after))
            positions.append(j + 1)
        if next_i < len(source.turns):
            old.append(source.turns[next_i])
            new.append(copy.turns[next_j])
            positions.append(next_j)
    if faults := faults or list(_label_faults(source, copy)):
        return faults
    common = [_in_common(*turns, at in regrouped) for at, turns in enumerate(zip(old, new, strict=True))]
    pair = pair_up(replace(source, turns=[c[0] for c in common]), replace(copy, turns=[c[1] for c in common]))
    pair.regrouped = frozenset(regrouped)
    added = [
        (positions[at], act)
        for at in sorted(regrouped)
        for act in new[at].labelled("act")
        if "volunteer" in copy.methods and place(act) not in map(place, old[at].labels)
    ]
    return Alignment(pair, positions, added)


def _only_asks(turn: Turn) -> bool:
    acts = [*turn.outline, *(act.role for act in turn.labelled("act"))]
    return not (turn.user or turn.results) and all("request" in act.lower() for act in acts)


def _is_exchange(question: Turn, answer: Turn | None = None) -> bool:
    """A request and its answer, and nothing else."""
    told = [f"REQUEST({act.slot})" for act in answer.labelled("act") if act.role == "INFORM"] if answer else []
    return bool(told) and not question.labelled("act") and told == [o for o in question.outline if "(" in o]


def _is_regrouping(before: list[Turn], after: list[Turn], questions: set[str] | None) -> bool:
    if questions is None or not (before and after):
        return len(before) == len(after) and all(turn.user for turn in (*before, *after))
    return all(turn.user or turn.text in questions for turn in (*before, *after))


def _doings(turn: Turn) -> list[str]:
    """Its shape without what a wish in an earlier turn adds."""
    return shape(replace(turn, labels=[label for label in turn.labels if label.where not in ("state", "call")]))


def _shared_turns(source: Dialogue, copy: Dialogue, questions: set[str]) -> list[tuple[int, int]]:
    """The system's turns that both have: the most that are alike in shape, and of those the most alike in words."""
    old, new = ([(at, t, _doings(t)) for at, t in enumerate(d.turns) if not t.user] for d in (source, copy))
    best: list[tuple[float, list[tuple[int, int]]]] = [(0, [])] * (len(new) + 1)
    for i, before, doings in old:
        row = [best[0]]
        for n, (j, after, same) in enumerate(new):
            options = [best[n + 1], row[n]]
            if doings == same and (after.text not in questions or _is_kept(source, i, copy, j)):
                likeness = SequenceMatcher(None, before.text.split(), after.text.split(), False).ratio()
                options.append((best[n][0] + 1 + likeness, [*best[n][1], (i, j)]))
            row.append(max(options, key=lambda option: option[0]))
        best = row
    return best[-1][1]


def _is_kept(source: Dialogue, i: int, copy: Dialogue, j: int) -> bool:
    """Whether a question is the source's own, and no value has crossed it."""
    given = [
        Counter(place(act) for turn in dialogue.turns[:at] if turn.user for act in turn.labelled("act"))
        for dialogue, at in ((source, i), (copy, j))
    ]
    return source.turns[i].text == copy.turns[j].text and ("compose" not in copy.methods or given[0] == given[1])


def _as_one(turns: list[Turn]) -> Turn:
    """The user's turns among these, with the state that they end in."""
    if len(said := [turn for turn in turns if turn.user]) == 1:
        return said[0]
    states = {place(label): label for turn in said for label in turn.labelled("state")}
    labels = [label for turn in said for label in turn.labels if label.where != "state"]
    outline = [entry for turn in said for entry in turn.outline]
    return Turn(True, " ".join(turn.text for turn in said), [*labels, *states.values()], outline=outline)


def _in_common(old: Turn, new: Turn, regrouped: bool) -> tuple[Turn, Turn]:
    """Each with only the labels that both have. The spans of a regrouped turn are checked without a source."""
    shared = Counter(map(place, old.labels)) & Counter(map(place, new.labels))

    def cut(turn: Turn) -> Turn:
        left, labels = shared.copy(), []
        for label in turn.labels:
            left[place(label)] -= 1
            labels += [label] if left[place(label)] >= 0 else []
        return replace(turn, labels=labels, spans=[] if regrouped else turn.spans)

    return cut(old), cut(new)


def _label_faults(source: Dialogue, copy: Dialogue) -> Iterator[Fault]:
    """Every slot that was given, held or called with still is, and only `volunteer` brings in others."""
    before, after = (
        {place(label) for turn in d.turns for label in turn.labels if turn.user or label.where == "call"}
        for d in (source, copy)
    )
    for missing in sorted(before - after if "volunteer" in copy.methods else before ^ after):
        yield Fault("structure", None, missing[-1], f"labels added or removed: {' '.join(filter(None, missing))}")
