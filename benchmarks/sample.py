"""Print a seeded random sample of copies for reading, with changes shown as [old→new].

After each turn come its acts, changes to the state (+), call arguments (call), the offered result (row)
and bookings (booked). A slot without a value has the one shown last. Courtesies and the system's acts
without values are left out. Slices of one seed do not overlap.
"""

import argparse
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path

from benchmarks.audit.model import Dialogue, Label, Row, Turn
from benchmarks.audit.reading import UnreadableError, read_dialogues, source_id

_PIECE = re.compile(r"\w+(?:[:.']\w+)*\s*|\W\s*")
_COURTESIES = ("general", "goodbye", "thank_you")
_HEADINGS = {"state": "+", "call": "call ", "booking": "booked "}


def inline_changes(old: str, new: str) -> str:
    before, after = _PIECE.findall(old), _PIECE.findall(new)
    matcher = SequenceMatcher(None, *([piece.strip() for piece in side] for side in (before, after)), False)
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


def show(source: Dialogue, copy: Dialogue) -> str:
    lines, printer = [f"## {copy.id}"], Printer()
    for index, turn in enumerate(copy.turns):
        old = source.turns[index].text if len(source.turns) == len(copy.turns) else turn.text
        line = f"{index}{'U' if turn.user else 'S'} {inline_changes(old, turn.text)}"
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
    return [show(sources[source_id(copy.id)], copy) for copy in copies[skip : skip + count]]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sample", description=__doc__)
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
