"""Runs jobs side by side, each only once: what it made is kept under a fingerprint of all that went into it."""

import re
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, wait
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from platform import node
from tempfile import TemporaryDirectory
from threading import Event, Thread
from time import monotonic
from typing import Any, Generic, NamedTuple, TypeVar
from uuid import uuid4

import msgspec

from reparley.backends.progress import Progress
from reparley.errors import InputError, ReparleyError
from reparley.formats.output import claimed
from reparley.pipeline.workers import Pool, Where, check_where, room_for, start

T = TypeVar("T")

_KEPT = re.compile(r"[a-z]+-[0-9a-f]{32}\.(json|reparley-checkpoint)(\.partial)?")
_WHOLE = 255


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
        scheduler: The address of a Dask scheduler, whose workers are to be used instead.
    """

    def __init__(
        self,
        folder: Path,
        workers: int | None = None,
        progress: Progress | None = None,
        scheduler: str | None = None,
    ) -> None:
        self.folder, self._where, self._progress = folder.resolve(), Where(workers, scheduler), progress
        self._pools = ExitStack()
        self._pool: Pool[_Order, None] | None = None
        self._done = 0.0

    def place(self, job: Job[Any]) -> Path:
        return self.folder / job.name

    def workers_for(self, jobs: Sequence[Job[Any]]) -> int:
        if self._where.scheduler:
            return self._started(1).size
        if self._where.workers or any(job.on_gpu for job in jobs):
            return self._where.workers or 1
        return room_for(max(job.memory for job in jobs))

    def run(self, jobs: Sequence[Job[T]], patience: float | None = None) -> list[T]:
        """Each job's result. A pool that is not done in `patience` seconds is stopped, with `TimeoutError`."""
        distinct = {job.name: job for job in jobs}
        waiting = [job for job in distinct.values() if job.recall(self.place(job)) is None]
        if waiting:
            try:
                self.folder.mkdir(parents=True, exist_ok=True)
                self._work(sorted(waiting, key=lambda job: -job.cost), patience)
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

    def close(self) -> None:
        """End the workers, which are kept from one `run` to the next."""
        self._pools.close()
        self._pool = None

    def _work(self, jobs: Sequence[Job[Any]], patience: float | None) -> None:
        began, count = monotonic(), min(len(jobs), self.workers_for(jobs))
        with self._watched(jobs) as shares:
            orders = [_Order(job, self.place(job), shares, at, Path.cwd()) for at, job in enumerate(jobs)]
            if count == 1 and not self._where.scheduler:
                for order in orders:
                    _carry_out(order)
                return
            pool = self._started(count)
            try:
                pending = {pool.submit(order) for order in orders}
                while pending:
                    left = None if patience is None else began + patience - monotonic()
                    done, pending = wait(pending, left, FIRST_COMPLETED)
                    if not [future.result() for future in done]:
                        raise TimeoutError
            except BaseException:
                self._pool = None
                with self._pools:  # the pool ends its work, and explains a failure that is its own
                    raise

    def _started(self, count: int) -> Pool["_Order", None]:
        scheduler = self._where.scheduler
        if self._pool is None or (self._pool.size != count and not scheduler):
            self.close()
            self._pool = self._pools.enter_context(start(_in_worker, Where(count, scheduler)))
        return self._pool

    @contextmanager
    def _watched(self, jobs: Sequence[Job[Any]]) -> Iterator[Path]:
        """A file with a byte for how far each job is, which any machine's worker can write. A thread reports it."""
        before, finished, shares = self._done, Event(), self.folder / f"progress-{uuid4().hex}.json.partial"
        self._done += sum(job.cost for job in jobs)

        def report() -> None:
            if self._progress:
                done = sum(job.cost * share for job, share in zip(jobs, shares.read_bytes(), strict=True)) / _WHOLE
                self._progress(int(before + done), int(self._done))

        def watch() -> None:
            with suppress(OSError):  # the jobs will find that the folder is gone, and say so
                while not finished.wait(0.5):
                    report()

        shares.write_bytes(bytes(len(jobs)))
        watcher = Thread(target=watch, daemon=True)
        try:
            watcher.start()
            report()
            yield shares
            finished.set()
            watcher.join()
            report()
        finally:
            finished.set()
            shares.unlink(missing_ok=True)


@contextmanager
def runner_for(
    output: Path | None, workers: int | None, progress: Progress | None = None, scheduler: str | None = None
) -> Iterator[Runner]:
    """A runner that keeps its jobs beside `output`, so that a rerun finds them; or nowhere, without one."""
    where = check_where(workers, scheduler)
    with ExitStack() as stack:
        if output:
            folder = Path(f"{output.resolve()}.trials")
            stack.enter_context(claimed(folder))
            stack.callback(_remove_if_empty, folder)
        else:  # a cluster's workers share the current folder, but not the temporary one
            scratch = TemporaryDirectory(prefix=".reparley-", dir=scheduler and ".", ignore_cleanup_errors=True)
            folder = Path(stack.enter_context(scratch))
        yield stack.enter_context(closing(Runner(folder, where.workers, progress, scheduler)))


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


class _Order(NamedTuple):
    job: Job[Any]
    place: Path
    shares: Path
    number: int
    directory: Path


def _in_worker(order: _Order) -> None:
    if not (order.shares.exists() and order.directory.is_dir()):
        raise ReparleyError(
            f"the worker on {node()} cannot see {order.place.parent}: a cluster needs the current folder, "
            "the data and the output on a file system that its machines share"
        )
    _carry_out(order)


def _carry_out(order: _Order) -> None:
    job, place, shares, number, _ = order
    told = 0

    def progress(done: int, total: int) -> None:
        nonlocal told
        if (share := min(_WHOLE, _WHOLE * done // total)) > told:
            told = share
            with shares.open("r+b") as file:  # it is gone if the run was given up, which frees a cluster's worker
                file.seek(number)
                file.write(bytes([share]))

    partial = place.with_suffix(".json.partial")
    partial.write_bytes(msgspec.json.encode(job.work(place, progress), enc_hook=repr))
    partial.replace(place.with_suffix(".json"))
    progress(1, 1)
