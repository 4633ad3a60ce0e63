"""Reads a study file, and reports its first mistake by line and key."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from reparley.errors import InputError, ReparleyError, invalid, unknown
from reparley.pipeline.recipe import BUILT_IN as RECIPES
from reparley.pipeline.recipe import VERSION as RECIPE_VERSION
from reparley.pipeline.recipe import RecipeError, as_document, load_recipe
from reparley.report.results import MEAN, Quoted
from reparley.studies.design import ALL, Design, Group, Treatment, listed, share_of

S = TypeVar("S", bound=Struct)

VERSION = 1
_MULTIWOZ = "MultiWOZ, such as `reparley fetch multiwoz-2.1` prints"
BUILT_IN = {
    "paper-tracking": _MULTIWOZ,
    "paper-few-shot": _MULTIWOZ,
    "paper-knowledge": "DSTC11 Track 5, with knowledge.json in it",
    "paper-agent": _MULTIWOZ,
    "paper-quality": "DCH-2",
    "paper-nugget": "DCH-2",
}
"""With the corpus that each needs."""


class StudyFile:
    """A built-in study or a YAML file, with the keys of one of its profiles in place of its own."""

    def __init__(self, study: str | PathLike[str], profile: str | None = None) -> None:
        from reparley.pipeline.yaml_file import YamlFile  # slow to import, and `--help` lists `BUILT_IN`

        self.is_built_in = isinstance(study, str) and study in BUILT_IN
        self.path = Path(__file__).with_name("files") / f"{study}.yaml" if self.is_built_in else Path(study)
        if not (self.path.suffix or len(self.path.parts) > 1 or self.path.is_file()):
            raise ReparleyError(unknown("study", str(study), BUILT_IN))
        self._file, self._profile, self._overridden = YamlFile(self.path), profile, set[object]()
        with self.blamed():
            self.design = self._parse(self._chosen(self._file.load()))
            _check(self.design)

    @contextmanager
    def blamed(self, *keys: object) -> Iterator[None]:
        """Name the line of these keys in any error that does not name a file already."""
        try:
            yield
        except InputError:
            raise
        except ReparleyError as error:
            problem = error.problem if isinstance(error, RecipeError) else str(error)
            keys += error.keys if isinstance(error, RecipeError) else ()
            if self._overridden.intersection(keys[:1]):
                keys = ("profiles", self._profile, *keys)
            raise InputError(self.path, str(RecipeError(problem, keys)), self._file.line(keys)) from None

    def _chosen(self, document: object) -> dict[str, Any]:
        if not isinstance(document, dict) or "version" not in document:
            raise RecipeError(f"a study is a mapping that starts with `version: {VERSION}`")
        if document["version"] != VERSION:
            problem = f"this release reads studies of version {VERSION} only, not {document['version']!r}"
            raise RecipeError(problem, ("version",))
        profiles = _mapping(document.pop("profiles", None), "profiles")
        if self._profile is None:
            return document
        if self._profile not in profiles:
            raise RecipeError(unknown("profile", self._profile, profiles), ("profiles",))
        self._overridden.update(changes := _mapping(profiles[self._profile], "profiles", self._profile))
        return document | changes

    def _parse(self, document: dict[str, Any]) -> Design:
        groups, arms = (_mapping(document.get(key), key).items() for key in ("groups", "arms"))
        parts: dict[str, Any] = {
            "groups": {name: _section(group, Group, "groups", name) for name, group in groups},
            "arms": {name: self._arm(name, arm) for name, arm in arms},
        }
        if isinstance(quoted := document.get("quoted"), list):
            entries = [_mapping(entry, "quoted") for entry in quoted]
            parts["quoted"] = [_section(e | {"shots": str(e.get("shots", ALL))}, Quoted, "quoted") for e in entries]
        return _section(document | parts, Design)

    def _arm(self, name: str, said: object) -> Treatment:
        arm = self._located(_section(said, Treatment, "arms", name))
        with self.blamed("arms", name, "only"):
            recipe = as_document(load_recipe(arm.recipe, arm.only)) if arm.only else arm.recipe
        return msgspec.structs.replace(arm, recipe=recipe, only=())

    def _located(self, arm: Treatment) -> Treatment:
        """A recipe's file is named from the study's folder, and one that is written in place needs no version."""
        if isinstance(arm.recipe, dict):
            return msgspec.structs.replace(arm, recipe={"version": RECIPE_VERSION} | arm.recipe)
        if arm.recipe and arm.recipe not in RECIPES and Path(arm.recipe).suffix:
            return msgspec.structs.replace(arm, recipe=str(self.path.parent / arm.recipe))
        return arm


def _mapping(value: object, *keys: object) -> dict[str, Any]:
    if value is not None and not isinstance(value, dict):
        raise RecipeError("expected a mapping", keys)
    return {str(key): item for key, item in (value or {}).items()}


def _section(value: object, kind: type[S], *keys: object) -> S:
    """A key without a value counts as left out."""
    fields = _mapping(value, *keys)
    for name in fields:
        if name not in kind.__struct_fields__:
            raise RecipeError(unknown("key", name, kind.__struct_fields__), (*keys, name))
    try:
        return msgspec.convert({name: item for name, item in fields.items() if item is not None}, kind)
    except msgspec.ValidationError as error:
        problem, place = invalid(error)
        inner = place.partition("[")[0].split(".") if place else ()
        raise RecipeError(problem, (*keys, *inner)) from None


def _check(design: Design) -> None:
    """What types cannot say."""
    groups = design.filled_groups()
    for shots in design.shots:
        if isinstance(shots, str) and shots != ALL:
            share_of(shots, "shots")
    if len(set(design.shots)) < len(design.shots):
        raise RecipeError("the same shots are listed twice", ("shots",))
    if 0 in design.shots and not all(group.held_out for group in groups.values()):
        raise RecipeError("0 shots need a base model, so every group must have a `held_out` domain", ("shots",))
    for name, group in groups.items():
        keys = ("groups", name) if design.groups else ()
        if name == MEAN or (group.service and group.held_out):
            raise RecipeError(f"a group has a `service` or a `held_out` domain, and is not named {MEAN!r}", keys)
        if group.held_out and design.task != "state":
            raise RecipeError("only the state task can leave a domain out", (*keys, "held_out"))
        if not group.train or not (group.test or group.test_size):
            raise RecipeError("give `train`, and `test` or `test_size`", keys)
    names = [variant for arm in design.arms for variant in design.variants(arm)]
    if len(set(names)) < len(names):
        raise RecipeError("two arms have the same name, once their shares are added to it", ("arms",))
    name, first = next(iter(design.arms.items()))
    if first.shots or first.best or len(listed(first.share)) > 1:
        raise RecipeError("the first arm is the baseline, so it is one arm and runs at all shots", ("arms", name))
    for name in design.arms:
        _check_arm(design, name, list(groups.values()))


def _check_arm(design: Design, name: str, groups: list[Group]) -> None:
    arm, keys = design.arms[name], ("arms", name)
    for share in listed(arm.share):
        share_of(share, *keys, "share")
        if not arm.recipe:
            raise RecipeError("a share of copies needs a `recipe`", (*keys, "share"))
    if not set(arm.shots) <= set(design.shots):
        raise RecipeError("these are not all among the study's shots", (*keys, "shots"))
    if arm.pretrain and any(group.held_out for group in groups):
        raise RecipeError("pre-training cannot be combined with a `held_out` domain", (*keys, "pretrain"))
    if (design.shared or design.first) and (arm.share or arm.pretrain or any(group.held_out for group in groups)):
        raise RecipeError("`shared` and `first` cannot be combined with `share`, `pretrain` or `held_out`", keys)
    if arm.best and not all(group.dev or group.dev_size for group in groups):
        raise RecipeError("the best arm is picked on development data; give `dev` or `dev_size`", (*keys, "best"))
    for shots in filter(None, arm.shots or design.shots):
        rivals = [rival for rival in design.arms_at(shots) if not design.arms[rival].best]
        for rival in (rival for some in arm.best for rival in some):
            if rival not in rivals:
                raise RecipeError(f"at shots {shots}, {unknown('arm', rival, rivals)}", (*keys, "best"))
