"""What goes into a job's fingerprint: the content of its data, models and files, and never their paths."""

import sys
from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b, file_digest
from os.path import isfile
from pathlib import Path

from msgspec.structs import asdict

from reparley import __version__
from reparley.dialogue.corpus import Corpus
from reparley.methods import plugins
from reparley.methods.base import Method
from reparley.pipeline.recipe import Recipe
from reparley.tasks.plan import Plan
from reparley.training.card import FILE, describe, fingerprint
from reparley.training.settings import Settings


def job_name(word: str, *parts: object) -> str:
    return f"{word}-{fingerprint(__version__, *parts)}"


def of_corpus(corpus: Corpus) -> object:
    return describe(corpus).digest, repr(corpus.schema), repr(corpus.database)


def of_recipe(recipe: Recipe) -> object:
    """Every setting, those at their defaults too, any file that one names, and other packages' code."""
    methods = [(method.name, asdict(method)) for method in recipe.methods]
    named = [Path(v) for _, settings in methods for v in settings.values() if isinstance(v, str) and isfile(v)]  # noqa: PTH113 (a prompt may be too long for a path)
    foreign = [_of_code(type(m)) for m in recipe.methods if not type(m).__module__.startswith("reparley.")]
    return methods, recipe.combine, recipe.copies, of_files(named), *foreign


def _of_code(method: type[Method]) -> object:
    """The version of its package, and that package's Python files, which change without it during development."""
    top = sys.modules.get(method.__module__.partition(".")[0])
    if folders := getattr(top, "__path__", None):
        files = [file for folder in folders for file in sorted(Path(folder).rglob("*.py"))]
    else:  # one module, a script, or a notebook, which has no file
        files = [Path(getattr(top, "__file__", None) or "")]
    versions = [plugins.package_of(entry) for entry in plugins.installed() if entry.name == method.name]
    return versions, of_files(filter(Path.is_file, files))


def of_plan(plan: Plan) -> object:
    settings = asdict(plan.settings) | {"base": of_files(weights_of(plan.settings, plan.start))}
    return plan.task.name, plan.model, settings, plan.originals, plan.recipe and of_recipe(plan.recipe)


def of_files(files: Iterable[Path]) -> list[str]:
    return [_digest(file.resolve(), file.stat().st_size, file.stat().st_mtime_ns) for file in files]


def weights_of(settings: Settings, start: Path | None = None) -> list[Path]:
    """The files of the model that training starts from. Any download is made here, and not by each worker."""
    from reparley.backends.checkpoints import files, locate

    def of(base: str) -> list[Path]:
        if ((folder := Path(base).expanduser()) / FILE).is_file():
            return sorted(file for file in folder.rglob("*") if file.is_file() and file.name != FILE)
        return files(locate(base))

    return [file for base in ([str(start)] if start else settings.bases()) for file in of(base)]


@lru_cache(maxsize=1024)
def _digest(file: Path, size: int, modified: int) -> str:
    with file.open("rb") as content:
        return file_digest(content, blake2b).hexdigest()
