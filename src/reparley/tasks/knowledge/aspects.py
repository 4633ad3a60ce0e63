"""The default selector: a bi-encoder whose questions and snippets meet at their aspect, and its precedents."""

from collections.abc import Iterator, Sequence
from itertools import count
from random import Random
from typing import Self

import torch
from msgspec.structs import replace
from torch import Tensor, nn

from reparley.backends.batching import chunks
from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Dialogue
from reparley.dialogue.words import fold
from reparley.tasks.knowledge import precedents
from reparley.tasks.knowledge.lessons import Lesson, lessons
from reparley.tasks.knowledge.library import Ask, Shelf, Snippet
from reparley.tasks.knowledge.selector import Learnt, Selector
from reparley.tasks.knowledge.settings import KnowledgeSettings
from reparley.tasks.knowledge.stage import encoder, mean_states, tokens_of
from reparley.tasks.knowledge.vectors import Vectors
from reparley.training.feed import POOL, Feed

_NEIGHBOURS, _NEAR, _PULL = 15, 0.7, 0.6
"""A question's vector moves this far toward the mean of the nearest training questions that are near enough."""
_SAME_ASPECT, _SAME_ANSWER = 0.8, 0.5
"""A precedent holds if a question of its has this cosine with the new one, and it has this F1 with the scores."""
_CERTAIN = 20.0
_CLOSE_FAQ = 0.4
"""An FAQ with this cosine is better than no answer. Corpora seldom cite one, so its score is low."""


class Relevance(nn.Module):
    """Log odds from two vectors. It starts out as their cosine, which is all that an unseen aspect has."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.scale = nn.Parameter(torch.tensor(2.0))
        self.asked, self.written = nn.Linear(width, 4), nn.Linear(width, 1, bias=False)
        nn.init.zeros_(self.asked.weight), nn.init.zeros_(self.written.weight)
        self.asked.bias.data = torch.tensor([-2.0, 0.1, -0.3, -0.3])

    def forward(self, questions: Tensor, snippets: Tensor, marks: Tensor) -> Tensor:
        """Questions × snippets. Each question has its own weight for each of the `marks`."""
        marked = (marks * self.asked(questions)[:, None]).sum(-1)
        scores: Tensor = 10 * self.scale * questions @ snippets.T + 5 * (marked + self.written(snippets).T)
        return scores


class AspectSelector(Selector[Lesson]):
    def __init__(self, settings: KnowledgeSettings, labels: Learnt) -> None:
        super().__init__(settings, labels)
        self.backbone = encoder(settings)
        self.relevance = Relevance(self.backbone.width)
        self._vectors = Vectors(self._encode, self.backbone.folder, settings.tokens, settings.precision)

    def train(self, mode: bool = True) -> Self:
        if mode:
            self._vectors = Vectors(self._encode)
        return super().train(mode)

    def study(self, corpus: Corpus) -> None:
        originals = self.library.answered(corpus.where(lambda dialogue: not dialogue.knowledge))
        self.labels = replace(self.labels, subjects=precedents.gather(originals, self.labels.subjects))
        self.train()

    def examples(self, dialogues: Sequence[Dialogue]) -> list[Lesson]:
        return lessons(self.library.answered(dialogues), Random(0))

    def batches(self, feed: Feed) -> Iterator[list[Lesson]]:
        """Whole lessons, with at least `batch` answers between them."""
        rng, batch = Random(feed.seed), list[Lesson]()
        for number in count():
            for asks in chunks(self.library.answered(feed.epoch(number)), POOL):
                for lesson in lessons(asks, rng):
                    batch.append(lesson)
                    if (
                        sum(question.share for each in batch for question in each.questions)
                        >= self.settings.batch - 0.01
                    ):
                        yield batch
                        batch = []

    def loss(self, batch: Sequence[Lesson]) -> Tensor:
        parts = [[each.text for each in part] for lesson in batch for part in lesson]
        vectors = torch.split(self._encode([text for texts in parts for text in texts]), list(map(len, parts)))
        losses = []
        for (questions, snippets), asked, written in zip(batch, vectors[::2], vectors[1::2], strict=True):
            scores = self._relevance([question.text for question in questions], asked, snippets, written)
            wanted = scores.new_tensor(
                [[snippet in question.cited for snippet in snippets] for question in questions]
            )
            weights = scores.new_tensor([[question.weight] for question in questions])
            losses.append(nn.functional.binary_cross_entropy_with_logits(scores, wanted, weights, reduction="sum"))
        return torch.stack(losses).sum() / (12 * self.settings.batch)

    def scores(self, asks: Sequence[Ask]) -> list[Tensor]:
        questions = list(dict.fromkeys(ask.question for ask in asks))
        vectors = dict(zip(questions, self._steadied(self._encode(questions)), strict=True)) if asks else {}
        return [
            torch.cat(
                [
                    self._of_shelf(ask.question, vectors[ask.question], shelf)
                    for shelf in ask.shelves
                    if shelf.snippets
                ]
            )
            for ask in asks
        ]

    def _steadied(self, questions: Tensor) -> Tensor:
        """Wordings of one aspect differ by accident, and their mean does not."""
        answers = (answer for subject in self.labels.subjects.values() for answer in subject.answers)
        if not (texts := [question for answer in answers for question in answer.questions]):
            return questions
        known = self._cached(texts)
        cosines, nearest = (questions @ known.T).topk(min(_NEIGHBOURS, len(known)))
        near = (cosines > _NEAR)[..., None]
        mean = ((known[nearest] * near).sum(1) + questions) / (near.sum(1) + 1)
        return nn.functional.normalize(questions.lerp(mean, _PULL), dim=-1)

    def _of_shelf(self, question: str, vector: Tensor, shelf: Shelf) -> Tensor:
        written = self._cached([snippet.text for snippet in shelf.snippets])
        scores = self._relevance([question], vector[None], shelf.snippets, written)[0]
        faqs = scores.new_tensor([snippet.citation.kind != "review" for snippet in shelf.snippets])
        cosine, closest = (faqs * (written @ vector)).max(0)
        if cosine >= _CLOSE_FAQ and scores.max() < self.settings.floor:
            scores[closest] = self.settings.floor
        if (earlier := self.labels.subjects.get(precedents.key_of(shelf))) is None:
            return scores
        digests = list(map(precedents.digest, shelf.snippets))
        read, chances = scores.new_tensor([each in earlier.read for each in digests]), scores.sigmoid()
        fits = []
        for answer in earlier.answers:
            cited = scores.new_tensor([each in answer.cited for each in digests])
            aspect = (self._cached(answer.questions) @ vector).max().item()
            overlap = (2 * chances @ cited / (chances @ read + cited.sum()).clamp(min=1e-6)).item()
            if aspect >= _SAME_ASPECT and overlap >= _SAME_ANSWER:
                fits.append((aspect + overlap, cited))
        if not fits:
            return scores
        return torch.where(read > 0, _CERTAIN * (2 * max(fits, key=lambda fit: fit[0])[1] - 1), scores)

    def _relevance(
        self, questions: Sequence[str], asked: Tensor, snippets: Sequence[Snippet], written: Tensor
    ) -> Tensor:
        marks = asked.new_tensor([_marks(question, snippets) for question in questions])
        scores: Tensor = self.relevance(asked, written, marks)
        return scores.float()

    def _cached(self, texts: Sequence[str]) -> Tensor:
        return self._vectors.of(tuple(texts)).to(self.device)

    def _encode(self, texts: Sequence[str]) -> Tensor:
        rows = tokens_of(self.backbone, [("", text) for text in texts])
        return nn.functional.normalize(mean_states(self, rows), dim=-1)


def _marks(question: str, snippets: Sequence[Snippet]) -> list[tuple[bool, ...]]:
    """Always; its review is about a dish or drink that is asked for; only other reviews are; it is an FAQ."""
    said = fold(question)
    named = {
        item for item in {item for snippet in snippets for item in snippet.items} if item and fold(item) in said
    }
    marks: list[tuple[bool, ...]] = []
    for snippet in snippets:
        own, review = not named.isdisjoint(snippet.items), snippet.citation.kind == "review"
        marks.append((True, own, review and bool(named) and not own, not review))
    return marks
