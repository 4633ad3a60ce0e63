"""The city, state and postcode of a private address, which are true only together."""

import re
from collections.abc import Collection, Iterator, Sequence
from random import Random

from reparley.dialogue.kinds import Kind
from reparley.dialogue.lexicon import word_set
from reparley.methods.values.tools.swaps import Claims, Swap
from reparley.methods.values.tools.transcript import Cell, Transcript

_POSTCODES = word_set("zip zipcode postcode postal")
Locality = tuple[str, str, str]
Cells = tuple[Cell, Cell, Cell]


def locality(transcript: Transcript, cell: Cell) -> Cells | None:
    """The city, state and postcode of an address, if this cell is its city."""
    if cell.slot.lower() != "city":
        return None
    beside = transcript.beside(cell)
    state = next((c for c in beside if c.slot.lower() in ("state", "province")), None)
    code = next((c for c in beside if c.words & _POSTCODES and not c.numeric), None)
    return (cell, state, code) if state and code else None


def localities(claims: Claims, known: Collection[Locality]) -> Iterator[Swap]:
    """Each becomes that of another address in the corpus, if its street is replaced too."""
    transcript, found = claims.transcript, dict[Locality, list[Cells]]()
    for cell in transcript.cells:
        if cells := locality(transcript, cell):
            found.setdefault((cells[0].text, cells[1].text, cells[2].text), []).append(cells)
    states = [old[1] for old in found]
    spare = sorted({row[1] for row in known} - {*states})
    for old, places in found.items():
        # A state that two addresses share stays. Any other takes its own share of the rest, so none become one.
        open_states = (
            [old[1]] if states.count(old[1]) > 1 else [old[1], *spare[states.index(old[1]) :: len(states)]]
        )
        alike = [row for row in known if row[1] in open_states and _shape(row) == _shape(old) and row[2] != old[2]]
        shared = any(other[0] == old[0] or other[2] == old[2] for other in found if other != old)
        if alike and not shared and not any(map(claims.owners, places[0])):
            yield _swap(claims, old, places, alike)


def _swap(claims: Claims, old: Locality, places: list[Cells], alike: list[Locality]) -> Swap:
    transcript, (city, state, code) = claims.transcript, old
    cities = transcript.find(city)
    states = [  # "MA", "IN" and "OR" are the state only in its own cell and right after the city
        mention
        for mention in transcript.find(state)
        if any(transcript.cells[mention.at] is cells[1] for cells in places)
        or any(named.at == mention.at and 0 < mention.start - named.end < 3 for named in cities)
    ]
    values = [
        claims.claim(Kind.PLACE, city, cities),
        claims.claim(Kind.CODE, state, states, listed="enum" not in transcript.schema(places[0][1])),
        claims.claim(Kind.CODE, code, transcript.search(rf"(?<!\w){re.escape(code)}(?!\w)")),
    ]
    beside = [cell for cells in places for cell in transcript.beside(cells[0])]
    streets = [value for cell in beside for value in claims.owners(cell) if value.kind is Kind.ADDRESS]

    def draw(rng: Random) -> Sequence[str]:
        return rng.choice(alike)

    def veto() -> bool:
        """Where the city is spoken, its state follows as the cell has it: not spelt out, and not left out."""
        followed = {mention.at for mention in states}
        bare = any(m.at not in followed for m in cities if transcript.cells[m.at].spoken)
        apart = any(
            transcript.cells[m.at].spoken and claims.is_free(*m[:3])
            for m in transcript.search(rf"\b{re.escape(state)}\b")
        )
        return not streets or bare or apart or claims.has_traces(city)

    return Swap(values, draw, veto, needs=streets)


def _shape(row: Locality) -> tuple[bool, str]:
    """What the localities of one country share: whether states are abbreviated, and the pattern of postcodes."""
    return row[1].isupper(), re.sub("[A-Za-z]", "A", re.sub(r"\d", "9", row[2]))
