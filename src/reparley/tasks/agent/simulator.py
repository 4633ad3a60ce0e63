"""The simulated user's network: from the wish at hand and what the system said, an act and an utterance."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from msgspec import structs

from reparley.dialogue.model import Act, Dialogue, Goal, Target
from reparley.dialogue.placeholders import delexicalise
from reparley.metrics.agent import goals_of, has_goal
from reparley.tasks.agent.agenda import Agenda, Wish, advanced, agenda_of, with_places
from reparley.tasks.agent.draft import Request
from reparley.tasks.agent.memory import Exchange, exchanges
from reparley.tasks.agent.notation import Lesson, symbols, write_history, write_said
from reparley.tasks.agent.writer import Example, Writer
from reparley.training.feed import Feed

_KEPT_GOALS = 100


class Simulator(Writer):
    def batches(self, feed: Feed) -> Iterator[Sequence[Example]]:
        """Of the originals alone, so that agents which differ in their recipe meet the same user."""
        return replace(feed, recipe=None).batches(self)

    def calibrate(self, dialogues: Iterable[Dialogue]) -> None:
        goals = goals_of(dialogues)[:_KEPT_GOALS]
        kept = [Goal(tuple(Target(t.domain, t.values, {}, t.requested) for t in goal.targets)) for goal in goals]
        self.labels = structs.replace(self.labels, goals=tuple(kept))

    def lessons(self, dialogue: Dialogue) -> Iterator[Lesson]:
        """In hindsight: a wish holds just what came to be told or answered, and is at hand when it is spoken of."""
        if not (dialogue.goal and has_goal(dialogue)):
            return
        turns = [
            (it.domain, self._said(it), Lesson("", said=write_said(it.system.acts, it.response)))
            for it in exchanges(dialogue)
        ]
        offers = [
            value for turn in dialogue.turns for act in turn.acts if act.slot == "name" for value in act.values
        ]
        order = list(dict.fromkeys(domain for domain, _, _ in turns))
        wishes = (_fulfilled(with_places(wish, offers), turns) for wish in agenda_of(dialogue.goal))
        agenda = tuple(sorted((wish for wish in wishes if wish.left), key=lambda wish: order.index(wish.domain)))
        texts: list[str] = []
        for domain, said, response in turns:
            agenda = tuple(sorted(agenda, key=lambda wish: wish.domain != domain))
            if not agenda or agenda[0].domain == domain:  # or the user is still at a wish that has been met
                yield said._replace(prompt=self._prompt(agenda, texts))
                agenda = advanced(agenda, said, response, domain)
            texts += [said.text, response.text]

    def request(self, wish: Wish, texts: Sequence[str], *, stalled: bool) -> Request:
        """It may name no slot that the wish lacks, for which there would be no value."""
        lacking = self._slots - {*wish.values, *wish.unanswered}
        return Request(self._prompt((wish,), texts), barred=symbols(lacking), opening=wish.next_act() * stalled)

    @property
    def _slots(self) -> set[str]:
        """Those that it has learnt to leave placeholders for."""
        unsaid = {*self.labels.unsaid}
        return {symbol[1:-1] for symbol, token in self.vocabulary.ids.items() if token not in unsaid}

    def _prompt(self, agenda: Agenda, texts: Sequence[str]) -> str:
        wishes = [wish.written(self.settings.writes_values) for wish in agenda[:1]]
        return " ".join(["[goal]", *wishes, *write_history(texts[-self.settings.window :], ("system", "user"))])

    def _said(self, exchange: Exchange) -> Lesson:
        """MultiWOZ's user acts miss some of what the state shows."""
        turn, changes = exchange.user, [(slot, forms[0]) for (_, slot), forms in exchange.changes.items() if forms]
        template = delexicalise(turn, changes).text
        acts = [*turn.acts, *(Act("inform", slot=slot) for slot, _ in changes if f"[{slot}]" in template)]
        return Lesson("", said=write_said(acts, turn.text if self.settings.writes_values else template))


def _fulfilled(wish: Wish, turns: Sequence[tuple[str, Lesson, Lesson]]) -> Wish:
    rest = wish
    for domain, said, response in turns:
        if domain == wish.domain:
            rest = rest.told(said).answered(response)
    return wish._replace(untold=wish.untold - rest.untold, unanswered=wish.unanswered - rest.unanswered)
