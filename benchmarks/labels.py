"""Augments SGD and MultiWOZ, audits the written files, and prints a Markdown table.

python -m benchmarks.labels SGD/dev MultiWOZ_2.1/val.json --db db
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.audit import audit

COLUMNS = (
    "Corpus",
    "Augmenter",
    "Copies made",
    "Duplicates",
    "Copies with a new fault",
    "User turns changed",
    "…with noise",
    "Non-categorical values replaced",
    "Categorical values replaced",
)
RUNS = {"`default`": [], "`--only values`": ["--only", "values"], "naive script": None}


def row(source: Path, db: Path | None, options: list[str] | None, copies: int) -> list[str]:
    """One augmenter on one corpus. Every figure but the share with noise is the audit's."""
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, f"out{source.suffix}")
        command = ["reparley", "augment", source, "-o", output, "--json", *(options or ())]
        command = ["benchmarks.naive", source, output] if options is None else command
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
    options = parser.parse_args()
    print(f"| {' | '.join(COLUMNS)} |\n|{'---|' * len(COLUMNS)}")
    for source in options.corpora:
        for name, arguments in RUNS.items():
            cells = row(source, options.db, arguments, options.copies)
            print(f"| {source.parent.name}/{source.name} | {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
