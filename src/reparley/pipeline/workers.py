"""Other processes that call one function on many items: this machine's, or a Dask cluster's."""

import gc
import os
import pickle
import signal
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import AbstractContextManager, chdir, contextmanager, nullcontext, suppress
from functools import partial
from numbers import Integral
from pathlib import Path
from platform import node
from shutil import rmtree
from tempfile import mkdtemp
from threading import Lock, Thread
from time import sleep
from typing import Any, Generic, NamedTuple, TypeVar
from uuid import uuid4

from reparley.backends.extras import require
from reparley.errors import ReparleyError

In = TypeVar("In")
Out = TypeVar("Out")
T = TypeVar("T")

_MEMORY_LIMIT = Path("/sys/fs/cgroup/memory.max")
_THREADS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")

held: dict[str, Any] = {}
"""In a worker: the function of each pool that it is in. It arrives pickled."""
_busy = Lock()


class Where(NamedTuple):
    """Where a caller wants work done. With neither, that is chosen for them."""

    workers: int | None = None
    scheduler: str | None = None


class Pool(NamedTuple, Generic[In, Out]):
    """Workers that were each sent the function once, so that what it loads stays loaded."""

    submit: Callable[[In], Future[Out]]
    size: int

    def ahead(self, items: Iterable[T], send: Callable[[T], In]) -> Iterator[tuple[T, Out]]:
        """Each item with its result, in order. Just enough are taken early to keep the workers busy."""
        sent = deque[tuple[T, Future[Out]]]()
        for item in items:
            sent.append((item, self.submit(send(item))))
            if len(sent) > 3 * self.size:
                yield sent[0][0], sent.popleft()[1].result()
        while sent:
            yield sent[0][0], sent.popleft()[1].result()


def check_count(option: str, count: object, most: int) -> int:
    """A number that a caller gave, which may be NumPy's."""
    if isinstance(count, bool) or not isinstance(count, Integral) or not 1 <= int(count) <= most:
        raise ReparleyError(f"{option} must be a whole number from 1 to {most:,}, not {count!r}")
    return int(count)


def check_where(workers: object, scheduler: str | None) -> Where:
    if scheduler is not None:
        require("cluster", "--scheduler")
        if workers is not None:
            raise ReparleyError("give --workers for this machine or --scheduler for a cluster, but not both")
        if not scheduler.strip():
            raise ReparleyError("--scheduler needs the address that `dask scheduler` prints")
    return Where(None if workers is None else check_count("--workers", workers, 1024), scheduler)


def room_for(memory: int) -> int:
    """How many workers of this size there are cores and memory for, in the machine or its container."""
    from multiprocessing import current_process

    from loky import cpu_count

    limits = [1 << 40]
    with suppress(AttributeError, OSError, ValueError):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
        limits.append(int(_MEMORY_LIMIT.read_text()))
    return 1 if held or current_process().daemon else max(1, min(int(cpu_count()), min(limits) // memory - 1))


def start(function: Callable[[In], Out], where: Where) -> AbstractContextManager[Pool[In, Out]]:
    """A pool for as long as the block lasts. A worker that is lost for good raises `ReparleyError` from it."""
    name = f"reparley-{uuid4().hex}"
    if where.scheduler is None:
        return _local(name, function, where.workers or 1)
    from reparley.pipeline.cluster import connected

    return connected(name, function, where.scheduler)


@contextmanager
def _local(name: str, function: Callable[[In], Out], size: int) -> Iterator[Pool[In, Out]]:
    from cloudpickle import dumps
    from loky import ProcessPoolExecutor, cpu_count

    scratch = Path(mkdtemp(prefix="reparley-"))
    shares = {variable: os.environ.get(variable, str(max(1, cpu_count() // size))) for variable in _THREADS}
    executor = ProcessPoolExecutor(
        size,
        initializer=_settle,
        initargs=(name, dumps(function), os.getpid(), scratch),
        env=shares | {"TOKENIZERS_PARALLELISM": "false"},
    )
    # loky replaces a worker whose memory has grown, which is no fault
    warnings.filterwarnings("ignore", "A worker stopped while some jobs")

    def submit(item: In) -> Future[Out]:
        result, file = Future[Out](), scratch / uuid4().hex
        result.set_running_or_notify_cancel()
        executor.submit(_call_into, file, name, item).add_done_callback(partial(_collect, file, result))
        return result

    try:
        yield Pool(submit, size)
    except BrokenExecutor as error:
        raise ReparleyError(
            "a worker was killed, most likely for want of memory; run again with fewer --workers"
        ) from error
    finally:
        executor.shutdown(kill_workers=True)
        rmtree(scratch, ignore_errors=True)


def _call_into(file: Path, name: str, item: object) -> None:
    """A result goes by file: the pool would wait for ever on a worker that died halfway through piping one."""
    file.write_bytes(pickle.dumps(call(name, None, item)))


def _collect(file: Path, result: Future[Out], done: Future[None]) -> None:
    try:
        done.result()
        value = pickle.loads(file.read_bytes())
        file.unlink()
    except BaseException as error:
        result.set_exception(error)
    else:
        result.set_result(value)


def _settle(name: str, pickled: bytes, parent: int, scratch: Path) -> None:
    def outlive_no_parent() -> None:
        while os.getppid() == parent:
            sleep(1)
        rmtree(scratch, ignore_errors=True)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears it too, and ends the pool
    gc.set_threshold(100_000)  # a run makes many objects and few cycles
    held[name] = pickled
    if os.name == "posix":
        Thread(target=outlive_no_parent, daemon=True).start()


def call(name: str, directory: Path | None, item: object) -> Any:
    """In a worker: a pool's function, called in the caller's `directory` if this machine has that."""
    # A cluster's worker may have several threads, which cannot share a model or a seed.
    with _busy, chdir(directory) if directory and os.access(directory, os.X_OK) else nullcontext():
        try:
            if isinstance(held[name], bytes):
                held[name] = pickle.loads(held[name])
            return held[name](item)
        except ModuleNotFoundError as error:
            raise ReparleyError(
                f"the worker on {node()} cannot import {error.name}; it needs the same extras and plugins as here"
            ) from error
