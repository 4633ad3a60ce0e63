"""The search of `tune`. Half of the folds pick a recipe, and the other half must confirm it, all by a deadline."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from math import ceil
from statistics import fmean
from time import time

import optuna

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue, Turn
from reparley.errors import ReparleyError
from reparley.methods.base import Method
from reparley.metrics.tally import sense
from reparley.pipeline.holdout import split
from reparley.pipeline.recipe import Recipe
from reparley.studies.exam import Exam, Outcome
from reparley.studies.runner import Runner
from reparley.studies.search_space import Space
from reparley.studies.shots import holding, in_memory, seed_of
from reparley.studies.trial import Trial
from reparley.tasks.plan import Plan

FOLDS = 6
PICKING, CONFIRMING = range(FOLDS // 2), range(FOLDS // 2, FOLDS)

_WANTED = 16
"""Trainings are shortened to leave time for this many recipes, but not to fewer updates than the next."""
_FEWEST_STEPS = 150
_TIMED_STEPS = 20
_SPARE = 1.3
"""How much longer than the slowest so far a round may take."""


class Search:
    """Cross-validation of recipes on one corpus."""

    def __init__(self, plan: Plan, corpus: Corpus, runner: Runner, seed: int, deadline: float) -> None:
        self._plan, self._runner, self._seed, self._deadline = plan, runner, seed, deadline
        tests = _folds(corpus, seed)
        self._exams = [Exam(plan.task, test) for test in tests]
        self._trains = [
            holding(corpus, (d for other in tests if other is not test for d in other)) for test in tests
        ]
        self.metric = self._exams[0].scorer.metric
        self._examples = sum(map(plan.task.size, self._trains[0]))
        self.steps = plan.settings.updates(self._examples)
        self.scored: list[tuple[Recipe, float]] = []
        """The default recipe first."""
        self._workers = runner.workers_for([self._trial(plan.recipe, 0, 1)])
        self._slowest = 0.0

    def pick(self, methods: Sequence[Method], default: Recipe) -> None:
        """Score recipes for as long as that leaves time to confirm one."""
        with suppress(TimeoutError), _quiet():
            self._shorten()
            space = Space(methods, default, self.steps * self._plan.settings.batch / self._examples)
            sampler = optuna.samplers.TPESampler(n_startup_trials=4, seed=seed_of(self._seed))
            study = optuna.create_study(
                direction="maximize" if sense(self.metric) > 0 else "minimize", sampler=sampler
            )
            for parameters in space.openings():
                study.enqueue_trial(parameters)
            at_once = 1 if self._workers == 1 else max(2, self._workers // len(PICKING))
            while time() + _SPARE * self._slowest * (self._rounds(at_once) + self._rounds(2)) < self._deadline:
                asked = [self._ask(study, space) for _ in range(at_once)]
                for (trial, recipe), scores in zip(asked, self._score([r for _, r in asked], PICKING), strict=True):
                    study.tell(trial, fmean(scores))
                    self.scored.append((recipe, fmean(scores)))

    def confirm(self, winner: Recipe) -> list[list[float]] | None:
        """The default recipe's and the winner's scores on each fold that had no say; None if time runs out."""
        with suppress(TimeoutError):
            return self._score([self._plan.recipe, winner], CONFIRMING)
        return None

    def _ask(self, study: optuna.Study, space: Space) -> tuple[optuna.Trial, Recipe]:
        while (recipe := space.recipe(trial := study.ask())) is None:
            study.tell(trial, state=optuna.trial.TrialState.PRUNED)
        return trial, (trial.number == 0 and self._plan.recipe) or recipe

    def _shorten(self) -> None:
        """Time a few updates, and plan no more of them than leaves room for a search."""
        if self.steps > _FEWEST_STEPS:
            timed = self._run(
                [self._trial(self._plan.recipe, fold, _TIMED_STEPS) for fold in range(min(2, self._workers))]
            )
            each = max(timed[0].seconds, 0.1) / _TIMED_STEPS
            room = (self._deadline - time()) / self._rounds(_WANTED + 2) / each
            self.steps = min(self.steps, max(_FEWEST_STEPS, int(room)))

    def _rounds(self, recipes: int) -> int:
        return ceil(recipes * len(PICKING) / self._workers)

    def _score(self, recipes: Sequence[Recipe | None], folds: range) -> list[list[float]]:
        began = time()
        outcomes = iter(self._run([self._trial(recipe, fold, self.steps) for recipe in recipes for fold in folds]))
        self._slowest = max(self._slowest, (time() - began) / self._rounds(len(recipes)))
        return [[next(outcomes).score for _ in folds] for _ in recipes]

    def _run(self, trials: Sequence[Trial]) -> list[Outcome]:
        if (left := self._deadline - time()) <= 0:
            raise TimeoutError
        return self._runner.run(trials, left)

    def _trial(self, recipe: Recipe | None, fold: int, steps: int) -> Trial:
        planned = replace(self._plan, recipe=recipe, settings=self._plan.settings.changed({"steps": steps}))
        return Trial(
            planned, self._trains[fold], seed_of(self._seed, fold), self._exams[fold], deadline=self._deadline
        )


def _folds(corpus: Corpus, seed: int) -> list[Corpus]:
    """Parts of like size and make-up. Equal texts stay in one."""
    folds = []
    for left in range(FOLDS, 1, -1):
        corpus, fold = _split(corpus, 1 / left, seed)
        folds.append(fold)
    return [*folds, corpus]


def _split(corpus: Corpus, share: float, seed: int) -> Iterable[Corpus]:
    """Evenly across intents and domains; or by text alone, when each dialogue is the last of its kind."""
    with suppress(ReparleyError):
        return [in_memory(side) for side in split(corpus, share, seed=seed)]
    dialogues = list(corpus)
    bare = [Dialogue(str(n), tuple(Turn(t.speaker, t.text) for t in d.turns)) for n, d in enumerate(dialogues)]
    with suppress(ReparleyError):
        return [holding(corpus, (dialogues[int(d.id)] for d in side)) for side in split(bare, share, seed=seed)]
    raise ReparleyError(
        f"tune splits the training set into {FOLDS} folds, and there are too few different labelled dialogues "
        "for that; use the default recipe, or give more"
    )


@contextmanager
def _quiet() -> Iterator[None]:
    level = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(level)
