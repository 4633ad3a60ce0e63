"""Moves times, dates, weekdays, counts and amounts, keeping their order and the gaps that matter."""

from collections.abc import Callable, Iterable
from datetime import timedelta
from itertools import pairwise
from random import Random
from typing import Any

from reparley.dialogue.identity import identify
from reparley.dialogue.kinds import NUMERIC, Kind
from reparley.dialogue.labels import text_cells
from reparley.dialogue.spoken.dates import WEEKDAYS, date_forms, is_relative
from reparley.dialogue.spoken.numbers import say_number
from reparley.dialogue.spoken.times import DAY, clock, part_of_day, read_time
from reparley.dialogue.words import match_case
from reparley.methods.values import cues
from reparley.methods.values.given import Given
from reparley.methods.values.survey import Survey
from reparley.methods.values.value import Choice, Value

_TRIES = 12
_LUNCH = 11 * 60
_WAKING_HOURS = (7 * 60, 22 * 60)


class Scalars:
    """The values of one dialogue that lie on a scale."""

    def __init__(self, survey: Survey, given: Given, in_rows: set[Value]) -> None:
        self.survey, self.given = survey, given
        for value in survey.of_kind(Kind.TIME, Kind.WEEKDAY):
            if not value.labels and value not in in_rows:
                value.keep("no label vouches for it")
        # What only the goal's wording has ("if that fails, try 14:00") holds nothing else back.
        values = [v for v in survey.values.values() if v.labels or any(mention.at >= 0 for mention in v.mentions)]
        readable = [value for value in values if not isinstance(value.identity, str)]
        self.scales = {
            kind: sorted((value for value in readable if self._lies_on(kind, value)), key=_position)
            for kind in (Kind.TIME, Kind.DATE, Kind.COUNT, Kind.PRICE)
        }
        self.weekdays = [value for value in values if value.kind is Kind.WEEKDAY]
        self.clocks = self._clocks([value for value in values if value.kind is Kind.TIME])
        rows = (row for turn in survey.turns for call in turn.calls for row in call.results or ())
        dated = (row for row in rows if "next_day" in " ".join(row))
        self._tied_to_a_day = {t for row in dated for _, cell in text_cells(row) for t in read_time(cell)[:1]}
        """Times in results that say on which day they fall, and so may not cross midnight."""
        self._part_of_day_matters = not survey.spare.isdisjoint(cues.PARTS_OF_DAY)

    def _lies_on(self, kind: Kind, value: Value) -> bool:
        """One 4 may be a hotel's stars and the length of a stay, which a shorter stay must remain below."""
        shared = kind is Kind.COUNT and value.kind in NUMERIC
        return value.kind is kind or (
            shared and any(self.survey.inventory.kind(*slot) is kind for slot in value.slots)
        )

    def _clocks(self, times: list[Value]) -> list[tuple[set[str], list[Value]]]:
        """Times that move by the same amount: all of them, but with a timetable those of domains that share one."""
        groups: list[tuple[set[str], list[Value]]] = []
        for value in times:
            domains, members = self.survey.domains_of(value), [value]
            for group in [group for group in groups if group[0] & domains or not self.survey.inventory.database]:
                groups.remove(group)
                domains, members = domains | group[0], group[1] + members
            groups.append((domains, members))
        return groups

    def times_hold(self, choice: Choice) -> bool:
        """Whether times are in their old order, at a likely hour, and in the part of day that the text implies."""
        for value in filter(choice.moved, self.scales[Kind.TIME]):
            old, new = _position(value), _position(value, choice)
            meal = any("restaurant" in domain.lower() for domain, _ in value.slots)
            if not min(old - 30, _LUNCH if meal else _WAKING_HOURS[0]) <= new <= max(old + 30, _WAKING_HOURS[1]):
                return False
            if self._part_of_day_matters and part_of_day(old) != part_of_day(new):
                return False
        return self._in_order(Kind.TIME, choice)

    def _in_order(self, kind: Kind, choice: Choice) -> bool:
        return all(_position(a, choice) < _position(b, choice) for a, b in pairwise(self.scales[kind]))

    def choose_weekdays(self, choice: Choice, rng: Random) -> Choice:
        """Turn the week, so that "the day after" stays the day after."""
        if not self.weekdays or any(value in choice.new for value in self.weekdays):
            choice.hold(self.weekdays)
            return choice
        days = [WEEKDAYS.index(str(value.identity)) for value in self.weekdays]
        wanted = [
            WEEKDAYS.index(d) - days[0]
            for d in map(str.lower, self.given.draw(self.weekdays[0], rng))
            if d in WEEKDAYS
        ]

        def turn() -> Iterable[tuple[Value, str]]:
            steps = rng.choice(wanted or range(1, 7))
            return [
                (v, match_case(WEEKDAYS[(d + steps) % 7], v.name)) for v, d in zip(self.weekdays, days, strict=True)
            ]

        return _first_that_holds(choice, self.weekdays, turn, lambda _: True)

    def choose_times(self, choice: Choice, rng: Random) -> Choice:
        for _, group in self.clocks:
            if any(value in choice.new for value in group):
                choice.hold(group)
                continue

            def shift(group: list[Value] = group) -> Iterable[tuple[Value, str]]:
                by = self._wanted_step(group, rng) or 15 * rng.choice((-1, 1)) * rng.randint(1, 10)
                times = [_position(value) + by for value in group]
                if not all(0 <= minutes + by < DAY for minutes in self._tied_to_a_day):
                    return ()
                return zip(group, map(clock, times), strict=True) if min(times) > 0 and max(times) < DAY else ()

            choice = _first_that_holds(choice, group, shift, self.times_hold)
        return choice

    def choose_dates(self, choice: Choice, rng: Random) -> Choice:
        """Move all dates by as many days, and none from the future into the past."""
        dates = [value for value in self.scales[Kind.DATE] if value not in choice.new]
        if not dates:
            return choice
        today, first = self.survey.inventory.today, _position(dates[0])
        past = today is not None and first < today
        bare = [value for value in dates if today and any(map(self.survey.stands_bare, value.mentions))]

        def shift() -> Iterable[tuple[Value, str]]:
            reach = 8 if bare else rng.choice((14, 14, 30, 120))
            earliest = (today - first).days if today and not past else 0
            by = self._wanted_step(dates, rng) or timedelta(
                -rng.randint(1, reach) if past else earliest + rng.randint(0, reach)
            )
            return [(value, str(_position(value) + by)) for value in dates] if 1 < first.year < 9990 else ()

        def holds(trial: Choice) -> bool:
            same_year = all(_position(value, trial).year == _position(value).year for value in dates)
            misread = "today" in self.survey.spare and _position(dates[0], trial) == today
            sayable = all(any(map(is_relative, date_forms(_position(v, trial), today))) for v in bare)
            months = [{_position(v, c).month for v in self.scales[Kind.DATE]} for c in (None, trial)]
            same_year &= len(months[1]) <= len(months[0])  # or "the 2nd" would be read in another's month
            return same_year and sayable and not misread and self._in_order(Kind.DATE, trial)

        return _first_that_holds(choice, dates, shift, holds)

    def follow(self, domain: str, kind: Kind, cell: str, choice: Choice) -> str:
        """A time or date in the results that nobody speaks, moved as far as the spoken ones were."""
        groups = (
            [group for domains, group in self.clocks if domain in domains]
            if kind is Kind.TIME
            else [self.scales[kind]]
        )
        leader = next((value for group in groups for value in group if choice.moved(value)), None)
        old = identify(kind, cell)
        if leader is None or old == self.survey.inventory.today or type(old) is not type(leader.identity):
            return cell
        new = old + (_position(leader, choice) - _position(leader))
        return clock(new % DAY) if kind is Kind.TIME else str(new)

    def _wanted_step(self, group: list[Value], rng: Random) -> Any:
        """The step that takes one of a group to a value that the user gave for its slot, if there is any."""
        wanted = [(value, identify(value.kind, new)) for value in group for new in self.given.draw(value, rng)]
        steps = [new - _position(value) for value, new in wanted if type(new) is type(value.identity)]
        return rng.choice(steps) if steps else None

    def choose_amounts(self, choice: Choice, rng: Random) -> Choice:
        """Other counts and sums of money, where the user is the one who names them."""
        for kind in (Kind.COUNT, Kind.PRICE):
            for value in self.scales[kind]:
                if value in choice.new or not any(label.holder in ("state", "span") for label in value.labels):
                    continue
                if kind is Kind.PRICE and self.survey.turns[max(value.mentions[0].at, 0)].speaker != "user":
                    continue
                choice = self._choose_amount(value, choice, rng)
        return choice

    def _choose_amount(self, value: Value, choice: Choice, rng: Random) -> Choice:
        options = self.given.draw(value, rng) or self._amounts(value)
        return _first_that_holds(
            choice,
            [value],
            lambda: [(value, rng.choice(options))] if options else (),
            lambda trial: self._in_order(value.kind, trial),
        )

    def _amounts(self, value: Value) -> list[str]:
        (old,) = _position(value)
        if value.kind is Kind.PRICE:
            step = 10 if old % 10 == 0 else 1
            amounts = {round(old * percent / 100 / step) * step + old % 1 for percent in range(40, 250, 3)}
        else:
            amounts = set(range(2, 9 if old < 10 else min(2 * int(old), 200)))
        said = {number.amount for numbers in self.survey.spare_numbers.values() for number in numbers}
        options = [say_number(float(amount), value.name) for amount in sorted(amounts - said) if amount > 1]
        for slot in value.slots:
            if (declared := self.survey.inventory.declared(*slot)).closed:
                options = [option for option in options if option in declared.values]
        return options


def _position(value: Value, choice: Choice | None = None) -> Any:
    """Where a value lies on its scale: minutes, a date or an amount, which compare only with their own kind."""
    return choice.get(value) if choice else value.identity


def _first_that_holds(
    choice: Choice,
    values: list[Value],
    draw: Callable[[], Iterable[tuple[Value, str]]],
    holds: Callable[[Choice], bool],
) -> Choice:
    """The choice with the first draw for `values` that changes them and holds; else with them staying."""
    for _ in range(_TRIES):
        trial = choice.fork()
        if all(trial.bind(value, new) for value, new in draw()) and trial.moved(values[0]) and holds(trial):
            return trial
    choice.hold(values)
    return choice
