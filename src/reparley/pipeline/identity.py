"""Fingerprints, by which kept work is known to be of the same input: of files' content, and never their paths."""

import sys
from collections.abc import Iterable, Iterator
from functools import lru_cache
from hashlib import blake2b, file_digest
from os.path import expanduser, isfile, join
from pathlib import Path

import msgspec
from msgspec.structs import asdict, astuple

from reparley.methods import plugins
from reparley.methods.back_translate import BackTranslate
from reparley.methods.base import Method
from reparley.pipeline.recipe import Recipe


def fingerprint(*parts: object) -> str:
    """A digest of anything that can be written as JSON."""
    return blake2b(msgspec.json.encode(parts, enc_hook=str, order="deterministic"), digest_size=16).hexdigest()


def of_recipe(recipe: Recipe) -> object:
    """Every setting, even at its default, any file or model's folder that one names, and others' code."""
    methods = [(method.name, asdict(method)) for method in recipe.methods]
    named = [file for method in recipe.methods for file in _named((method, _translators(method)))]
    foreign = [_of_code(type(m)) for m in recipe.methods if not type(m).__module__.startswith("reparley.")]
    return methods, recipe.combine, recipe.copies, of_files(named), *foreign


def of_files(files: Iterable[Path]) -> list[str]:
    return [_digest(file.resolve(), file.stat().st_size, file.stat().st_mtime_ns) for file in files]


def _of_code(method: type[Method]) -> object:
    """The version of its package, and that package's Python files, which change without it during development."""
    top = sys.modules.get(method.__module__.partition(".")[0])
    if folders := getattr(top, "__path__", None):
        files = [file for folder in folders for file in sorted(Path(folder).rglob("*.py"))]
    else:  # one module, a script, or a notebook, which has no file
        files = [Path(getattr(top, "__file__", None) or "")]
    versions = [plugins.package_of(entry) for entry in plugins.installed() if entry.name == method.name]
    return versions, of_files(filter(Path.is_file, files))


def _translators(method: Method) -> list[str]:
    """The models that a pattern such as `opus-mt-{source}-{target}` stands for."""
    if not isinstance(method, BackTranslate):
        return []
    pivots = [pivot for pivot in method.pivots if isinstance(pivot, str)]
    directions = [direction for pivot in pivots for direction in (("en", pivot), (pivot, "en"))]
    names = [method.model.replace("{source}", source).replace("{target}", target) for source, target in directions]
    return [name for name in names if name != method.model]


def _named(value: object) -> Iterator[Path]:
    if isinstance(value, msgspec.Struct | tuple | list):
        for inner in astuple(value) if isinstance(value, msgspec.Struct) else value:
            yield from _named(inner)
    elif isinstance(value, str) and value:  # `Path` would raise on a prompt that is too long for a path
        if isfile(path := expanduser(value)):  # noqa: PTH111, PTH113
            yield Path(path)
        elif isfile(join(path, "config.json")):  # noqa: PTH113, PTH118
            yield from filter(Path.is_file, sorted(Path(path).iterdir()))


@lru_cache(maxsize=1024)
def _digest(file: Path, size: int, modified: int) -> str:
    with file.open("rb") as content:
        return file_digest(content, blake2b).hexdigest()
