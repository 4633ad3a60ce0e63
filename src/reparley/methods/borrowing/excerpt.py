"""Some turns of a dialogue, set up so that the machinery of `values` can retell them with other values."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from msgspec.structs import replace

from reparley.dialogue.inventory import Inventory
from reparley.dialogue.model import Act, Dialogue, Goal, Span, Turn
from reparley.dialogue.source import Source
from reparley.dialogue.states import Key, told_values
from reparley.methods.borrowing.script import Script
from reparley.methods.values.database.gazetteer import gazetteer
from reparley.methods.values.survey import Survey
from reparley.methods.values.table import Table
from reparley.methods.values.value import Value


class Knowledge:
    """The corpus's values and entities, as retelling needs them."""

    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        domains = [*inventory.database, *(domain for domain, rows in inventory.rows.items() if rows)]
        self.tables = {domain: Table(domain, inventory) for domain in domains}
        self.names = gazetteer(self.tables.values()) if inventory.database else None

    def proper_name(self, value: str) -> str:
        """A value as the database has it, if it has it: "the copper kettle" for "copper kettle"."""
        entry = self.names and self.names.get(value)
        return entry.name if entry else value


class Excerpt:
    """Turns behind a prologue, in which a user says the values that they take for granted."""

    def __init__(
        self,
        script: Script,
        turns: Sequence[Turn],
        granted: Mapping[Key, str],
        knowledge: Knowledge,
        goal: Goal | None = None,
    ) -> None:
        self.granted, self.knowledge = granted, knowledge
        self.dialogue = Dialogue(script.dialogue.id, (_prologue(script, granted), *turns), goal=goal)

    @cached_property
    def survey(self) -> Survey:
        inventory = self.knowledge.inventory
        return Survey(Source(self.dialogue, inventory.schema), inventory, self.knowledge.names)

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
