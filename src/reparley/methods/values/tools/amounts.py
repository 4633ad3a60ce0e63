"""Counts and sums of money that the user names, where no other figure can depend on them."""

import re
from collections.abc import Iterable, Iterator
from operator import ge, gt, le, lt
from random import Random

from reparley.dialogue.kinds import NUMERIC, Kind, kind_of
from reparley.dialogue.lexicon import word_set
from reparley.dialogue.mentions import scan
from reparley.dialogue.spoken.numbers import read_number, say_number
from reparley.dialogue.words import parts, word_before
from reparley.methods.values import cues
from reparley.methods.values.tools.lore import Lore
from reparley.methods.values.tools.swaps import Claims, Swap
from reparley.methods.values.tools.transcript import Cell, Transcript
from reparley.methods.values.value import Mention

_INDEPENDENT = word_set("rating stars star id zip year per transfers stops")
"""Slots whose figures follow from no count."""
_UNITS = word_set("x dollars bucks euros pounds")
_QUANTITIES = word_set("""
    twice thrice dozen dozens half duo trio triple quartet quad twin pairs threesome foursome sixpack grand
""")
"""Words that say an amount and are not read as numbers."""
_PLACING = word_set("at on in and")
_BOUNDS = {"minimum": ge, "exclusiveMinimum": gt, "maximum": le, "exclusiveMaximum": lt}
_NO_LIMIT = re.compile(r"\d{4}-\d\d-\d\d|^\s*\d+[.)]", re.MULTILINE)


def amounts(claims: Claims, lore: Lore) -> Iterator[Swap]:
    transcript, seen = claims.transcript, {0.0, 1.0}  # the words around these would not fit another number
    for cell in transcript.arguments:
        if (amount := read_number(cell.text)) is None or amount in seen or claims.owners(cell):
            continue
        seen.add(amount)
        mentions = [mention for mention in transcript.find(cell.text) if claims.is_free(*mention[:3])]
        units = {word for mention in mentions for word in parts(transcript.around(mention)[1][:24])[:1]}
        counts = cell.words & {"qty", "count", *(unit for unit in units if unit.endswith("s"))}  # "10 minutes"
        kind = Kind.COUNT if counts and amount.is_integer() else kind_of(cell.slot, [cell.text])
        if kind in (Kind.COUNT, Kind.PRICE) and transcript.first_role(mentions) == "user":
            yield _swap(claims, lore, cell, kind, amount, mentions)


def _swap(claims: Claims, lore: Lore, cell: Cell, kind: Kind, amount: float, mentions: list[Mention]) -> Swap:
    transcript = claims.transcript
    value = claims.claim(kind, cell.text, mentions, listed=True)
    given = [read_number(row[cell.slot]) for row in lore.given(transcript.tool(cell), cell.slot)]
    options = [n for n in given or _nearby(kind, amount) if n and n > 1 and n != amount and _fits(claims, cell, n)]
    spoken = [mention for mention in mentions if transcript.cells[mention.at].spoken]
    if any(slot != cell.slot for _, slot in value.slots) or len({m.at for m in spoken}) < len(spoken):
        value.keep("the same number means something else")
    if not all(_counts_alike(claims, mention, spoken[0], cell) for mention in spoken[1:]):
        value.keep("the same number may mean something else")
    limits = policy_limits(transcript)
    options = [n for n in options if on_same_side(n, amount, limits)]
    if not options:
        value.keep("no other is known to be allowed")

    def draw(rng: Random) -> list[str]:
        return [say_number(rng.choice(options), cell.text)]

    def veto() -> bool:
        figures = [c for c in transcript.cells if not c.spoken and read_number(c.text) is not None]
        tallies = {len(call.results or ()) for turn in transcript.dialogue.turns for call in turn.calls}
        explained = {read_number(figure.text) for figure in figures} | tallies
        stray = any(n not in explained and m.said.lower() != "one" for m, n in claims.stray_numbers)
        told = kind is Kind.COUNT and (amount in tallies or not claims.spare_prose.isdisjoint(cues.COMPANY))
        glued = transcript.search(rf"(?i)(?<![\w.-])(?:x{amount:g}|{amount:g}[a-z]+)\b")  # "x5", "4pcs", "5k"
        told |= any(claims.is_free(*m[:3]) for m in glued) or not claims.spare_prose.isdisjoint(_QUANTITIES)
        listed = len(cell.path) == 1 and any(
            len(c.path) > 1 and isinstance(c.path[1], int) for c in transcript.arguments
        )
        return stray or told or listed or any(_may_depend(claims, figure, cell) for figure in figures)

    return Swap([value], draw, veto)


def policy_limits(transcript: Transcript) -> list[float]:
    """Any number in a system prompt may be a limit, but for dates and the numbers of a list."""
    return [number.amount for number in scan(_NO_LIMIT.sub("", transcript.fixed.text)).numbers]


def on_same_side(new: float, old: float, limits: Iterable[float]) -> bool:
    return all((new > limit, new < limit) == (old > limit, old < limit) for limit in limits)


def _may_depend(claims: Claims, figure: Cell, own: Cell) -> bool:
    """Whether another figure may be a total, a balance or a limit that rests on this one."""
    owners = claims.owners(figure)
    if (figure.slot, figure.text) == (own.slot, own.text) or any(value.kind not in NUMERIC for value in owners):
        return False
    return not figure.words & _INDEPENDENT


def _nearby(kind: Kind, amount: float) -> list[float]:
    if kind is Kind.COUNT:
        return [float(n) for n in range(2, 9 if amount < 10 else min(2 * int(amount), 200))]
    step = 10 if amount % 10 == 0 else 1
    return sorted(
        {round(round(amount * percent / 100 / step) * step + amount % 1, 2) for percent in range(40, 250, 3)}
    )


def _fits(claims: Claims, cell: Cell, amount: float) -> bool:
    schema = claims.transcript.schema(cell)
    bounded = all(
        holds(amount, schema[key]) for key, holds in _BOUNDS.items() if type(schema.get(key)) in (int, float)
    )
    listed = not schema.get("enum") or amount in [read_number(str(option)) for option in schema["enum"]]
    return bounded and listed


def _counts_alike(claims: Claims, mention: Mention, first: Mention, cell: Cell) -> bool:
    """Whether the words around a repeated number show it to be the user's, as in "a table for 4" or "$40"."""
    (before, after), (_, like) = claims.transcript.around(mention), claims.transcript.around(first)
    follows = parts(after[:24])[:1] if after[:1] == " " else ()
    units = {*cues.UNITS, *cell.words, *parts(like[:24])[:1], *_UNITS} - _PLACING
    leads = word_before(before, len(before)) in ("for", "of") and _PLACING.issuperset(follows)
    return before[-1:] in ("$", "€", "£") or leads or not units.isdisjoint(follows)
