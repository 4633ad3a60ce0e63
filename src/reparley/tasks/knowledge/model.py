"""A knowledge model: detect the need, match the subjects, select their snippets, and write the response."""

from collections.abc import Mapping, Sequence
from dataclasses import replace as changed
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.knowledge import cited_domains, response
from reparley.dialogue.model import Dialogue, Subject, Turn, conversation
from reparley.errors import ReparleyError
from reparley.formats.dstc11.instances import PREFIX
from reparley.formats.dstc11.knowledge import read_knowledge, write_knowledge
from reparley.formats.wire import note
from reparley.tasks.chatting import Reply, Source
from reparley.tasks.knowledge.aspects import AspectSelector
from reparley.tasks.knowledge.checks import require_aligned
from reparley.tasks.knowledge.cross_encoder import CrossEncoder
from reparley.tasks.knowledge.detector import Detector
from reparley.tasks.knowledge.generator import Generator
from reparley.tasks.knowledge.library import Ask, Library
from reparley.tasks.knowledge.matching import Matcher
from reparley.tasks.knowledge.paper_matching import PaperMatcher
from reparley.tasks.knowledge.settings import CrossEncoderSettings, KnowledgeSettings
from reparley.tasks.knowledge.support import UNSUPPORTED, is_supported
from reparley.training.model import KNOWLEDGE
from reparley.training.staged import Held, Staged, how_to_add

History = tuple[Turn, ...]


class AspectModel(Staged[KnowledgeSettings]):
    """It keeps the knowledge base that it was trained with, for dialogues that come without one."""

    defaults = KnowledgeSettings()
    kinds = {"detect": Detector, "select": AspectSelector, "generate": Generator}

    def __init__(self, settings: KnowledgeSettings, labels: Held, saved: Mapping[str, Path] | None = None) -> None:
        super().__init__(settings, labels, saved)
        self._kept: Sequence[Subject] = ()
        self._library, self._matcher = Library(()), self._matcher_for(())

    @classmethod
    def require(cls, settings: KnowledgeSettings, corpus: Corpus, start: Path | None) -> None:
        require_aligned(corpus)

    @property
    def missing(self) -> str:
        return "select" if "generate" in self.stages and "select" not in self.stages else ""

    def completed(self, corpus: Corpus) -> Corpus:
        return changed(corpus, knowledge=corpus.knowledge or self._kept)

    def study(self, corpus: Corpus) -> None:
        self._kept = corpus.knowledge or self._kept
        self.consult(corpus)
        for name in self.settings.chosen():
            self.stages[name].library = self._library
            self.stages[name].study(corpus)

    def consult(self, corpus: Corpus) -> None:
        if (subjects := corpus.knowledge or self._kept) is not self._library.subjects:
            self._library, self._matcher = Library(subjects), self._matcher_for(subjects)

    def consulted(self) -> Corpus:
        return Corpus.of((), knowledge=self._library.subjects)

    def predict(self, dialogues: Sequence[Dialogue]) -> list[Dialogue]:
        """Each turn of the user's that seeks knowledge gets a response. Of DSTC11's prefixes, only the last."""
        pairs = [(dialogue, _asked(dialogue)) for dialogue in dialogues]
        answers = iter(self.answer([dialogue.turns[: at + 1] for dialogue, places in pairs for at in places]))
        return [_with(dialogue, {at: ask for at in places if (ask := next(answers))}) for dialogue, places in pairs]

    def reply(self, history: History) -> Reply:
        if (ask := self.answer([history])[0] or self._resumed(history) or self._from_faqs(history)) is None:
            return Reply(None)
        sources = tuple(Source(snippet.citation, snippet.name, snippet.text) for snippet in ask.cited)
        if not sources:
            return Reply(excuse(ask) if "select" in self.stages else "")
        return Reply(ask.response if is_supported(ask, self.settings) else UNSUPPORTED, sources)

    def answer(self, histories: Sequence[History]) -> list[Ask | None]:
        """Without a detector every turn seeks knowledge, and without a generator responses are empty."""
        detector, selector = self.stages.get("detect"), self.stages.get("select")
        if self.missing:
            raise ReparleyError(f"the generate stage needs the snippets of a select stage; {how_to_add('select')}")
        histories = list(map(conversation, histories))
        seeking = detector.seeks(histories) if detector else [True] * len(histories)
        asks = [self._ask(history) for history, seeks in zip(histories, seeking, strict=True) if seeks]
        asks = selector.select(asks) if selector else asks
        answered = iter(self._responded(asks))
        return [next(answered) if seeks else None for seeks in seeking]

    def save(self, folder: Path) -> None:
        super().save(folder)
        write_knowledge(self._kept, folder / KNOWLEDGE)

    @classmethod
    def load(cls, folder: Path, settings: KnowledgeSettings, labels: Held | None = None) -> Self:
        model = super().load(folder, settings, labels)
        model._kept = read_knowledge(folder / KNOWLEDGE)
        return model

    def _responded(self, asks: Sequence[Ask]) -> Sequence[Ask]:
        if (generator := self.stages.get("generate")) is None:
            return asks
        written = iter(generator.respond([ask for ask in asks if ask.cited]))
        return [ask._replace(response=next(written) if ask.cited else excuse(ask)) for ask in asks]

    def _resumed(self, history: History) -> Ask | None:
        """The question before, if it lacked a name and this turn gives one."""
        before = history[:-1]
        if before and before[-1].speaker == "user" and self._ask(history).shelves and not self._ask(before).shelves:
            return self.answer([(*history, before[-1])])[0]
        return None

    def _from_faqs(self, history: History) -> Ask | None:
        """A question that the corpus leaves to its database, such as "Is there parking?". A chat has none."""
        if "select" in self.stages and history[-1].text.rstrip().endswith("?"):
            [ask] = self.stages["select"].select([self._ask(history)])
            if faqs := [snippet for snippet in ask.cited if snippet.citation.kind != "review"]:
                return self._responded([ask._replace(cited=faqs)])[0]
        return None

    def _matcher_for(self, subjects: Sequence[Subject]) -> Matcher | PaperMatcher:
        return PaperMatcher(subjects) if self.settings.matching == "paper" else Matcher(subjects)

    def _ask(self, history: History) -> Ask:
        """A knowledge base of one subject needs no name."""
        shelves = self._library.shelves
        return self._library.ask(
            history, [shelves[at] for at in self._matcher.match(history)] if shelves[1:] else shelves
        )


class CrossEncoderModel(AspectModel):
    defaults = CrossEncoderSettings()
    kinds = AspectModel.kinds | {"select": CrossEncoder}


def excuse(ask: Ask) -> str:
    """The response when nothing is selected. A generator would make something up."""
    names = " or ".join(shelf.name for shelf in ask.shelves)
    if not names:
        return "Which place do you mean?"
    if any(snippet.citation.kind == "review" for snippet in ask.candidates):
        return f"I found nothing about that in the reviews of {names}."
    return f"There are no reviews of {names} yet."


def _asked(dialogue: Dialogue) -> list[int]:
    places = [at for at, turn in enumerate(dialogue.turns) if turn.speaker == "user"]
    return places[-1:] if note(dialogue.extra, PREFIX) else places


def _with(dialogue: Dialogue, answers: Mapping[int, Ask]) -> Dialogue:
    """A response takes the place of what the system said after the turn that it answers."""
    turns = []
    for at, turn in enumerate(dialogue.turns):
        if at - 1 not in answers or turn.speaker != "system":
            turns.append(turn)
        if ask := answers.get(at):
            turns.append(response(ask.response, [snippet.citation for snippet in ask.cited]))
    domains = dict.fromkeys(domain for turn in turns for domain in cited_domains(turn))
    return replace(dialogue, turns=tuple(turns), domains=tuple(domains))
