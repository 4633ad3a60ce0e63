"""Reads what a dialogue says about a database: which rows it speaks of, and what it claims of the results."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from reparley.dialogue.kinds import NUMERIC, PROPER, STREET_WORDS, Kind, slot_words
from reparley.dialogue.lexicon import NEGATIONS, word_set
from reparley.dialogue.words import parts
from reparley.methods.values import cues
from reparley.methods.values.keeping import leaves_traces
from reparley.methods.values.queries import Query
from reparley.methods.values.survey import Survey
from reparley.methods.values.table import LOCATED, Cells, Table
from reparley.methods.values.value import Value

_MEASURES = word_set("minutes minute mins pounds pound gbp star stars nights night days people tickets seats")
_ABOUT_ALL = word_set("nooffer select")


@dataclass(slots=True)
class Claim:
    """A query that the dialogue puts, and what it says of the answer."""

    answer: list[Cells]
    tallies: list[Value] = field(default_factory=list)
    """Where the system says, truly, how many rows there are."""
    loose: bool = True
    """Only the goal asks it, so nothing rests on the number of rows but whether there are any."""


class Claims:
    """One dialogue's dealings with one complete table."""

    def __init__(self, survey: Survey, table: Table) -> None:
        self.survey, self.table = survey, table
        self.turns = [at for at, topics in sorted(survey.topics.items()) if table.domain in topics]
        self.claims: dict[Query, Claim] = {}
        self._asked = dict(self._queries())
        self.rows = self._spoken_rows()
        self.frozen = False
        """The system says something of the results that cannot be checked, so they must stay the same."""
        self.links = [self._link(row) for row in self.rows]
        """For each row spoken of, the columns that matter, each with its value."""
        constraints = [value for query in self.claims for _, value in query.constraints]
        self.values = list(dict.fromkeys([*(v for links in self.links for v in links.values()), *constraints]))
        self._read_system_turns()
        self._keep_unexplained()

    def _queries(self) -> Iterator[tuple[int, Query]]:
        survey, domain = self.survey, self.table.domain
        state: dict[str, str] = {}
        for at, turn in enumerate(survey.turns):
            for held in turn.states:
                if held.domain == domain:
                    state = {slot: forms[0] for slot, forms in held.values.items() if forms}
            if turn.speaker == "system" and (state or at in self.turns):
                yield at, self._ask(state, loose=False)
        for target in survey.dialogue.goal.targets if survey.dialogue.goal else ():
            if target.domain == domain:
                self._ask(target.values, loose=True)
                self._ask(target.values | target.failing, loose=True)

    def _ask(self, wishes: dict[str, str], loose: bool) -> Query:
        values = (
            (slot, self.survey.of_label.get((self.table.domain, slot, wish))) for slot, wish in wishes.items()
        )
        query = Query(tuple(sorted((slot, value) for slot, value in values if value and slot in self.table.kinds)))
        if query not in self.claims:
            self.claims[query] = Claim(query.answer(self.table), loose=loose)
        return query

    def _spoken_rows(self) -> list[Cells]:
        table, rows = self.table, list[Cells]()
        routes = [
            Query(tuple(c for c in query.constraints if c[1].kind is not Kind.TIME)).answer(table)
            for query in dict.fromkeys(reversed(self._asked.values()))
            if table.time_columns and len(query.constraints) > 2
        ]
        likely = [row for route in routes if len(route) < 50 for row in route]
        keys = [column for column, kind in table.kinds.items() if kind is Kind.NAME]
        for column in keys or [column for column, kind in table.kinds.items() if kind is not Kind.NUMBER]:
            for value in self.survey.of_kind(Kind.NAME) if keys else self._identifying(column):
                found = table.index(column).get(value.identity, [])
                if value.kind is Kind.TIME or len(found) > 1:
                    found = [row for row in likely if table.identity(row, column) == value.identity][:1]
                known = any(table.identity(row, c) == value.identity for row in rows for c in table.kinds)
                if found and not known:
                    rows.append(found[0])
        return rows

    def _identifying(self, column: str) -> list[Value]:
        """In a table without names, a row is known by its id or by a time that the system gives."""
        kind, asked = self.table.kinds[column], self._asked
        if kind is Kind.TIME:
            return [
                v for v in self.survey.of_kind(kind) if v.mentions and v.mentions[0].at in asked and self._ours(v)
            ]
        return (
            [v for v in self.survey.of_kind(kind) if not v.name.isdigit() or len(v.name) > 6]
            if kind in (Kind.CODE, Kind.CATEGORY) and len(self.table.index(column)) > len(self.table.rows) / 2
            else []
        )

    def _ours(self, value: Value) -> bool:
        return self.table.domain in self.survey.domains_of(value)

    def _link(self, row: Cells) -> dict[str, Value]:
        """A column matters if its cell is spoken, or if the dialogue talks about the column at all."""
        links = {}
        for column, cell in row.items():
            kind = self.table.kinds[column]
            value = self.survey.find(kind, cell) if kind is not Kind.FLAG else None
            if kind in NUMERIC and value and (self.table.domain, column) not in value.slots:
                value = None
            if kind is Kind.TIME and value and not self._ours(value):
                continue
            if value is None and kind is not Kind.TIME and self._discussed(column, cell):
                value = Value(kind, self.table.identity(row, column) or "", cell, kept="its column is spoken of")
            if value:
                links[column] = value
        return links

    def _discussed(self, column: str, cell: str) -> bool:
        survey, domain, kind = self.survey, self.table.domain, self.table.kinds[column]
        if kind in LOCATED:
            return len(cell) > 5 and leaves_traces(survey, cell)
        if column == "type" or kind in (Kind.PLACE, Kind.WEEKDAY):
            return True
        about = cues.ABOUT_SLOT.get(column) or frozenset(slot_words(column))
        acts = (act for turn in survey.turns for act in turn.acts)
        return (
            not survey.spare.isdisjoint(about)
            or any((domain, column) in value.slots for value in survey.values.values())
            or any(act.slot == column and act.domain == domain for act in acts)
            or (kind is Kind.CATEGORY and any(identity in self.table.index(column) for identity in survey.values))
        )

    def _read_system_turns(self) -> None:
        survey = self.survey
        for at, query in self._asked.items():
            if at not in self.turns:
                continue
            claim, turn = self.claims[query], survey.turns[at]
            said = [value for value in survey.values.values() if value.spoken_in(at)]
            tallies = [v for v in said if any(label.turn == at and label.slot == "choice" for label in v.labels)]
            tallies += [survey.add(Kind.TALLY, str(int(amount))) for amount in self._bare_numbers(at)]
            for tally in tallies:
                if tally.identity == (len(claim.answer),):
                    claim.tallies.append(tally)
                    tally.keep("" if tally.labels else "no label vouches for it")
                elif isinstance(tally.identity, tuple):
                    self.frozen = True
            words = {word.text for word in survey.spare_words[at]}
            denies = any(act.name == "nooffer" for act in turn.acts) or bool(words & NEGATIONS - {"sorry", "but"})
            sweeping = (
                denies
                or bool(words & cues.RESULT_SET)
                or any(a.name in _ABOUT_ALL or a.slot == "choice" for a in turn.acts)
            )
            asked = {value for _, value in query.constraints}
            traits = [v for v in said if v.kind in (Kind.CATEGORY, Kind.NUMBER) and v not in asked]
            traits = [v for v in traits if v.identity not in cues.HEADS or (self.table.domain, "type") in v.slots]
            flags = any(
                words & cues.ABOUT_SLOT.get(c, frozenset()) for c, k in self.table.kinds.items() if k is Kind.FLAG
            )
            if (sweeping or tallies) and (traits or flags):
                self.frozen = True
            if any(act.name == "nooffer" for act in turn.acts) and claim.answer:
                self.frozen = True
            if any(value.kind is Kind.CATEGORY and value not in self.values for value in traits):
                self.frozen = True

    def _bare_numbers(self, at: int) -> Iterator[float]:
        """Unlabelled whole numbers that are no measure, and so may count results."""
        text = self.survey.texts[at]
        for _, end, amount in self.survey.spare_numbers[at]:
            if (
                1 < amount < 10_000
                and amount.is_integer()
                and _MEASURES.isdisjoint(parts(text[end : end + 12])[:1])
            ):
                yield amount

    def _keep_unexplained(self) -> None:
        """Whatever belongs to this domain and to no row or query might be a fact about one, put wrongly."""
        survey, table = self.survey, self.table
        names = [value for links in self.links for value in links.values() if value.kind in LOCATED]
        spoken = {word.text for at in self.turns if at in self._asked for word in survey.spare_words[at]}
        strays = [v for v in survey.values.values() if v not in self.values and self._ours(v)]
        for value in strays:
            columns = [slot for domain, slot in value.slots if domain == table.domain and slot in table.kinds]
            if value.kind in LOCATED and (columns or not value.slots):
                value.keep("it belongs to no row that is named")
                self.frozen |= value.kind is Kind.NAME
                _keep(names, "a name, address or number is spoken that is not in its row")
            elif value.kind is Kind.TIME and table.time_columns:
                value.keep("it is not in the timetable")
                self.frozen = True
            elif value.kind in (Kind.CATEGORY, Kind.PLACE):
                value.keep("it belongs to no row or query")
                columns = columns or [
                    c for c in table.kinds if table.kinds[c] is value.kind and value.identity in table.index(c)
                ]
                for column in columns:
                    _keep(self._in_column(column), "its column is spoken of in other words")
            elif value.kind in (Kind.PRICE, Kind.NUMBER):  # a total, or a figure put wrongly
                for column in columns:
                    _keep([value, *self._in_column(column)], "another figure may depend on it")
        if spoken & cues.COMPARATIVE or any(n.amount != 1 for at in self.turns for n in survey.spare_numbers[at]):
            _keep([v for v in self.values if v.kind in NUMERIC], "another figure may depend on it")
        for value in self.values:
            share = max(len(table.index(c).get(value.identity, ())) for c in table.kinds) / len(table.rows)
            if value.kind is Kind.PLACE and share > 1 / 3:
                value.keep("it is the hub of the timetable")
        postcodes = any(table.kinds.get(c) is Kind.CODE and "post" in c for links in self.links for c in links)
        if spoken & STREET_WORDS - {"way", "real"} or (spoken & {"postcode", "postal", "post"} and not postcodes):
            _keep(names, "an address is spoken in a form that is not in its row")
        _keep(self._in_column("type"), "what kind of place it is shows in too many words")
        for value in self.values:
            unknown = value.kind in PROPER and not any(value.identity in table.index(c) for c in table.kinds)
            if unknown:
                self.frozen = True
                _keep([value, *names], "a name is not in the database")
        if self.frozen:
            kinds = (Kind.CATEGORY, Kind.PLACE, Kind.CODE, Kind.WEEKDAY) if table.time_columns else (Kind.CATEGORY,)
            _keep(
                [v for v in self.values if v.kind in kinds],
                "the system says more of the results than can be checked",
            )

    def _in_column(self, column: str) -> list[Value]:
        asked = [value for query in self.claims for slot, value in query.constraints if slot == column]
        return asked + [links[column] for links in self.links if column in links]


def _keep(values: list[Value], reason: str) -> None:
    for value in values:
        value.keep(reason)
