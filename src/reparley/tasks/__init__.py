"""The tasks by name. Each turns dialogues into a model's examples, and its outputs into labels."""

from importlib import import_module

from reparley.errors import ReparleyError, unknown
from reparley.tasks.base import Task

REGISTRY = {
    "state": "reparley.tasks.state",
    "nlu": "reparley.tasks.nlu",
    "knowledge": "reparley.tasks.knowledge",
    "agent": "reparley.tasks.agent",
    "quality": "reparley.tasks.quality",
    "nugget": "reparley.tasks.quality.nugget",
}
"""Each module has a `TASK`. A row here puts it in `train`, `predict`, `score`, `lift`, `tune` and `study`."""


def find_task(name: str) -> Task:
    """The task with this name. Finding it imports no model."""
    if name not in REGISTRY:
        raise ReparleyError(unknown("task", name, REGISTRY))
    task: Task = import_module(REGISTRY[name]).TASK
    return task
