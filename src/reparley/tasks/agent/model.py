"""An agent with its companions: a simulated user, two scorers of language, and its database."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from msgspec.structs import replace

from reparley.backends.batching import in_step
from reparley.dialogue.corpus import Corpus, Database
from reparley.dialogue.model import Dialogue, Row, Turn
from reparley.errors import ReparleyError
from reparley.formats import jsonfile, sources
from reparley.formats.multiwoz.predictions import ACTIVE
from reparley.formats.wire import note
from reparley.metrics.agent import whole_state
from reparley.metrics.tables import Tables
from reparley.tasks.agent import HEARD
from reparley.tasks.agent.agent import Agent
from reparley.tasks.agent.checks import require_for_stages
from reparley.tasks.agent.desk import Desk
from reparley.tasks.agent.interaction import states_of
from reparley.tasks.agent.memory import Memory
from reparley.tasks.agent.reinforcing import Reinforcer
from reparley.tasks.agent.scorers import SentenceScorer, SessionScorer
from reparley.tasks.agent.settings import AgentSettings
from reparley.tasks.agent.simulator import Simulator
from reparley.tasks.chatting import Reply
from reparley.training.model import STAGES
from reparley.training.staged import Held, Staged, how_to_add

_DATABASE = Path(STAGES, "database.json")


class AgentModel(Staged[AgentSettings]):
    """It keeps the database that it was trained with, for dialogues that come without one."""

    defaults = AgentSettings()
    kinds = {
        "user": Simulator,
        "agent": Agent,
        "sentence": SentenceScorer,
        "session": SessionScorer,
        "reinforce": Reinforcer,
    }

    def __init__(self, settings: AgentSettings, labels: Held, saved: Mapping[str, Path] | None = None) -> None:
        super().__init__(settings, labels, saved)
        self._kept: Database = {}
        self._tables = Tables({})

    @classmethod
    def require(cls, settings: AgentSettings, corpus: Corpus, start: Path | None) -> None:
        require_for_stages(corpus, settings.chosen(), bool(start and _database_in(start)))

    @property
    def missing(self) -> str:
        return "" if "agent" in self.stages else "agent"

    @property
    def agent(self) -> Agent:
        agent: Agent = self.stage("agent")
        agent.use(self._tables)
        return agent

    def stage(self, name: str) -> Any:
        if name not in self.stages:
            raise ReparleyError(f"this model has no {name} stage; {how_to_add(name)}")
        return self.stages[name]

    def study(self, corpus: Corpus) -> None:
        self._kept = corpus.database or self._kept
        self.consult(corpus)
        for name in self.settings.chosen():
            self.stages[name].study(corpus)
        if "reinforce" in self.settings.chosen():
            self.stages["reinforce"].join(self.stages)

    def consult(self, corpus: Corpus) -> None:
        if (database := corpus.database or self._kept) is not self._tables.rows:
            self._tables = Tables(database)
        if "agent" in self.stages:
            self.stages["agent"].use(self._tables)

    def consulted(self) -> Corpus:
        return Corpus.of((), database=self.agent.tables.rows)

    def predict(self, dialogues: Sequence[Dialogue]) -> list[Dialogue]:
        """It goes by its own states. It reads the corpus's earlier responses, which are what the user answered."""
        turns, memories = [list(dialogue.turns) for dialogue in dialogues], [Memory() for _ in dialogues]
        asked = [[at for at, turn in enumerate(some) if turn.speaker == "user"] for some in turns]
        for going in in_step(asked):
            heard = [memories[n].hearing(self.agent.plain(turns[n][at].text)) for n, at in going.items()]
            for (n, at), (memory, lesson) in zip(going.items(), self.agent.respond(heard), strict=True):
                turns[n][at] = replace(turns[n][at], states=states_of(memory))
                true = None
                if at + 1 < len(turns[n]) and turns[n][at + 1].speaker == "system":
                    true = note(turns[n][at + 1].extra, HEARD)
                    turns[n][at + 1] = Turn(
                        "system", lesson.text, extra={ACTIVE: [memory.domain] if memory.domain else []}
                    )
                memories[n] = memory.saying(lesson.text, true)
        return [replace(dialogue, turns=tuple(new)) for dialogue, new in zip(dialogues, turns, strict=True)]

    def reply(self, history: tuple[Turn, ...]) -> Reply:
        """Its own earlier responses follow from the user's turns, and it remembers what it wrote for them."""
        agent, memory, text = self.agent, Memory(), ""
        desk = Desk(agent.tables, history[0].text)
        for turn in history:
            if turn.speaker == "user":
                [(memory, lesson)] = agent.respond([memory.hearing(agent.plain(turn.text))])
                text, memory = desk.say(lesson.text, memory), memory.saying(lesson.text)
        return Reply(text, state=whole_state(memory.belief))

    def save(self, folder: Path) -> None:
        super().save(folder)
        jsonfile.save(folder / _DATABASE, self._kept)

    @classmethod
    def load(cls, folder: Path, settings: AgentSettings, labels: Held | None = None) -> Self:
        model = super().load(folder, settings, labels)
        model._kept = _database_in(folder)
        model.consult(Corpus.of(()))
        return model


def _database_in(folder: Path) -> Database:
    with sources.reading(folder / _DATABASE):
        database: Database = jsonfile.load(folder / _DATABASE, dict[str, list[Row]])
    return database
