"""Print a seeded random sample of copies for reading, with changes shown as [old→new].

After each turn come its acts, changes to the state (+), call arguments (call), the offered result (row)
and bookings (booked). A slot without a value has the one shown last. Courtesies and the system's acts
without values are left out. Slices of one seed do not overlap.

A turn that was said anew is shown whole, as [old ⇒ new]. Where turns were joined, split or borrowed, each is
compared with the one most like it: `4U<6` with the source's turn 6, `4U<ID:2` with a donor's turn 2.
"""

import argparse
import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path

from benchmarks.audit.model import Dialogue, Label, Row, Turn
from benchmarks.audit.reading import UnreadableError, read_dialogues, source_id
from benchmarks.audit.restructured import METHODS

_PIECE = re.compile(r"\w+(?:[:.']\w+)*\s*|\W\s*")
_LIKENESS = 0.6  # below this, edits shown in place are harder to read than the two turns
_KINSHIP = 0.3  # below this, a turn has no counterpart
_COURTESIES = ("general", "goodbye", "thank_you")
_HEADINGS = {"state": "+", "call": "call ", "booking": "booked "}


def inline_changes(old: str, new: str) -> str:
    before, after = _PIECE.findall(old), _PIECE.findall(new)
    matcher = SequenceMatcher(None, list(map(str.strip, before)), list(map(str.strip, after)), False)
    shown = ""
    for change, i, j, k, m in matcher.get_opcodes():
        removed, added = "".join(before[i:j]), "".join(after[k:m])
        space = " " if (added or removed)[-1:].isspace() else ""
        shown += added if change == "equal" else f"[{removed.strip()}→{added.strip()}]{space}"
    return " ".join(shown.split())


class Printer:
    """Shows the labels of one dialogue, leaving out what it has shown before."""

    def __init__(self) -> None:
        self._standing: set[tuple[str, str, str, str]] = set()
        self._last: dict[str, str] = {}
        self._results: dict[str, list[Row]] = {}

    def _item(self, label: Label) -> str:
        repeated = self._last.get(label.slot) == label.meaning
        self._last[label.slot] = label.meaning
        return label.slot if repeated else f"{label.slot}={label.meaning}"

    def _offered_row(self, turn: Turn) -> Iterator[str]:
        self._results |= turn.results
        yield from (f"{len(rows)} found" for rows in turn.results.values())
        if offers := [act for act in turn.labelled("act") if act.role == "OFFER"]:
            rows = self._results.get(offers[0].service) or [{}]
            row = max(rows, key=lambda row: sum(row.get(act.slot) == act.meaning for act in offers))
            yield f"row({', '.join(value for slot, value in row.items() if self._last.get(slot) != value)})"

    def labels(self, turn: Turn, sgd: bool) -> str:
        groups = defaultdict(list)
        has_acts = bool(turn.labelled("act"))
        for label in turn.labels:
            identity = label.where, label.service, label.slot, label.meaning
            if identity in self._standing or (label.where == "span" and has_acts):
                continue
            if label.where in ("state", "booking"):
                self._standing -= {
                    old for old in self._standing if label.where == "state" and old[:3] == identity[:3]
                }
                self._standing.add(identity)
            heading = _HEADINGS.get(label.where, f"{label.role.lower() or 'span'} ")
            groups[heading.strip() if sgd else f"{heading}{label.service}"].append(self._item(label))
        bare = [item.lower().removesuffix("()").removesuffix("(none)") for item in turn.outline if ":" not in item]
        bare = [item for item in bare if turn.user and not item.startswith(_COURTESIES)]
        shown = [f"{heading}({', '.join(items)})" for heading, items in groups.items()]
        return " ".join([*bare, *shown, *self._offered_row(turn)])


def compared(old: str, new: str) -> str:
    """Edits are shown in place. A turn that was said anew is shown whole, after what it was."""
    if SequenceMatcher(None, _PIECE.findall(old), _PIECE.findall(new), False).ratio() < _LIKENESS:
        return f"[{' '.join(old.split())} ⇒ {' '.join(new.split())}]"
    return inline_changes(old, new)


def _nearest(turn: Turn, parents: list[Dialogue]) -> tuple[str, str]:
    """Where a turn of a restructured copy comes from, as in `<4` or `<donor:4`, and its text there."""
    candidates = [
        (SequenceMatcher(None, old.text.split(), turn.text.split(), False).ratio(), -rank, -index, old.text)
        for rank, parent in enumerate(parents)
        for index, old in enumerate(parent.turns)
        if old.user == turn.user
    ]
    likeness, rank, index, text = max(candidates, default=(0, 0, 0, ""))
    if likeness < _KINSHIP:
        return "<new", turn.text
    return f"<{f'{parents[-rank].id}:' if rank else ''}{-index}", text


def show(source: Dialogue, copy: Dialogue, donors: Sequence[Dialogue] = ()) -> str:
    restructured = bool(copy.methods & METHODS) or len(source.turns) != len(copy.turns)
    lines, printer = [" ".join(["##", copy.id, *sorted(copy.methods)])], Printer()
    for index, turn in enumerate(copy.turns):
        place, old = _nearest(turn, [source, *donors]) if restructured else ("", source.turns[index].text)
        line = f"{index}{'U' if turn.user else 'S'}{place} {compared(old, turn.text)}"
        labels = printer.labels(turn, copy.sgd)
        lines.append(f"{line} ‖ {labels}" if labels else line)
    if copy.goal.labels:
        lines.append(f"goal ‖ {Printer().labels(Turn(False, '', copy.goal.labels), copy.sgd)}")
    if source.goal.text != copy.goal.text:
        changes = re.findall(r"(?:\w+ ){0,2}\[[^]]*]", inline_changes(source.goal.text, copy.goal.text))
        lines.append(f"message: {' … '.join(changes)}")
    return "\n".join(lines)


def sample(source: Path, output: Path, *, count: int, seed: int = 0, skip: int = 0) -> list[str]:
    sources = {dialogue.id: dialogue for dialogue in read_dialogues(source)}
    copies = [d for d in read_dialogues(output) if d.id not in sources and source_id(d.id) in sources]
    copies.sort(key=lambda copy: copy.id)
    random.Random(seed).shuffle(copies)
    return [
        show(sources[source_id(copy.id)], copy, [sources[name] for name in copy.donors if name in sources])
        for copy in copies[skip : skip + count]
    ]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.correctness.sample", description=__doc__)
    parser.add_argument("source", type=Path, help="the SGD or MultiWOZ file or folder that was augmented")
    parser.add_argument("output", type=Path, help="the file or folder that the augmenter wrote")
    parser.add_argument("-n", "--count", type=int, default=10, help="copies to print (default 10)")
    parser.add_argument("--seed", type=int, default=0, help="chooses the order of the copies")
    parser.add_argument("--skip", type=int, default=0, help="copies to pass over in that order")
    options = parser.parse_args()
    try:
        shown = sample(options.source, options.output, count=options.count, seed=options.seed, skip=options.skip)
    except UnreadableError as error:
        parser.error(str(error))
    print("\n\n".join(shown))


if __name__ == "__main__":
    main()
