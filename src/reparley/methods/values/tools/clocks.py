"""The times of day that calls hold, alone or in a timestamp, with the words that name them."""

import re
from random import Random

from reparley.dialogue.kinds import Kind
from reparley.dialogue.lexicon import word_set
from reparley.dialogue.mentions import scan
from reparley.dialogue.spoken.times import DAY, clock, part_of_day, read_time, say_time
from reparley.dialogue.words import match_case, parts, word_before
from reparley.methods.values import cues
from reparley.methods.values.tools.lore import Lore
from reparley.methods.values.tools.swaps import Claims, Swap
from reparley.methods.values.tools.transcript import Transcript
from reparley.methods.values.value import Mention, Value

_STAMP = re.compile(r"(?:\d{4}-\d\d-\d\d[T ])?(\d\d:\d\d)(?::\d\d\S*|Z|[+-]\d\d:\d\d)?")
_WHOLE_DAY = ("00:00", "23:59")
_SET_HOURS = word_set("open opening opens close closing closes duration in out sunrise sunset dawn dusk")
"""Times that do not follow the user's: opening hours, a hotel's check-in, the sun's."""
_BEFORE_AN_HOUR = word_set("at by after before around about until to for from say")
_EARLIEST = 7 * 60


def times(claims: Claims, lore: Lore) -> Swap | None:
    """Spoken times stay in their part of the day, so "dinner" and "in the morning" stay true."""
    transcript = claims.transcript
    found, stamped, unplaced = _find(transcript)
    if not (old := sorted(found)):
        return None
    values = [claims.claim(Kind.TIME, clock(minutes), found[minutes]) for minutes in old]
    spoken = {minutes for minutes in old if any(transcript.cells[m.at].spoken for m in found[minutes])}
    given = [(minutes, read_time(new)) for minutes, v in zip(old, values, strict=True) for new in lore.given_for(v)]
    wanted = [new[0] - minutes for minutes, new in given if new]

    def draw(rng: Random) -> list[str]:
        by = rng.choice(wanted) if wanted else 15 * rng.choice((-1, 1)) * rng.randint(1, 10)
        anytime = wanted and claims.spare_prose.isdisjoint(cues.PARTS_OF_DAY)
        likely = anytime or all(
            part_of_day(m) == part_of_day(m + by) and min(m, _EARLIEST) <= m + by for m in spoken
        )
        return [clock(minutes + by) for minutes in old] if likely and 0 < old[0] + by <= old[-1] + by < DAY else []

    def veto() -> bool:
        hours = {hour for m in spoken for hour in (m // 60, m // 60 - 12, m // 60 * 100 + m % 60)}
        bare = any(amount in hours and _may_be_hour(*transcript.around(m)) for m, amount in claims.stray_numbers)
        slots = {word for value in values for m in value.mentions for word in transcript.cells[m.at].words}
        tied = slots & _SET_HOURS or claims.spare_prose & _SET_HOURS - {"in", "out", "close"}
        return unplaced or bare or bool(tied or transcript.fixed.times)

    def say(value: Value, new: str, mention: Mention) -> str:
        if mention.at in stamped:
            return new
        said = say_time(read_time(new)[0], mention.said, read_time(value.name)[0])
        return match_case(said, mention.said[0]) if mention.said[0].isupper() else said

    return Swap(values, draw, veto, say)


def _find(transcript: Transcript) -> tuple[dict[int, list[Mention]], set[int], bool]:
    """The mentions by minute; the cells that are timestamps; and whether any words name some other time."""
    found, stamped, running, unplaced = dict[int, list[Mention]](), set[int](), list[int](), False
    for at, cell in enumerate(transcript.cells):
        stamp = None if cell.spoken else _STAMP.fullmatch(cell.text)
        mention = Mention(at, *stamp.span(1), stamp[1]) if stamp else Mention(at, 0, len(cell.text), cell.text)
        if stamp:
            stamped.add(at)
        if not cell.spoken and mention.said not in _WHOLE_DAY and (readings := read_time(mention.said)):
            found.setdefault(readings[0], []).append(mention)
        elif not stamp:
            running.append(at)
    for at in running if found else ():
        text = transcript.cells[at].text
        for start, end, readings in scan(text).times:
            if len(meant := [minutes for minutes in readings if minutes in found]) == 1:
                found[meant[0]].append(Mention(at, start, end, text[start:end]))
            unplaced |= len(meant) != 1
    return found, stamped, unplaced


def _may_be_hour(before: str, after: str) -> bool:
    return word_before(before, len(before)) in _BEFORE_AN_HOUR and cues.MEASURES.isdisjoint(parts(after[:12])[:1])
