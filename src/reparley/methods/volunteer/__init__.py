"""The `volunteer` method: the user speaks of slots that a dialogue leaves unsaid.

A few dialogues seldom show every slot that a service takes. Their results do, and so tell what the user could
have asked for without changing the course of the dialogue.
"""

from collections.abc import Sequence
from functools import partial
from random import Random
from typing import ClassVar

from msgspec.structs import replace

from reparley.dialogue.model import Turn
from reparley.dialogue.revision import Revision
from reparley.dialogue.scene import Replay
from reparley.dialogue.source import Source
from reparley.dialogue.states import is_exact, spoken_states
from reparley.methods.base import Context, Deferred, Draw, Method, Prepare, Share, Stage, nothing
from reparley.methods.borrowing.donors import crediting
from reparley.methods.phrases.roles import Roles
from reparley.methods.phrases.utterance import Utterance, utterances
from reparley.methods.volunteer.offers import ask_about, take_by_name
from reparley.methods.volunteer.wishes import Wish, find_wishes, grant
from reparley.methods.volunteer.wording import Wording


class Volunteer(Method, frozen=True, kw_only=True):
    """Add wishes that the results already meet, questions about an offer, and its name when it is taken."""

    name: ClassVar[str] = "volunteer"
    stage: ClassVar[Stage] = Stage.STRUCTURE

    rate: Share = 0.5
    """The share of the unsaid slots that are spoken of."""

    def start(self, context: Context) -> Prepare:
        inventory, roles = context.inventory, Roles(context.inventory)
        wording = Wording(inventory, roles)

        def draw(source: Source, spoken: dict[int, Utterance], wishes: list[list[Wish]], rng: Random) -> Revision:
            dialogue = source.dialogue
            turns: Sequence[Turn] = source.canonical_turns
            for ways in rng.sample(wishes, len(wishes)):
                wish = rng.choice(ways)
                if rng.random() < self.rate and (turn := wording.add(turns[wish.at], spoken[wish.at], wish, rng)):
                    turns = grant(wish, turn, turns) or turns
            done, slots = list[Turn](), {(act.domain, act.slot) for turn in turns for act in turn.acts}
            granted, so_far = Replay(turns), Replay(done)
            for at, turn in enumerate(turns):
                untouched = at in spoken and turn.text == dialogue.turns[at].text
                if untouched and rng.random() < self.rate / 2:
                    done += ask_about(granted, at, spoken[at], slots, wording, rng)
                named = (
                    untouched
                    and rng.random() < self.rate / 2
                    and take_by_name(turn, spoken[at], so_far, wording, rng)
                )
                done.append(named or turn)
            if [turn.text for turn in done] == [turn.text for turn in dialogue.turns]:
                return Revision()
            return Revision(dialogue=crediting(replace(dialogue, turns=spoken_states(done)), ()))

        def prepare(source: Source) -> Draw:
            if not is_exact(source.dialogue.turns) or source.dialogue.goal:
                return nothing
            spoken = {at: it for at, it in utterances(source, roles).items() if it.clauses}
            return partial(draw, source, spoken, find_wishes(source.dialogue.turns, spoken, inventory))

        return lambda sources: [Deferred(prepare, source) for source in sources]
