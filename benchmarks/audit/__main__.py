"""Audit augmented dialogues against their source. Exits with 1 on faults, 2 on unreadable input."""

import argparse
import json
import sys
from pathlib import Path

from .reading import UnreadableError
from .report import audit


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.audit", description=__doc__)
    parser.add_argument("source", type=Path, help="the SGD or MultiWOZ file or folder that was augmented")
    parser.add_argument("output", type=Path, help="the file or folder that the augmenter wrote")
    parser.add_argument("--db", type=Path, help="MultiWOZ database folder; adds the database checks")
    parser.add_argument("--copies", type=int, default=4, help="copies asked for per source (default 4)")
    parser.add_argument("--examples", type=int, default=3, help="faults shown of each kind (default 3)")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    options = parser.parse_args(arguments)
    try:
        report = audit(options.source, options.output, db=options.db, copies=options.copies)
    except UnreadableError as error:
        print(error, file=sys.stderr)
        return 2
    if options.json:
        print(json.dumps(report.summary(options.examples), indent=2))
    else:
        print(report.text(options.examples))
    return 1 if report.faults else 0


if __name__ == "__main__":
    sys.exit(main())
