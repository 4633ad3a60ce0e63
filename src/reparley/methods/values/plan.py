"""Analyses a dialogue once, then draws any number of consistent sets of new values for it."""

from collections.abc import Collection, Mapping
from random import Random

from reparley.dialogue.kinds import PROPER, Kind
from reparley.dialogue.model import Row
from reparley.dialogue.revision import Revision
from reparley.methods.values.database.claims import read_claims
from reparley.methods.values.database.lookups import Lookups
from reparley.methods.values.database.search import choose_rows
from reparley.methods.values.given import Given
from reparley.methods.values.keeping import keep_what_must_stay
from reparley.methods.values.loose import Loose
from reparley.methods.values.results import Licence, Replacements, Results
from reparley.methods.values.saying import say_choice
from reparley.methods.values.scalars import Scalars
from reparley.methods.values.survey import Survey
from reparley.methods.values.table import Table
from reparley.methods.values.value import Choice

_ATTEMPTS = (*[Licence.NONE] * 3, *[Licence.UNSPOKEN] * 3, *[Licence.ALL] * 2, *[Licence.EAGER] * 3)


class Plan:
    """What may change in one dialogue, and what has to change with it."""

    def __init__(
        self, survey: Survey, tables: Mapping[str, Table], given: Given, keep: Collection[str], generated: float
    ) -> None:
        self.survey, self.given, self.generated = survey, given, generated
        keep_what_must_stay(survey, keep)

        called = dict.fromkeys(call.domain for turn in survey.turns for call in turn.calls)
        returned = [tables[d] for d in called if d in tables and not tables[d].complete]
        returned.sort(key=lambda table: not table.columns(Kind.PLACE))  # a ride or a diary follows the venue
        # A result that is only a name says nothing of the entity, so no real one can be put in its place.
        self.results = {t.domain: Results(survey, t) for t in returned if [*t.kinds.values()] != [Kind.NAME]}
        self.lookups = [Lookups(survey, table) for table in tables.values() if self._looks_up(table)]
        for lookups in self.lookups:
            read_claims(lookups)

        self._entities = [entity for results in self.results.values() for entity in results.spoken]
        in_rows = {value for entity in self._entities for value in entity.links.values()}
        for value in set(survey.of_kind(Kind.CATEGORY)) - in_rows:
            if any(d in self.results and slot in self.results[d].table.kinds for d, slot in value.slots):
                value.keep("no row shows what goes with it")  # jazz is no sport
        in_rows.update(*(lookups.values for lookups in self.lookups))
        self.loose, self.scalars = Loose(survey, in_rows), Scalars(survey, given, in_rows)

        ties = [*self.loose.tied(), *(pair for results in self.results.values() for pair in results.tied())]
        while fresh := [second for first, second in ties if first.kept and not second.kept]:
            for value in fresh:
                value.keep("it is said of an entity that stays")
        self._start = Choice(survey.values.values(), survey.text)

    def _looks_up(self, table: Table) -> bool:
        """Whether the dialogue is about a complete table, or names one of its rows (say, to take a taxi there)."""
        return table.complete and (
            any(table.domain in topics for topics in self.survey.topics.values())
            or any(table.columns_with(Kind.NAME, name.identity) for name in self.survey.of_kind(Kind.NAME))
        )

    def draw(self, rng: Random) -> Revision:
        """Other values for the whole dialogue; an empty revision if none can be found."""
        if all(value.kept for value in self.survey.values.values()) or not (choice := self._choose_rows(rng)):
            return Revision()
        generated = rng.random() < self.generated
        choice, replacements = self._choose_results(choice, generated, rng)
        self.loose.choose(choice, generated, rng)
        for choose in (self.scalars.choose_times, self.scalars.choose_dates, self.scalars.choose_amounts):
            choice = choose(choice, rng)
        revision = say_choice(self.survey, choice, rng)
        for at, turn in enumerate(self.survey.turns):
            for position, call in enumerate(turn.calls):
                if call.results:
                    rows = [self._result(call.domain, row, choice, replacements) for row in call.results]
                    revision.results[at, position] = tuple(rows)
        return revision

    def _choose_rows(self, rng: Random) -> Choice | None:
        """Tables are solved one by one. If one cannot follow another, what they share stays as it is."""
        values = [value for lookups in self.lookups for value in lookups.values]
        for careful in (False, False, True):
            start = self._start.fork()
            if careful:
                start.hold(value for value in values if values.count(value) > 1 or value.kind is Kind.WEEKDAY)
            for lookups in () if careful else self.lookups:
                self.given.choose_known(lookups, start, rng)
            choice: Choice | None = self.scalars.choose_weekdays(start, rng)
            for lookups in self.lookups:
                choice = choice and choose_rows(lookups, choice, self.scalars.times_hold, rng)
            if choice:
                for lookups in self.lookups:
                    self.given.rename(lookups, choice, rng)
                return choice
        return None

    def _choose_results(
        self, choice: Choice, generated: bool, rng: Random
    ) -> tuple[Choice, dict[str, Replacements]]:
        """Real entities for every service if they can be found, else made-up ones; or the other way round."""
        for licence in _ATTEMPTS[::-1] if generated else _ATTEMPTS:
            trial, replacements = choice.fork(), {}
            self.given.choose(self.survey, self._entities, trial, rng)
            for domain, results in self.results.items():
                if (chosen := results.choose(trial, licence, rng)) is None:
                    break
                replacements[domain] = chosen
            else:
                return trial, replacements
        choice.hold(value for entity in self._entities for value in entity.links.values())
        return choice, {}

    def _result(self, domain: str, row: Row, choice: Choice, replacements: dict[str, Replacements]) -> Row:
        """A result with its new entity, and with the request's new dates, times and other values."""
        new = self.results[domain].rewrite(row, replacements[domain]) if domain in replacements else {}
        for column, cell in row.items():
            if column not in new and isinstance(cell, str):
                kind = self.survey.inventory.kind(domain, column)
                value, on_calendar = self.survey.find(kind, cell), kind in (Kind.TIME, Kind.DATE)
                if value and (on_calendar or kind in PROPER or (domain, column) in value.slots):
                    new[column] = choice.new[value] if choice.moved(value) else cell
                elif on_calendar:
                    new[column] = self.scalars.follow(domain, kind, cell, choice)
        return row | new
