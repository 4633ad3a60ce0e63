"""Recipes: which methods make the copies, how often, and with what settings."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from reparley.dialogue import limits
from reparley.errors import InputError, ReparleyError, invalid, unknown
from reparley.methods import find_method, method_names
from reparley.methods.base import Method

VERSION = 1

_NOISE = {"drop": {"weight": 0.4, "turns": 0.12}, "typos": {"weight": 0.3, "turns": 0.1}}
_STRUCTURE = {"volunteer": {"weight": 0.6}, "compose": {"weight": 0.5}}
_VALUES = {"values": {}, "entities": {"find": ["knowledge"]}}
_ONE_EACH = {"combine": False}

BUILT_IN: dict[str, dict[str, Any]] = {
    "default": {"methods": {**_STRUCTURE, **_VALUES, "phrases": {"turns": 0.8}, **_NOISE}},
    "neural": {
        "methods": {
            **_STRUCTURE,
            **_VALUES,
            "paraphrase": {"weight": 0.8, "turns": 0.4, "model": "google/flan-t5-base"},
            "phrases": {"turns": 0.5},
            "contextual-substitute": {"weight": 0.8},
            "contextual-insert": {"weight": 0.8},
            **_NOISE,
        }
    },
    "speech": {"methods": {**_VALUES, "phrases": {"turns": 0.8}, "speech": {}}},
    # The published mixes. Each copy comes from one method, as in the papers.
    "paper-knowledge": _ONE_EACH
    | {
        "methods": {
            "contextual-substitute": {"weight": 3},
            "contextual-insert": {"weight": 3},
            "back-translate": {"weight": 2, "pivots": ["de", "ru"], "system": True},
        }
    },
    "paper-tracking": _ONE_EACH
    | {
        "methods": dict.fromkeys(("values", "crop", "rotate", "sequential", "paraphrase"))
        | {"back-translate": {"pivots": ["es"]}}
    },
    "paper-mixing": {"methods": {"mix": {}}},
    "paper-few-shot": {"methods": {"recombine": {}, "values": {"generated": 0}}},
}


class Recipe(NamedTuple):
    """Methods with their settings, and the file that they came from, if any."""

    methods: tuple[Method, ...]
    file: Path | None = None
    combine: bool = True
    """Several methods may work on one copy. If not, they take turns, as often as their weights say."""
    copies: int | None = None
    """How many to make of each dialogue, unless the caller says."""


RecipeLike = str | PathLike[str] | Sequence[Method] | Mapping[str, Any] | Recipe
"""The name of a built-in recipe, a YAML file or what one holds, or the methods themselves."""


class RecipeError(ReparleyError):
    """A mistake in a recipe, and the keys that lead to it."""

    def __init__(self, problem: str, keys: tuple[object, ...] = ()) -> None:
        super().__init__(problem, keys)
        self.problem, self.keys = problem, keys

    def __str__(self) -> str:
        return ": ".join(filter(None, (".".join(map(str, self.keys)), self.problem)))


def load_recipe(recipe: RecipeLike | None = None, only: str | Iterable[str] | None = None) -> Recipe:
    """The recipe to run. Methods in `only` take their settings from `recipe`, if it is given and has them."""
    if only is None:
        return _named("default" if recipe is None else recipe)
    names = [name.strip() for name in (only.split(",") if isinstance(only, str) else only) if name.strip()]
    if not names:
        raise ReparleyError(f"--only names no method; choose from {', '.join(method_names())}")
    whole = Recipe(()) if recipe is None else _named(recipe)
    configured = {method.name: method for method in whole.methods}
    return whole._replace(
        methods=tuple(configured.get(name) or find_method(name)() for name in dict.fromkeys(names))
    )


def as_document(recipe: Recipe) -> dict[str, Any]:
    """What a file of this recipe holds: the settings that differ from the defaults."""

    def changes(method: Method) -> dict[str, Any]:
        usual = msgspec.to_builtins(type(method)())
        return {name: value for name, value in msgspec.to_builtins(method).items() if value != usual[name]}

    document: dict[str, Any] = {"version": VERSION, "copies": recipe.copies, "combine": recipe.combine}
    said = {key: value for key, value in document.items() if value is not None and value is not True}
    return said | {"methods": {method.name: changes(method) for method in recipe.methods}}


def check_copies(copies: object) -> int:
    """The number of copies that a caller asked for, which may be NumPy's."""
    if not isinstance(copies, Integral) or not 1 <= int(copies) <= limits.COPIES:
        raise ReparleyError(f"--copies must be a whole number from 1 to {limits.COPIES}, not {copies!r}")
    return int(copies)


def _named(recipe: RecipeLike) -> Recipe:
    if isinstance(recipe, Recipe):
        return recipe
    if isinstance(recipe, Mapping):
        return _parse(dict(recipe))
    if not isinstance(recipe, str | PathLike):
        if not recipe or not all(isinstance(method, Method) for method in recipe):
            raise ReparleyError("a recipe is a name, a file or a list of methods; give methods' names as `only`")
        return Recipe(tuple(_configure(type(method), msgspec.structs.asdict(method)) for method in recipe))
    if isinstance(recipe, str) and recipe in BUILT_IN:
        return _parse({"version": VERSION} | BUILT_IN[recipe])
    path = Path(recipe)
    if not (path.suffix or len(path.parts) > 1 or path.is_file()):
        hint = f"; for that method, write a recipe or use --only {recipe}" if recipe in method_names() else ""
        raise ReparleyError(unknown("recipe", str(recipe), BUILT_IN) + hint)

    from reparley.pipeline.yaml_file import YamlFile  # slow to import, and most runs name no file

    file = YamlFile(path)
    try:
        return _parse(file.load())._replace(file=path)
    except RecipeError as error:
        raise InputError(path, str(error), file.line(error.keys)) from None


def _parse(document: object) -> Recipe:
    if not isinstance(document, dict):
        raise RecipeError(f"a recipe is a mapping with `version: {VERSION}` and `methods:`")
    _refuse_unknown("key", document, ("version", "methods", "combine", "copies"), ())
    if "version" not in document:
        raise RecipeError(f"the recipe has no version; add the line `version: {VERSION}`")
    if document["version"] != VERSION:
        problem = f"this release reads recipes of version {VERSION} only, not {document['version']!r:.40}"
        raise RecipeError(problem, ("version",))
    methods = document.get("methods")
    if not methods or not isinstance(methods, dict):
        raise RecipeError("give each method's name and its settings, as in `drop: {rate: 0.2}`", ("methods",))
    if not isinstance(combine := document.get("combine", True), bool):
        raise RecipeError("expected true or false", ("combine",))
    copies = document.get("copies")
    if copies is not None and (type(copies) is not int or not 1 <= copies <= limits.COPIES):
        raise RecipeError(f"expected a whole number from 1 to {limits.COPIES}", ("copies",))
    return Recipe(_configure_all(methods), combine=combine, copies=copies)


def _configure_all(methods: Mapping[str, object]) -> tuple[Method, ...]:
    kinds = []
    for name in methods:
        try:
            kinds.append(find_method(str(name)))
        except ReparleyError as error:
            raise RecipeError(str(error), ("methods", name)) from error.__cause__
    return tuple(map(_configure, kinds, methods.values()))


def _configure(kind: type[Method], settings: object) -> Method:
    keys = ("methods", kind.name)
    if settings is None:
        return kind()
    if not isinstance(settings, dict):
        raise RecipeError("settings are a mapping, as in `{weight: 0.5}`", keys)
    _refuse_unknown("setting", settings, kind.__struct_fields__, keys)
    try:
        return msgspec.convert(settings, kind)
    except msgspec.ValidationError as error:
        problem, place = invalid(error)
        raise RecipeError(problem, (*keys, place) if place else keys) from None


def _refuse_unknown(what: str, names: Iterable[object], known: Collection[str], keys: tuple[str, ...]) -> None:
    for name in names:
        if name not in known:
            raise RecipeError(unknown(what, str(name), known), (*keys, name))
