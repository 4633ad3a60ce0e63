"""What a dialogue asks of one table of the database, and which of its rows it speaks of."""

from collections.abc import Iterator

from reparley.dialogue.kinds import NUMERIC, Kind, slot_words
from reparley.methods.values import cues
from reparley.methods.values.database.queries import Answer, Query
from reparley.methods.values.survey import Survey
from reparley.methods.values.table import LOCATED, Cells, Entity, Table
from reparley.methods.values.traces import leaves_traces
from reparley.methods.values.value import Value

ONE_ROUTE = 50
"""An answer with fewer rows of a timetable is about one route on one day."""


class Lookups:
    """One dialogue's dealings with one complete table."""

    def __init__(self, survey: Survey, table: Table) -> None:
        self.survey, self.table = survey, table
        self.turns = [at for at, topics in sorted(survey.topics.items()) if table.domain in topics]
        """Those about this domain."""
        self.answers: dict[Query, Answer] = {}
        self.asked = dict(self._queries())
        """By system turn, the query that it answers."""
        self.entities = [Entity(row, spoken=True, links=self._link(row)) for row in self._spoken_rows()]
        self.constraints = [constraint for query in self.answers for constraint in query.constraints]
        linked = [value for entity in self.entities for value in entity.links.values()]
        self.values = list(dict.fromkeys([*linked, *(value for _, value in self.constraints)]))
        self.frozen = False
        """The system says something of the results that cannot be checked, so they must stay the same."""

    def owns(self, value: Value) -> bool:
        return self.table.domain in self.survey.domains_of(value)

    def in_column(self, column: str) -> list[Value]:
        """The values that are asked of a column, or that the spoken rows have in it."""
        asked = [value for slot, value in self.constraints if slot == column]
        return asked + [entity.links[column] for entity in self.entities if column in entity.links]

    def _queries(self) -> Iterator[tuple[int, Query]]:
        survey, domain = self.survey, self.table.domain
        state: dict[str, str] = {}
        for at, turn in enumerate(survey.turns):
            for held in turn.states:
                if held.domain == domain:
                    state = {slot: forms[0] for slot, forms in held.values.items() if forms}
            if turn.speaker == "system" and (state or at in self.turns):
                yield at, self._ask(state, spoken=True)
        for target in survey.dialogue.goal.targets if survey.dialogue.goal else ():
            if target.domain == domain:
                self._ask(target.values, spoken=False)
                self._ask(target.values | target.failing, spoken=False)

    def _ask(self, wishes: dict[str, str], spoken: bool) -> Query:
        table, of_label = self.table, self.survey.of_label
        values = ((slot, of_label.get((table.domain, slot, wishes[slot]))) for slot in sorted(wishes))
        query = Query(tuple((slot, value) for slot, value in values if value and slot in table.kinds))
        if query not in self.answers:
            self.answers[query] = Answer(query.select(table), spoken)
        return query

    def _spoken_rows(self) -> list[Cells]:
        """A row is known by its name. In a table without names, by its id or by a time that the system gives."""
        table, survey = self.table, self.survey
        clues = [(column, name) for column in table.columns(Kind.NAME) for name in survey.of_kind(Kind.NAME)]
        if not table.columns(Kind.NAME):
            ids = [column for column in table.kinds if len(table.index(column)) > len(table.rows) / 2]
            clues = [(c, value) for c in ids for value in survey.of_kind(table.kinds[c])]
            given = [v for v in survey.of_kind(Kind.TIME) if v.mentions and v.mentions[0].at in self.asked]
            clues += [(column, time) for column in table.time_columns for time in given if self.owns(time)]
        routes = (query.without_times().select(table) for query in dict.fromkeys(reversed(self.asked.values())))
        likely = [row for route in routes if len(route) < ONE_ROUTE for row in route] if clues else []
        rows: list[Cells] = []
        for column, value in clues:
            found = table.index(column).get(value.identity, [])
            if value.kind is Kind.TIME or len(found) > 1:
                found = list(table.having({column: value.identity}, likely))
            if found and not any(table.identity(row, c) == value.identity for row in rows for c in row):
                rows.append(found[0])
        return rows

    def _link(self, row: Cells) -> dict[str, Value]:
        """A column matters if its cell is spoken. If only the column is spoken of, the cell must stay as it is."""
        links = {}
        for column, cell in row.items():
            kind = self.table.kinds[column]
            value = self.survey.find(kind, cell) if kind is not Kind.FLAG else None
            if kind is Kind.TIME:
                value = value if value and self.owns(value) else None
            elif value is None or (kind in NUMERIC and (self.table.domain, column) not in value.slots):
                unspoken = Value(kind, self.table.identity(row, column) or "", cell, kept="its column is spoken of")
                value = unspoken if self._discussed(column, unspoken) else None
            if value:
                links[column] = value
        return links

    def _discussed(self, column: str, cell: Value) -> bool:
        survey, table = self.survey, self.table
        if cell.kind in LOCATED:
            return len(cell.name) > 5 and leaves_traces(survey.spare, cell.name)
        if column == "type" or cell.kind in (Kind.PLACE, Kind.WEEKDAY):
            return True
        figures = [number.amount for at in self.turns for number in survey.spare_numbers.get(at, ())]
        return (
            not survey.spare.isdisjoint(cues.ABOUT_SLOT.get(column) or slot_words(column))
            or any((table.domain, column) in value.slots for value in survey.values.values())
            or any(act.slot == column and act.domain == table.domain for t in survey.turns for act in t.acts)
            or (cell.kind is Kind.CATEGORY and not table.index(column).keys().isdisjoint(survey.values))
            or (cell.kind in NUMERIC and any(cell.identity == (n,) or not n.is_integer() for n in figures))
        )
