"""Accuracy and speed of entity matching, against the entities that a split's responses cite.

    python benchmarks/matching.py data/dstc11/val

The rules were developed on the even-numbered knowledge-seeking instances of `val`, counting from 0.
"""

from argparse import ArgumentParser
from statistics import fmean
from time import process_time

import reparley
from reparley.dialogue.knowledge import instances
from reparley.tasks.knowledge.matching import Matcher
from reparley.tasks.knowledge.paper_matching import PaperMatcher


def main() -> None:
    parser = ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("split", help="logs and labels, with their knowledge base")
    corpus = reparley.read(parser.parse_args().split)
    positions = {(subject.domain, subject.id): at for at, subject in enumerate(corpus.knowledge)}
    cases = [
        (history, {positions[cited.domain, cited.entity] for cited in answer.citations})
        for dialogue in corpus
        for history, answer in instances(dialogue)
        if answer and answer.citations
    ]
    print(f"{len(cases):,} instances, {len(positions):,} entities. Times are CPU time, from an empty cache.\n")
    print("| Matcher | Exact sets | Even | Odd | All cited are found | ms per instance | Set-up, s |")
    print("|---|---|---|---|---|---|---|")
    for kind in (PaperMatcher, Matcher):
        start, matcher, ready = process_time(), kind(corpus.knowledge), process_time()
        found = [(set(matcher.match(history)), cited) for history, cited in cases]
        each = (process_time() - ready) / len(cases)
        exact = [named == cited for named, cited in found]
        shares = (exact, exact[::2], exact[1::2], [named >= cited for named, cited in found])
        cells = [kind.__name__, *(f"{fmean(share):.1%}" if share else "-" for share in shares)]
        print(f"| {' | '.join(cells)} | {1000 * each:.2f} | {ready - start:.2f} |")


if __name__ == "__main__":
    main()
