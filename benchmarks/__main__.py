"""Times every method, format, metric and task beside its peer or baseline, and prints the tables.

    python -m benchmarks DATA job methods --quick --peer-python peers/bin/python --write

README.md says what DATA holds and how to install the peers. A rerun skips the cases that are finished, unless
reparley's code has changed. The exit status is 1 if a case could not be measured.
"""

import argparse
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing.bench import Bench, Table
from benchmarks.timing.clock import BenchmarkError, confine, machine, timed
from benchmarks.timing.results import Results, replaced
from benchmarks.timing.sections import SECTIONS
from reparley import ReparleyError

ROOT = Path(__file__).parents[1]


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("data", type=Path, metavar="DATA", help="the folder of corpora")
    add("sections", nargs="*", metavar="SECTION", help=f"of {', '.join(SECTIONS)}; left out, all")
    add("--quick", action="store_true", help="smaller inputs")
    add(
        "--only",
        type=lambda names: names.split(","),
        metavar="NAME,...",
        help="just these methods, formats or tasks",
    )
    add("--peer-python", type=Path, metavar="PYTHON", help="one that has peers/requirements.txt installed")
    add(
        "--results",
        type=Path,
        default=ROOT / "build/benchmarks",
        metavar="DIR",
        help="where finished cases are kept",
    )
    add("--again", action="store_true", help="measure finished cases again")
    add("--write", action="store_true", help="put each table that is whole into the page")
    add("--page", type=Path, default=ROOT / "docs/benchmarks.md", help="left out, docs/benchmarks.md")
    options = parser.parse_intermixed_args()
    if unknown := [name for name in options.sections if name not in SECTIONS]:
        parser.error(f"no section is named {unknown[0]}; choose from {', '.join(SECTIONS)}")
    options.tables = [
        table for name in SECTIONS if name in (options.sections or SECTIONS) for table in SECTIONS[name]
    ]
    if unknown := [name for name in options.only or () if all(name not in table.cases for table in options.tables)]:
        parser.error(f"these sections have no case named {unknown[0]}")
    for path in (options.data, options.peer_python, options.page if options.write else None):
        if path and not path.exists():
            parser.error(f"{path} does not exist")
    return options


def measure(table: Table, case: str, options: argparse.Namespace, results: Results) -> bool:
    with TemporaryDirectory(prefix="reparley-benchmark-") as scratch:
        bench = Bench(options.data, options.quick, options.peer_python, Path(scratch))
        try:
            seconds, rows = timed(partial(table.cases[case], bench))
        except (BenchmarkError, ReparleyError) as error:
            print(f"{table.name}, {case}: not measured: {error}", file=sys.stderr)
            return False
    results.save(table, case, rows)
    print(f"{table.name}, {case}: {seconds:.0f} CPU seconds", file=sys.stderr)
    return True


def main() -> int:
    options, failed = parse(), False
    confine()
    results = Results(options.results, "quick" if options.quick else "full", machine(), options.data)
    for table in options.tables:
        for case in (cases := [case for case in table.cases if case in (options.only or table.cases)]):
            if options.again or not results.rows(table, case):
                failed |= not measure(table, case, options, results)
        if cases:
            print(f"## {table.name}\n\n{results.markdown(table)}\n", flush=True)
        if options.write and results.is_whole(table):
            page = replaced(options.page.read_text("utf-8"), table.name, results.markdown(table))
            options.page.write_text(page, "utf-8")
        elif options.write:
            print(f"{table.name}: some cases are not measured, so the page keeps its table", file=sys.stderr)
    return int(failed)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except BenchmarkError as error:
        sys.exit(str(error))
