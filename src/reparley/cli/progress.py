"""How long work shows itself on standard error: a bar on a terminal, and now and then a line in a pipe."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from itertools import count
from time import monotonic
from typing import TYPE_CHECKING, Literal

from reparley.cli.terminal import tell
from reparley.report.wording import duration

if TYPE_CHECKING:
    from reparley import Corpus, Dialogue

Unit = Literal["items", "bytes", "share"]
"""What the work is counted in. Of a `share`, only the percentage means anything."""

QUIET_SECONDS = 30.0
_GLANCE_SECONDS = 3.0
_HUSHED = {"TRANSFORMERS_VERBOSITY": "error", "HF_HUB_VERBOSITY": "error", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}


class Meter:
    """Called with the work done and its total, if that is known."""

    def __init__(self, show: Callable[[int, int | None], None], patience: float) -> None:
        self._show = show
        self.patience = patience
        """The seconds after which someone wants to know the time left."""
        self.first: int | None = None
        """What was done at the first call."""

    def __call__(self, done: int, total: int | None) -> None:
        if self.first is None:
            self.first = done
        self._show(done, total)


@contextmanager
def progress_bar(doing: str, *, unit: Unit = "items") -> Iterator[Meter]:
    """Show how far the work is, and the time left."""
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield Meter(_Lines(doing, unit), QUIET_SECONDS)
        return
    from rich.console import Console
    from rich.progress import DownloadColumn, MofNCompleteColumn, Progress

    counts = [] if unit == "share" else [DownloadColumn() if unit == "bytes" else MofNCompleteColumn()]
    with Progress(
        *Progress.get_default_columns(),
        *counts,
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        speed_estimate_period=3600,  # a study may be silent for minutes
    ) as bar:
        task = bar.add_task("Connecting" if unit == "bytes" else "Preparing", total=None)
        yield Meter(
            lambda done, total: bar.update(task, description=doing, completed=done, total=total), _GLANCE_SECONDS
        )


def watched(corpus: "Corpus", meter: Meter, *, as_many_as: "Corpus | None" = None) -> "Corpus":
    """A corpus whose every pass moves the meter. Counting it takes a pass too, so that waits until work is long."""
    total = cache(lambda: sum(1 for _ in as_many_as or corpus))
    long_after = monotonic() + meter.patience

    def one_pass() -> "Corpus":
        numbers = count(1)

        def shown(dialogues: Iterable["Dialogue"]) -> Iterator["Dialogue"]:
            for dialogue in dialogues:
                meter(next(numbers), total() if monotonic() >= long_after else None)
                yield dialogue

        return corpus.through(shown)

    return replace(corpus, parts=lambda: one_pass().parts())


@contextmanager
def model_work(doing: str, *, unit: Unit = "items", resumes: str = "") -> Iterator[Meter]:
    """A progress bar that libraries do not talk over. After Ctrl-C, it says from where the work `resumes`."""
    for name, value in _HUSHED.items():
        os.environ.setdefault(name, value)  # before they are imported, and for workers too
    try:
        with progress_bar(doing, unit=unit) as meter:
            yield meter
    except KeyboardInterrupt as interruption:
        if resumes:
            interruption.add_note(f"The same command resumes {resumes}.")
        raise


class _Lines:
    """Progress for a log. The longer the work has run, the rarer the lines."""

    def __init__(self, doing: str, unit: Unit) -> None:
        self._doing, self._unit = doing, unit
        self._start: tuple[float, int] | None = None
        self._due = 0.0

    def __call__(self, done: int, total: int | None) -> None:
        now = monotonic()
        if self._start is None or done <= self._start[1]:  # the time before the work moves says nothing of its pace
            self._start, self._due = (now, done), now + QUIET_SECONDS
        began, before = self._start
        if now >= self._due and total and before < done < total:
            self._due = now + max(QUIET_SECONDS, (now - began) / 10)
            count = f" ({done:,} of {total:,})" if self._unit == "items" else ""
            left = (now - began) * (total - done) / (done - before)
            tell(f"{self._doing}: {100 * done // total}%{count}, about {duration(left)} left")
