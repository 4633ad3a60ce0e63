"""Makes the fixed splits that the figures in docs/quality.md are measured on.

    python benchmarks/uss_split.py uss USS/dataset OUTPUT    # train/, dev/ and test/: 70, 10 and 20% of each corpus
    python benchmarks/uss_split.py jddc ASAP/dataset/jddc OUTPUT

USS is by Sun et al. (SIGIR 2021), and its Chinese part is taken as Ye et al. (2023) publish it with ASAP.
"""

import argparse
from ast import literal_eval
from collections.abc import Iterator
from pathlib import Path
from random import Random

import reparley
from reparley import Dialogue, Turn

CORPORA = ("CCPE", "MWOZ", "ReDial", "SGD")


def split_uss(source: Path, output: Path) -> None:
    for name in CORPORA:
        dialogues = list(reparley.read(source / f"{name}.txt"))
        Random(0).shuffle(dialogues)
        tenth = len(dialogues) // 10
        parts = {
            "test": dialogues[: 2 * tenth],
            "dev": dialogues[2 * tenth : 3 * tenth],
            "train": dialogues[3 * tenth :],
        }
        for part, some in parts.items():
            (output / part).mkdir(parents=True, exist_ok=True)
            reparley.write(some, output / part / f"{name}.txt", "uss")


def split_jddc(source: Path, output: Path) -> None:
    """ASAP's test file stays the test set. Its `valid` file is learnt from, but for a tenth."""
    known, test = (list(joined(source / f"{name}_jddc.txt", name)) for name in ("valid", "test"))
    tenth = len(known) // 10
    for part, some in {"dev": known[:tenth], "train": known[tenth:], "test": test}.items():
        (output / part).mkdir(parents=True, exist_ok=True)
        reparley.write(some, output / part / "JDDC.jsonl", "reparley")


def joined(file: Path, name: str) -> Iterator[Dialogue]:
    """Each line is a dialogue up to a user turn, and labels that turn. Lines that overlap are joined."""
    pairs: list[list[str]] = []
    actions: list[int] = []
    labels: dict[int, str] = {}
    for number, line in enumerate([*file.read_text("utf-8").splitlines(), "[]\t[]\t"]):
        said, done, label = line.split("\t")
        window = [pair.split("|||", 1) for pair in literal_eval(said)]
        shared = len(window) - 1
        if not 0 < shared <= len(pairs) or [p[0] for p in pairs[-shared:]] != [p[0] for p in window[:shared]]:
            if pairs:
                yield Dialogue(f"JDDC-{name}{number}", tuple(_turns(pairs, actions, labels)))
            pairs, actions, labels, shared = [], [], {}, 0
        pairs[len(pairs) - shared :], actions[len(actions) - shared :] = window, literal_eval(done)
        labels[len(pairs) - 1] = label


def _turns(pairs: list[list[str]], actions: list[int], labels: dict[int, str]) -> Iterator[Turn]:
    for at, ((user, system), action) in enumerate(zip(pairs, actions, strict=True)):
        yield Turn("user", user, intent=str(action), ratings={"class": {labels[at]: 1}} if at in labels else None)
        if system:
            yield Turn("system", system)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", choices=("uss", "jddc"))
    parser.add_argument("source", type=Path)
    parser.add_argument("output", type=Path)
    given = parser.parse_args()
    {"uss": split_uss, "jddc": split_jddc}[given.corpus](given.source, given.output)
