"""Prints the precision and recall of the guard on meaning, on the model-labelled pairs in guard_pairs.tsv.

Each pair is a sentence of the demo corpus and a rewrite of it: by flan-t5-base, or written to be a free paraphrase
or a near miss. The guard's word lists and threshold were chosen on `tuning` and on corpora's training data; `test`
shares no sentence with them. Precision is the share of accepted rewrites that keep their meaning, and recall is
the share of those that keep it which are accepted.
"""

import argparse
import csv
from pathlib import Path
from typing import NamedTuple

from benchmarks.common.markdown import table
from reparley.demo.corpus import demo_corpus
from reparley.dialogue.edit import Rewrite
from reparley.dialogue.inventory import Inventory
from reparley.dialogue.source import Source
from reparley.guard.evidence import Latitude
from reparley.guard.meaning import ENTAILMENT, JUDGE, MeaningGuard
from reparley.guard.passage import Passage
from reparley.methods.rewriting.shielding import restore


class Pair(NamedTuple):
    passage: Passage
    rewrite: Rewrite
    kept: bool


def read_pairs(part: str) -> tuple[list[Pair], frozenset[str]]:
    """The pairs of one set, and the demo corpus's value words."""
    corpus, passages = demo_corpus(), dict[str, Passage]()
    inventory = Inventory(corpus.schema, corpus.database)
    for dialogue in corpus:
        inventory.add(dialogue)
        source = Source(dialogue, corpus.schema)
        turns = (Passage.whole(source, at) for at in source.anchors if dialogue.turns[at].speaker == "user")
        passages |= {sentence.text: sentence for turn in turns for sentence in turn.sentences()}
    with Path(__file__).with_name("guard_pairs.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE) if row["set"] == part]
    found = [(passages[row["original"]], row["rewrite"], row["meaning"] == "kept") for row in rows]
    return [Pair(passage, restore(passage, text), kept) for passage, text, kept in found], inventory.value_words


def accepted(guard: MeaningGuard, pairs: list[Pair]) -> list[Pair]:
    reasons = guard.reject([(pair.passage, pair.rewrite) for pair in pairs])
    return [pair for pair, reason in zip(pairs, reasons, strict=True) if not reason]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.correctness.guard", description=__doc__)
    parser.add_argument("--set", choices=("test", "tuning"), default="test")
    parser.add_argument("--judge", default=JUDGE)
    parser.add_argument("--entailment", type=float, nargs="+", default=[ENTAILMENT])
    options = parser.parse_args()
    pairs, value_words = read_pairs(options.set)
    good, rows = sum(pair.kept for pair in pairs), []
    for latitude in Latitude:
        for threshold in (None, *options.entailment):
            judge = "" if threshold is None else options.judge
            passed = accepted(MeaningGuard(value_words, judge, threshold or 0, latitude), pairs)
            right = sum(pair.kept for pair in passed)
            name = f"{latitude.name.capitalize()} words" + (f" and judge at {threshold}" if judge else "")
            rows.append(
                [name, f"{right} of {len(passed)}", f"{right / max(len(passed), 1):.1%}", f"{right / good:.1%}"]
            )
    print(f"{len(pairs)} pairs of the {options.set} set, of which {good} keep their meaning.\n")
    print(table(("Guard", "Right of accepted", "Precision", "Recall"), rows))


if __name__ == "__main__":
    main()
