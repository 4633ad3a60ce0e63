"""People: a name, with the email address and the ids that are made from it."""

import re
import unicodedata
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from reparley.dialogue.kinds import Kind
from reparley.dialogue.lexicon import word_set
from reparley.dialogue.words import match_case, parts
from reparley.methods.values import cues
from reparley.methods.values.generators import gender_of, person_name
from reparley.methods.values.tools.emails import Emails
from reparley.methods.values.tools.lore import Lore
from reparley.methods.values.tools.swaps import Claims, Swap
from reparley.methods.values.tools.transcript import Cell, Transcript
from reparley.methods.values.value import Mention, Value

_FULL_NAME = re.compile(r"([^\W\d_]{2,})(?: (?:[A-Z]\.? )?([^\W\d_]{2,}))?")
_PRIVATE = word_set("""
    recipient receiver contact customer user username login guest patient passenger client attendee attendees
    employee payee sender holder owner assignee member full
""")
"""Slots that hold a private person. A director or a singer is a fact about something else."""
_FIRST, _FAMILY = word_set("firstname givenname"), word_set("lastname familyname surname")
_COMPANIES = word_set("inc corp ltd llc co gmbh")
_INTRODUCED = re.compile(r"(?:\b(?:Mrs?|Ms|Mx|Miss|Dr)\.?|(?i:name(?: is|'s|:))) $")
_TOKEN_START, _TOKEN_END = re.compile(r"[\w.+@-]*$"), re.compile(r"(?:[\w+@-]|\.(?=\w))*")


class _Person(NamedTuple):
    names: tuple[str, ...]
    """The first name, and the family name if there is one."""
    cell: Cell | None = None


def people(claims: Claims, lore: Lore) -> list[Swap]:
    """A swap for each person, and those of their email addresses."""
    emails, found = Emails(claims), dict[str, _Person]()
    for person in sorted((*_in_calls(claims), *_in_emails(claims.transcript, emails)), key=lambda p: -len(p.names)):
        first, key = _plain(person.names[0]), _plain(" ".join(person.names))
        is_known = (len(person.names) == 1 or not person.cell) and any(other.startswith(first) for other in found)
        if not is_known:
            found.setdefault(key, person)
    swaps = [_swap(claims, lore, person) for person in found.values()]
    return [*swaps, *emails.swaps(swaps)]


def is_personal(cell: Cell) -> bool:
    """Whether a cell's slot is one for a person's name."""
    words = cell.words
    return bool(("name" in words or len(words) == 1) and words & _PRIVATE) or _key(cell) in _FIRST | _FAMILY


def names_a_person(transcript: Transcript, cell: Cell) -> bool:
    """Whether a cell holds a person's name, by its slot or, under a plain `name`, by what is around it."""
    match = _FULL_NAME.fullmatch(cell.text)
    return is_personal(cell) or bool(match and _is_person(transcript, cell, [*filter(None, match.groups())]))


def _key(cell: Cell) -> str:
    return "".join(parts(cell.slot))


def _plain(name: str) -> str:
    """As an id would have it: `jose` for "José"."""
    return "".join(c for c in unicodedata.normalize("NFKD", name.lower()) if not unicodedata.combining(c))


def _in_calls(claims: Claims) -> Iterator[_Person]:
    transcript = claims.transcript
    for cell in transcript.cells:
        if cell.slot and not claims.owners(cell) and (match := _FULL_NAME.fullmatch(cell.text)):
            names = [name for name in match.groups() if name]
            if _key(cell) in _FIRST:
                names[1:] = [c.text for c in transcript.beside(cell) if _key(c) in _FAMILY and c.text.isalpha()][:1]
            elif _key(cell) in _FAMILY or not _is_person(transcript, cell, names):
                continue
            yield _Person(tuple(map(str.title, names)), cell)


def _is_person(transcript: Transcript, cell: Cell, names: list[str]) -> bool:
    """A slot called `name` may as well hold a shop's or a product's, so it needs more evidence than `customer`."""
    is_known = gender_of(_plain(names[0])) is not None
    if not _COMPANIES.isdisjoint(parts(cell.text)):
        return False
    if is_personal(cell):
        return is_known or (
            cell.text.istitle() and "name" in cell.words and cues.COMMON.isdisjoint(parts(cell.text))
        )
    if _key(cell) != "name":
        return False
    mailboxes = [other.text.partition("@")[0].lower() for other in transcript.cells if "@" in other.text]
    if len(names) > 1 and any(all(_plain(name) in box for name in names) for box in mailboxes):
        return True
    twins = [other for other in transcript.cells if other.slot and other.text == cell.text]
    around = {word for twin in twins for other in transcript.beside(twin) for word in other.words}
    tool = set(parts(transcript.tool(cell)))
    books = cell.role == "argument" and "address" not in around and not tool.isdisjoint(("book", "reserve"))
    return is_known and (books or "email" in around or not _PRIVATE.isdisjoint(around | tool))


def _in_emails(transcript: Transcript, emails: Emails) -> Iterator[_Person]:
    for box, _ in emails.mailboxes:
        first, *rest = [word.title() for word in re.findall("[a-z]+", box)] or [""]
        names = (first, *(name for name in rest[:1] if len(name) > 1))
        if gender_of(first) is not None or (rest and transcript.search(rf"(?:,|\bHi|\bHello|\bDear) {first}\b")):
            yield _Person(names)


def _swap(claims: Claims, lore: Lore, person: _Person) -> Swap:
    transcript, (names, cell) = claims.transcript, person
    values = [claims.claim(Kind.PERSON, name, _mentions(transcript, person, name)) for name in names]
    mentions = [mention for value in values for mention in value.mentions]
    initials = any(_stands_by_an_initial(transcript, person, mention) for mention in mentions)
    gender = gender_of(_plain(names[0])) or ""
    given = [row[cell.slot].split() for row in lore.given(transcript.tool(cell), cell.slot)] if cell else []

    def draw(rng: Random) -> list[str]:
        kinds = zip((gender, "family"), names, strict=False)
        new = [person_name(kind, rng, name[0] if initials else "") for kind, name in kinds]
        own = rng.choice(given) if given else []
        new = [*own[:1], *own[1:][-1:], *new[len(own) :]][: len(names)]
        return [] if {*new} & {*names} else new

    def veto() -> bool:
        pronouns = not claims.spare_prose.isdisjoint(cues.FEMALE | cues.MALE) and bool(given or not gender)
        first = _plain(names[0])
        shortened = any(len(word) > 2 and first.startswith(word) for word in claims.spare - cues.COMMON)
        left = any(
            word == name or (len(name) > 4 and name in word) for name in map(_plain, names) for word in claims.spare
        )
        unfounded = transcript.first_role(mentions) not in ("user", "result")
        return pronouns or shortened or left or unfounded or first in cues.COMMON or claims.is_abbreviated(first)

    return Swap(values, draw, veto, _say)


def _token(transcript: Transcript, mention: Mention) -> tuple[str, str]:
    """The rest of the address or id that a mention lies in, before it and after it."""
    before, after = transcript.around(mention)
    lead, tail = _TOKEN_START.search(before[-64:]), _TOKEN_END.match(after)
    return lead[0].lower() if lead else "", tail[0].lower() if tail else ""


def _mentions(transcript: Transcript, person: _Person, name: str) -> Iterator[Mention]:
    """A family name may be a colour or a trade, so it counts only near the first name, or after a title."""
    others = {form for other in person.names if other != name for form in (other.lower(), _plain(other))}
    for mention in transcript.search(f"(?i){re.escape(name)}|{re.escape(_plain(name))}"):
        (lead, tail), (before, after) = _token(transcript, mention), transcript.around(mention)
        if lead or tail:
            found = any(other in f"{lead} {tail}" for other in others) or _is_derived(
                transcript, mention, lead, tail
            )
        else:
            near = not others.isdisjoint((*parts(before[-40:])[-3:], *parts(after[:40])[:3]))
            is_first = name == person.names[0] and (mention.said.istitle() or not others)
            found = (
                near
                or is_first
                or bool(_INTRODUCED.search(before[-12:]))
                or is_personal(transcript.cells[mention.at])
            )
        if found:
            yield mention


def _is_derived(transcript: Transcript, mention: Mention, lead: str, tail: str) -> bool:
    """Whether a name stands in an address or a user's id, alone or by an initial: `amiller@`, `emily_b_2221`."""
    if "@" in lead or re.search("[a-z]{2}$", lead) or re.match("[a-z]{2}", tail):
        return False
    token = f"{lead}{mention.said.lower()}{tail}"
    return "@" in tail or any(cell.text.lower() == token and cell.words & _PRIVATE for cell in transcript.cells)


def _stands_by_an_initial(transcript: Transcript, person: _Person, mention: Mention) -> bool:
    """If so, the new names keep the old initials."""
    (lead, tail), (before, after) = _token(transcript, mention), transcript.around(mention)
    token = _plain(f"{lead}{mention.said}{tail}")
    in_part = bool(lead or tail) and (
        len(person.names) == 1 or not all(_plain(name) in token for name in person.names)
    )
    return in_part or bool(re.search(r"\b[A-Z]\. $", before[-4:]) or re.match(r" [A-Z]\.", after))


def _say(value: Value, new: str, mention: Mention) -> str:
    return new.upper() if mention.said.isupper() else match_case(new, mention.said)
