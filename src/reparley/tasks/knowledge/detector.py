"""Tells whether the user's last turn asks for what only reviews and FAQs can answer."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random

from torch import Tensor

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.knowledge import instances, is_response
from reparley.dialogue.model import Dialogue, Turn
from reparley.dialogue.words import parts
from reparley.metrics.tally import ratio
from reparley.tasks.knowledge.library import transcript
from reparley.tasks.knowledge.settings import KnowledgeSettings
from reparley.tasks.knowledge.stage import Classifier, Tokens, tokens_of
from reparley.training.staged import NoLabels

History = Sequence[Turn]
Example = tuple[Tokens, bool]


class Detector(Classifier[NoLabels, Example]):
    """It also learns from the user's turn before each question, so a corpus may consist of questions alone.

    And it learns from the FAQs, which ask for much that no dialogue of the corpus does.
    """

    labels_type = NoLabels

    def __init__(self, settings: KnowledgeSettings, labels: NoLabels) -> None:
        super().__init__(settings, labels)
        self._questions: set[str] = set()
        """In a prefix of a dialogue, nothing marks an earlier question but that another prefix ends with it."""
        self._faqs: list[str] = []

    def study(self, corpus: Corpus) -> None:
        """An FAQ is left out if turns that seek no knowledge have all of its words: "Is there free parking?"."""
        labelled = _labelled(corpus)
        self._questions = {history[-1].text for history, seeks in labelled if seeks}
        said = {turn.text for history, _ in labelled for turn in history if turn.speaker == "user"}
        usual = {word for text in said - self._questions for word in parts(text)}
        documents = (document for subject in self.library.subjects for document in subject.documents)
        faqs = dict.fromkeys(document.sentences.get("question", "") for document in documents)
        self._faqs = [text for text in map(self.library.nameless, faqs) if not usual.issuperset(parts(text))]

    def examples(self, dialogues: Sequence[Dialogue]) -> Iterator[Example]:
        taught = _labelled(dialogues)
        for history, seeks in _labelled(dialogue for dialogue in dialogues if not dialogue.origin):
            if seeks and (earlier := self._before(history)):
                taught.append((earlier, False))
            if seeks and self._faqs and (rng := Random(repr(history))).random() < self.settings.faqs:
                taught.append(((*history[:-1], Turn("user", rng.choice(self._faqs))), True))
        return zip(self._tokens([history for history, _ in taught]), [seeks for _, seeks in taught], strict=True)

    def length(self, example: Example) -> int:
        return len(example[0][0])

    def loss(self, batch: Sequence[Example]) -> Tensor:
        return self.judged_loss([tokens for tokens, _ in batch], [seeks for _, seeks in batch])

    def seeks(self, histories: Sequence[History]) -> list[bool]:
        return (self.judged(self._tokens(histories)) > self.settings.detect_threshold).tolist() if histories else []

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
