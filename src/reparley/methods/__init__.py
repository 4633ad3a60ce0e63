"""The methods by name. A method's module is imported only when the method is asked for."""

from pkgutil import resolve_name
from typing import Any, NamedTuple

from msgspec import to_builtins

from reparley.errors import ReparleyError, unknown
from reparley.methods.base import Method

REGISTRY = {
    "values": "reparley.methods.values:Values",
    "contextual-substitute": "reparley.methods.contextual:ContextualSubstitute",
    "contextual-insert": "reparley.methods.contextual:ContextualInsert",
    "drop": "reparley.methods.drop:Drop",
    "typos": "reparley.methods.typos:Typos",
    "synonyms": "reparley.methods.synonyms:Synonyms",
    "entities": "reparley.methods.entities:Entities",
    "crop": "reparley.methods.chunks:Crop",
    "rotate": "reparley.methods.chunks:Rotate",
    "sequential": "reparley.methods.sequential:Sequential",
    "mix": "reparley.methods.mix:Mix",
    "recombine": "reparley.methods.recombine:Recombine",
    "compose": "reparley.methods.compose:Compose",
    "volunteer": "reparley.methods.volunteer:Volunteer",
    "phrases": "reparley.methods.phrases:Phrases",
    "speech": "reparley.methods.speech:Speech",
    "back-translate": "reparley.methods.back_translate:BackTranslate",
    "paraphrase": "reparley.methods.paraphrase:Paraphrase",
    "llm": "reparley.methods.llm:Llm",
}
"""A row here puts a method in recipes, in `reparley methods` and in the tests of every method."""


class MethodInfo(NamedTuple):
    """One row of the catalogue."""

    name: str
    summary: str = ""
    noise: bool = False
    extra: str = ""
    """The package extra that it needs, if any."""
    also_needs: str = ""
    """Whatever else must be installed for it, in words."""
    settings: dict[str, Any] = {}
    """With their defaults."""
    package: str = ""
    """The name and version of the package that adds it. Empty if it is built in."""
    fault: str = ""
    """Why it cannot be used, if that package is broken."""


def method_names() -> list[str]:
    """Those of the built-in methods, and then of the ones that other packages add."""
    from reparley.methods import plugins

    return list(dict.fromkeys([*REGISTRY, *(entry.name for entry in plugins.installed())]))


def find_method(name: str) -> type[Method]:
    """The class of the method with this name. Other packages are searched only if none is built in."""
    if name in REGISTRY:
        method: type[Method] = resolve_name(REGISTRY[name])
        return method
    from reparley.methods import plugins

    for entry in plugins.installed():
        if entry.name == name:
            return plugins.load(entry, taken=REGISTRY)
    raise ReparleyError(unknown("method", name, method_names()))


def list_methods() -> list[MethodInfo]:
    """Every method, with what it does and its settings. Another package's is listed even if it has a `fault`."""
    from reparley.methods import plugins

    catalogue = [_describe(find_method(name)) for name in REGISTRY]
    for entry in plugins.installed():
        try:
            described = _describe(plugins.load(entry, taken=REGISTRY))
        except ReparleyError as error:
            described = MethodInfo(entry.name, settings={}, fault=str(error))
        catalogue.append(described._replace(package=plugins.package_of(entry)))
    return catalogue


def _describe(method: type[Method]) -> MethodInfo:
    summary, settings = (method.__doc__ or "").partition("\n")[0], to_builtins(method(), enc_hook=str)
    return MethodInfo(method.name, summary, method.noise, method.extra, method.also_needs, settings)
