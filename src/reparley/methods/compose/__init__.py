"""The `compose` method: the same values, given in other turns, combinations and orders."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from random import Random
from typing import ClassVar

from msgspec.structs import replace

from reparley.dialogue.model import Turn, is_lone
from reparley.dialogue.revision import Revision
from reparley.dialogue.source import Source
from reparley.methods.base import Context, Draw, Method, Prepare, Share, Stage
from reparley.methods.borrowing.donors import crediting
from reparley.methods.compose.joining import can_join, join
from reparley.methods.compose.lone import LoneComposer
from reparley.methods.compose.questions import Questions, gather_questions
from reparley.methods.compose.reordering import reorder
from reparley.methods.compose.splitting import split
from reparley.methods.phrases.roles import Roles
from reparley.methods.phrases.utterance import Utterance, utterances

_TRIES = 3
"""Draws that pass over every chance, after which there is taken to be none."""


class Compose(Method, frozen=True, kw_only=True):
    """Join, split and reorder the clauses that give values, so that slots meet in new combinations."""

    name: ClassVar[str] = "compose"
    stage: ClassVar[Stage] = Stage.STRUCTURE

    rate: Share = 0.5
    """The share of the chances to join, to split and to reorder that are taken."""

    def start(self, context: Context) -> Prepare:
        roles, lone = Roles(context.inventory), LoneComposer(context.corpus)
        questions = cache(lambda: gather_questions(context.corpus, context.inventory.value_words))

        def draw(source: Source, spoken: dict[int, Utterance], rng: Random) -> Revision:
            dialogue = source.dialogue
            for _ in range(_TRIES):
                turns, current = self._join(dialogue.turns, spoken, rng), spoken
                if len(turns) < len(dialogue.turns):
                    current = utterances(source.restructured(replace(dialogue, turns=turns)), roles)
                turns, donors = self._spread(turns, current, questions, rng)
                if turns != dialogue.turns:
                    return Revision(dialogue=crediting(replace(dialogue, turns=turns), donors))
            return Revision()

        def prepare(sources: Sequence[Source]) -> list[Draw]:
            return [
                partial(lone.draw, source)
                if is_lone(source.dialogue) and source.dialogue.turns[0].intent
                else partial(draw, source, utterances(source, roles))
                for source in sources
            ]

        return prepare

    def _join(self, turns: Sequence[Turn], spoken: dict[int, Utterance], rng: Random) -> tuple[Turn, ...]:
        done: list[Turn] = []
        for at, turn in enumerate(turns):
            first, answer = spoken.get(at - 2), spoken.get(at)
            possible = first and answer and rng.random() < self.rate and can_join(first, answer)
            if first and answer and possible and (joined := join(done[-2], first, answer, rng)):
                done[-2:] = [joined]
            else:
                done.append(turn)
        return tuple(done)

    def _spread(
        self, turns: Sequence[Turn], spoken: dict[int, Utterance], questions: Callable[[], Questions], rng: Random
    ) -> tuple[tuple[Turn, ...], list[str]]:
        """Split some turns and reorder others. Returns the turns, and the dialogues that gave questions."""
        done: list[Turn] = []
        donors = []
        for at, turn in enumerate(turns):
            utterance, replied = spoken.get(at), at + 1 < len(turns) and turns[at + 1].speaker == "system"
            if not utterance or not utterance.anchors.spoken:
                done.append(turn)
            elif (
                replied
                and utterance.details
                and rng.random() < self.rate
                and (parts := split(utterance, turns[at + 1], done, questions(), rng))
            ):
                first, question, answer = parts
                done += (first, question.turn, answer)
                donors.append(question.donor)
            else:
                done.append((rng.random() < self.rate and reorder(utterance, rng)) or turn)
        return tuple(done), donors
