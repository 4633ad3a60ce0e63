"""The main job from start to finish, on the embedded corpus."""

from os import PathLike
from pathlib import Path
from typing import NamedTuple

from reparley.demo.corpus import demo_corpus
from reparley.dialogue.model import Dialogue
from reparley.formats import read, write
from reparley.pipeline.augment import augment
from reparley.pipeline.check import Findings, check
from reparley.pipeline.summary import Summary


class Demo(NamedTuple):
    """Where the demo wrote, and what came of it."""

    original: Path
    augmented: Path
    summary: Summary
    findings: Findings
    """Of the augmented files, read back."""
    example: list[Dialogue]
    """A dialogue, and a copy of it with other values."""


def run_demo(folder: str | PathLike[str] = "reparley-demo", *, force: bool = False) -> Demo:
    """Write the model-written demo corpus as SGD files in `folder`, augment those, and check the result."""
    original, augmented = Path(folder, "original"), Path(folder, "augmented")
    write(demo_corpus(), original, force=force)
    corpus = augment(original)
    write(corpus, augmented, force=force)
    written = read(augmented)
    by_id = {dialogue.id: dialogue for dialogue in written}
    example = next(
        [by_id[d.origin.source], d] for d in written if d.origin and d.origin.methods == ("values", "phrases")
    )
    return Demo(original, augmented, corpus.summary, check(written), example)
