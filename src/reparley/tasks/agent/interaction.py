"""Dialogues between a simulated user and an agent. All of them take each turn together, as one batch."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from reparley.dialogue.model import Dialogue, Goal, State, Turn
from reparley.dialogue.placeholders import lexicalise
from reparley.formats.multiwoz.canonical import canonical_value
from reparley.metrics.agent import whole_state
from reparley.metrics.success import Outcome, Step, booking, gamed, judge
from reparley.metrics.tables import Tables
from reparley.tasks.agent.agenda import Agenda, Wish, advanced, agenda_of, given_up, with_places
from reparley.tasks.agent.agent import Agent
from reparley.tasks.agent.desk import Desk
from reparley.tasks.agent.memory import Memory
from reparley.tasks.agent.notation import FAREWELLS, Lesson
from reparley.tasks.agent.simulator import Simulator


@dataclass
class Talk:
    """One dialogue, as it goes along."""

    goal: Goal
    tables: Tables
    agenda: Agenda
    desk: Desk
    memory: Memory = field(default_factory=Memory)
    turns: list[Turn] = field(default_factory=list)
    """With real values."""
    asked: list[Lesson] = field(default_factory=list)
    answered: list[Lesson] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    idle: int = 0
    """The turns since the agenda last grew shorter."""

    @property
    def wish(self) -> Wish:
        return with_places(self.agenda[0], self.desk.places)

    @property
    def texts(self) -> list[str]:
        """What the two networks wrote, by turns."""
        return [lesson.text for pair in zip(self.asked, self.answered, strict=True) for lesson in pair]

    def outcomes(self, rules: str, *, constant: bool = False) -> dict[str, Outcome]:
        return judge(
            self.goal, gamed(self.steps) if constant else self.steps, self.tables, lenient=rules == "lenient"
        )

    def dialogue(self, id: str) -> Dialogue:
        return Dialogue(id, tuple(self.turns), tuple(target.domain for target in self.goal.targets), self.goal)

    def hear(self, said: Lesson) -> str:
        """Fill in the user's utterance."""
        wish = self.wish
        text, spans = lexicalise(said.text, lambda slot: wish.values.get(slot, slot), wish.domain)
        self.asked.append(said)
        self.turns.append(Turn("user", text, spans))
        return text

    def answer(self, memory: Memory, response: Lesson, tries: int) -> None:
        state, said, before = whole_state(memory.belief), self.asked[-1], sum(wish.left for wish in self.agenda)
        user = self.turns.pop()
        self.turns += [
            Turn("user", user.text, user.spans, states=states_of(memory)),
            self.desk.turn(response.text, memory),
        ]
        self.answered.append(response)
        self.steps.append(Step(response.text, state, [memory.domain], self._booked(state)))
        self.memory = memory.saying(response.text)
        self.agenda = advanced(self.agenda, said, response, memory.domain)
        self.idle = self.idle + 1 if sum(wish.left for wish in self.agenda) == before else 0
        if self.idle >= tries:
            self.agenda, self.idle = given_up(self.agenda, said), 0
        if not FAREWELLS.isdisjoint((*said.act, *response.act)):
            self.agenda = ()

    def _booked(self, state: dict[str, dict[str, str]]) -> list[str]:
        """A booking goes through if the agent has all its details right."""
        return [
            target.domain
            for target in self.goal.targets
            if all(
                canonical_value(slot, state.get(target.domain, {}).get(slot, "")) == canonical_value(slot, value)
                for slot, value in booking(target).items()
            )
        ]


def states_of(memory: Memory) -> tuple[State, ...]:
    state = whole_state(memory.belief)
    return tuple(State(domain, {slot: (it,) for slot, it in values.items()}) for domain, values in state.items())


def interact(user: Simulator, agent: Agent, goals: Sequence[Goal], *, explore: bool = False) -> list[Talk]:
    """A dialogue ends when its goal is met or given up, at a farewell, or after the agent's most `turns`."""
    talks = [Talk(goal, agent.tables, agenda_of(goal), Desk(agent.tables, repr(goal.targets))) for goal in goals]
    for _ in range(agent.settings.turns):
        if not (going := [talk for talk in talks if talk.agenda]):
            break
        spoken = user.write([user.request(talk.wish, talk.texts, stalled=talk.idle > 0) for talk in going])
        heard = [
            talk.memory.hearing(agent.plain(talk.hear(said))) for talk, said in zip(going, spoken, strict=True)
        ]
        for talk, (memory, response) in zip(going, agent.respond(heard, explore=explore), strict=True):
            talk.answer(memory, response, agent.settings.tries)
    return talks
