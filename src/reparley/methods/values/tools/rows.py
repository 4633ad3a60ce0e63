"""The user's own values (`--values`), which come before all others. A row is taken whole, or not at all."""

import re
from collections import Counter
from collections.abc import Iterator
from random import Random

from reparley.dialogue.kinds import Kind, slot_words
from reparley.dialogue.lexicon import word_set
from reparley.dialogue.model import Row
from reparley.dialogue.spoken.numbers import read_number
from reparley.dialogue.tools import SPOKEN
from reparley.methods.values.tools.amounts import on_same_side, policy_limits
from reparley.methods.values.tools.codes import is_id
from reparley.methods.values.tools.facts import facts, identifies
from reparley.methods.values.tools.lore import Link, Lore, is_short_text
from reparley.methods.values.tools.named import claim_link, say_link, spoken_link
from reparley.methods.values.tools.people import names_a_person
from reparley.methods.values.tools.swaps import Claims, Swap
from reparley.methods.values.tools.transcript import Cell
from reparley.methods.values.value import Value

_JUDGING = word_set("cheap expensive pricey affordable bargain difference discount save saving off tax")
_TOTALS = word_set("total subtotal amount refund")
_PAIR_OF = re.compile(r"\bpairs? of \Z", re.IGNORECASE)


def given_rows(claims: Claims, lore: Lore) -> Iterator[Swap]:
    """A swap for each value in the first column of some rows. People, figures and moments look for their own."""
    transcript = claims.transcript
    for cell in sorted((c for c in transcript.cells if c.slot), key=lambda c: (c.role != "argument", -len(c.text))):
        rows = [row for row in lore.given(transcript.tool(cell), cell.slot) if next(iter(row)) == cell.slot]
        if not rows or claims.owners(cell) or not (is_short_text(cell) or is_id(cell)):
            continue
        if names_a_person(transcript, cell):
            continue
        if allowed := transcript.schema(cell).get("enum"):
            rows = [row for row in rows if row[cell.slot] in allowed]
        links = [Link(row[SPOKEN], row[cell.slot]) for row in rows if SPOKEN in row]
        links += (*lore.names.get(cell.slot, ()), *lore.periods.get(cell.slot, ()))
        if (link := spoken_link(claims, cell, links)) and link.spoken != link.value:
            rows = [row for row in rows if SPOKEN in row]  # a code that nobody knows how to say replaces no name
        if rows and (link or _is_open(claims, cell)):
            yield _swap(claims, cell, link or Link(cell.text, cell.text), rows)


def _is_open(claims: Claims, cell: Cell) -> bool:
    """Whether any value could stand here: the user chose it, or a tool found it by an id and not by a search."""
    transcript = claims.transcript
    keys = [other for other in transcript.call_of(cell) if other.role == "argument"]
    looked_up = cell.role == "result" and bool(keys) and all(is_id(key) or "@" in key.text for key in keys)
    return transcript.first_role(transcript.find(cell.text)) in ("user", "result" if looked_up else "user")


def _swap(claims: Claims, cell: Cell, link: Link, rows: list[Row]) -> Swap:
    values = claim_link(claims, link)
    name, code = values[:2]
    shapes = Counter(tuple(key for key in row if key not in (cell.slot, SPOKEN)) for row in rows)
    cells = {column: found for column in shapes.most_common(1)[0][0] if (found := _cell_of(claims, code, column))}
    values += [_claim_cell(claims, found, name) for found in cells.values()]
    totals = _totals(claims, cells, name)
    values += [total for total, _, _ in totals]
    told = [fact for fact in facts(claims, code) if identifies(fact) and fact.slot not in cells]
    told = [fact for fact in told if not _is_anothers_address(fact, cell)]
    old = {column: n for column, found in cells.items() if (n := read_number(found.text)) is not None}
    limits = {column: _limits(claims, cells[column], amount) for column, amount in old.items()}

    def draw(rng: Random) -> list[str]:
        row = rng.choice(rows)
        new = {c: n for c in old if (n := read_number(row.get(c, "").lstrip("$€£"))) is not None and n > 1}
        scaled = [(c, 1) for c in old] + [(c, times) for _, c, times in totals]
        if row[cell.slot] == link.value or not (cells.keys() <= row.keys() and new.keys() == old.keys()):
            return []
        if not all(on_same_side(new[c] * times, old[c] * times, limits[c]) for c, times in scaled):
            return []
        others = [*(str(new.get(c, row[c])) for c in cells), *(f"{new[c] * times:.2f}" for _, c, times in totals)]
        return [row.get(SPOKEN) or row[cell.slot], row[cell.slot], row[cell.slot], *others]

    def veto() -> bool:
        judged = bool(old) and not claims.spare_prose.isdisjoint(_JUDGING)
        unmade = any(not claims.owners(fact) for fact in told)
        paired = any(_PAIR_OF.search(claims.transcript.around(mention)[0]) for mention in name.mentions)
        return judged or unmade or paired or claims.has_traces(link.spoken) or claims.is_abbreviated(link.spoken)

    return Swap(values, draw, veto, say_link)


def _is_anothers_address(fact: Cell, cell: Cell) -> bool:
    """The address that an order goes to says nothing of its items. One inside an item's object is the item's."""
    own = cell.path[:-1]
    is_outside = fact.holder[:-1] == cell.holder[:-1] and fact.path[: len(own)] != own
    return is_outside and any("address" in slot_words(step) for step in fact.path[:-1] if isinstance(step, str))


def _limits(claims: Claims, cell: Cell, amount: float) -> list[float]:
    """What a figure may be compared with: a policy, a budget, and halfway to each other figure of its column."""
    transcript = claims.transcript
    peers = {read_number(other.text) for other in transcript.cells if other.slot == cell.slot}
    sums = [
        m.said for m in transcript.search(r"(?<=[$€£])\d[\d,]*(?:\.\d+)?") if transcript.cells[m.at].role == "user"
    ]
    budgets = [n for n in map(read_number, sums) if n is not None and n != amount]
    return [
        *policy_limits(transcript),
        *budgets,
        *((amount + n) / 2 for n in peers if n is not None and n != amount),
    ]


def _cell_of(claims: Claims, code: Value, column: str) -> Cell | None:
    """The cell that holds a column for a value: in one of its objects, or else the only one in its calls."""
    transcript = claims.transcript
    own = [transcript.cells[mention.at] for mention in code.mentions]
    for near in (transcript.beside, transcript.call_of):
        found = {other.text: other for cell in own for other in near(cell) if other.slot == column}
        if len(found) == 1:
            return found.popitem()[1]
    return None


def _claim_cell(claims: Claims, cell: Cell, name: Value) -> Value:
    is_figure = read_number(cell.text) is not None
    value = claims.claim(Kind.NUMBER if is_figure else Kind.CATEGORY, cell.text, claims.transcript.find(cell.text))
    elsewhere = {slot for _, slot in value.slots if slot != cell.slot and not _TOTALS & {*slot.lower().split("_")}}
    if is_figure and (read_number(cell.text) in (0, 1) or any("price" not in slot for slot in elsewhere)):
        name.keep("a figure of its row cannot be told from another")
    return value


def _totals(claims: Claims, cells: dict[str, Cell], name: Value) -> list[tuple[Value, str, int]]:
    """The totals that are multiples of a price in the row. Any other total keeps the row as it is."""
    found = []
    for column, cell in cells.items():
        price = read_number(cell.text) if cell.words & {"price", "cost"} else None
        for other in claims.transcript.cells if price else ():
            if price and other.words & _TOTALS and not claims.owners(other) and (total := read_number(other.text)):
                if abs(total / price - round(total / price)) > 1e-6:
                    name.keep("a total rests on its price")
                found.append((_claim_cell(claims, other, name), column, round(total / price)))
    return found
