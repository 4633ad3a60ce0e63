"""The sections that can be run, and their tables."""

from importlib import import_module

from benchmarks.timing import formats, job, methods, metrics, side_by_side, tasks, translation
from benchmarks.timing.bench import Table
from benchmarks.timing.clock import forked

_TRAINER = Table(
    "trainer",
    ("Loop", "Draws", "CPU seconds", "Joint goal accuracy"),
    {"trainer": lambda bench: forked(lambda: import_module("benchmarks.timing.trainer").rows(bench))},
)
"""Its module imports PyTorch, which the sections without a model do without."""

SECTIONS = {
    "job": job.TABLES,
    "methods": (methods.RULES, side_by_side.RULES),
    "formats": (formats.TABLE,),
    "metrics": (metrics.TABLE,),
    "neural": (methods.MODELS, side_by_side.MODELS, translation.TABLE),
    "tasks": (tasks.TABLE,),
    "trainer": (_TRAINER,),
}
