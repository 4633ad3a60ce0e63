"""Decides which values must stay, because the text speaks of them in ways that cannot be rewritten."""

import re
from collections.abc import Collection
from itertools import permutations

from reparley.dialogue.grounding import grounded_turns
from reparley.dialogue.kinds import PROPER, Kind, slot_words
from reparley.dialogue.labels import text_cells
from reparley.dialogue.mentions import scan
from reparley.dialogue.words import fold, parts
from reparley.methods.values import cues
from reparley.methods.values.chinese import is_chinese
from reparley.methods.values.misfits import misfits
from reparley.methods.values.reasons import reasons_to_keep
from reparley.methods.values.survey import Survey
from reparley.methods.values.traces import leaves_traces
from reparley.methods.values.value import Value

_HEADS = cues.HEADS | {"guest", "class"}
_HAS_ARTICLE = re.compile(r"\b(?:an?|the \w+) $", re.IGNORECASE)
"""One that cannot give way to a name's own: "a X", "the free X"."""
_REACH = 32
"""The characters before a name in which to look for that."""


def keep_what_must_stay(survey: Survey, slots: Collection[str]) -> None:
    """Mark the values that cannot be replaced safely, and those of the `slots` that the user wants left alone."""
    for value in survey.values.values():
        if any(slot in slots or f"{domain}.{slot}" in slots for domain, slot in value.slots):
            value.keep("the recipe keeps its slot")
        if value.kind in (Kind.NAME, Kind.TITLE, Kind.CATEGORY):
            _constrain_name(survey, value)
        if not value.kept:
            value.keep(next(reasons_to_keep(survey, value), ""))
    _keep_evidence_in_names(survey)
    _keep_misspelt_names(survey)
    _keep_shortened_names(survey)
    if not any(label.canonical for label in survey.source.labels):
        _keep_unlinked(survey)
    for at in grounded_turns(survey.dialogue):
        for value in survey.said_in(at):
            value.keep("it is asked of, or taken from, a knowledge base")
    exact = survey.inventory.database or any(label.canonical for label in survey.source.labels)
    if not exact and any(turn.states for turn in survey.turns):
        _keep_unresolved(survey)
    _keep_alternatives(survey)


def _keep_alternatives(survey: Survey) -> None:
    """A state that lists two values for one slot means either, so neither can change alone."""
    for turn in survey.turns:
        for state in turn.states:
            for slot, forms in state.values.items():
                held = {survey.of_label.get((state.domain, slot, form)) for form in forms} if forms[1:] else ()
                for one in held if len(held) > 1 else ():
                    if one:
                        one.keep("a state lists it beside another")


def _keep_evidence_in_names(survey: Survey) -> None:
    """A label may be spoken only inside a name: "the Science Museum" says that it is a museum."""
    spoken = {
        v: {m.at for m in v.mentions if m.at >= 0} for v in survey.values.values() if isinstance(v.identity, str)
    }
    unspoken: dict[tuple[Value, str], set[int]] = {}
    held_until: dict[tuple[Value, str], int] = {}
    for at, holder, domain, slot, said, _ in survey.source.labels:
        told = survey.of_label.get((domain, slot, said))
        if told is None or told not in spoken or at in spoken[told]:
            continue
        if holder == "act":
            unspoken.setdefault((told, said), set()).add(at)
        elif holder == "state" and all(turn > at for turn in spoken[told]):
            held_until[told, said] = at
    for key, at in held_until.items():
        unspoken.setdefault(key, set()).update(range(at + 1))
    for (told, said), turns in unspoken.items():
        for value in survey.values.values():
            if any(mention.at in turns and scan(mention.said).find(said) for mention in value.mentions):
                value.needs.add(fold(said))
                told.keep("it is spoken only inside a name")


def _keep_misspelt_names(survey: Survey) -> None:
    """A name that a state or the goal has, and nobody says, may be another spelling of one that is spoken."""
    names = survey.of_kind(Kind.NAME)
    for unspoken in names:
        held = any(label.holder in ("state", "goal") for label in unspoken.labels)
        if held and all(mention.at < 0 for mention in unspoken.mentions):
            for name in names:
                alike = name is not unspoken and leaves_traces({*parts(name.name)} - cues.COMMON, unspoken.name)
                if alike and name.name.isascii():
                    name.keep("a label may have it misspelt")
                    unspoken.keep("a label may have it misspelt")


def _keep_shortened_names(survey: Survey) -> None:
    """With no canonical values, "home" and "home from home" in one slot may be one place."""
    names = [name for name in survey.of_kind(Kind.NAME) if not any(label.canonical for label in name.labels)]
    for short, full in permutations(names, 2):
        if short.slots.keys() & full.slots.keys() and {*parts(short.name)} < {*parts(full.name)}:
            full.keep("another label may be the same value")


def _keep_unlinked(survey: Survey) -> None:
    """Without canonical values, "the 9th" in a state and `2019-03-09` in the call cannot be known for one value."""
    cells: dict[tuple[str, str], set[Value | None]] = {}
    for call in (call for turn in survey.turns for call in turn.calls if call.name):
        for slot, cell in (cell for row in (call.arguments, *(call.results or ())) for cell in text_cells(row)):
            value = survey.find(survey.inventory.kind(call.domain, slot), cell)
            cells.setdefault((call.domain, slot), set()).add(value)
    for key, called in cells.items():
        held = [value for value in survey.values.values() if key in value.slots]
        if any(value not in called and value.kind not in (Kind.TIME, Kind.COUNT) for value in held):
            for value in held:
                value.keep("a call may have it in another form")


def _keep_unresolved(survey: Survey) -> None:
    """With no canonical values and no database, two labels may be one value in two forms."""
    for place in survey.of_kind(Kind.PLACE):
        domains, asked = survey.domains_of(place), sum(label.holder == "goal" for label in place.labels)
        astray = any(m.at >= 0 and domains.isdisjoint(survey.topics[m.at] or domains) for m in place.mentions)
        if astray or sum(mention.at < 0 for mention in place.mentions) > asked:
            place.keep("it is also where everything else is")  # a train to Cambridge, and a hotel in Cambridge
    values = survey.of_kind(Kind.CATEGORY, Kind.NAME, Kind.PLACE)
    for one in values:
        loose = one.kind is Kind.CATEGORY and all(label.holder != "state" for label in one.labels)
        for other in values:
            shared = not is_chinese(one.name) and {*parts(one.name)} & {*parts(other.name)} - cues.COMMON
            alike = shared or fold(other.name) in fold(one.name)
            if (alike and other is not one) or (loose and one.slots.keys() & other.slots.keys()):
                one.keep("another label may be the same value")  # "Nirala" and "the nirala"; "cheap" and "budget"
                other.keep("another label may be the same value")


def _constrain_name(survey: Survey, name: Value) -> None:
    """A new name must fit "the Acorn guesthouse", "at the gallery" and "four churches and a place called X"."""
    after = set(map(survey.word_after, name.mentions))
    name.shuns = after & _HEADS
    if name.kind is Kind.CATEGORY:
        name.shuns.update(*map(misfits, after))
    if "side" in after or "end" in after:
        name.shuns.add("centre")  # "on the north side"
    if name.shuns & (lodgings := {"hotel", "guesthouse", "guest", "breakfast"}):
        name.shuns |= lodgings
    leads = ((survey.texts[m.at], max(m.start - _REACH, 0), m.start) for m in name.mentions)
    if name.kind in PROPER and any(_HAS_ARTICLE.search(*lead) for lead in leads):
        name.shuns.add("the")
    if name.kind is Kind.NAME:  # an airport's name stays an airport's
        name.needs.update(cues.HUBS & {*parts(name.name)} & {w for _, slot in name.slots for w in slot_words(slot)})
    landmarks = cues.LANDMARKS if survey.inventory.database else cues.LANDMARKS.intersection(parts(name.name))
    for word in landmarks if name.kind is Kind.NAME else ():
        plural = f" {word}s " in survey.text or f" {word}es " in survey.text
        if word in parts(name.name) and (plural or word in survey.spare or _is_unlisted(survey, word)):
            name.needs.add(word)
        elif plural and survey.inventory.database:
            name.shuns.add(word)


def _is_unlisted(survey: Survey, word: str) -> bool:
    """Whether a word is labelled as a category that no row has, so that only a name can bear it out: "church"."""
    tables = survey.inventory.database.values()
    labelled = tables and survey.find(Kind.CATEGORY, word)
    return bool(labelled) and not any(word in row.values() for rows in tables for row in rows)
