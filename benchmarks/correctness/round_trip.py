"""Reads and writes SGD and MultiWOZ files, and compares the JSON. The exit status is 1 if any differs.

python -m benchmarks.correctness.round_trip SGD/*/dialogues_*.json MultiWOZ_2.1/val.json
"""

import argparse
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import reparley


def survives(file: Path) -> bool:
    with TemporaryDirectory() as scratch:
        reparley.write(reparley.read(file), output := Path(scratch, file.name))
        return json.loads(output.read_bytes()) == json.loads(file.read_bytes())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    files = parser.parse_args().files
    changed = [file for file in files if not survives(file)]
    print(f"{len(files) - len(changed)} of {len(files)} files are equal.", *changed, sep="\n")
    return int(bool(changed))


if __name__ == "__main__":
    sys.exit(main())
