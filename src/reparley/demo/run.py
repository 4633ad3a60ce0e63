"""The main job from start to finish, on the embedded corpus."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, overload

from reparley.backends.progress import Progress
from reparley.demo.corpus import demo_corpus
from reparley.dialogue.model import Dialogue
from reparley.formats import read, write
from reparley.formats.api import StrPath
from reparley.pipeline.augment import augment
from reparley.pipeline.check import Findings, check
from reparley.pipeline.summary import Summary

if TYPE_CHECKING:
    from reparley.report.results import Lift

FOLDER = "reparley-demo"


class Demo(NamedTuple):
    """Where the demo wrote, and what came of it."""

    original: Path
    augmented: Path
    summary: Summary
    findings: Findings
    """Of the augmented files, read back."""
    example: list[Dialogue]
    """A dialogue, and a copy of it with other values."""


@overload
def run_demo(folder: StrPath = FOLDER, *, lift: Literal[False] = False, force: bool = False) -> Demo: ...
@overload
def run_demo(
    folder: StrPath = FOLDER, *, lift: Literal[True], force: bool = False, progress: Progress | None = None
) -> "Lift": ...
def run_demo(
    folder: StrPath = FOLDER, *, lift: bool = False, force: bool = False, progress: Progress | None = None
) -> "Demo | Lift":
    """Write the model-written demo corpus as SGD files in `folder`, augment those, and check the result.

    With `lift`, measure what augmenting it gains a tracker instead, and write the report in `folder/lift`.
    """
    if lift:
        from reparley.demo.lift import demo_lift

        return demo_lift(Path(folder, "lift"), force, progress)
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
