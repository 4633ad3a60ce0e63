"""The command line in a process of its own, and this process on a disk that is nearly full."""

import subprocess
import sys
from contextlib import contextmanager

import pytest

resource = pytest.importorskip("resource")


def reparley(*arguments, prepare=None):
    """`prepare` runs in the new process before Python does."""
    command = [sys.executable, "-m", "reparley", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, preexec_fn=prepare, timeout=600)


@contextmanager
def room_for(size):
    """No file can grow beyond this many bytes."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
