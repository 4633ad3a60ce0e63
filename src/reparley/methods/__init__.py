"""The methods by name. A method's module is imported only when the method is asked for."""

from importlib import import_module
from typing import Any, NamedTuple

from msgspec.structs import asdict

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
    summary: str
    noise: bool
    extra: str
    """The package extra that it needs, if any."""
    also_needs: str
    """Whatever else must be installed for it, in words."""
    settings: dict[str, Any]
    """With their defaults."""


def find_method(name: str) -> type[Method]:
    """The class of the method with this name."""
    if name not in REGISTRY:
        raise ReparleyError(unknown("method", name, REGISTRY))
    module, _, attribute = REGISTRY[name].partition(":")
    method: type[Method] = getattr(import_module(module), attribute)
    return method


def list_methods() -> list[MethodInfo]:
    """Every method, with what it does and its settings."""
    return [
        MethodInfo(m.name, (m.__doc__ or "").partition("\n")[0], m.noise, m.extra, m.also_needs, asdict(m()))
        for m in map(find_method, REGISTRY)
    ]
