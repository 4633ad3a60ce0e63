"""Replaces the names and categories that belong to no row."""

from collections.abc import Iterator
from random import Random

from reparley.dialogue.kinds import PROPER, Kind, slot_words
from reparley.methods.values.chinese import is_chinese
from reparley.methods.values.generators import CUISINE_SLOTS, CUISINES, generate
from reparley.methods.values.survey import Survey
from reparley.methods.values.table import LOCATED
from reparley.methods.values.value import Choice, Value

_TRIES = 8


class Loose:
    """The values of one dialogue that are drawn one by one, from their slot's pool or from a generator."""

    def __init__(self, survey: Survey, in_rows: set[Value]) -> None:
        self.survey = survey
        textual = [value for value in survey.of_kind(*PROPER, Kind.CATEGORY) if value not in in_rows]
        self.values = [value for value in textual if self._is_told(value)]
        for value in textual:
            if value not in self.values:
                value.keep("it is no value of the user's")
        self._facts = {
            v: self._said_of(v, textual + survey.of_kind(Kind.PLACE))
            for v in textual
            if v.kind in (Kind.NAME, Kind.TITLE)
        }
        self._gender = survey.gender or ""
        for value in survey.of_kind(Kind.PERSON) if survey.gender is None else ():
            value.keep("a pronoun may agree with it")

    def _is_told(self, value: Value) -> bool:
        """References, examples in a question and the like are left alone, and so is what a database lacks."""
        looked_up = self.survey.inventory.database and value.kind is not Kind.PERSON
        if value.kind is Kind.CODE or not value.labels or looked_up:
            return False
        turns = self.survey.turns
        if any(label.holder == "state" for label in value.labels):
            return True
        told = {(label.turn, label.slot) for label in value.labels if label.holder == "act"}
        return {act.name for at, slot in told for act in turns[at].acts if act.slot == slot} != {"request"}

    def _said_of(self, name: Value, values: list[Value]) -> list[Value]:
        domains = self.survey.domains_of(name)
        return [v for v in values if v.kind is not name.kind and domains & self.survey.domains_of(v)]

    def tied(self) -> Iterator[tuple[Value, Value]]:
        """Pairs of values of which the second must stay if the first does: a name, and what is said of it."""
        for name, facts in self._facts.items():
            yield from ((name, fact) for fact in facts)

    def choose(self, choice: Choice, generated: bool, rng: Random) -> None:
        for value in self.values:
            if value not in choice.new and not any(
                new != value.name and choice.bind(value, new) for new in self._options(value, generated, rng)
            ):
                choice.hold([value])

    def _options(self, value: Value, generated: bool, rng: Random) -> Iterator[str]:
        inventory = self.survey.inventory
        declared = [closed for key in value.slots if (closed := inventory.closed_set(*key))]
        if declared and value.kind in (Kind.PLACE, Kind.CATEGORY):
            allowed = [new for new in declared[0] if all(new in values for values in declared)]
            yield from rng.sample(allowed, len(allowed))
            return
        domain, slot = next(iter(value.slots))
        pool = inventory.pool(domain, slot)
        for other in value.slots if value.kind is Kind.CATEGORY else ():  # "orange" as a colour and as a town
            pool = pool if other[1] == slot else [new for new in pool if new in inventory.pool(*other)]
        # With no row to go by, a real name would be given another's address or cuisine.
        described = bool(self._facts.get(value)) or value.kind is Kind.ADDRESS
        described |= value.kind in LOCATED and any(self.survey.spare_numbers.values())
        described |= value.kind is Kind.NAME and not self.survey.source.english
        gendered = value.kind is Kind.PERSON and bool(self._gender)
        if pool and not (described or gendered or (generated and value.kind is not Kind.CATEGORY)):
            yield from rng.choices(pool, k=_TRIES)
        if {*CUISINE_SLOTS} & {*slot_words(slot)} and value.name.isascii():
            yield from (new.lower() if value.name.islower() else new for new in rng.choices(CUISINES, k=_TRIES))
        if value.name.isascii() or is_chinese(value.name):
            yield from (generate(value.kind, value.name, rng, slot, gender=self._gender) for _ in range(_TRIES))
