"""Methods from other packages, which name them in entry points of the group `reparley.methods`."""

from collections.abc import Container
from importlib.metadata import EntryPoint, entry_points

from reparley.errors import ReparleyError
from reparley.methods.base import Method

GROUP = "reparley.methods"


def installed() -> list[EntryPoint]:
    """Found without importing any, in an order that does not depend on how they were installed."""
    return sorted(entry_points(group=GROUP), key=lambda entry: (entry.name, package_of(entry)))


def package_of(entry: EntryPoint) -> str:
    """Its name and version."""
    return f"{entry.dist.name} {entry.dist.version}" if entry.dist else entry.module


def load(entry: EntryPoint, taken: Container[str]) -> type[Method]:
    """The class, or a `ReparleyError` that blames its package. The names in `taken` are not to be had."""
    if entry.name in taken:
        raise _unusable(entry, "a built-in method has that name")
    if rivals := [
        other for other in map(package_of, entry_points(group=GROUP, name=entry.name)) if other != package_of(entry)
    ]:
        raise _unusable(entry, f"{rivals[0]} has one of that name too, so uninstall either")
    try:
        method = entry.load()
    except (Exception, SystemExit) as error:  # another package's code can fail in any way
        raise _unusable(entry, f"importing {entry.value} raised {type(error).__name__}: {error}") from error
    if not (isinstance(method, type) and issubclass(method, Method)):
        raise _unusable(entry, f"{entry.value} is not a subclass of reparley.WordMethod or reparley.Method")
    if getattr(method, "name", None) != entry.name:
        raise _unusable(entry, f'{entry.value} must say `name = "{entry.name}"`, as its entry point does')
    try:
        method()
    except Exception as error:
        raise _unusable(entry, f"{entry.value} must work with its settings' defaults: {error}") from error
    return method


def _unusable(entry: EntryPoint, cause: str) -> ReparleyError:
    return ReparleyError(f"the method {entry.name!r} of {package_of(entry)} cannot be used: {cause}")
