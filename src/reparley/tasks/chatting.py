"""`chat`: a conversation with a model that can answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import NamedTuple, Protocol, runtime_checkable

from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Citation, Turn
from reparley.errors import InputError, ReparleyError
from reparley.formats.dstc11.knowledge import read_knowledge
from reparley.pipeline.inputs import CorpusLike, as_corpus
from reparley.tasks import find_task
from reparley.tasks.trained import Trained, loaded
from reparley.training.card import read_trained_card


class Source(NamedTuple):
    """A snippet that a reply rests on."""

    citation: Citation
    name: str
    text: str


class Reply(NamedTuple):
    text: str | None
    """None if the turn is not one that the model answers."""
    sources: tuple[Source, ...] = ()
    state: dict[str, dict[str, str]] | None = None
    """An agent's: what it takes the user to want, by domain and slot."""


@runtime_checkable
class Speaker(Protocol):
    """A model that can be talked to."""

    def reply(self, history: tuple[Turn, ...]) -> Reply: ...

    def consulted(self) -> Corpus:
        """What it answers from."""


@dataclass
class Chat:
    """What `chat` gives."""

    model: Trained
    knowledge: Corpus
    history: list[Turn] = field(default_factory=list)
    """Append the turns that the rest of your assistant says, and clear it to start afresh."""

    @property
    def notes(self) -> list[str]:
        """What to know of the knowledge base, such as which entities have no reviews."""
        return find_task(self.model.card.task).remarks(self.knowledge)

    def say(self, text: str) -> Reply:
        from reparley.training.hardware import predicting

        network = self.model.network
        assert isinstance(network, Speaker)
        self.history.append(Turn("user", text))
        network.consult(self.knowledge)
        with predicting(network.settings):
            reply = network.reply(tuple(self.history))
        if reply.text and (reply.sources or reply.state is not None):
            self.history.append(Turn("system", reply.text))
        return reply


def chat(
    model: Trained | str | PathLike[str],
    knowledge: CorpusLike | None = None,
    *,
    settings: Mapping[str, object] | None = None,
) -> Chat:
    """Begin a conversation with a `knowledge` model or an `agent`.

    Args:
        knowledge: A `knowledge.json`, or a corpus that has one. Left out, it is the one that the model keeps.
        settings: Changes to how a saved model is run, as for `load`.
    """
    given = None if knowledge is None else _knowledge(knowledge)
    if not isinstance(model, Trained) and read_trained_card(Path(model)).task == "agent":
        settings = {"stages": "agent", **(settings or {})}  # Its companions are most of its size.
    trained = loaded(model, settings)
    if not isinstance(trained.network, Speaker):
        raise ReparleyError(
            f"a {trained.card.task} model only labels dialogues; chat needs a knowledge model or an agent"
        )
    if given and trained.card.task != "knowledge":
        raise ReparleyError("an agent answers from its database, and --knowledge is for a knowledge model")
    trained.network.consult(given or Corpus.of(()))
    return Chat(trained, given or trained.network.consulted())


def _knowledge(source: CorpusLike) -> Corpus:
    if isinstance(source, str | PathLike) and not Path(source).is_dir():
        corpus = Corpus(parts=tuple, knowledge=read_knowledge(Path(source)), inputs=(Path(source),))
    else:
        corpus = as_corpus(source)
    if not corpus.knowledge:
        raise InputError(corpus.name, "there are no entities to talk about in it; give a knowledge.json")
    return corpus
