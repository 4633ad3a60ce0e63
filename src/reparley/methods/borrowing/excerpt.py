"""Some turns of a dialogue, set up so that the machinery of `values` can retell them with other values."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from msgspec.structs import replace

from reparley.dialogue.model import Act, Dialogue, Goal, Span, Turn
from reparley.dialogue.source import Source
from reparley.dialogue.states import Key, told_values
from reparley.methods.borrowing.script import Script
from reparley.methods.values.catalogue import Catalogue
from reparley.methods.values.survey import Survey
from reparley.methods.values.value import Value


class Excerpt:
    """Turns behind a prologue, in which a user says the values that they take for granted."""

    def __init__(
        self,
        script: Script,
        turns: Sequence[Turn],
        granted: Mapping[Key, str],
        catalogue: Catalogue,
        goal: Goal | None = None,
    ) -> None:
        self.granted, self.catalogue = granted, catalogue
        self.dialogue = Dialogue(script.dialogue.id, (_prologue(script, granted), *turns), goal=goal)

    @cached_property
    def survey(self) -> Survey:
        inventory = self.catalogue.inventory
        return Survey(Source(self.dialogue, inventory.schema), inventory, self.catalogue.names)

    def value(self, key: Key) -> Value | None:
        """The value that is taken for granted in a slot, unless it is made of several."""
        act = next(act for act in self.dialogue.turns[0].acts if (act.domain, act.slot) == key)
        return self.survey.of_label.get((*key, act.values[0]))


def _prologue(script: Script, granted: Mapping[Key, str]) -> Turn:
    forms: dict[str, dict[str, None]] = {value: {} for value in granted.values()}
    for turn in script.turns if script.exact else ():
        for _, _, form, value in told_values(turn):
            forms.get(value, {})[form] = None
    prologue = Turn("user", "")
    for (domain, slot), value in granted.items():
        for form in forms[value] or (value,):
            span = Span(len(prologue.text), len(prologue.text) + len(form), slot, domain)
            act = Act("inform", domain, slot, (form,), (value,) if script.exact else None)
            text = f"{prologue.text}{form} ; "
            prologue = replace(prologue, text=text, spans=(*prologue.spans, span), acts=(*prologue.acts, act))
    return prologue
