"""Names, places and categories that the user asks for: replaced by others that the corpus or the schema knows.

Such a replacement is a real thing, so it is made only where the transcript tells nothing about the old one.
A place that a tool reported on becomes a made-up town, or another city if all that was found there is made up too.
"""

import re
from collections.abc import Iterator, Sequence
from random import Random

from reparley.dialogue.kinds import PROPER, Kind, cities, kind_of
from reparley.dialogue.lexicon import NEGATIONS, word_set
from reparley.dialogue.words import fold, match_case, parts
from reparley.methods.values import cues
from reparley.methods.values.generators import is_latin, town
from reparley.methods.values.misfits import misfits
from reparley.methods.values.tools.facts import REGIONS, facts, identifies
from reparley.methods.values.tools.lore import Link, Lore, is_short_text
from reparley.methods.values.tools.swaps import Claims, Swap, as_written
from reparley.methods.values.tools.transcript import Cell
from reparley.methods.values.value import Mention, Value

_FREE_TEXT = word_set("message body text content reason description note notes comment summary subject expression")
_ENOUGH_PLACES = 20
_DESCRIBING = re.compile(
    r"(?i),? (?:the|which|who|where|that) |, (?:an?|my|our|it)\b| [(\u2013\u2014-]| (?:is|was) (?:an?|the|known) "
)
_SENTENCE_BREAK = re.compile(r"[.!?]\s+\w")


def named(claims: Claims, lore: Lore) -> Iterator[Swap]:
    """Longer values claim first: "York" is not spoken in "New York"."""
    transcript = claims.transcript
    for cell in sorted(transcript.arguments, key=lambda cell: -len(cell.text)):
        if claims.owners(cell) or not is_short_text(cell) or cell.words & _FREE_TEXT:
            continue
        names, periods = lore.names.get(cell.slot, []), lore.periods.get(cell.slot, [])
        if link := spoken_link(claims, cell, names):
            yield _linked_name(claims, lore, cell, link, names)
        elif link := spoken_link(claims, cell, periods):
            yield _linked_period(claims, cell, link, periods)
        elif transcript.first_role(mentions := transcript.find(cell.text)) == "user" and not names:
            is_place = kind_of(cell.slot, [cell.text]) is Kind.PLACE and "enum" not in transcript.schema(cell)
            yield _place(claims, lore, cell, mentions) if is_place else _literal(claims, lore, cell, mentions)


def spoken_link(claims: Claims, cell: Cell, links: Sequence[Link]) -> Link | None:
    """The link by which the user said an argument, if any."""
    transcript = claims.transcript
    fitting = sorted((link for link in links if link.value == cell.text), key=lambda link: -len(link.spoken))
    return next((link for link in fitting if transcript.first_role(transcript.find(link.spoken)) == "user"), None)


def claim_link(claims: Claims, link: Link, kind: Kind = Kind.NAME) -> list[Value]:
    """The spoken form, and the code. In speech a code counts only in its own case, as `ALL` is one."""
    transcript = claims.transcript
    cells = [m for m in transcript.find(link.value) if transcript.cells[m.at].text == link.value]
    written = [m for m in cells if not transcript.cells[m.at].spoken]
    code = claims.claim(Kind.CODE, link.value, written, listed=True)
    name = claims.claim(kind, link.spoken, [m for m in transcript.find(link.spoken) if m not in written])
    quoted = [
        m for m in transcript.search(rf"(?<![\w&'’]){re.escape(link.value)}(?![\w&])") if claims.is_free(*m[:3])
    ]
    if quoted and len(link.value) == 1:
        name.keep("its code is a letter")
    return [name, code, claims.claim(Kind.CODE, link.value, quoted, listed=not quoted)]


def say_link(value: Value, new: str, mention: Mention) -> str:
    return new if value.kind is Kind.CODE else as_written(value, new, mention)


def _is_told_of(claims: Claims, value: Value) -> bool:
    """Whether anything outside the calls may be a fact about a value: a name, a figure, or "the one with …"."""
    transcript = claims.transcript
    known = {cell.text for cell in transcript.cells if not cell.spoken} | {"one"}
    figures = any(m.said not in known and transcript.cells[m.at].role != "user" for m, _ in claims.stray_numbers)
    described = any(_DESCRIBING.match(transcript.around(mention)[1]) for mention in value.mentions)
    in_part = claims.has_traces(value.name) or claims.is_abbreviated(value.name)
    return figures or described or in_part or bool(claims.stray_names)


def _has_dependants(claims: Claims, cell: Cell, values: Sequence[Value]) -> bool:
    """Whether another argument may be true only of this one: its country, its coordinates, its author."""
    for other in claims.transcript.call_of(cell):
        owners = claims.owners(other)
        if other.role != "argument" or any(owner in values for owner in owners):
            continue
        apart = any(owner.kind not in (Kind.NAME, Kind.CATEGORY) for owner in owners) or other.slot == cell.slot
        proper = kind_of(other.slot, [other.text]) in PROPER and "enum" not in claims.transcript.schema(other)
        if other.words & REGIONS or (proper and not apart):
            return True
    return False


def _linked_name(claims: Claims, lore: Lore, cell: Cell, link: Link, links: list[Link]) -> Swap:
    values = claim_link(claims, link)
    name, transcript = values[0], claims.transcript
    owns = all(transcript.around(mention)[1].startswith(("'", "’")) for mention in name.mentions)
    allowed = transcript.schema(cell).get("enum")
    options = [
        other
        for other in links
        if other.value != link.value
        and not lore.is_doubted(other.spoken)
        and (allowed is None or other.value in allowed)
        if owns or other.spoken in lore.unowned
    ]
    in_use = {other.text for other in transcript.arguments}

    def draw(rng: Random) -> Sequence[str]:
        spoken, code = rng.choice(options)
        return () if code in in_use else (spoken, code, code)

    def veto() -> bool:
        return (
            not options
            or bool(facts(claims, values[1]))
            or _is_told_of(claims, name)
            or _has_dependants(claims, cell, values)
        )

    return Swap(values, draw, veto, say_link)


def _linked_period(claims: Claims, cell: Cell, link: Link, links: list[Link]) -> Swap:
    """Only a phrase that opens with the same word fits the sentence: "last week" for "last month"."""
    values = claim_link(claims, link, Kind.CATEGORY)
    opening = link.spoken.split()[:-1]
    options = [o for o in links if o.value != link.value and opening and o.spoken.split()[:-1] == opening]

    def draw(rng: Random) -> Sequence[str]:
        spoken, code = rng.choice(options)
        return spoken, code, code

    def veto() -> bool:
        unit = link.spoken.split()[-1]
        repeated = any(word.startswith(unit) for word in claims.spare_prose) or claims.stray_periods
        return not options or bool(repeated or claims.stray_numbers or facts(claims, values[1]))

    return Swap(values, draw, veto, say_link)


def _place(claims: Claims, lore: Lore, cell: Cell, mentions: list[Mention]) -> Swap:
    value, old = claims.claim(Kind.PLACE, cell.text, mentions), cell.text
    told = facts(claims, value)
    pointing = [fact for fact in told if identifies(fact) and not fact.words & {"type", "category"}]
    needs = [owner for fact in pointing for owner in claims.owners(fact) if owner is not value]
    plain = "," not in old and is_latin(old)  # as the built-in cities and the made-up towns are
    asked = lore.literal.get((claims.transcript.tool(cell), cell.slot), ())
    options = [new for new in asked if new.count(",") == old.count(",") and is_latin(new) == is_latin(old)]
    options += cities() if plain and len(options) < _ENOUGH_PLACES else ()

    def draw(rng: Random) -> list[str]:
        return [town(rng) if told and not needs else rng.choice(options)]

    def veto() -> bool:
        if not options or _has_dependants(claims, cell, [value]):
            return True
        if not told:
            return _is_told_of(claims, value)
        unmade = not plain or any(not claims.owners(fact) for fact in pointing)
        in_part = claims.has_traces(old, in_prose=True) or claims.is_abbreviated(old)
        return unmade or in_part or bool(claims.stray_names)

    return Swap([value], draw, veto, needs=needs)


def _literal(claims: Claims, lore: Lore, cell: Cell, mentions: list[Mention]) -> Swap:
    """A member of an enum, or what other users asked the same tool for. It must fit the words around the old."""
    transcript, old = claims.transcript, cell.text
    listed = transcript.schema(cell).get("enum")
    is_name = listed is None and not old.islower()
    value = claims.claim(Kind.NAME if is_name else Kind.CATEGORY, old, mentions, listed=listed is not None)
    for mention in mentions:
        value.shuns.update(*map(misfits, parts(transcript.around(mention)[1][:16])[:1]))
    pool = listed if isinstance(listed, list) else lore.literal.get((transcript.tool(cell), cell.slot), ())
    options = [new for new in pool if isinstance(new, str) and new != old and _is_alike(new, old, is_name)]

    def veto() -> bool:
        said = [transcript.cells[m.at].text for m in mentions if transcript.cells[m.at].role == "user"]
        explained = any(_SENTENCE_BREAK.search(text) or not NEGATIONS.isdisjoint(parts(text)) for text in said)
        if not options or explained or not _is_alike(old, old, is_name) or facts(claims, value):
            return True
        qualified = not is_name and _is_qualified(claims, cell)
        return qualified or _is_told_of(claims, value) or _has_dependants(claims, cell, [value])

    def say(value: Value, new: str, mention: Mention) -> str:
        if not transcript.cells[mention.at].spoken and mention.said == old:
            return new
        return as_written(value, new, mention) if is_name else match_case(new.replace("_", " "), mention.said)

    return Swap([value], lambda rng: [rng.choice(options)], veto, say)


def _is_qualified(claims: Claims, cell: Cell) -> bool:
    """Whether another argument may suit this category alone: a figure its unit, an action its device."""
    others = [c for c in claims.transcript.call_of(cell) if c.role == "argument" and c.slot != cell.slot]
    return any(c.numeric or {value.kind for value in claims.owners(c)} <= {Kind.CATEGORY} for c in others)


def _is_alike(new: str, old: str, is_name: bool) -> bool:
    """Whether one value can stand where another stood: no everyday word, the same case, and the same number."""
    words = parts(new)
    if is_name:
        return not new.islower() and not cues.COMMON.issuperset(words)
    everyday = not cues.COMMON.isdisjoint(words) or len(words) > 2 or len(fold(new)) < 3
    return not everyday and new.islower() == old.islower() and _is_plural(new) == _is_plural(old)


def _is_plural(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "us", "is"))
