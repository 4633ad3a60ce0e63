"""Runs jobs side by side, each only once: what it made is kept under a fingerprint of all that went into it."""

import os
import re
import warnings
from collections.abc import Iterator, MutableSequence, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress
from multiprocessing import TimeoutError as PoolTimeoutError
from numbers import Integral
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread
from typing import Any, Generic, TypeVar

import msgspec

from reparley.errors import InputError, ReparleyError
from reparley.pipeline.augment import Progress

T = TypeVar("T")

_KEPT = re.compile(r"[a-z]+-[0-9a-f]{32}\.(json|reparley-checkpoint)(\.partial)?")
_MEMORY_LIMIT = Path("/sys/fs/cgroup/memory.max")


class Job(Generic[T]):
    """Work that can be sent to another process."""

    name: str
    """A word and a fingerprint. Jobs of one name are the same job."""
    result: type[T]
    cost: float
    """Roughly, in updates."""
    memory: int = 2 << 30
    on_gpu: bool = False

    def work(self, place: Path, progress: Progress) -> T:
        """Do the job. `place` is a path of its own, which it may make a folder."""
        raise NotImplementedError

    def recall(self, place: Path) -> T | None:
        """What an earlier run made, unless that is absent or damaged."""
        try:
            return msgspec.json.decode(place.with_suffix(".json").read_bytes(), type=self.result)
        except (OSError, msgspec.DecodeError):
            return None


class Runner:
    """Runs jobs that are not yet done, the longest first.

    Args:
        folder: Where finished jobs are kept.
        workers: Left out, one for each core that there is memory for, and one in all on a GPU.
    """

    def __init__(self, folder: Path, workers: int | None = None, progress: Progress | None = None) -> None:
        self.folder, self._workers, self._progress = folder.resolve(), workers, progress
        self._done = 0.0

    def place(self, job: Job[Any]) -> Path:
        return self.folder / job.name

    def workers_for(self, jobs: Sequence[Job[Any]]) -> int:
        from joblib import cpu_count

        if self._workers or any(job.on_gpu for job in jobs):
            return self._workers or 1
        return max(1, min(int(cpu_count()), _memory() // max(job.memory for job in jobs) - 1))

    def run(self, jobs: Sequence[Job[T]], patience: float | None = None) -> list[T]:
        """Each job's result. A pool that finishes none for `patience` seconds is stopped, with `TimeoutError`."""
        distinct = {job.name: job for job in jobs}
        waiting = [job for job in distinct.values() if job.recall(self.place(job)) is None]
        if waiting:
            try:
                self.folder.mkdir(parents=True, exist_ok=True)
                self._work(sorted(waiting, key=lambda job: -job.cost), patience)
            except BrokenExecutor as error:
                raise ReparleyError(
                    "a worker was killed, most likely for want of memory; run again with fewer --workers"
                ) from error
            except TimeoutError:
                raise
            except OSError as error:
                raise InputError(self.folder, f"cannot be written: {error.strerror or error}") from error
        results = {name: job.recall(self.place(job)) for name, job in distinct.items()}
        if len(found := [result for job in jobs if (result := results[job.name]) is not None]) < len(jobs):
            raise InputError(self.folder, "finished trials were removed from here during the run; run it again")
        return found

    def forget(self) -> None:
        """Remove the results that are kept, and their folder if nothing else is in it."""
        with suppress(OSError):
            for file in self.folder.iterdir():
                if _KEPT.fullmatch(file.name):
                    file.unlink()
            self.folder.rmdir()

    def _work(self, jobs: Sequence[Job[Any]], patience: float | None) -> None:
        from joblib import Parallel, delayed

        workers = min(len(jobs), self.workers_for(jobs))
        with self._watched(jobs) as shares:
            if workers == 1:
                for number, job in enumerate(jobs):
                    _carry_out(job, self.place(job), shares, number)
                return
            calls = [delayed(_in_worker)(Path.cwd(), job, self.place(job), shares, n) for n, job in enumerate(jobs)]
            try:
                with warnings.catch_warnings():  # loky replaces a worker whose memory has grown, which is no fault
                    warnings.filterwarnings("ignore", "A worker stopped while some jobs")
                    Parallel(workers, backend="loky", batch_size=1, timeout=patience)(calls)
            except PoolTimeoutError:
                raise TimeoutError from None

    @contextmanager
    def _watched(self, jobs: Sequence[Job[Any]]) -> Iterator[Any]:
        """An array that all processes share, for how far each job is. A thread reports it."""
        import numpy as np

        before, costs, finished = self._done, np.array([job.cost for job in jobs]), Event()
        self._done += costs.sum()

        def report() -> None:
            if self._progress:
                self._progress(int(before + (costs * shares).sum()), int(self._done))

        def watch() -> None:
            while not finished.wait(0.5):
                report()

        with TemporaryDirectory(prefix="reparley-", ignore_cleanup_errors=True) as scratch:
            shares = np.memmap(Path(scratch, "progress"), np.float64, "w+", shape=len(jobs))
            report()
            (watcher := Thread(target=watch, daemon=True)).start()
            try:
                yield shares
            finally:
                finished.set()
                watcher.join()
            report()


def check_count(option: str, count: object, most: int) -> int:
    """A number that a caller gave, which may be NumPy's."""
    if isinstance(count, bool) or not isinstance(count, Integral) or not 1 <= int(count) <= most:
        raise ReparleyError(f"{option} must be a whole number from 1 to {most:,}, not {count!r}")
    return int(count)


@contextmanager
def runner_for(output: Path | None, workers: int | None, progress: Progress | None = None) -> Iterator[Runner]:
    """A runner that keeps its jobs beside `output`, so that a rerun finds them; or nowhere, without one."""
    workers = None if workers is None else check_count("--workers", workers, 1024)
    if output:
        runner = Runner(Path(f"{output.resolve()}.trials"), workers, progress)
        try:
            yield runner
        finally:
            with suppress(OSError):  # unless something is kept in it
                runner.folder.rmdir()
        return
    with TemporaryDirectory(prefix="reparley-", ignore_cleanup_errors=True) as scratch:
        yield Runner(Path(scratch), workers, progress)


def _in_worker(directory: Path, job: Job[Any], place: Path, shares: MutableSequence[float], number: int) -> None:
    os.chdir(directory)  # a worker outlives the call that started it
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    _carry_out(job, place, shares, number)


def _carry_out(job: Job[Any], place: Path, shares: MutableSequence[float], number: int) -> None:
    def progress(done: int, total: int) -> None:
        shares[number] = max(shares[number], done / total)

    partial = place.with_suffix(".json.partial")
    partial.write_bytes(msgspec.json.encode(job.work(place, progress), enc_hook=repr))
    partial.replace(place.with_suffix(".json"))
    shares[number] = 1


def _memory() -> int:
    """The machine's, or its container's if that is less."""
    limits = [1 << 40]
    with suppress(AttributeError, OSError, ValueError):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
        limits.append(int(_MEMORY_LIMIT.read_text()))
    return min(limits)
