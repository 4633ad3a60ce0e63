"""Street addresses and phone numbers, and the businesses that a tool's answer gives them for."""

import re
from collections.abc import Callable, Iterator

from reparley.dialogue.kinds import STREET_WORDS, Kind, kind_of
from reparley.dialogue.lexicon import word_set
from reparley.dialogue.words import fold, match_case, parts
from reparley.methods.values import cues
from reparley.methods.values.generators import generate, is_latin, phone_digits, street
from reparley.methods.values.tools.swaps import Claims, Swap, tie
from reparley.methods.values.tools.transcript import Cell
from reparley.methods.values.value import Mention, Value

_SUFFIXES = "|".join(
    sorted(STREET_WORDS - {"real"} | word_set("court ct terrace place pl dr ln circle parkway parade"))
)
_STREET = re.compile(rf"\d+[a-z]?(?:-\d+)?(?: [\w.'’]+){{1,4}}?(?= (?:{_SUFFIXES})\b)", re.IGNORECASE)
_SUFFIX = re.compile(rf" (?:{_SUFFIXES})\b", re.IGNORECASE)
_PHONE = re.compile(r"\+?[\d(][\d ().-]{5,}\d")
_ADDRESS_SLOTS = word_set("address address1 street line1")
_PLACE_SLOTS = word_set("location destination departure origin pickup dropoff")
_PHONE_SLOTS = word_set("phone telephone tel mobile cell fax")
_PERSONAL = word_set("user customer email shipping billing order account recipient patient guest contact")
_LOCAL = 7
"""The digits of a phone number that are said however it is dialled."""


def addresses(claims: Claims) -> Iterator[Swap]:
    """A private address or number is replaced. A business's is replaced only together with its name."""
    transcript, swaps = claims.transcript, dict[str, Swap]()
    located = [(cell, make, _businesses(claims, cell)) for cell in transcript.cells if (make := _maker(cell))]
    for name in sorted((name for _, _, names in located for name in names), key=lambda name: -len(name.text)):
        if fold(name.text) not in swaps:
            swaps[fold(name.text)] = _business(claims, name)
    for cell, make, names in located:
        key = _digits(cell.text)[-_LOCAL:] if make is _phone else f"@{fold(cell.text)}"
        if make is _whole_address and not names:
            continue
        swap = swaps[key] = swaps.get(key) or make(claims, cell)
        for name in names:
            tie(swap, swaps[fold(name.text)])
        personal = any(other.words & _PERSONAL for other in transcript.call_of(cell))
        first = transcript.first_role(swap.values[0].mentions)
        if not (first == "user" or (first == "result" and (names or personal))):
            swap.values[0].keep("it may be a real place's")
    yield from swaps.values()


def _maker(cell: Cell) -> Callable[[Claims, Cell], Swap] | None:
    words = cell.words
    if words & _PHONE_SLOTS:
        return _phone if _PHONE.fullmatch(cell.text) and len(_digits(cell.text)) >= _LOCAL else None
    if words & (_ADDRESS_SLOTS | _PLACE_SLOTS) and _STREET.match(cell.text):
        return _street
    return _whole_address if words & _ADDRESS_SLOTS and " " in cell.text else None


def _businesses(claims: Claims, cell: Cell) -> list[Cell]:
    """The names of what an address belongs to: in its own object, the object around that, or the call."""
    call, around = claims.transcript.call_of(cell), (cell.path[:-1], cell.path[:-2])
    arguments = [other for other in call if other.role == "argument"]
    if any(other.text == cell.text for other in arguments):  # the user's own, as a calendar entry's is
        return []
    for cells in ([other for other in call if other.role == "result" and other.path[:-1] in around], arguments):
        names = [c for c in cells if kind_of(c.slot, [c.text]) is Kind.NAME and not (c.numeric or _maker(c))]
        if names := [c for c in names if not c.words <= _PLACE_SLOTS]:
            return [name for name in names if not claims.owners(name)]
    return []


def _business(claims: Claims, cell: Cell) -> Swap:
    transcript, name = claims.transcript, re.sub("(?i)^the ", "", cell.text)
    value = claims.claim(Kind.NAME, name, transcript.find(name))
    after = {word for mention in value.mentions for word in parts(transcript.around(mention)[1][:16])[:1]}
    value.shuns = after & {*cues.HEADS, "guest"}
    for holder in (transcript.cells[mention.at] for mention in value.mentions):
        whole = fold(holder.text) in (fold(name), fold(f"the {name}"))
        if holder.slot and not (whole and kind_of(holder.slot, [holder.text]) is Kind.NAME):
            value.keep("it is also another value, or a part of one")
    if not is_latin(name):
        value.keep("made-up names are in another script")
    if transcript.first_role(value.mentions) not in ("user", "result"):
        value.keep("the assistant knows of it")

    def veto() -> bool:
        if all(transcript.cells[mention.at].role == "result" for mention in value.mentions):
            own = [word for word in parts(name) if word not in claims.cell_words]  # "Thai" is said of the cuisine
            return bool(own) and claims.has_traces(" ".join(own), in_prose=True)
        everyday = all(word in cues.COMMON or word in cues.AMBIGUOUS for word in parts(name))
        pronouns = not claims.spare_prose.isdisjoint(("he", "she", "him", "his", "her"))
        return everyday or pronouns or claims.has_traces(name, in_prose=True)

    return Swap([value], lambda rng: [generate(Kind.NAME, name, rng, cell.slot)], veto, _in_its_case)


def _in_its_case(value: Value, new: str, mention: Mention) -> str:
    if mention.said == value.name and not mention.said.islower():
        return new
    return match_case(new.title() if new.islower() and not mention.said.islower() else new, mention.said)


def _street(claims: Claims, cell: Cell) -> Swap:
    """The number and the street's own name. What follows them stays, so "Ave" and "Avenue" need no reconciling."""
    transcript = claims.transcript
    old = next(_STREET.finditer(cell.text))[0]
    mentions = [mention for mention in transcript.find(old) if _SUFFIX.match(transcript.around(mention)[1])]
    value = claims.claim(Kind.ADDRESS, old, mentions)
    return Swap([value], lambda rng: [street(rng)], lambda: _is_spoken_in_part(claims, old), _in_its_case)


def _whole_address(claims: Claims, cell: Cell) -> Swap:
    value = claims.claim(Kind.ADDRESS, cell.text, claims.transcript.find(cell.text))

    def veto() -> bool:
        return claims.has_traces(cell.text, in_prose=True)

    return Swap([value], lambda rng: [generate(Kind.ADDRESS, "1 Street", rng, cell.slot)], veto, _in_its_case)


def _is_spoken_in_part(claims: Claims, address: str) -> bool:
    """Its number is said alone, or its street is: "on Maple", "Maple Ave"."""
    number, *words = parts(address)
    if len(number) > 1 and number in claims.spare_prose:
        return True
    for word in claims.spare_prose.intersection(words):
        for mention in claims.transcript.find(word):
            before, after = claims.transcript.around(mention)
            on_it = before.endswith((" on ", " at ", " off ")) or _SUFFIX.match(after)
            if on_it and claims.transcript.cells[mention.at].spoken and claims.is_free(*mention[:3]):
                return True
    return False


def _phone(claims: Claims, cell: Cell) -> Swap:
    old = _digits(cell.text)
    mentions = claims.transcript.search(r"[ ().-]{0,2}".join(old[-_LOCAL:]) + r"(?!\d)")
    value = claims.claim(Kind.CODE, old[-_LOCAL:], mentions)

    def say(value: Value, new: str, mention: Mention) -> str:
        digits = iter(new)
        return re.sub(r"\d", lambda _: next(digits), mention.said)

    def veto() -> bool:
        runs = (word for word in claims.spare_prose if len(word) > 3 and word.isdecimal())
        return value.name in claims.transcript.fixed.folded or any(
            run[-6:-1] in value.name or run[:4] in value.name for run in runs
        )

    return Swap([value], lambda rng: [phone_digits(old, rng)[-_LOCAL:]], veto, say)


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text)
