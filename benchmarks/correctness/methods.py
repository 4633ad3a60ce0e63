"""Runs each method alone on a sample of each corpus, audits what it wrote, and prints one Markdown table.

    python -m benchmarks.correctness.methods SGD/dev MultiWOZ_2.1/val.json --db db

Every method has its default settings and guard, and makes one copy of each dialogue. The slower a method is,
the smaller its sample. The audit's findings go to standard error.
The last column is read from readings.toml.
"""

import argparse
import sys
import tempfile
import tomllib
from pathlib import Path

import reparley
from benchmarks.audit import audit
from benchmarks.common.markdown import table
from benchmarks.common.samples import part_of, shuffled
from benchmarks.common.settings import SEQ2SEQ, settings_of
from reparley import Corpus, Dialogue
from reparley.methods import find_method
from reparley.methods.base import Method

COLUMNS = (
    "Method",
    "Corpus",
    "Dialogues",
    "Copies made",
    "User turns changed",
    "Copies with a new fault",
    "Meaning kept (model-labelled)",
)
SAMPLES = {
    "values": 500,
    "entities": 100,
    "phrases": 500,
    "compose": 500,
    "volunteer": 500,
    "sequential": 500,
    "mix": 500,
    "recombine": 500,
    "synonyms": 500,
    "contextual-substitute": 100,
    "contextual-insert": 100,
    "crop": 50,
    "rotate": 50,
    "back-translate": 25,
    "paraphrase": 25,
    "llm": 10,
    "speech": 500,
    "drop": 500,
    "typos": 500,
}
READINGS = Path(__file__).with_name("readings.toml")


def readings(file: Path) -> dict[tuple[str, str], str]:
    """The cell for each method and corpus that has been read."""
    entries = tomllib.loads(file.read_text(encoding="utf-8")).get("reading", [])
    return {(entry["method"], entry["corpus"]): f"{entry['right']} of {entry['read']}" for entry in entries}


def configured(name: str, options: argparse.Namespace) -> Method:
    return find_method(name)(**settings_of(name, options.seq2seq, options.endpoint, options.chat_model))


def measure(method: Method, corpus: Corpus, sample: list[Dialogue], folder: Path, db: Path | None) -> list[str]:
    """The cells from the number of dialogues to the faults. The audit sees the sample and the copies as files."""
    suffix = "" if corpus.format == "sgd" else ".json"
    source, output = folder / f"source{suffix}", folder / f"copies{suffix}"
    part = part_of(corpus, sample)
    run = reparley.augment(part, recipe=[method], copies=1, originals=False)
    copies = list(run)
    made = run.summary
    faulty = 0
    if copies:
        reparley.write(part, source, force=True)
        reparley.write(part_of(corpus, copies), output, force=True)
        report = audit(source, output, db=db, copies=1)
        faulty = report.summary()["faulty_dialogues"]
        if faulty:
            print(f"{method.name}\n{report.text(examples=20)}", file=sys.stderr)
    return [
        str(len(sample)),
        f"{made.new / made.requested:.0%}",
        f"{made.changed_turns / max(made.user_turns, 1):.0%}",
        str(faulty),
    ]


def parse(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--db", type=Path, help="MultiWOZ's db folder, for the audit")
    parser.add_argument("--only", metavar="METHOD,...", type=lambda names: names.split(","))
    parser.add_argument("--scale", type=float, default=1, help="multiplies the size of every sample")
    parser.add_argument("--seq2seq", default=SEQ2SEQ, help="for back-translate and paraphrase")
    parser.add_argument("--endpoint", help="an OpenAI-compatible endpoint; without one, llm is left out")
    parser.add_argument("--chat-model", default="", help="the model at that endpoint")
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="keep the files here, for benchmarks.correctness.sample"
    )
    options = parser.parse_args(arguments)
    options.only = options.only or [name for name in SAMPLES if name != "llm" or options.endpoint]
    if unknown := sorted(set(options.only) - SAMPLES.keys()):
        parser.error(f"no such method: {', '.join(unknown)}")
    if "llm" in options.only and not options.endpoint:
        parser.error("llm needs --endpoint")
    return options


def rows(options: argparse.Namespace, scratch: Path) -> list[list[str]]:
    read, found = readings(READINGS), []
    for path in options.corpora:
        corpus = reparley.read(path)
        dialogues = shuffled(corpus)
        title = "SGD" if any("_" in name for name in corpus.schema) else "MultiWOZ"
        for name in options.only:
            folder = scratch / f"{name}-{path.stem}"
            folder.mkdir(parents=True, exist_ok=True)
            sample = dialogues[: max(round(SAMPLES[name] * options.scale), 1)]
            cells = measure(configured(name, options), corpus, sample, folder, options.db)
            found.append([f"`{name}`", title, *cells, read.get((name, title), "")])
            print(*found[-1], sep="  ", file=sys.stderr)
    return sorted(found, key=lambda row: options.only.index(row[0].strip("`")))


def main(arguments: list[str] | None = None) -> int:
    options = parse(arguments)
    try:
        with tempfile.TemporaryDirectory() as scratch:
            print(table(COLUMNS, rows(options, options.keep or Path(scratch))))
    except reparley.ReparleyError as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
