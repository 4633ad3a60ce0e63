"""Analyses a dialogue once, then draws any number of consistent sets of new values for it."""

from collections.abc import Collection, Mapping
from random import Random

from reparley.dialogue.identity import identify
from reparley.dialogue.kinds import PROPER, Kind
from reparley.dialogue.labels import text_cells
from reparley.dialogue.model import Row
from reparley.dialogue.revision import Revision
from reparley.methods.values.claims import Claims
from reparley.methods.values.database import choose_rows
from reparley.methods.values.given import Given
from reparley.methods.values.keeping import keep_what_must_stay
from reparley.methods.values.loose import Loose
from reparley.methods.values.results import Licence, Results
from reparley.methods.values.saying import say_choice
from reparley.methods.values.scalars import Scalars
from reparley.methods.values.survey import Survey
from reparley.methods.values.table import LOCATED, Cells, Table
from reparley.methods.values.value import Choice, Value

Chosen = dict[str, dict[tuple[object, ...], Cells]]
"""By domain and key, the entities that take the place of those in the results."""

_ATTEMPTS = (*[Licence.NONE] * 3, *[Licence.UNSPOKEN] * 3, *[Licence.ALL] * 2, *[Licence.EAGER] * 3)


class Plan:
    """What may change in one dialogue, and what has to change with it."""

    def __init__(
        self, survey: Survey, tables: Mapping[str, Table], given: Given, keep: Collection[str], generated: float
    ) -> None:
        self.survey, self.given, self.generated = survey, given, generated
        keep_what_must_stay(survey, keep)
        called = dict.fromkeys(call.domain for turn in survey.turns for call in turn.calls)
        self.results = {d: Results(survey, tables[d]) for d in called if d in tables and not tables[d].complete}
        claims = [Claims(survey, table) for table in tables.values() if table.complete and self._touches(table)]
        self.claims = [claim for claim in claims if claim.values]
        self._entities = [(r.table.domain, e.cells, e.links) for r in self.results.values() for e in r.spoken]
        self._entities += [(c.table.domain, *row) for c in self.claims for row in zip(c.rows, c.links, strict=True)]
        in_rows = {value for _, _, links in self._entities for value in links.values()}
        self.loose = Loose(survey, in_rows.union(*(claim.values for claim in self.claims)))
        self.scalars = Scalars(survey, given, in_rows)
        self._keep_what_is_tied()
        self._start = Choice(survey.values.values(), survey.text)

    def _touches(self, table: Table) -> bool:
        names = self.survey.of_kind(Kind.NAME)
        return any(table.domain in topics for topics in self.survey.topics.values()) or any(
            name.identity in table.index(column)
            for column, kind in table.kinds.items()
            if kind is Kind.NAME
            for name in names
        )

    def _keep_what_is_tied(self) -> None:
        ties = [*self.loose.tied(), *(pair for results in self.results.values() for pair in results.tied())]
        while fresh := [second for first, second in ties if first.kept and not second.kept]:
            for value in fresh:
                value.keep("it is said of an entity that stays")

    def draw(self, rng: Random) -> Revision:
        """Other values for the whole dialogue; an empty revision if none can be found."""
        if all(value.kept for value in self.survey.values.values()):
            return Revision()
        generated = rng.random() < self.generated
        if (choice := self._choose_database_rows(rng)) is None:
            return Revision()
        for licence in _ATTEMPTS[::-1] if generated else _ATTEMPTS:
            trial = choice.fork()
            self._choose_given(trial, rng)
            if (chosen := self._choose_results(trial, licence, rng)) is not None:
                choice = trial
                break
        else:
            chosen = {}
            choice.hold(value for _, _, links in self._entities for value in links.values())
        self.loose.choose(choice, generated, rng)
        for choose in (self.scalars.choose_times, self.scalars.choose_dates, self.scalars.choose_amounts):
            choice = choose(choice, rng)
        revision = say_choice(self.survey, choice, rng)
        revision.results = self._results(choice, chosen)
        return revision

    def _choose_database_rows(self, rng: Random) -> Choice | None:
        """Tables are solved one by one. If one cannot follow another, what they share stays as it is."""
        for careful in (False, False, True):
            choice = self._start.fork()
            if careful:
                values = [value for claim in self.claims for value in claim.values]
                choice.hold(value for value in values if values.count(value) > 1 or value.kind is Kind.WEEKDAY)
            elif self.claims:
                self._choose_given(choice, rng, known_only=True)
            solved: Choice | None = self.scalars.choose_weekdays(choice, rng)
            for claims in self.claims:
                solved = solved and choose_rows(claims, solved, self.scalars.times_hold, rng)
            if solved:
                return solved
        return None

    def _choose_results(self, choice: Choice, licence: Licence, rng: Random) -> Chosen | None:
        chosen: Chosen = {}
        for domain, results in self.results.items():
            if (entities := results.choose(choice, licence, rng)) is None:
                return None
            chosen[domain] = entities
        return chosen

    def _choose_given(self, choice: Choice, rng: Random, known_only: bool = False) -> None:
        """The user's values come before all others. A row of theirs is taken whole, or not at all."""
        for value in sorted(self.survey.of_kind(*PROPER, Kind.CATEGORY), key=lambda v: v.kind not in LOCATED):
            domain, slot, rows = self.given.rows(value)
            table = next((claims.table for claims in self.claims if value in claims.values), None)
            if value.kept or not rows or (table is None and known_only):
                continue
            cells, links = next(
                ((c, ln) for d, c, ln in self._entities if d == domain and value in ln.values()), ({}, {})
            )
            links = (links or self._sole_values(domain)) | {slot: value}
            for row in rng.choices(rows, k=12):
                if table is not None and self._in_table(table, value, row[slot]) != known_only:
                    continue
                if table is not None and not known_only:
                    if value.kind is not Kind.NAME:
                        break
                    choice.release(value)  # the user's name for the row that was chosen
                    row = {slot: row[slot]}
                pairs = [(links[column], cell) for column, cell in row.items() if column in links]
                if all(choice.allows(*pair) for pair in pairs) and row[slot] != value.name:
                    for pair in pairs:
                        choice.bind(*pair)
                    choice.cells.update((cells[column], cell) for column, cell in row.items() if column in cells)
                    break

    @staticmethod
    def _in_table(table: Table, value: Value, new: str) -> bool:
        return any(
            identify(value.kind, new) in table.index(c) for c, kind in table.kinds.items() if kind is value.kind
        )

    def _sole_values(self, domain: str) -> dict[str, Value]:
        """The slots of a domain that hold just one value in the whole dialogue."""
        held: dict[str, list[Value]] = {}
        for value in self.survey.of_kind(*PROPER, Kind.CATEGORY):
            for slot in (slot for owner, slot in value.slots if owner == domain):
                held.setdefault(slot, []).append(value)
        return {slot: values[0] for slot, values in held.items() if len(values) == 1}

    def _results(self, choice: Choice, chosen: Chosen) -> dict[tuple[int, int], tuple[Row, ...]]:
        rewritten = {}
        for at, turn in enumerate(self.survey.turns):
            for position, call in enumerate(turn.calls):
                if call.results:
                    rewritten[at, position] = tuple(
                        [self._row(call.domain, row, choice, chosen) for row in call.results]
                    )
        return rewritten

    def _row(self, domain: str, row: Row, choice: Choice, chosen: Chosen) -> Row:
        """A result with its new entity, and with the request's new dates, times and other values."""
        new = self.results[domain].rewrite(row, chosen[domain]) if domain in chosen else {}
        for column, cell in text_cells(row):
            if column not in new:
                kind = self.survey.inventory.kind(domain, column)
                value = self.survey.find(kind, cell)
                if value and (kind in PROPER or kind in (Kind.TIME, Kind.DATE) or (domain, column) in value.slots):
                    new[column] = choice.new[value] if choice.moved(value) else cell
                elif kind in (Kind.TIME, Kind.DATE):
                    new[column] = self.scalars.follow(domain, kind, cell, choice)
        return row | new
