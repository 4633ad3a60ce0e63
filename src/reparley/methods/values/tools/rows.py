"""The user's own values (`--values`), which come before all others. A row is taken whole, or not at all."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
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
_TALLIES = word_set("count results hits matches found pages stock quantity reviews")
_PRICES = word_set("price cost")
_MONEY = _PRICES | _TOTALS | word_set("tax vat fee shipping charge charged paid balance")
_FIGURE = r"\d+(?:,\d{3})*(?:\.\d+)?"
_SUM = re.compile(
    rf"(?:(?<=[$€£])|(?<=(?:USD|EUR|GBP) )){_FIGURE}"
    rf"|(?<![\d.,]){_FIGURE}(?:(?= ?(?:€|dollars|euros|pounds|USD|EUR|GBP))|(?<=\.00)(?!\d))"
)
_CELL_SUM = re.compile(rf"-?[$€£]?({_FIGURE})(?: ?(?:€|[A-Z]{{3}}))?")
_PAIR_OF = re.compile(r"\bpairs? of \Z", re.IGNORECASE)


def given_rows(claims: Claims, lore: Lore) -> Iterator[Swap]:
    """A swap for each value that some rows are for. People, figures and moments look for their own."""
    transcript = claims.transcript
    for cell in sorted((c for c in transcript.cells if c.slot), key=lambda c: (c.role != "argument", -len(c.text))):
        column, rows = lore.rows_for(transcript.tool(cell), cell)
        if not rows or claims.owners(cell) or not (is_short_text(cell) or is_id(cell)):
            continue
        if names_a_person(transcript, cell):
            continue
        if allowed := transcript.schema(cell).get("enum"):
            rows = [row for row in rows if row[column] in allowed]
        links = [Link(row[SPOKEN], row[column]) for row in rows if SPOKEN in row]
        links += (*lore.names.get(cell.slot, ()), *lore.periods.get(cell.slot, ()))
        if (link := spoken_link(claims, cell, links)) and link.spoken != link.value:
            rows = [row for row in rows if SPOKEN in row]  # a code that nobody knows how to say replaces no name
        if rows and (link or _is_open(claims, cell)):
            yield _swap(claims, lore, cell, link or Link(cell.text, cell.text), column, rows)


def _is_open(claims: Claims, cell: Cell) -> bool:
    """Whether any value could stand here: the user chose it, or a tool found it by an id and not by a search."""
    transcript = claims.transcript
    keys = [other for other in transcript.call_of(cell) if other.role == "argument"]
    looked_up = cell.role == "result" and bool(keys) and all(is_id(key) or "@" in key.text for key in keys)
    return transcript.first_role(transcript.find(cell.text)) in ("user", "result" if looked_up else "user")


def _swap(claims: Claims, lore: Lore, cell: Cell, link: Link, lead: str, rows: list[Row]) -> Swap:
    values = claim_link(claims, link)
    name, code = values[:2]
    ((columns, _),) = Counter(tuple(key for key in row if key not in (lead, SPOKEN)) for row in rows).most_common(1)
    cells = {column: found for column in columns if (found := _cell_of(claims, code, column))}
    values += [_claim_cell(claims, found, name, code) for found in cells.values()]
    old = {column: n for column, found in cells.items() if (n := read_number(found.text)) is not None}
    priced = [column for column in columns if _PRICES.intersection(slot_words(column))]
    prices = {column: old[column] if column in old else lore.figure(link.value, column) for column in priced}
    totals = _totals(claims, prices, name, code)
    values += [total for total, _, _ in totals]
    old |= {column: price for _, column, _ in totals if (price := prices[column])}
    told = [fact for fact in facts(claims, code) if identifies(fact) and fact.slot not in cells]
    told = [fact for fact in told if not _is_anothers_address(fact, cell)]
    limits = {column: _limits(claims, column, amount) for column, amount in old.items()}

    def draw(rng: Random) -> list[str]:
        row = rng.choice(rows)
        new = {c: n for c in old if (n := read_number(row.get(c, "").lstrip("$€£"))) is not None and n > 1}
        scaled = [(c, 1) for c in old] + [(c, times) for _, c, times in totals]
        if row[lead] == link.value or not (cells.keys() <= row.keys() and new.keys() == old.keys()):
            return []
        if not all(on_same_side(new[c] * times, old[c] * times, limits[c]) for c, times in scaled):
            return []
        others = [*(str(new.get(c, row[c])) for c in cells), *(f"{new[c] * times:.2f}" for _, c, times in totals)]
        return [row.get(SPOKEN) or row[lead], row[lead], row[lead], *others]

    def veto() -> bool:
        judged = bool(old) and not claims.spare_prose.isdisjoint(_JUDGING)
        unmade = any(not claims.owners(fact) for fact in told) or bool(priced and _has_worked_out_a_sum(claims))
        unmade |= not old.keys().isdisjoint(priced) and _leaves_a_sum(claims, code, columns, values)
        paired = any(_PAIR_OF.search(claims.transcript.around(mention)[0]) for mention in name.mentions)
        return judged or unmade or paired or claims.has_traces(link.spoken) or claims.is_abbreviated(link.spoken)

    return Swap(values, draw, veto, say_link)


def _has_worked_out_a_sum(claims: Claims) -> bool:
    """Whether the assistant names a sum that no tool, user or policy gave, such as what two would cost."""
    transcript = claims.transcript
    known = {*(read_number(cell.text) for cell in transcript.cells), *policy_limits(transcript)}
    return not known.union(_sums(claims, "user")).issuperset(_sums(claims, "assistant"))


def _leaves_a_sum(claims: Claims, code: Value, columns: tuple[str, ...], values: list[Value]) -> bool:
    """Whether a product's calls have money that may rest on its price and does not follow it: a tax, a balance."""
    transcript = claims.transcript
    own = (cell for mention in code.mentions if not (cell := transcript.cells[mention.at]).spoken)
    return any(
        (found := _CELL_SUM.fullmatch(cell.text)) and read_number(found[1]) not in (0, 1)
        for cell in {cell for one in own for cell in transcript.call_of(one)}
        if cell.words & _MONEY and not cell.words & _TALLIES and cell.slot not in columns
        if not any(owner in values for owner in claims.owners(cell))
    )


def _sums(claims: Claims, role: str) -> list[float]:
    said = (m.said for m in claims.transcript.search(_SUM) if claims.transcript.cells[m.at].role == role)
    return [amount for amount in map(read_number, said) if amount is not None]


def _is_anothers_address(fact: Cell, cell: Cell) -> bool:
    """The address that an order goes to says nothing of its items. One inside an item's object is the item's."""
    own = cell.path[:-1]
    is_outside = fact.holder[:-1] == cell.holder[:-1] and fact.path[: len(own)] != own
    return is_outside and any("address" in slot_words(step) for step in fact.path[:-1] if isinstance(step, str))


def _limits(claims: Claims, column: str, amount: float) -> list[float]:
    """What a figure may be compared with: a policy, a budget, and halfway to each other figure of its column."""
    transcript = claims.transcript
    peers = {read_number(other.text) for other in transcript.cells if other.slot == column}
    budgets = [n for n in _sums(claims, "user") if n != amount]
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


def _rivals(code: Value, cells: Iterable[Cell]) -> list[Cell]:
    """The cells that name something else under a key that names this value."""
    slots = {slot for _, slot in code.slots}
    return [cell for cell in cells if cell.slot in slots and cell.text != code.name]


def _is_anothers(claims: Claims, code: Value, cell: Cell) -> bool:
    """Whether a cell's object, or else its call, is about something else alone."""
    for near in (claims.transcript.beside(cell), claims.transcript.call_of(cell)):
        if (own := any(other.text == code.name for other in near)) or _rivals(code, near):
            return not own
    return False


def _claim_cell(claims: Claims, cell: Cell, name: Value, code: Value) -> Value:
    for owner in claims.owners(cell) if cell.numeric else ():
        owner.keep("it is in two rows")
        name.keep("a figure of its row is another's too")
    is_figure = read_number(cell.text) is not None
    value = claims.claim(Kind.NUMBER if is_figure else Kind.CATEGORY, cell.text, claims.transcript.find(cell.text))
    elsewhere = {slot for _, slot in value.slots if slot != cell.slot and not _TOTALS & {*slot.lower().split("_")}}
    if is_figure and (read_number(cell.text) in (0, 1) or any("price" not in slot for slot in elsewhere)):
        name.keep("a figure of its row cannot be told from another")
    held = (claims.transcript.cells[mention.at] for mention in value.mentions)
    if any(other.slot == cell.slot and _is_anothers(claims, code, other) for other in held):
        name.keep("a cell of its row is another's too")
    return value


def _totals(
    claims: Claims, prices: dict[str, float | None], name: Value, code: Value
) -> list[tuple[Value, str, int]]:
    """The totals that are multiples of the old row's price. Any other total keeps the row as it is."""
    transcript, found = claims.transcript, []
    for cell in transcript.cells if prices else ():
        total = read_number(cell.text) if cell.words & _TOTALS and not cell.words & _TALLIES else None
        if not total or total == 1:
            continue
        if owners := claims.owners(cell):
            if any(owner.kept for owner in owners):
                name.keep("a total rests on its price")
            continue
        value = _claim_cell(claims, cell, name, code)
        column, times = _multiple(prices, total) or (next(iter(prices)), 0)
        if not times or (times > 1 and _may_be_a_sum(claims, code, cell)):
            value.keep("it rests on several prices")
        sums = {mention[:2] for mention in transcript.search(_SUM)}
        if any(transcript.cells[m.at].spoken and m.said.isalnum() and m[:2] not in sums for m in value.mentions):
            value.keep("it is said as a count")
        found.append((value, column, times))
    return found


def _multiple(prices: dict[str, float | None], total: float) -> tuple[str, int] | None:
    counts = ((column, total / price) for column, price in prices.items() if price)
    return next(((column, round(n)) for column, n in counts if abs(n - round(n)) < 1e-6), None)


def _may_be_a_sum(claims: Claims, code: Value, total: Cell) -> bool:
    """Whether other things are in a total's call or are asked for: 60 may be 20 and 40, and not three times 20."""
    return bool(_rivals(code, [*claims.transcript.call_of(total), *claims.transcript.arguments]))
