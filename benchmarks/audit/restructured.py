"""Check a copy whose turns were joined or taken from other dialogues, and so cannot be paired with its source's.

The copy is judged by itself. A fault is excused only as often as its source and its donors have one like it.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from . import labels, services
from .model import DONTCARE, FLAGS, Corpus, Dialogue, Fault, Label, Slot, Span
from .reading import dialogue_files, load_json, read_corpus, read_dialogues
from .speech import plain, says

METHODS = frozenset({"compose", "mix", "recombine", "sequential", "volunteer"})
_ANSWERED = {
    "AFFIRM": ("CONFIRM", "OFFER"),
    "AFFIRM_INTENT": ("OFFER_INTENT",),
    "NEGATE_INTENT": ("OFFER_INTENT",),
}


class Origin(NamedTuple):
    source: str
    donors: tuple[str, ...]


def read_origins(output: Path) -> dict[str, Origin]:
    """By id, the dialogues of an output that one of the restructuring methods made."""
    found = {}
    for file in dialogue_files(output):
        content = load_json(file)
        entries: Any = (
            content.items() if isinstance(content, dict) else ((r.get("dialogue_id"), r) for r in content)
        )
        for name, raw in entries:
            origin = raw.get("reparley_origin") or {}
            if METHODS.intersection(origin.get("methods", ())):
                found[name] = Origin(origin["source"], tuple(origin.get("donors", ())))
    return found


class RestructuredChecker:
    """Holds the source corpus, and judges restructured copies by it."""

    def __init__(self, corpus: Corpus) -> None:
        self._categories = corpus.categories
        self._dialogues = {dialogue.id: dialogue for dialogue in corpus.dialogues}
        self._directory = services.Directory(corpus.dialogues)
        self._excused: dict[str, Counter[tuple[str, str]]] = {}

    def check(self, copy: Dialogue, origin: Origin) -> list[Fault]:
        """The faults of `copy` that neither its source nor its donors have."""
        names = (origin.source, *origin.donors)
        if unknown := [name for name in names if name not in self._dialogues]:
            return [Fault("no-source", None, "", f"{unknown[0]} is not in the source")]
        excused: Counter[tuple[str, str]] = Counter()
        for name in names:
            if name not in self._excused:
                self._excused[name] = Counter((f.kind, f.about) for f in self._faults(self._dialogues[name]))
            excused += self._excused[name]
        faults = [*self._directory.faults(copy), *_strangers(copy, [self._dialogues[name] for name in names])]
        for fault in self._faults(copy):
            excused[fault.kind, fault.about] -= 1
            if excused[fault.kind, fault.about] < 0:
                faults.append(fault)
        return faults

    def _faults(self, dialogue: Dialogue) -> Iterator[Fault]:
        yield from _order_faults(dialogue)
        yield from _span_faults(dialogue)
        yield from _state_faults(dialogue)
        yield from _goal_faults(dialogue)
        yield from labels.schema_faults(dialogue, self._categories)
        if dialogue.sgd:
            yield from _reply_faults(dialogue)
            yield from services.result_faults(dialogue)


def _order_faults(dialogue: Dialogue) -> Iterator[Fault]:
    for index, turn in enumerate(dialogue.turns):
        if turn.user != (index % 2 == 0):
            yield Fault("speakers", index, "", "the speakers do not take turns")
        if not turn.text.strip():
            yield Fault("empty-turn", index, "", "it has no text")


def _covers(span: Span) -> bool:
    return span.covered is not None and plain(span.covered, False) in (plain(v, False) for v in span.values)


def _span_faults(dialogue: Dialogue) -> Iterator[Fault]:
    for index, turn in enumerate(dialogue.turns):
        for span in turn.spans:
            if not _covers(span):
                yield Fault("span", index, span.slot, f"{span.slot} covers {span.covered!r}, not {span.values}")


def _is_said(dialogue: Dialogue, label: Label, turns: range) -> bool:
    return any(says(dialogue.words(index), key) for index in turns for key in label.keys)


def _state_faults(dialogue: Dialogue) -> Iterator[Fault]:
    """Replay the states: each has what the user informs and what it had, and gains only what has come up."""
    held: dict[Slot, Label] = {}
    heard: set[str] = set()
    for index, turn in enumerate(dialogue.turns):
        acts = turn.labelled("act")
        heard |= {cell for rows in turn.results.values() for row in rows for cell in row.values()}
        states = {(label.service, label.slot): label for label in turn.labelled("state")}
        listed = {service for service, _ in states}
        for slot in [slot for slot in held if slot[0] in listed and slot not in states]:
            yield Fault("state-lost", index, slot[1], f"{held.pop(slot)} is gone")
        gained = [
            label for slot, label in states.items() if slot not in held or held[slot].meaning != label.meaning
        ]
        for label in gained:
            informed = any(act[2:4] == label[2:4] for act in acts)
            known = informed or label.meaning in FLAGS or label.meaning in heard
            if not known and not _is_said(dialogue, label, range(index + 1)):
                yield Fault("state-ungrounded", index, label.slot, f"nobody has said {label}")
        if gained and says(dialogue.words(index), "same") and heard.isdisjoint(label.meaning for label in gained):
            yield Fault("dangling-reference", index, "", f"nothing is the same in {turn.text!r}")
        held |= states
        for act in acts:
            state = held.get((act.service, act.slot))
            disagrees = state is None or (state.meaning != act.meaning and act.keys[0] not in state.keys)
            if turn.user and act.role == "INFORM" and disagrees:
                yield Fault("state-disagrees", index, act.slot, f"{act}, and the state has {state}")
            if act.meaning not in FLAGS and not _is_said(dialogue, act, range(index, index + 1)):
                yield Fault("value-unspoken", index, act.slot, f"{act} is not in {turn.text!r}")
        for wanted in (*turn.labelled("call"), *(act for act in acts if act.role == "CONFIRM")):
            state = held.get((wanted.service, wanted.slot))
            if state and state.meaning not in (wanted.meaning, DONTCARE):
                yield Fault("call-misfit", index, wanted.slot, f"{wanted}, and the state has {state}")
        heard |= {label.meaning for label in (*acts, *gained)}


def _reply_faults(dialogue: Dialogue) -> Iterator[Fault]:
    """In SGD, a yes answers a question that was put, and a request gets its answer."""
    for index, (before, turn) in enumerate(pairwise(dialogue.turns), 1):
        done = {entry.partition("(")[0] for entry in before.outline} | {a.role for a in before.labelled("act")}
        for name in (entry.partition("(")[0] for entry in turn.outline if turn.user):
            if name in _ANSWERED and done.isdisjoint(_ANSWERED[name]):
                yield Fault("reply", index, name, f"{turn.text!r} follows {before.text!r}")
        asked = {entry[8:-1] for entry in before.outline if before.user and entry.startswith("REQUEST(")}
        for slot in sorted(asked - {act.slot for act in turn.labelled("act")}):
            yield Fault("unanswered", index, slot, f"{turn.text!r} does not give the {slot}")


def _goal_faults(dialogue: Dialogue) -> Iterator[Fault]:
    """The goal has the domains that are discussed, and what the user ends up with."""
    final = {(label.service, label.slot): label for turn in dialogue.turns for label in turn.labelled("state")}
    wanted = [label for label in dialogue.goal.labels if label.role in ("info", "book")]
    for service in (
        sorted({label.service for label in wanted} ^ {service for service, _ in final}) if wanted else ()
    ):
        yield Fault("goal-domain", None, service, f"{service} is in only one of the goal and the states")
    for label in wanted:
        if (state := final.get((label.service, label.slot))) and state.meaning != label.meaning:
            yield Fault("goal-value", None, label.slot, f"{label}, and the user ends with {state}")


def _strangers(copy: Dialogue, parents: list[Dialogue]) -> Iterator[Fault]:
    """A venue that the parents' labels have and the copy's lack went with its turns, and no turn may name it."""
    own = " ".join(key for turn in copy.turns for label in turn.labels for key in label.keys)
    for parent in parents:
        since: dict[str, int] = {}
        for index, turn in enumerate(parent.turns):
            for label in turn.labelled("state"):
                if label.slot.endswith("name"):
                    since.setdefault(label.meaning, index)
        later = {turn.text: index for index, turn in enumerate(parent.turns)}
        for name, first in since.items():
            for index, turn in enumerate(copy.turns) if name not in own and len(name) > 5 else ():
                if later.get(turn.text, -1) > first and says(copy.words(index), name):
                    yield Fault("removed-reference", index, "", f"{name} is named in {turn.text!r}")


def audit_restructured(source: Path, output: Path) -> tuple[int, list[tuple[str, Fault]]]:
    """How many restructured copies an output has, and their faults, each with its dialogue's id."""
    checker, origins = RestructuredChecker(read_corpus(source)), read_origins(output)
    copies = (copy for copy in read_dialogues(output) if copy.id in origins)
    return len(origins), [(copy.id, fault) for copy in copies for fault in checker.check(copy, origins[copy.id])]
