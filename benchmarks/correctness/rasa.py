"""The copies that the `default` and `neural` recipes make of Rasa examples of three words or more.

python -m benchmarks.correctness.rasa PROJECT...
"""

import argparse
import random
from dataclasses import replace
from pathlib import Path

import reparley


def made(corpus: reparley.Corpus, recipe: str, size: int | None, show: bool) -> str:
    examples = [dialogue for dialogue in corpus if len(dialogue.turns[0].text.split()) >= 3]
    examples = random.Random(0).sample(examples, min(size or len(examples), len(examples)))
    result = reparley.augment(replace(corpus, parts=reparley.Corpus.of(examples).parts), recipe=recipe)
    for dialogue in result if show else ():
        print(
            f"    {dialogue.turns[0].text}"
            if dialogue.origin
            else f"{dialogue.turns[0].intent}: {dialogue.turns[0].text}"
        )
    summary = result.summary
    return f"{summary.new / summary.requested:.1%} of {summary.requested:,}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--sample", type=int, default=60, help="examples of each project, for `neural`")
    parser.add_argument("--show", action="store_true", help="print the `neural` copies, to be read")
    options = parser.parse_args()
    rows = []
    for project in options.projects:
        corpus = reparley.read(project)
        cells = made(corpus, "default", None, False), made(corpus, "neural", options.sample, options.show)
        rows.append(f"| {project.name} | {' | '.join(cells)} |")
    print("| Project | `default` | `neural` |\n|---|--:|--:|", *rows, sep="\n")


if __name__ == "__main__":
    main()
