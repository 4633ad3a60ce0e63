"""Time and peak memory of `reparley augment` as the input grows tenfold, and as workers are added.

    python -m benchmarks.scale growth sgd/train --sources 200000 --to reparley --only drop
    python -m benchmarks.scale workers sgd/train --sources 12000 --workers 2

The input is every n-th dialogue of the corpus, or the corpus over and over with new ids. Other options go to
`augment`. Wall time means something only on an idle machine.
"""

import argparse
import os
import subprocess
import sys
from hashlib import blake2b
from itertools import count, islice
from pathlib import Path
from shutil import rmtree
from tempfile import TemporaryDirectory
from time import perf_counter

import msgspec
from msgspec.structs import replace

import reparley
from reparley.dialogue.corpus import Part


def write_input(corpus: reparley.Corpus, sources: int, to: str, path: Path) -> None:
    step = max(1, sum(1 for _ in corpus) // sources)
    endless = (
        replace(dialogue, id=f"{dialogue.id}-{lap}")
        for lap in count()
        for dialogue in islice(corpus, 0, None, step)
    )
    part = Part("", islice(endless, sources))
    reparley.write(reparley.Corpus(parts=lambda: [part], schema=corpus.schema, database=corpus.database), path, to)


def run(source: Path, workers: int, *options: str) -> dict[str, object]:
    """One command, start to finish. With workers, CPU time is everyone's, and memory the largest process's."""
    output, began = source.with_name("output"), perf_counter()
    command = [
        sys.executable,
        "-m",
        "reparley",
        "augment",
        source,
        "-o",
        output,
        "--workers",
        str(workers),
        "--json",
    ]
    with subprocess.Popen([*command, *options], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        summary = msgspec.json.decode(process.stdout.read())
        usage = os.wait4(process.pid, 0)[2]
    seconds, digest = perf_counter() - began, blake2b(digest_size=6)
    for file in sorted(output.iterdir()):
        with file.open("rb") as content:
            while block := content.read(1 << 20):
                digest.update(block)
    rmtree(output)
    return {
        "sources": summary["read"],
        "written": summary["read"] + summary["new"],
        "workers": workers,
        "seconds": round(seconds, 1),
        "CPU seconds": round(usage.ru_utime + usage.ru_stime, 1),
        "peak MB": usage.ru_maxrss // 1024,
        "output's digest": digest.hexdigest(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["growth", "workers"])
    parser.add_argument("corpus")
    parser.add_argument("--sources", type=int, default=12_000)
    parser.add_argument("--to", help="the format to read and write, if not the corpus's")
    parser.add_argument("--workers", type=int, default=2)
    given, options = parser.parse_known_args()
    corpus, growth = reparley.read(given.corpus), given.what == "growth"
    for sources in (given.sources // 10, given.sources) if growth else (given.sources,):
        with TemporaryDirectory() as scratch:
            write_input(corpus, sources, given.to or corpus.format, source := Path(scratch, "input"))
            for workers in (1,) if growth else (1, given.workers):
                print(
                    ", ".join(f"{name}: {value}" for name, value in run(source, workers, *options).items()),
                    flush=True,
                )


if __name__ == "__main__":
    main()
