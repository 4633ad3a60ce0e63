"""Renames what labels mark as names. This is `values` with all else held, and with made-up names first."""

from functools import cache, partial
from random import Random

from reparley.dialogue.inventory import Inventory
from reparley.dialogue.kinds import Kind, slot_words
from reparley.dialogue.labels import text_cells
from reparley.dialogue.lexicon import word_set
from reparley.dialogue.revision import Revision
from reparley.dialogue.source import Source
from reparley.dialogue.tools import is_transcript
from reparley.dialogue.words import parts
from reparley.methods.base import Context, Draw, nothing
from reparley.methods.entities.recognised import UNLABELLED
from reparley.methods.values import cues
from reparley.methods.values.catalogue import Catalogue
from reparley.methods.values.generators import gender_of, generate
from reparley.methods.values.given import Given
from reparley.methods.values.keeping import keep_what_must_stay
from reparley.methods.values.plan import Plan
from reparley.methods.values.saying import say_choice
from reparley.methods.values.survey import Survey
from reparley.methods.values.table import LOCATED
from reparley.methods.values.value import Choice, Value

_NAMES = frozenset({Kind.NAME, Kind.TITLE, Kind.PERSON})
_PERSONAL = word_set("name first given full user my your client guest patient passenger friend payee")
_TRIES = 12


class Renamer:
    """Plans the renaming of one dialogue after another."""

    def __init__(self, context: Context, beyond_database: bool) -> None:
        self._beyond_database = beyond_database
        inventory = self._inventory = context.inventory
        self._catalogue = Catalogue(inventory)
        self._given = Given(context.given)
        self._holds_people = cache(partial(_holds_people, inventory))

    def plan(self, source: Source, labelled: bool) -> Draw:
        """Without `labelled`, only the names that NER marked are renamed."""
        if is_transcript(source.dialogue):
            return nothing  # a name in a tool's arguments is for `values`, which knows the tool
        survey = Survey(source, self._inventory, self._catalogue.names)
        if self._inventory.database:
            as_rows = labelled and not self._beyond_database
        else:
            as_rows = any(call.results for turn in survey.turns for call in turn.calls)
        for value in survey.values.values():
            if value.kind not in (_NAMES | LOCATED if as_rows else _NAMES):
                value.keep("it is no name")
            elif not labelled and any(domain != UNLABELLED for domain, _ in value.slots):
                value.keep("it has a label")
        if as_rows:  # An entity's address and number change with its name.
            return Plan(survey, self._catalogue.tables, self._given, keep=(), generated=1).draw
        keep_what_must_stay(survey, ())
        names = [value for value in survey.of_kind(*_NAMES) if not value.kept]
        return partial(self._draw, survey, [name for name in names if not _is_echoed(name, survey)])

    def _draw(self, survey: Survey, names: list[Value], rng: Random) -> Revision:
        """Each entity keeps all that is said of it, under a name that no row has."""
        choice = Choice(survey.values.values(), survey.text)
        for value in names:
            domain, slot = next(iter(value.slots))
            kind = Kind.PERSON if value.kind is Kind.NAME and self._holds_people(domain, slot) else value.kind
            if kind is Kind.PERSON and survey.gender is None:
                continue
            made_up = (generate(kind, value.name, rng, slot, gender=survey.gender or "") for _ in range(_TRIES))
            for new in (*self._given.draw(value, rng), *made_up):
                if parts(new) != parts(value.name) and self._is_outside(new) and choice.bind(value, new):
                    break
        revision = say_choice(survey, choice, rng)
        renamed = {value.name: new for value, new in choice.new.items() if choice.moved(value)}
        for at, turn in enumerate(survey.turns):
            for position, call in enumerate(turn.calls):
                if call.results:
                    revision.results[at, position] = tuple(
                        row | {slot: renamed.get(cell, cell) for slot, cell in text_cells(row)}
                        for row in call.results
                    )
        return revision

    def _is_outside(self, name: str) -> bool:
        return not (self._catalogue.names and self._catalogue.names.get(name))


def _holds_people(inventory: Inventory, domain: str, slot: str) -> bool:
    """Whether a slot that does not say what it names, such as `name`, mostly has names like "Ann" or "Ann Lee"."""
    names = [parts(value) for value in inventory.values.get((domain, slot), ())]
    people = [n for n in names if 0 < len(n) < 3 and cues.HEADS.isdisjoint(n) and gender_of(n[0]) is not None]
    return _PERSONAL.issuperset(slot_words(slot)) and domain not in cues.HEADS and 2 * len(people) > len(names)


def _is_echoed(name: Value, survey: Survey) -> bool:
    """Whether another value may be this name too ("the Lovell", "lovell lodge"), or an address repeats it."""
    own = {*parts(name.name)} - cues.COMMON
    for other in survey.of_kind(*_NAMES, Kind.ADDRESS):
        theirs = {*parts(other.name)} - cues.COMMON
        if other is not name and own and theirs and (own <= theirs or (theirs <= own and other.kind in _NAMES)):
            return True
    return False
