"""A toy corpus with goals, acts and a database, which tiny models can learn."""

import re
from itertools import chain, product
from random import Random

from reparley import Act, Corpus, Dialogue, Goal, Span, State, Target, Turn

AREAS, KINDS = (
    ("north", "south"),
    {"restaurant": ("food", "thai", "greek"), "hotel": ("pricerange", "cheap", "dear")},
)
_NAMES = iter("Alder Birch Cedar Elm Hazel Larch Maple Rowan".split())
DATABASE = {
    domain: [
        {"name": (name := next(_NAMES)).lower(), slot: kind, "area": area, "phone": f"0{len(name)}{ord(name[0])}"}
        for kind, area in product(kinds, AREAS)
    ]
    for domain, (slot, *kinds) in KINDS.items()
}
WORDS = """
    north south thai greek cheap dear restaurant hotel area in the try what phone it book for people your reference
    goodbye 2 3
""".split()


def turn(speaker, marked, domain, *acts, state=None):
    """`[value](slot)` is a span, and is informed."""
    text, spans = "", []
    for before, value, slot in re.findall(r"([^\[]*)(?:\[(.*?)\]\((.*?)\))?", marked):
        text += before + value
        spans += [Span(len(text) - len(value), len(text), slot, domain, value)] if slot else []
    informs = [Act("inform", domain, span.slot, (span.value,)) for span in spans]
    states = (State(domain, {slot: (value,) for slot, value in state.items()}),) if state else ()
    return Turn(speaker, text, tuple(spans), (*informs, *acts), states)


def segment(domain, row, people):
    """The user finds a place, and then books it for so many people, or else asks for its phone number."""
    slot = KINDS[domain][0]
    wanted = {slot: row[slot], "area": row["area"]}
    turns = [
        turn("user", f"I need a [{row[slot]}]({slot}) {domain}.", domain, state={slot: row[slot]}),
        turn("system", "Which area?", domain, Act("request", domain, "area")),
        turn("user", f"In the [{row['area']}](area).", domain, state=wanted),
        turn("system", f"Try [{row['name']}](name).", domain),
    ]
    if people:
        wanted = wanted | {"bookpeople": people}
        turns.append(turn("user", f"Book for [{people}](bookpeople) people.", domain, state=wanted))
        turns.append(turn("system", "Your reference is [AB12](ref).", domain))
    else:
        turns.append(turn("user", "What is the phone?", domain, Act("request", domain, "phone"), state=wanted))
        turns.append(turn("system", f"It is [{row['phone']}](phone).", domain))
    return Target(domain, wanted, requested=() if people else ("phone",)), turns


def booking(id, *segments):
    targets, turns = zip(*segments, strict=True)
    farewell = (
        turn("user", "Thank you.", "", Act("thank", "general")),
        turn("system", "Goodbye.", "", Act("bye", "general")),
    )
    return Dialogue(id, (*chain(*turns), *farewell), tuple(target.domain for target in targets), Goal(targets))


def toy_bookings(first, last):
    """Some of 288 different dialogues, each about both domains."""
    each = [[segment(d, row, people) for row in DATABASE[d] for people in ("", "2", "3")] for d in DATABASE]
    every = [*product(*each), *product(*reversed(each))]
    Random(0).shuffle(every)
    return Corpus.of((booking(f"T{n}", *every[n]) for n in range(first, last)), database=DATABASE)
