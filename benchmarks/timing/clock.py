"""CPU time of this process and its children, each on one thread."""

import compileall
import os
import platform
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from multiprocessing import get_context
from pathlib import Path
from traceback import format_exc
from typing import Any, NamedTuple, TypeVar

import reparley

T = TypeVar("T")


class BenchmarkError(Exception):
    """One case cannot be measured. The others still are."""


class Timing(NamedTuple):
    seconds: float
    result: Any


def timed(work: Callable[[], object]) -> Timing:
    began = _now()
    result = work()
    return Timing(_now() - began, result)


def forked(work: Callable[[], T]) -> T:
    """Do work in a child, so that no later measurement finds what it has cached or loaded."""

    def child() -> None:
        try:
            sender.send((work(), None))
        except Exception as error:
            expected = isinstance(error, BenchmarkError | reparley.ReparleyError)
            sender.send((None, str(error) if expected else format_exc()))

    context = get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    (process := context.Process(target=child)).start()
    sender.close()
    try:
        result, problem = receiver.recv()
    except EOFError:
        result, problem = None, "the measuring process died"
    process.join()
    if problem:
        raise BenchmarkError(problem)
    return result


def call(work: Callable[[], object], warm: Callable[[], object] = tuple) -> Timing:
    """Time work in a process of its own, once `warm` has done the imports and loaded the models."""
    return forked(lambda: (warm(), timed(work))[1])


def command(*arguments: object, input: str = "") -> Timing:
    """Time a program from start to finish. The result is its standard output."""
    words = list(map(str, arguments))
    seconds, done = timed(lambda: subprocess.run(words, input=input, capture_output=True, text=True, check=False))
    if done.returncode:
        raise BenchmarkError(f"{' '.join(words)}\n{done.stderr[-2000:]}")
    return Timing(seconds, done.stdout)


def cli(*arguments: object) -> Timing:
    return command(sys.executable, "-m", "reparley", *arguments)


def best(measure: Callable[[], Timing], repeats: int) -> Timing:
    return min((measure() for _ in range(repeats)), key=lambda timing: timing.seconds)


def confine() -> None:
    """Keep this process and its children to one thread each, and give them bytecode as pip would."""
    for variable in ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"):
        os.environ[variable] = "1"
    os.environ.update(CUDA_VISIBLE_DEVICES="", TOKENIZERS_PARALLELISM="false", TRANSFORMERS_VERBOSITY="error")
    os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"
    compileall.compile_dir(Path(reparley.__file__).parent, quiet=2)


def machine() -> str:
    """Virtual machines give a bare brand as their processor's name, so its family and model are added."""
    processor = platform.processor() or platform.machine()
    if sys.platform == "linux":
        lines = (line.partition(":") for line in Path("/proc/cpuinfo").read_text().splitlines())
        facts = {name.strip(): value.strip() for name, _, value in lines}
        if facts.keys() >= {"model name", "cpu family", "model"}:
            processor = f"{facts['model name']} (family {facts['cpu family']}, model {facts['model']})"
    return f"{processor}, Python {platform.python_version()}"


def _now() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime
