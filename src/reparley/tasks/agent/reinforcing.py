"""Reinforcement learning: a batch is some goals, and its loss is that of the dialogues which they lead to."""

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor

from reparley.backends.batching import chunks
from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue, Goal
from reparley.errors import ReparleyError
from reparley.metrics.agent import goals_of
from reparley.metrics.success import succeeded
from reparley.tasks.agent.agent import Agent
from reparley.tasks.agent.interaction import Talk, interact
from reparley.tasks.agent.notation import Lesson
from reparley.tasks.agent.scorers import utterances
from reparley.tasks.agent.settings import AgentSettings
from reparley.tasks.agent.simulator import Simulator
from reparley.tasks.agent.writer import Example, Writer
from reparley.training.feed import Feed
from reparley.training.staged import NoLabels, Stage

_PARTNER = "user"
_AT_ONCE = 12
"""Turns. More in one pass would need more padding."""


class Reward(NamedTuple):
    """Of one turn."""

    success: float
    bonus: float
    """It is for the words, so the tokens of the state do not get it."""


class Reinforcer(Stage[AgentSettings, NoLabels, Goal]):
    """It changes the weights of the `agent` stage. Its own are those of its `partner`, if it has one."""

    labels_type = NoLabels
    agent: Agent

    def __init__(self, settings: AgentSettings, labels: NoLabels) -> None:
        super().__init__(settings, labels)
        self.partner: Simulator | None = None
        """A copy of the simulator that has learnt along with the agent."""
        self.stages: Mapping[str, Any] = {}

    def join(self, stages: Mapping[str, Any]) -> None:
        """Take the model's other stages."""
        for name in ("user", "agent", self.settings.reward):
            if name != "success" and name not in stages:
                raise ReparleyError(
                    f"the reinforce stage needs the {name} stage: add it to --stages, or use --start"
                )
        self.stages = stages

    def examples(self, dialogues: Sequence[Dialogue]) -> list[Goal]:
        return goals_of(dialogues)

    def length(self, example: Goal) -> int:
        return 0

    def rate_of(self, parameter: str) -> float:
        owner, _, name = parameter.partition(".")
        writer: Writer = getattr(self, owner)
        return writer.rate_of(name) * self.settings.rate / writer.settings.rate

    def batches(self, feed: Feed) -> Iterator[Sequence[Goal]]:
        """The stages before have been trained by now."""
        self.agent = self.stages["agent"]
        self.partner = (self.partner or deepcopy(self.stages["user"])) if self.settings.joint else None
        for name in self.stages.keys() - {"reinforce"}:
            self.stages[name].eval()
        return feed.batches(self)

    def loss(self, batch: Sequence[Goal]) -> Tensor:
        """The mean over turns of the reward times the discounted log-probability of what was written."""
        samples = self.settings.samples
        with torch.no_grad():
            talks = self._roll_out([goal for goal in batch for _ in range(samples)], explore=samples > 1)
            rewards = [it for some in chunks(self.rewards(talks), samples) for it in _above_the_mean(some)]
        self.train()
        torch.clear_autocast_cache()  # Its copies of the weights were made without gradients.
        loss = self._loss(self.agent, [talk.answered for talk in talks], [some[1::2] for some in rewards])
        if self.partner:
            loss += self._loss(self.partner, [talk.asked for talk in talks], [some[::2] for some in rewards])
        return loss / max(1, sum(len(talk.steps) for talk in talks))

    def assess(self, dev: Corpus) -> float:
        return fmean([self._success(talk) for talk in self._roll_out(goals_of(dev))] or [0])

    def rewards(self, talks: Sequence[Talk]) -> list[list[Reward]]:
        """For each turn of either speaker."""
        return [[Reward(self._success(talk), bonus) for bonus in self._bonuses(talk)] for talk in talks]

    def save(self, folder: Path) -> None:
        super().save(folder)
        if self.partner:
            (folder / _PARTNER).mkdir()
            self.partner.save(folder / _PARTNER)

    @classmethod
    def load(cls, folder: Path, settings: AgentSettings, labels: NoLabels | None = None) -> Self:
        stage = cls(settings, NoLabels())
        if (folder / _PARTNER).exists():
            stage.partner = Simulator.load(folder / _PARTNER, settings.of("user"))
        return stage

    def _heads(self) -> dict[str, Tensor]:
        return {}

    def _roll_out(self, goals: Sequence[Goal], *, explore: bool = False) -> list[Talk]:
        self.eval()
        return interact(self.partner or self.stages["user"], self.agent, goals, explore=explore)

    def _success(self, talk: Talk) -> float:
        return float(succeeded(talk.outcomes(self.settings.rules)))

    def _bonuses(self, talk: Talk) -> list[float]:
        reward, weight = self.settings.reward, self.settings.bonus
        if reward == "sentence":
            texts = [
                text
                for turn, step in zip(talk.turns[::2], talk.steps, strict=True)
                for text in (turn.text, step.response)
            ]
            return [weight / max(1, loss) * bool(loss) for loss in self.stages[reward].score(texts)]
        pairs = list(pairwise(utterances(talk.dialogue("")))) if reward == "session" else []
        return [weight * fmean(self.stages[reward].score(pairs)) if pairs else 0.0] * len(talk.turns)

    def _loss(
        self, writer: Writer, lessons: Sequence[Sequence[Lesson]], rewards: Sequence[Sequence[Reward]]
    ) -> Tensor:
        """A turn that earned nothing costs no pass."""
        examples = [
            weighted(writer.example(lesson), reward, self.settings.discount)
            for some in zip(lessons, rewards, strict=True)
            for lesson, reward in zip(*some, strict=True)
            if any(reward)
        ]
        batches = chunks(sorted(examples, key=writer.length), _AT_ONCE)
        losses = (writer.surprise(some, writer.read([example.source for example in some])) for some in batches)
        return sum(losses, 0 * writer.vocabulary.vectors.sum())


def weighted(example: Example, reward: Reward, discount: float) -> Example:
    """The discount runs back from the turn's last token."""
    count = len(example.target)
    earned = [reward.success + reward.bonus * (at >= example.stated) for at in range(count)]
    return example._replace(weights=[it * discount ** (count - 1 - at) for at, it in enumerate(earned)])


def _above_the_mean(samples: Sequence[list[Reward]]) -> Sequence[list[Reward]]:
    """Of several dialogues for one goal, how far each is the better. The worse ones are not unlearnt."""
    turns = [[fmean(reward[part] for reward in some) for some in samples if some] for part in range(2)]
    if len(samples) == 1 or not turns[0]:
        return samples
    success, bonus = map(fmean, turns)
    return [[Reward(max(0, it.success - success), max(0, it.bonus - bonus)) for it in some] for some in samples]
