"""Ids and references. Their digits are what is replaced, so `credit_card_4321` and "ending in 4321" stay one."""

import re
from collections.abc import Collection, Iterator
from random import Random

from reparley.dialogue.kinds import Kind
from reparley.dialogue.lexicon import word_set
from reparley.methods.values.generators import other_digits
from reparley.methods.values.tools.swaps import Claims, Swap
from reparley.methods.values.tools.transcript import Cell
from reparley.methods.values.value import Mention, Value

_IDS = word_set("id ids ref reference confirmation tracking last4 serial sku pnr invoice")
_NUMBERED = word_set(
    "order orders ticket account booking reservation policy case claim member customer transaction"
)
_CATALOGUE = word_set("product item sku variant model flight train store hotel restaurant movie plan category")
"""Ids of things that exist apart from the conversation, and so are facts about them."""
_CODE = re.compile(r"[\w#./-]+")
_DIGITS = re.compile(r"\d{3,}")


def codes(claims: Claims, entities: Collection[Value]) -> Iterator[Swap]:
    """A swap for each run of digits in an id. A catalogue's id changes only with the name of its entity."""
    transcript, runs = claims.transcript, dict[str, list[Cell]]()
    for cell in transcript.cells:
        for digits in _DIGITS.findall(cell.text) if is_id(cell) else ():
            runs.setdefault(digits, []).append(cell)
    for digits, cells in runs.items():
        renamed = [
            value
            for cell in cells
            for other in transcript.call_of(cell)
            if other.holder == cell.holder or other.role == "argument"
            for value in claims.owners(other)
            if value in entities
        ]
        if renamed or not any(cell.words & _CATALOGUE for cell in cells):
            yield _swap(claims, digits, renamed if any(cell.words & _CATALOGUE for cell in cells) else [])


def is_id(cell: Cell) -> bool:
    words = cell.words
    numbered = words & _NUMBERED and (len(words) == 1 or words & {"number", "no", "num", "code"})
    return (
        bool(words & _IDS or numbered)
        and _CODE.fullmatch(cell.text) is not None
        and not (cell.numeric and "." in cell.text)
    )


def _swap(claims: Claims, digits: str, needs: list[Value]) -> Swap:
    transcript = claims.transcript
    mentions = transcript.search(rf"(?<!\d){digits}(?!\d)")
    value = claims.claim(Kind.CODE, digits, mentions)
    if transcript.first_role(mentions) not in ("user", "result", "key"):
        value.keep("the assistant knows it by heart")
    if digits in transcript.fixed.folded:
        value.keep("the system prompt has it")
    if any(_means_something_else(claims, mention) for mention in value.mentions):
        value.keep("the same number means something else")

    def draw(rng: Random) -> list[str]:
        return [other_digits(digits, rng)]

    def veto() -> bool:
        """ "It starts with 0012" is true of the old id alone."""
        runs = (run for word in claims.spare_prose for run in _DIGITS.findall(word))
        return any(digits.startswith(run) or digits.endswith(run) for run in runs)

    return Swap([value], draw, veto, needs=needs)


def _means_something_else(claims: Claims, mention: Mention) -> bool:
    """An amount, a year, or a number in a cell that is no id."""
    cell, (before, after) = claims.transcript.cells[mention.at], claims.transcript.around(mention)
    if not cell.spoken and cell.role != "key" and " " not in cell.text:
        return not is_id(cell) and not {"@", "/"} & {*cell.text}
    year = len(mention.said) == 4 and mention.said[:2] in ("19", "20") and before.endswith((", ", "in ", "of "))
    ending = before.endswith("ending in ")
    return bool(re.search(r"[$€£]$|\d[.,]$", before[-2:]) or re.match(r"[.,]\d|-\d\d-| ?%| dollars", after)) or (
        year and not ending
    )
