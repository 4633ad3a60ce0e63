"""The paper's selector, which reads the history once more with each snippet."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from reparley.dialogue.model import Dialogue
from reparley.tasks.knowledge.library import Ask, Snippet, transcript
from reparley.tasks.knowledge.selector import Learnt, Selector
from reparley.tasks.knowledge.stage import Classifier, Tokens, tokens_of


class CrossEncoder(Classifier[Learnt, Ask], Selector[Ask]):
    """It learns from a question's snippets, and as many others of the same subjects, drawn afresh each time."""

    def examples(self, dialogues: Sequence[Dialogue]) -> Iterator[Ask]:
        return self.library.answered(dialogues)

    def length(self, example: Ask) -> int:
        return len(self._context(example))

    def loss(self, batch: Sequence[Ask]) -> Tensor:
        pairs = []
        for ask in batch:
            others = [snippet for snippet in ask.candidates if snippet not in ask.cited]
            drawn = [others[at] for at in torch.randperm(len(others))[: len(ask.cited)]]
            pairs += [(ask, snippet) for snippet in (*ask.cited, *drawn)]
        return self.judged_loss(self._tokens(pairs), [snippet in ask.cited for ask, snippet in pairs])

    def scores(self, asks: Sequence[Ask]) -> list[Tensor]:
        return [self.judged(self._tokens([(ask, snippet) for snippet in ask.candidates])) for ask in asks]

    def _tokens(self, pairs: Sequence[tuple[Ask, Snippet]]) -> list[Tokens]:
        texts = [(self._context(ask), f"{snippet.name}: {snippet.text}") for ask, snippet in pairs]
        return tokens_of(self.backbone, texts)

    def _context(self, ask: Ask) -> str:
        return f"user: {ask.history[-1].text} {transcript(ask.history, self.settings.turns)}".strip()
