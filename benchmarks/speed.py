"""Times reparley beside nlpaug and fast-aug, on the same cores, and prints Markdown tables.

    python -m venv peers && peers/bin/pip install -r benchmarks/peers.txt
    peers/bin/python -m nltk.downloader wordnet omw-1.4 averaged_perceptron_tagger
    python -m benchmarks.speed SGD/dev MultiWOZ_2.1/val.json --peer-python peers/bin/python

The methods are timed on the first corpus, and the command line on each.
"""

import argparse
import json
import os
import platform
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import reparley
from benchmarks.speed_counts import RULES, Counts, UserTurn, count
from reparley import Corpus, Dialogue
from reparley.methods import find_method
from reparley.methods.contextual import ContextualSubstitute

CONTEXTUAL = {"contextual-substitute": "nlpaug substitute", "contextual-insert": "nlpaug insert"}
NOISE: dict[str, tuple[str, ...]] = {
    "drop": ("nlpaug delete", "fast-aug delete"),
    "typos": ("nlpaug keyboard", "fast-aug swap letters"),
}
SYNONYMS: dict[str, tuple[str, ...]] = {"synonyms": ("nlpaug synonym",)}
COLUMNS = ("Method", "Turns", "Changed", "Words", "Usable", "Turns/s", "Words/s", "Usable/s", "Distinct/s")


class Bench:
    """The runs on one corpus, whose dialogues are in memory in a random order."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.corpus = options, reparley.read(options.corpora[0])
        self.dialogues = shuffled(self.corpus)

    def contextual(self) -> None:
        dialogues, rows = self.dialogues[: self.options.dialogues], []
        turns = user_turns(dialogues)
        sample = random.Random(0).sample(turns, min(self.options.peer_turns, len(turns)))
        for method, peer in CONTEXTUAL.items():
            best = self.peer(peer, sample)
            rate = best.turns / best.seconds
            for run in (best, *(self.ours(method, dialogues, copies, repeats=1) for copies in (1, 4))):
                ratios = [f"{n / run.seconds / rate:.1f}" for n in (run.turns, run.distinct)]
                rows.append([*cells(run), *(("1", "") if run is best else ratios)])
        print(f"\n## Contextual methods\n\n{ContextualSubstitute().model}. nlpaug gets a random sample of the same")
        print("turns, and its best batch size. The last column sets our distinct turns against all of its turns.\n")
        table((*COLUMNS, "Turns/s ÷ nlpaug's", "Distinct/s ÷ nlpaug's turns/s"), rows)

    def noise(self) -> None:
        self.side_by_side("Noise", NOISE)

    def synonyms(self) -> None:
        self.side_by_side("Synonyms", SYNONYMS)

    def side_by_side(self, title: str, methods: dict[str, tuple[str, ...]]) -> None:
        """Quick methods and their peers on the same turns. The first peer sets the rate to beat."""
        dialogues, rows = self.dialogues[: self.options.noise_dialogues], []
        for method, peers in methods.items():
            runs = [self.peer(peer, user_turns(dialogues)) for peer in peers]
            runs += [self.ours(method, dialogues, copies, self.options.repeats) for copies in (1, 4)]
            rate = runs[0].usable / runs[0].seconds
            rows += [[*cells(run), f"{run.usable / run.seconds / rate:.2f}"] for run in runs]
        print(f"\n## {title}\n\nThe best of {self.options.repeats} runs, on the same turns.\n")
        table((*COLUMNS, "Usable/s ÷ nlpaug's"), rows)

    def ours(self, method: str, dialogues: list[Dialogue], copies: int, repeats: int) -> Counts:
        """The public API with a method's defaults, from dialogues in memory to dialogues in memory."""
        clock, times = getattr(time, self.options.clock), []
        recipe = [find_method(method)()]
        list(reparley.augment(part_of(self.corpus, self.dialogues[-3:]), recipe=recipe))  # loads the model
        for _ in range(repeats):
            started = clock()
            made = list(
                reparley.augment(part_of(self.corpus, dialogues), recipe=recipe, copies=copies, originals=False)
            )
            times.append(clock() - started)
        by_source: dict[str, list[list[UserTurn]]] = {dialogue.id: [] for dialogue in dialogues}
        for copy in made:
            if copy.origin:
                by_source[copy.origin.source].append(user_turns([copy]))
        outputs = [
            [copy[at].text for copy in by_source[dialogue.id]]
            for dialogue in dialogues
            for at in range(len(user_turns([dialogue])))
        ]
        name = f"`{method}`, {copies} {'copy' if copies == 1 else 'copies'}"
        return count(name, min(times), user_turns(dialogues), outputs, copies)

    def peer(self, peer: str, turns: list[UserTurn]) -> Counts:
        """A peer's fastest trial. Its process inherits this one's cores and thread counts."""
        job = {
            "peer": peer,
            "texts": [turn.text for turn in turns],
            "values": [turn.values for turn in turns],
            "model": ContextualSubstitute().model,
            "repeats": self.options.repeats,
            "clock": self.options.clock,
        }
        command = [self.options.peer_python, Path(__file__).with_name("speed_peers.py")]
        done = subprocess.run(command, input=json.dumps(job), stdout=subprocess.PIPE, text=True, check=True)
        best = min(json.loads(done.stdout), key=lambda trial: trial["seconds"])
        return count(f"{peer}, {best['setting']}", best["seconds"], turns, [[new] for new in best["outputs"]], 1)

    def commands(self) -> None:
        rows = [["`reparley --help`", *self.wall_times("--help")]]
        for path in self.options.corpora:
            corpus = reparley.read(path)
            with tempfile.TemporaryDirectory() as scratch:
                source, output = (Path(scratch, name, f"dialogues{path.suffix}") for name in ("in", "out"))
                source.parent.mkdir()
                output.parent.mkdir()
                reparley.write(part_of(corpus, shuffled(corpus)[:50]), source)
                for folder in (path.parent / "db", path.parent.parent / "db"):
                    if corpus.database and folder.is_dir() and not (source.parent / "db").exists():
                        (source.parent / "db").symlink_to(folder.resolve())
                times = self.wall_times("augment", source, "-o", output, "--copies", "4", "--force")
            database = ", with its database" if corpus.database else ""
            rows.append([f"`reparley augment`, 50 {corpus.format} dialogues × 4 copies{database}", *times])
        print("\n## The command line\n\nWall time from start to finish, with the default recipe.\n")
        table(("Command", "Median, s", "Fastest, s"), rows)

    def wall_times(self, *arguments: str | Path) -> list[str]:
        times = []
        for _ in range(2 * self.options.repeats + 1):
            started = time.perf_counter()
            subprocess.run(
                [Path(sys.executable).with_name("reparley"), *arguments], capture_output=True, check=True
            )
            times.append(time.perf_counter() - started)
        return [f"{statistics.median(times):.2f}", f"{min(times):.2f}"]


def shuffled(corpus: Corpus) -> list[Dialogue]:
    dialogues = [dialogue for dialogue in corpus if not dialogue.held_out]
    random.Random(0).shuffle(dialogues)
    return dialogues


def part_of(corpus: Corpus, dialogues: list[Dialogue]) -> Corpus:
    return replace(corpus, parts=Corpus.of(dialogues).parts)


def user_turns(dialogues: Iterable[Dialogue]) -> list[UserTurn]:
    return [
        UserTurn(turn.text, tuple(turn.text[span.start : span.end] for span in turn.spans))
        for dialogue in dialogues
        for turn in dialogue.turns
        if turn.speaker == "user"
    ]


def cells(run: Counts) -> list[str]:
    rates = [n / run.seconds for n in (run.turns, run.words, run.usable, run.distinct)]
    return [
        run.name,
        f"{run.turns:,}",
        f"{run.changed / run.turns:.0%}",
        f"{run.words / max(run.changed, 1):.1f}",
        f"{run.usable / run.turns:.0%}",
        *(f"{rate:,.{1 if rate < 100 else 0}f}" for rate in rates),
    ]


def table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for row in (columns, ["---", *["--:"] * (len(columns) - 1)], *rows):
        print(f"| {' | '.join(row)} |", flush=True)


def confine(threads: int) -> str:
    """Keep this process and its children to the same cores and thread counts, and describe the machine."""
    for variable in ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"):
        os.environ[variable] = str(threads)
    os.environ.update(CUDA_VISIBLE_DEVICES="", TRANSFORMERS_VERBOSITY="error")
    processor = platform.processor() or platform.machine()
    if sys.platform == "linux":
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-threads:])
        lines = Path("/proc/cpuinfo").read_text().splitlines()
        processor = next((line.partition(": ")[2] for line in lines if line.startswith("model name")), processor)
    return f"{processor}, {threads} thread(s), Python {platform.python_version()}"


def main() -> None:
    sections = {
        "contextual": Bench.contextual,
        "noise": Bench.noise,
        "synonyms": Bench.synonyms,
        "commands": Bench.commands,
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--peer-python", type=Path, required=True, help="a Python with peers.txt installed")
    parser.add_argument("--only", nargs="+", choices=sections, default=list(sections))
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--dialogues", type=int, default=200, help="for the contextual methods")
    parser.add_argument("--peer-turns", type=int, default=96, help="for nlpaug's contextual methods")
    parser.add_argument("--noise-dialogues", type=int, default=1000, help="for noise and synonyms")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--clock", choices=("perf_counter", "process_time"), default="perf_counter")
    options = parser.parse_args()
    clock = "Wall" if options.clock == "perf_counter" else "CPU"
    print(f"{confine(options.threads)}. {clock} time, loading excluded.\n\n{RULES}")
    bench = Bench(options)
    for name in options.only:
        sections[name](bench)


if __name__ == "__main__":
    main()
