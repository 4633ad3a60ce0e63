"""Tells whether the user's last turn asks for what only reviews and FAQs can answer."""

from collections.abc import Iterable, Iterator, Sequence

from torch import Tensor

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.knowledge import instances, is_response
from reparley.dialogue.model import Dialogue, Turn
from reparley.metrics.tally import ratio
from reparley.tasks.knowledge.library import transcript
from reparley.tasks.knowledge.settings import KnowledgeSettings
from reparley.tasks.knowledge.stage import Classifier, NoLabels, Tokens, tokens_of
from reparley.training.feed import Feed

History = Sequence[Turn]
Example = tuple[Tokens, bool]


class Detector(Classifier[NoLabels, Example]):
    """It also learns from the user's turn before each question, so a corpus may consist of questions alone."""

    labels_type = NoLabels

    def __init__(self, settings: KnowledgeSettings, labels: NoLabels) -> None:
        super().__init__(settings, labels)
        self._questions: set[str] = set()
        """In a prefix of a dialogue, nothing marks an earlier question but that another prefix ends with it."""

    def batches(self, feed: Feed) -> Iterator[Sequence[Example]]:
        self._questions = {history[-1].text for history, seeks in _labelled(feed.corpus) if seeks}
        return feed.batches(self)

    def examples(self, dialogues: Sequence[Dialogue]) -> Iterator[Example]:
        taught = _labelled(dialogues)
        originals = _labelled(dialogue for dialogue in dialogues if not dialogue.origin)
        taught += [(earlier, False) for history, seeks in originals if seeks and (earlier := self._before(history))]
        return zip(self._tokens([history for history, _ in taught]), [seeks for _, seeks in taught], strict=True)

    def length(self, example: Example) -> int:
        return len(example[0][0])

    def loss(self, batch: Sequence[Example]) -> Tensor:
        return self.judged_loss([tokens for tokens, _ in batch], [seeks for _, seeks in batch])

    def seeks(self, histories: Sequence[History]) -> list[bool]:
        return (self.judged(self._tokens(histories)) > 0).tolist() if histories else []

    def assess(self, dev: Corpus) -> float:
        histories, true = zip(*_labelled(dev), strict=True)
        found = self.seeks(histories)
        return ratio(2 * sum(map(min, true, found)), sum(true) + sum(found))

    def _before(self, history: History) -> History:
        """Up to the user's latest turn that sought no knowledge."""
        for at in reversed(range(len(history) - 1)):
            turn = history[at]
            if turn.speaker == "user" and turn.text not in self._questions and not is_response(history[at + 1]):
                return history[: at + 1]
        return ()

    def _tokens(self, histories: Sequence[History]) -> list[Tokens]:
        turns = self.settings.turns
        return tokens_of(self.backbone, [(transcript(history, turns), history[-1].text) for history in histories])


def _labelled(dialogues: Iterable[Dialogue]) -> list[tuple[History, bool]]:
    return [(history, answer is not None) for dialogue in dialogues for history, answer in instances(dialogue)]
