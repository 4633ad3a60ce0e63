"""Writes all that a run makes: the dialogues, the test part and the report. They appear together or not at all."""

from pathlib import Path
from typing import NamedTuple

from reparley.dialogue.corpus import Corpus
from reparley.errors import ReparleyError
from reparley.formats import registry, sources
from reparley.formats.api import StrPath, Written, reserve, write_to
from reparley.pipeline.augment import Augmented
from reparley.pipeline.holdout import without_utterances_of
from reparley.pipeline.journal import Journal
from reparley.report.page import page_path, write_page
from reparley.report.sample import Sample
from reparley.report.uptake import Uptake

_TAKEN_APART = "the order of a dialogue's turns"
"""A format that lacks this makes an example of each utterance."""


class Saved(NamedTuple):
    """What `save` wrote."""

    written: Written
    test: Written | None
    report: Path | None
    uptake: Uptake | None = None
    """Of the user's own values, if there were any."""


def save(
    corpus: Augmented,
    path: StrPath,
    to: str | None = None,
    *,
    test_path: StrPath | None = None,
    report: StrPath | None = None,
    force: bool = False,
) -> Saved:
    """As `write`, with the run's other outputs. A path that must not be written is refused before any work.

    A long run keeps its finished shards beside `path`, and the same call takes them up after a failure.

    Args:
        corpus: What `augment` returned.
        path: One file if it has a suffix, otherwise a folder.
        to: The format, if not the input's.
        test_path: Where the part that `holdout` set aside goes. Left out, it is `path` with `-test` in its name.
        report: An HTML page to write about the run.
        force: Whether to replace outputs that exist.
    """
    if test_path is not None and corpus.test is None:
        raise ReparleyError("--test-output is for the test part, which only --holdout makes")
    main, test = Path(path), None
    test_file = None if corpus.test is None else Path(test_path or _test_path(main))
    page = None if report is None else page_path(report)
    with reserve([main, *filter(None, (test_file, page))], corpus.inputs, force=force) as outputs:
        if corpus.test is not None and test_file:
            test = write_to(outputs[1], corpus.test, to, keep_ids=True)._replace(path=test_file)
        sample, journal = Sample(), Journal(outputs[0].checkpoint, outputs[0].notes)
        training: Corpus = corpus.resumable(journal)
        training = sample.watch(training) if page else training
        uptake = None if corpus.run.values is None else Uptake()
        training = uptake.watch(training, corpus.run) if uptake else training
        if corpus.test is not None and _TAKEN_APART in registry.get(to or corpus.format).LACKS:
            training = without_utterances_of(corpus.test, training, outputs[0].notes)
        try:
            written = write_to(outputs[0], training, to)._replace(path=main)
        except KeyboardInterrupt as interruption:
            if journal.file.exists():
                interruption.add_note(f"The same command goes on from {journal.file}.")
            raise
        if page:
            sample.complete(corpus.sources)
            write_page(outputs[-1], main.name, sample, corpus.summary)
    journal.remove()
    return Saved(written, test, page, uptake)


def _test_path(path: Path) -> Path:
    """`out-test.csv.gz` for `out.csv.gz`, and `out-test` for `out`."""
    path = path if path.name not in ("", "..") else path.resolve()
    stem = Path(sources.name(path)).stem
    return path.parent / f"{stem}-test{path.name.removeprefix(stem)}"
