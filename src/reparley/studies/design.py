"""What a study file holds. docs/studies.md explains each key."""

import re
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from reparley.pipeline.recipe import RecipeError
from reparley.report.results import Quoted
from reparley.training.settings import Count, Whole

ALL = "all"

Paths = str | tuple[str, ...]
Shots = Whole | str
"""A count, a share of the training set such as `1%`, or `all`."""

_SHARE = re.compile(r"(\d+(?:\.\d+)?)%")


class Section(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """A mapping in a study file."""


class Data(Section, frozen=True, kw_only=True):
    train: Paths = ()
    dev: Paths = ()
    test: Paths = ()
    dev_size: Count | None = None
    test_size: Count | None = None
    """How many dialogues to take: of `test` if that is given, and else out of `train`."""


class Group(Data, frozen=True, kw_only=True):
    """What one column of the results is trained and tested on. It takes the study's data where it names none."""

    service: str = ""
    """Only dialogues that are about this and nothing else."""
    held_out: str = ""
    """A domain that a base model does not learn, and that the shots are to teach it."""


class Stage(Section, frozen=True, kw_only=True):
    """One run of `pretrain`."""

    corpus: str = ""
    """Left out, it is the dialogues that the arm trains on."""
    objective: Literal["span", "token"] = "span"


class Treatment(Section, frozen=True, kw_only=True):
    """An arm: one way to train."""

    recipe: str | dict[str, Any] | None = None
    only: str | tuple[str, ...] = ()
    """Just these methods, as `--only` names them. Reading the file makes a `recipe` of them."""
    copies: Count | None = None
    share: str | tuple[str, ...] = ()
    """Copies are made once, of this share of the dialogues. Each of several shares is an arm of its own."""
    model: str | None = None
    settings: dict[str, Any] = {}
    pretrain: tuple[Stage, ...] = ()
    best: tuple[Annotated[tuple[str, ...], Meta(min_length=1)], ...] = ()
    """Combines the best arm of each list, going by the development set."""
    shots: tuple[Shots, ...] = ()
    """Those of the study's at which it runs; left out, all."""

    def then(self, other: "Treatment") -> "Treatment":
        """This arm, with whatever the other says in place of what it says."""
        said = {name: value for name, value in asdict(other).items() if value}
        return replace(self, **said | {"settings": self.settings | other.settings})


class Design(Data, frozen=True, kw_only=True):
    """A grid of groups, shots, arms and draws."""

    version: int
    title: str = ""
    description: str = ""
    task: str
    measure: str = ""
    """What the arms are compared by, if not the task's main measure."""
    groups: dict[str, Group] = {}
    shots: Annotated[tuple[Shots, ...], Meta(min_length=1)] = (ALL,)
    ontology: bool = False
    draws: Annotated[int, Meta(ge=1, le=1000)] = 3
    drawn_once: tuple[Shots, ...] = ()
    """Those of `shots` that get only the first draw, to save time."""
    seed: Whole = 0
    model: str | None = None
    settings: dict[str, Any] = {}
    shared: dict[str, Any] = {}
    """The settings of a training without a recipe, from which all arms go on."""
    first: dict[str, Any] = {}
    """Those of a training with each arm's recipe, before the arm's own. Arms of one recipe share it."""
    keep: bool = False
    """Save each arm's model."""
    base_training: dict[str, Any] = {}
    pretraining: dict[str, Any] = {}
    arms: Annotated[dict[str, Treatment], Meta(min_length=1)]
    quoted: tuple[Quoted, ...] = ()

    def filled_groups(self) -> dict[str, Group]:
        shared = {name: getattr(self, name) for name in Data.__struct_fields__}
        return {
            name: replace(group, **{key: value for key, value in shared.items() if not getattr(group, key)})
            for name, group in (self.groups or {ALL: Group()}).items()
        }

    def variants(self, arm: str) -> dict[str, Treatment]:
        """An arm under its own name, or under one for each of its shares."""
        own = self.arms[arm]
        if isinstance(own.share, str) or not own.share:
            return {arm: own}
        return {f"{arm} {share}": replace(own, share=share) for share in own.share}

    def completed(self, arm: Treatment) -> Treatment:
        """With the study's model and settings, where it has none of its own."""
        return Treatment(model=self.model, settings=self.settings).then(arm)

    def draws_at(self, shots: Shots) -> range:
        return range(1 if shots in self.drawn_once else self.draws)

    def arms_at(self, shots: Shots) -> list[str]:
        """Without shots there is nothing for arms to differ in, so only the baseline runs."""
        names = [name for name, arm in self.arms.items() if shots in (arm.shots or self.shots)]
        return names if shots else names[:1]


def share_of(text: str, *keys: object) -> float:
    if not (found := _SHARE.fullmatch(text)) or not 0 < float(found[1]) <= 100:
        raise RecipeError(f"expected a share such as 25%, not {text!r}", keys)
    return float(found[1]) / 100


def listed(given: str | tuple[str, ...]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else given
