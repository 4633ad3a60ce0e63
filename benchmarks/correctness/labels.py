"""Augments SGD and MultiWOZ, audits the written files, and prints a Markdown table.

python -m benchmarks.correctness.labels SGD/dev MultiWOZ_2.1/val.json --db db
"""

import argparse
import json
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path

from benchmarks.audit import audit

COLUMNS = (
    "Corpus",
    "Augmenter",
    "Copies made",
    "Duplicates",
    "Copies flagged",
    "User turns changed",
    "…with noise",
    "Non-categorical values replaced",
    "Categorical values replaced",
)
RUNS = {
    "default": ("`default`", []),
    "values": ("`--only values`", ["--only", "values"]),
    "naive": ("naive script", None),
}


def row(source: Path, output: Path, db: Path | None, options: list[str] | None, copies: int) -> list[str]:
    """One augmenter on one corpus. Every figure but the share with noise is the audit's."""
    command = ["reparley", "augment", source, "-o", output, "--force", "--json", *(options or ())]
    command = ["benchmarks.correctness.naive", source, output] if options is None else command
    done = subprocess.run(
        [sys.executable, "-m", *command, "--copies", str(copies)], capture_output=True, text=True, check=True
    )
    report = audit(source, output, db=db, copies=copies)
    if options is not None:
        print(report.text(examples=20), file=sys.stderr)
    return [
        str(report.made),
        str(report.duplicates),
        f"{report.summary()['faulty_dialogues']:,}",
        f"{report.user_turns_changed.ratio:.1%}",
        "" if options is None else f"{json.loads(done.stdout)['noise_share']:.1%}",
        f"{report.non_categorical_replaced.ratio:.1%}",
        f"{report.categorical_replaced.ratio:.1%}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--db", type=Path, help="MultiWOZ's db folder, for the audit")
    parser.add_argument("--copies", type=int, default=4)
    parser.add_argument("--only", nargs="+", choices=RUNS, default=RUNS, help="the augmenters to run")
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="keep the files here, for benchmarks.correctness.sample"
    )
    options = parser.parse_args()
    print(f"| {' | '.join(COLUMNS)} |\n|{'---|' * len(COLUMNS)}")
    for source, run in product(options.corpora, options.only):
        title, arguments = RUNS[run]
        with tempfile.TemporaryDirectory() as scratch:
            (folder := options.keep or Path(scratch)).mkdir(parents=True, exist_ok=True)
            cells = row(source, folder / f"{run}-{source.name}", options.db, arguments, options.copies)
        print(f"| {source.parent.name}/{source.name} | {title} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
