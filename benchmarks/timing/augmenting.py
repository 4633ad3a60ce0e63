"""`augment` from files to files, and its floor."""

import gc
import json
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import reparley
from benchmarks.common.files import dump, parse
from benchmarks.timing.bench import Bench, Sample, Ways
from benchmarks.timing.clock import call

COPIES = 4


class Made(NamedTuple):
    """What a run wrote, originals included."""

    dialogues: int
    turns: int


def made(output: Path) -> Made:
    sizes = [len(dialogue.turns) for dialogue in reparley.read(output)]
    return Made(len(sizes), sum(sizes))


def augment(source: Path | reparley.Corpus, output: Path, options: dict[str, str]) -> None:
    reparley.write(reparley.augment(source, copies=COPIES, workers=1, **options), output)


def arguments(source: Path, output: Path, options: dict[str, str]) -> list[object]:
    given = (f"--{name}={value}" for name, value in options.items())
    return ["augment", source, "-o", output, "--copies", COPIES, "--workers", 1, *given]


def alone(bench: Bench, method: str, settings: dict[str, object]) -> dict[str, str]:
    """The options that run just one method."""
    if not settings:
        return {"only": method}
    (recipe := bench.fresh().with_suffix(".yaml")).write_text(
        json.dumps({"version": 1, "methods": {method: settings}})
    )
    return {"recipe": str(recipe)}


def ways(bench: Bench, small: Sample, large: Sample, warm: reparley.Corpus, options: dict[str, str], **how) -> Ways:
    return bench.ways(
        small.path,
        large.path,
        lambda source, output: augment(source, output, options),
        lambda source, output: arguments(source, output, options),
        lambda: augment(warm, bench.fresh(), options),
        inspect=made,
        **how,
    )


def floor(bench: Bench, source: Sample, written: Made) -> float:
    """Seconds to decode SGD's files with msgspec, and to encode and write as many turns with no edits."""
    times = written.turns / source.turns

    def copy(output: Path) -> None:
        gc.disable()
        output.mkdir()
        for file in source.path.glob("dialogues_*.json"):
            dialogues = parse(file)
            dump(list(islice(cycle(dialogues), round(len(dialogues) * times))), output / file.name)

    return bench.writing(lambda output: call(lambda: copy(output)), repeats=3).seconds
