"""A pool of the workers of a Dask scheduler that the user runs."""

from asyncio import run_coroutine_threadsafe
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from functools import partial
from logging import getLogger
from pathlib import Path
from pickle import loads
from typing import Any

import dask.config
from cloudpickle import dumps
from distributed import Client, KilledWorker, Worker, WorkerPlugin
from distributed.comm.core import CommClosedError

from reparley import __version__
from reparley.errors import ReparleyError
from reparley.pipeline.workers import In, Out, Pool, call, held

PATIENCE = 20
"""Seconds, for the scheduler to answer and then for it to have a worker."""


class _Holder(WorkerPlugin):
    """Gives the pool's function to every worker, also to one that joins later or is restarted."""

    def __init__(self, name: str, pickled: bytes) -> None:
        self.name, self._pickled = name, pickled

    def setup(self, worker: Worker) -> None:
        held[self.name] = self._pickled

    def teardown(self, worker: Worker) -> None:
        held.pop(self.name, None)


@contextmanager
def connected(name: str, function: Callable[[In], Out], address: str) -> Iterator[Pool[In, Out]]:
    try:
        client: Any = Client(address, timeout=PATIENCE, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError) as error:
        raise ReparleyError(f"--scheduler: no Dask scheduler answers at {address!r} ({error})") from error
    try:
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1GB"}):
            size = _count_workers(client, address)
            client.register_plugin(_Holder(name, dumps(partial(_on_pickled, function))))
            yield Pool(partial(_submit, client, name), size)
    except KilledWorker as error:
        raise ReparleyError(f"{address}: one task killed several workers, likely for want of memory") from error
    except Exception as error:
        if client.status == "running" and not isinstance(error, CancelledError | CommClosedError):
            raise
        raise ReparleyError(f"{address}: the scheduler was lost; run the command again when it is back") from error
    finally:
        _close(client, name)


def _close(client: Any, name: str) -> None:
    """Quietly, as a client that is trying to reconnect would log a traceback."""
    log = getLogger("distributed.client")
    was, log.disabled = log.disabled, True
    try:
        if client.status == "running":
            with suppress(OSError, ValueError):
                client.unregister_worker_plugin(name)
        client.close()
    finally:
        log.disabled = was


def _submit(client: Any, name: str, item: object) -> Future[Any]:
    """Dask's own executor would wait for ever if the scheduler were lost while it fetched a result."""
    task = client.submit(call, name, Path.cwd(), dumps(item), pure=False)

    async def result() -> Any:
        return await task

    return run_coroutine_threadsafe(result(), client.loop.asyncio_loop)


def _on_pickled(function: Callable[[In], Out], item: bytes) -> Out:
    """Items travel as bytes, or the scheduler would import all that they need, PyTorch included."""
    return function(loads(item))


def _count_workers(client: Any, address: str) -> int:
    def version() -> str | None:  # local, so that it reaches a worker that lacks this module
        from importlib import import_module, util

        return str(import_module("reparley").__version__) if util.find_spec("reparley") else None

    try:
        client.wait_for_workers(1, timeout=PATIENCE)
    except TimeoutError:
        raise ReparleyError(f"{address} has no workers; start some with `dask worker`") from None
    versions = client.run(version)
    for worker, found in versions.items():
        if found != __version__:
            has = f"has reparley {found}" if found else "lacks reparley"
            raise ReparleyError(f"the worker at {worker} {has}; install {__version__} there, as here")
    return len(versions)
