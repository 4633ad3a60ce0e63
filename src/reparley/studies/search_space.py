"""The recipes that `tune` chooses among, as Optuna's parameters."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from reparley.dialogue.corpus import Corpus
from reparley.errors import ReparleyError
from reparley.methods import find_method, list_methods
from reparley.methods.base import Method
from reparley.pipeline.augment import augment
from reparley.pipeline.recipe import VERSION, Recipe, load_recipe

if TYPE_CHECKING:
    from optuna import Trial

_SHARES = ("weight", "turns", "rate", "generated")
"""The settings that are searched, in the methods that have them."""
_LEAST = 0.05
_UNSET = 0.4
"""Where the search starts for a setting that its method would choose by the size of the corpus."""
_COPIES = (1, 2, 4, 8, 16, 32)
_AUTOMATIC = 0
"""Leaves the number of copies to training, which makes more the less data there is."""
_ADDED_WEIGHT = 0.5


def usable_methods(sample: Corpus, *, neural: bool) -> Iterator[Method]:
    """Those that are installed and can change some of these dialogues, set as the built-in recipes set them."""
    usual = {method.name: method for name in ("neural", "default") for method in load_recipe(name).methods}
    for listed in sorted(list_methods(), key=lambda listed: bool(listed.extra)):
        if not listed.fault and listed.extra in ("", "neural" if neural else ""):
            method = usual.get(listed.name) or find_method(listed.name)()
            if _can_copy(method, sample):
                yield method


def _can_copy(method: Method, sample: Corpus) -> bool:
    try:
        return any(augment(sample, recipe=[method], copies=1, originals=False))
    except ReparleyError:
        return False


class Space:
    """Which methods take part, their weights and main settings, and the number of copies."""

    def __init__(self, methods: Sequence[Method], default: Recipe, most_copies: float) -> None:
        self._methods, self._default = methods, default
        self._copies = [_AUTOMATIC, *(count for count in _COPIES if count <= most_copies)]

    def recipe(self, trial: "Trial") -> Recipe | None:
        """None if the trial leaves out every method."""
        methods = []
        for method in self._methods:
            if trial.suggest_categorical(method.name, (True, False)):
                shares = {name: trial.suggest_float(f"{method.name}.{name}", _LEAST, 1) for name in _shares(method)}
                methods.append(replace(method, **{name: round(share, 2) for name, share in shares.items()}))
        copies = trial.suggest_categorical("copies", self._copies) or None
        return Recipe(tuple(methods), copies=copies) if methods else None

    def openings(self) -> list[dict[str, Any]]:
        """The parameters to try first: the default recipe's, and then those with one more method."""
        usual = {method.name for method in self._default.methods}
        default: dict[str, Any] = {"copies": _AUTOMATIC}
        for method in self._methods:
            default[method.name] = method.name in usual
            default |= {f"{method.name}.{name}": share for name, share in _shares(method).items()}
        further = [method.name for method in self._methods if method.name not in usual]
        return [default, *(default | {name: True, f"{name}.weight": _ADDED_WEIGHT} for name in further)]


def _is_share(method: Method, name: str) -> bool:
    """Another package's `rate` may be a count, or take only a part of the range."""
    ends = ({"version": VERSION, "methods": {method.name: {name: end}}} for end in (_LEAST, 1.0))
    try:
        return all(map(load_recipe, ends))
    except ReparleyError:
        return False


def _shares(method: Method) -> dict[str, float]:
    given = {name: getattr(method, name) for name in _SHARES if _is_share(method, name)}
    return {name: _UNSET if share is None else min(1, max(_LEAST, share)) for name, share in given.items()}
