"""Runs a study's grid. Each model is a generator that asks for one job after another, and all advance together."""

from collections.abc import Generator, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from msgspec import structs

from reparley.errors import ReparleyError
from reparley.pipeline.augment import augment
from reparley.pipeline.likeness import root
from reparley.studies.design import Shots, Treatment, listed, share_of
from reparley.studies.exam import Outcome
from reparley.studies.groups import GroupData, Library
from reparley.studies.preparations import BaseModel, Copying, Pretraining
from reparley.studies.runner import Job, Runner
from reparley.studies.shots import holding
from reparley.studies.study_file import StudyFile
from reparley.studies.trial import Trial
from reparley.tasks import find_task
from reparley.tasks.plan import Plan, plan
from reparley.training.pretraining.restorer import PretrainSettings

Steps = Generator[Job[Any], Any, None]


class Cell(NamedTuple):
    group: GroupData
    shots: Shots
    arm: str


def check_arms(file: StudyFile) -> None:
    """Refuse a task, model, setting or recipe that does not exist, before any data is read."""
    design = file.design
    with file.blamed("task"):
        plan(design.task)
    with file.blamed("measure"):
        if design.measure:
            find_task(design.task).measured_by(design.measure)
    with file.blamed("model"):
        plan(design.task, model=design.model)
    for key in ("settings", "shared", "first", "base_training"):
        with file.blamed(key):
            plan(design.task, model=design.model, settings=getattr(design, key))
    with file.blamed("pretraining"):
        PretrainSettings().changed(design.pretraining)
    for name in design.arms:
        arm = design.completed(design.arms[name])
        with file.blamed("arms", name):
            planned = _plan(design.task, structs.replace(arm, recipe=None, copies=None))
            if arm.pretrain and not planned.settings.base:
                raise ReparleyError(f"the {planned.model} model has no base to pre-train")
        with file.blamed("arms", name, "recipe"):
            _plan(design.task, arm)


class Grid:
    """Every cell's outcomes, draw by draw."""

    def __init__(self, file: StudyFile, library: Library, runner: Runner) -> None:
        self._file, self._design, self._library, self._runner = file, file.design, library, runner
        self._bases: dict[tuple[str, str, str], BaseModel] = {}
        self.groups: list[GroupData] = []
        for name, group in self._design.filled_groups().items():
            with file.blamed(*(("groups", name) if self._design.groups else ())):
                self.groups.append(GroupData(name, group, self._design, library))
                if len(metrics := {group.exam.scorer.metric for group in self.groups}) > 1:
                    raise ReparleyError(
                        f"groups must share one measure, and these have {' and '.join(sorted(metrics))}"
                    )
        self.outcomes: dict[Cell, list[Outcome]] = {}
        self.chosen: dict[Cell, tuple[str, ...]] = {}

    def run(self) -> None:
        self._rehearse()
        self._fill({cell: arm for cell, arm in self.cells() if not arm.best})
        self._fill({cell: self._combined(cell, arm) for cell, arm in self.cells() if arm.best})

    def cells(self) -> Iterator[tuple[Cell, Treatment]]:
        design = self._design
        for group in self.groups:
            for shots in design.shots:
                for family in design.arms_at(shots):
                    yield from ((Cell(group, shots, name), arm) for name, arm in design.variants(family).items())

    def _rehearse(self) -> None:
        """A method whose model or resource is missing fails now, and not hours into the study."""
        drawn = (corpus for some in self.groups[0].draws.values() for corpus in some if any(corpus))
        if (corpus := next(drawn, None)) is None:
            return
        for name, arm in self._design.arms.items():
            with self._file.blamed("arms", name):
                if arm.recipe:
                    list(augment(holding(corpus, islice(corpus, 1)), recipe=arm.recipe, copies=1))

    def _combined(self, cell: Cell, arm: Treatment) -> Treatment:
        def on_dev(name: str) -> float:
            return fmean(outcome.dev or 0 for outcome in self.outcomes[cell._replace(arm=name)])

        combined, chosen = Treatment(), []
        for families in arm.best:
            rivals = {name: rival for family in families for name, rival in self._design.variants(family).items()}
            chosen.append(best := max(rivals, key=on_dev))
            combined = combined.then(rivals[best])
        self.chosen[cell] = tuple(chosen)
        return combined.then(arm)

    def _fill(self, arms: Mapping[Cell, Treatment]) -> None:
        models = {
            (cell, draw): self._model(cell, self._design.completed(arm), draw)
            for cell, arm in arms.items()
            for draw in self._design.draws_at(cell.shots)
        }
        results: dict[tuple[Cell, int], Any] = dict.fromkeys(models)
        while wanted := {key: job for key, steps in models.items() if (job := _next(steps, results[key]))}:
            results |= zip(wanted, self._runner.run(list(wanted.values())), strict=True)
        for cell in arms:
            self.outcomes[cell] = [results[cell, draw] for draw in self._design.draws_at(cell.shots)]

    def _model(self, cell: Cell, arm: Treatment, draw: int) -> Steps:
        """The jobs of one model, of which the last is its trial."""
        group, design = cell.group, self._design
        train, seed, planned = group.draws[cell.shots][draw], group.seeds[draw], _plan(design.task, arm)
        for stage in arm.pretrain:
            text = self._library.texts[stage.corpus] if stage.corpus else train
            settings = design.pretraining | {"base": planned.settings.base}
            yield (pretraining := Pretraining(text, stage.objective, settings, design.seed))
            planned = _changed(planned, base=str(self._runner.place(pretraining)))
        start = None
        if group.held_out:
            yield (base := self._base(group, planned))
            start = self._runner.place(base)
        for settings, recipe in ((design.shared, None), (design.first, planned.recipe)):
            if settings:
                settings = settings if start else {"base": planned.settings.base} | settings
                earlier = plan(design.task, model=arm.model, recipe=recipe, settings=settings, start=start)
                yield (base := BaseModel(earlier, train, seed, group.dev))
                start = self._runner.place(base)
        if start:
            settings = {name: value for name, value in arm.settings.items() if name != "base"}
            planned = plan(design.task, recipe=planned.recipe, settings=settings, start=start)
        if arm.share and planned.recipe:
            copies = yield Copying(train, planned.recipe, design.seed)
            sources = [dialogue.id for dialogue in train]
            Random(seed).shuffle(sources)
            copied = set(sources[: round(share_of(*listed(arm.share)) * len(sources))])
            planned = replace(planned, recipe=None, originals=planned.examples(train))
            train = holding(train, [*train, *(copy for copy in copies if root(copy) in copied)])
        yield (
            trial := Trial(planned, train, seed, group.exam, dev=group.dev, only=group.held_out, keep=design.keep)
        )
        if design.keep and trial.steps:
            place = f"{self._runner.folder.name}/{trial.name}"
            group.notes.append(f"The model of {cell.arm} (shots {cell.shots}, draw {draw + 1}) is in {place}")

    def _base(self, group: GroupData, like: Plan) -> BaseModel:
        """One for each held-out domain and kind of model, which all draws and arms share."""
        if (key := (group.name, like.model, like.settings.base)) not in self._bases:
            settings = {"base": like.settings.base} | self._design.base_training
            with self._file.blamed("groups", group.name):
                train, dev = group.for_base
                like.task.require_labels(train)
            planned = plan(self._design.task, model=like.model, settings=settings)
            self._bases[key] = BaseModel(planned, train, self._design.seed, dev)
        return self._bases[key]


def _plan(task: str, arm: Treatment) -> Plan:
    return plan(task, recipe=arm.recipe, copies=arm.copies, model=arm.model, settings=arm.settings)


def _changed(planned: Plan, **settings: object) -> Plan:
    return replace(planned, settings=planned.settings.changed(settings))


def _next(steps: Steps, result: object) -> Job[Any] | None:
    try:
        return steps.send(result)
    except StopIteration:
        return None
