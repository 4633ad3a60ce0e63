"""The names that a shell may complete. Each list is imported only when Tab is pressed on it."""

from collections.abc import Callable
from pkgutil import resolve_name

from typer import Context


def _names_in(table: str) -> Callable[[], list[str]]:
    return lambda: list(resolve_name(table))


corpora = _names_in("reparley.pipeline.fetch:CORPORA")
formats = _names_in("reparley.formats.registry:FORMATS")
recipes = _names_in("reparley.pipeline.recipe:BUILT_IN")
splits = _names_in("reparley.tasks.splits:SPLITS")
studies = _names_in("reparley.studies.study_file:BUILT_IN")
tasks = _names_in("reparley.tasks:REGISTRY")


def methods(incomplete: str) -> list[str]:
    """What can come next in a list such as `values,dr`."""
    from reparley.methods import method_names

    *named, _ = incomplete.split(",")
    return [",".join([*named, name]) for name in method_names() if name not in named]


def models(ctx: Context) -> list[str]:
    """Those of the task that the line names."""
    from reparley.tasks import find_task

    known = tasks()
    named = [word for word in (ctx.params.get("task"), *ctx.args) if word in known]  # unparsed words are in `args`
    return list(find_task(named[0]).models) if named else []
