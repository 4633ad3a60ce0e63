"""Reads what the system claims of a table, and keeps the values on which a claim rests that cannot be checked."""

import re
from collections.abc import Iterable

from reparley.dialogue.kinds import NUMERIC, PROPER, STREET_WORDS, Kind, slot_words
from reparley.dialogue.lexicon import NEGATIONS
from reparley.dialogue.mentions import scan
from reparley.dialogue.words import parts
from reparley.methods.values import cues
from reparley.methods.values.database.lookups import ONE_ROUTE, Lookups
from reparley.methods.values.table import LOCATED
from reparley.methods.values.value import Value

_SWEEPING = cues.RESULT_SET | NEGATIONS - {"sorry", "but"}
_RANGE = re.compile(r"\d\D{0,2}(?:以上|以下|\s*-\s*\d)|免费")
_STREETS = STREET_WORDS - {"way", "real"}


def read_claims(lookups: Lookups) -> None:
    """Note the counts that the system gives, and keep whatever a copy could not vouch for."""
    for at in lookups.turns:
        if at in lookups.asked:
            lookups.frozen |= not _counts_are_true(lookups, at) or _describes_results(lookups, at)
    for value in list(lookups.survey.values.values()):
        if value not in lookups.values and lookups.owns(value):
            _keep_for_stray(lookups, value)
    _keep_for_spare_words(lookups)
    _keep_for_table(lookups)
    _keep_what_no_cell_holds(lookups)
    if lookups.frozen:
        journey = (Kind.PLACE, Kind.CODE, Kind.WEEKDAY) if lookups.table.time_columns else ()
        said = [value for at in lookups.turns for value in lookups.survey.said_in(at) if value.kind in journey]
        _keep_kinds(lookups, (Kind.CATEGORY, *journey), "the system says more of the results than can be checked")
        said += [value for entity in lookups.entities for value in entity.links.values() if journey]
        _keep(said, "it may be said of a journey that stays")


def _counts_are_true(lookups: Lookups, at: int) -> bool:
    """Tie a turn's counts to its answer. One that is not the size of the answer counts something else."""
    survey, answer = lookups.survey, lookups.answers[lookups.asked[at]]
    tallies = [v for v in survey.said_in(at) if any(x.turn == at and x.slot == "choice" for x in v.labels)]
    unlabelled = [v for v in survey.said_in(at) if v.kind in NUMERIC and all(x.turn != at for x in v.labels)]
    starts = {mention.start for value in unlabelled for mention in value.mentions if mention.at == at}
    for _, end, amount in (
        *survey.spare_numbers[at],
        *(n for n in scan(survey.texts[at]).numbers if n.start in starts),
    ):
        unit = parts(survey.texts[at][end : end + 12])[:1]
        if 1 < amount < 10_000 and amount.is_integer() and cues.MEASURES.isdisjoint(unit):
            tallies.append(survey.add(Kind.TALLY, str(int(amount))))
            tallies[-1].keep("no label vouches for it")
    answer.tallies += [tally for tally in tallies if tally.identity == (len(answer.rows),)]
    denied = any(act.name == "nooffer" for act in survey.turns[at].acts)
    return not (denied and answer.rows) and all(t in answer.tallies or isinstance(t.identity, str) for t in tallies)


def _describes_results(lookups: Lookups, at: int) -> bool:
    """Whether a turn tells of traits that the user did not ask for: "both are in the north", "none has parking"."""
    survey, table = lookups.survey, lookups.table
    asked = {value for _, value in lookups.asked[at].constraints}
    traits = [v for v in survey.said_in(at) if v.kind in (Kind.CATEGORY, Kind.NUMBER) and v not in asked]
    traits = [v for v in traits if v.identity not in cues.HEADS or (table.domain, "type") in v.slots]
    if any(trait.kind is Kind.CATEGORY and trait not in lookups.values for trait in traits):
        return True
    words = {word.text for word in survey.spare_words[at]}
    flags = any(words.intersection(cues.ABOUT_SLOT.get(column, ())) for column in table.columns(Kind.FLAG))
    of_all = (
        not words.isdisjoint(_SWEEPING)
        or any(act.name in ("nooffer", "select") or act.slot == "choice" for act in survey.turns[at].acts)
        or any(number.amount == len(lookups.answers[lookups.asked[at]].rows) for number in survey.spare_numbers[at])
    )
    return of_all and bool(traits or flags)


def _keep_for_stray(lookups: Lookups, value: Value) -> None:
    """A value of this domain that is in no row or query may be a fact about one, put wrongly or in other words."""
    table = lookups.table
    columns = [slot for domain, slot in value.slots if domain == table.domain and slot in table.kinds]
    if value.kind in LOCATED and (columns or not value.slots):
        value.keep("it belongs to no row that is named")
        unnamed = bool(columns) and not lookups.entities  # its row is known only as the answer to the query
        lookups.frozen |= value.kind is Kind.NAME or unnamed or bool(table.time_columns)
        _keep_kinds(lookups, LOCATED, "a name, address or number is spoken that is not in its row")
    elif value.kind is Kind.TIME and table.time_columns:
        if isinstance(value.identity, str) and any(map(str.isdigit, value.name)):
            _keep_kinds(lookups, [Kind.TIME], "a time that cannot be read may echo it")
        value.keep("it is not in the timetable")
        lookups.frozen = True
    elif value.kind in (Kind.CATEGORY, Kind.PLACE, Kind.PRICE, Kind.NUMBER):
        for column in columns or table.columns_with(value.kind, value.identity):
            _keep([value, *lookups.in_column(column)], "its column is spoken of in other words")


def _keep_for_spare_words(lookups: Lookups) -> None:
    survey = lookups.survey
    words = {word.text for at in lookups.turns if at in lookups.asked for word in survey.spare_words[at]}
    figures = any(number.amount != 1 for at in lookups.turns for number in survey.spare_numbers.get(at, ()))
    if figures or words & cues.COMPARATIVE:
        _keep_kinds(lookups, NUMERIC, "another figure or a judgement may depend on it")
    if words & {"provided", "listed", "unlisted"}:
        _keep_kinds(lookups, LOCATED, "its row is said to have or lack a cell")
    if words & _STREETS or (words & {"postcode", "postal", "post"} and not lookups.in_column("postcode")):
        _keep_kinds(lookups, LOCATED, "an address is spoken in a form that is not in its row")


def _keep_for_table(lookups: Lookups) -> None:
    table = lookups.table
    _keep(lookups.in_column("type"), "what kind of place it is shows in too many words")
    routes = [answer.rows for answer in lookups.answers.values() if len(answer.rows) < ONE_ROUTE]
    if table.time_columns and not all(any(e.cells in rows for rows in routes) for e in lookups.entities):
        lookups.frozen = True  # a journey that fits no request, so no other would be wrong in the same way
    linked = {value for entity in lookups.entities for value in entity.links.values()}
    for _, bound in lookups.constraints:
        told = bound.kind is Kind.TIME and bound.mentions and bound.mentions[0].at in lookups.asked
        if told and bound not in linked:  # the system gave it as a departure, and the timetable has none then
            lookups.frozen = True
            bound.keep("it is not in the timetable")
    for value in lookups.values:
        rows = max(len(table.index(column).get(value.identity, ())) for column in table.kinds)
        if value.kind is Kind.PLACE and rows > len(table.rows) / 3:
            value.keep("it is the hub of the timetable")
        elif value.kind in PROPER and not rows:
            lookups.frozen = True
            _keep_kinds(lookups, (*LOCATED, value.kind), "a name is not in the database")


def _keep_what_no_cell_holds(lookups: Lookups) -> None:
    """A range is no cell, so its column stays as it is. Lists are not searched, so their rows stay whole."""
    survey, domain = lookups.survey, lookups.table.domain
    own = list(filter(lookups.owns, survey.values.values()))
    lists = tuple(column for column, cell in survey.inventory.database[domain][0].items() if isinstance(cell, list))
    acts = [(turn.speaker, act) for turn in survey.turns for act in turn.acts]
    listed = any(act.domain == domain and act.slot.startswith(lists) for _, act in acts)
    listed |= len(lists) > 1 and any((who, act.name) == ("user", "select") for who, act in acts)  # "near it"
    routed = {
        act.domain for who, act in acts if who == "system" and act.values and "station" in slot_words(act.slot)
    }
    ranges = {x.slot for value in own for x in value.labels if x.holder == "state" and _RANGE.search(x.value)}
    for value in own:
        if listed or not routed.isdisjoint(owner for owner, _ in value.slots):
            value.keep("a list or a route is said of it")
        if any(slot in ranges for _, slot in value.slots):
            value.keep("a range is asked of its column")


def _keep_kinds(lookups: Lookups, kinds: Iterable[Kind], reason: str) -> None:
    wanted = set(kinds)
    _keep([value for value in lookups.values if value.kind in wanted], reason)


def _keep(values: list[Value], reason: str) -> None:
    for value in values:
        value.keep(reason)
