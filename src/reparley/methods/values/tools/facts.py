"""What a transcript says of a value, and so would wrongly say of another that took its place."""

from reparley.dialogue.kinds import PROPER, Kind, kind_of
from reparley.dialogue.lexicon import word_set
from reparley.dialogue.words import fold
from reparley.methods.values.tools.swaps import Claims
from reparley.methods.values.tools.transcript import Cell
from reparley.methods.values.value import Value

REGIONS = word_set("""
    state province region country county zip zipcode postcode postal lat latitude lon lng longitude coordinates
    timezone tz neighborhood district currency exchange
""")
_DESCRIPTIVE = word_set("""
    description summary category type kind brand manufacturer maker genre material features specs model url
""")
_RECEIPTS = word_set("status success ok id ref reference confirmation")
_DONE = word_set("ok success successful done booked confirmed created added sent scheduled completed")


def facts(claims: Claims, value: Value) -> list[Cell]:
    """The results of the calls that hold a value, less receipts and the echoes of arguments.

    That nothing was found is a fact too, and is given as a cell with no text.
    """
    transcript, found = claims.transcript, list[Cell]()
    holders = (transcript.cells[mention.at] for mention in value.mentions)
    for at, n in dict.fromkeys((cell.turn, cell.call) for cell in holders if not cell.spoken):
        cells, results = transcript.calls[at, n], transcript.dialogue.turns[at].calls[n].results
        echoes = {fold(cell.text) for cell in cells if cell.role == "argument"} | {fold(value.name)}
        answer = [cell for cell in cells if cell.role == "result"]
        found += (cell for cell in answer if fold(cell.text) not in echoes and not _is_receipt(cell))
        if results is not None and not any(map(_is_receipt, answer)) and not _is_complete(answer, cells):
            found.append(Cell("", "result", at, n))
    return found


def _is_receipt(cell: Cell) -> bool:
    return cell.text.lower() in _DONE or bool(cell.words & _RECEIPTS and any(map(str.isdigit, cell.text)))


def _is_complete(answer: list[Cell], cells: list[Cell]) -> bool:
    """Whether an answer has more than the arguments. One that has not says its piece with a flag, or is empty."""
    return len(answer) > len(cells) - len(answer)


def identifies(cell: Cell) -> bool:
    """Whether a fact points to one real thing or says what it is, as a figure or a condition does not."""
    if cell.numeric or not cell.text:
        return bool(cell.words & REGIONS)
    return bool(cell.words & (REGIONS | _DESCRIPTIVE)) or kind_of(cell.slot, [cell.text]) in PROPER - {Kind.CODE}
