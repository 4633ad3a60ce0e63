"""Measure the yield of `mix` and `recombine`.

python -m benchmarks.correctness.restructuring mix sgd/dev
python -m benchmarks.correctness.restructuring recombine MultiWOZ_2.1/val.json
"""

import argparse
from collections import Counter, defaultdict
from itertools import pairwise
from random import Random
from statistics import median

import reparley
from reparley.dialogue.model import Dialogue
from reparley.dialogue.source import Source
from reparley.methods.borrowing.script import Script

SHOTS, DRAWS, COPIES = 10, 10, 15


def mix_yield(corpus: reparley.Corpus) -> str:
    """The share of the dialogues that have a domain change in common with another that get a copy."""
    changes = {
        dialogue.id: {(a.domain, b.domain) for a, b in pairwise(Script(Source(dialogue, corpus.schema)).segments)}
        for dialogue in corpus
    }
    counts = Counter(change for own in changes.values() for change in own)
    sharing = sum(any(counts[change] > 1 for change in own) for own in changes.values())
    made = sum(1 for _ in reparley.augment(corpus, only="mix", copies=1, originals=False))
    return f"{made:,} of {sharing:,} dialogues that share a domain change ({made / max(sharing, 1):.1%})"


def recombine_yield(corpus: reparley.Corpus, domains: int) -> str:
    """Medians over draws of a few single-domain dialogues, with no database, for the commonest domains."""
    pools: defaultdict[str, list[Dialogue]] = defaultdict(list)
    for dialogue in corpus:
        if len(dialogue.domains) == 1:
            pools[dialogue.domains[0]].append(dialogue)
    lines = []
    for domain in sorted(pools, key=lambda domain: -len(pools[domain]))[:domains]:
        if len(pools[domain]) >= SHOTS:
            draws = [_draw(corpus, pools[domain], seed) for seed in range(DRAWS)]
            distinct, new, paths = map(median, zip(*draws, strict=True))
            lines.append(
                f"{domain}: {distinct:.0f} distinct, {new:.0%} with a new turn sequence, {paths:.0f} paths"
            )
    return "\n".join(lines)


def _draw(corpus: reparley.Corpus, pool: list[Dialogue], seed: int) -> tuple[int, float, int]:
    """Paths are counted from below, by their source, donors and length."""
    shots = reparley.Corpus.of(Random(seed).sample(pool, SHOTS), corpus.schema)
    made = list(reparley.augment(shots, only="recombine", copies=COPIES, seed=seed, originals=False))
    new = [(d.origin.source, d.origin.donors, len(d.turns)) for d in made if d.origin and d.origin.donors]
    return len(made), len(new) / max(len(made), 1), len(set(new))


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.correctness.restructuring", description=__doc__.splitlines()[0]
    )
    parser.add_argument("method", choices=("mix", "recombine"))
    parser.add_argument("input", help="a corpus with dialogue states")
    parser.add_argument("--domains", type=int, default=5, help="how many domains to recombine (default 5)")
    options = parser.parse_args(arguments)
    corpus = reparley.read(options.input)
    print(mix_yield(corpus) if options.method == "mix" else recombine_yield(corpus, options.domains))


if __name__ == "__main__":
    main()
