"""Makes up places, people, names, addresses and phone numbers."""

import re
from functools import cache
from random import Random
from string import capwords

from reparley.dialogue.kinds import STREET_WORDS, Kind, cities, slot_words
from reparley.dialogue.lexicon import MEANINGFUL
from reparley.dialogue.words import parts
from reparley.methods.values.cues import AMBIGUOUS, COMMON, HEADS, HUBS

CUISINE_SLOTS = ("food", "cuisine")
CUISINES = """American Argentinian Brazilian British Cajun Caribbean Chinese Cuban Danish Ethiopian Filipino French
    German Greek Hungarian Indian Indonesian Irish Italian Jamaican Japanese Korean Lebanese Malaysian Mediterranean
    Mexican Moroccan Nepalese Persian Peruvian Polish Portuguese Russian Seafood Spanish Swedish Thai Turkish Vegan
    Vegetarian Vietnamese""".split()
_ADJECTIVES = """Amber Ancient Autumn Bitter Blue Bright Broken Copper Crimson Distant Electric Emerald Gentle
    Golden Hidden Hollow Iron Ivory Lonely Lucky Northern Paper Quiet Restless Royal Rustic Scarlet Secret Silent
    Silver Velvet Wandering Wild Winter""".split()
_NOUNS = """Anchor Bridge Canyon Cedar Compass Crown Echo Falcon Forest Garden Harbor Heron Horizon Island Lantern
    Lotus Maple Meadow Mirror Moon Oak Olive Orchard Pearl Raven River Sparrow Summit Thistle Tide Valley
    Willow""".split()
_STREETS = "Street Avenue Road Boulevard Drive Lane".split()


@cache
def _people() -> dict[str, list[str]]:
    from faker.providers.person.en_US import Provider  # slow to import, and most runs never come here

    def distinctive(names: list[str]) -> list[str]:
        return [name for name in names if name.lower() not in COMMON | MEANINGFUL | AMBIGUOUS]

    female, male = distinctive([*Provider.first_names_female]), distinctive([*Provider.first_names_male])
    return {"female": female, "male": male, "": female + male, "family": distinctive([*Provider.last_names])}


def generate(kind: Kind, like: str, rng: Random, slot: str, *, city: str = "", gender: str = "") -> str:
    """A made-up value of the same kind and shape as `like`; `like` itself where there is no generator."""
    is_name = kind is Kind.NAME or (
        kind is Kind.ADDRESS and not (like[:1].isdigit() or STREET_WORDS & {*parts(like)})
    )
    made = _name(like, slot, city, rng) if is_name else _generate(kind, like, gender, rng)
    return made.lower() if like.islower() else made


def _generate(kind: Kind, like: str, gender: str, rng: Random) -> str:
    match kind:
        case Kind.PLACE:
            return rng.choice(cities())
        case Kind.PERSON:
            first = rng.choice(_people()[gender])
            return f"{first} {rng.choice(_people()['family'])}" if " " in like else first
        case Kind.ADDRESS:
            return f"{rng.randint(20, 4999)} {rng.choice(_NOUNS)} {rng.choice(_STREETS)}"
        case Kind.CODE:  # the first two characters hold the country or the scheme
            return like[:2] + re.sub(r"\d", lambda _: str(rng.randrange(2, 10)), like[2:])
        case Kind.TITLE:
            return f"{rng.choice(_ADJECTIVES)} {rng.choice(_NOUNS)}"
    return like


def _name(like: str, slot: str, city: str, rng: Random) -> str:
    words = parts(like)
    if words[:1] == ("dr",) or words[-2:] in (("m", "d"), ("d", "s")) or words[-1:] in (("md",), ("dds",)):
        return f"Dr. {_generate(Kind.PERSON, 'first last', '', rng)}"
    if "vs" in words:
        return " Vs ".join(f"{noun}s" for noun in rng.sample(_NOUNS, 2))
    head = capwords(next((word for word in (*reversed(words), *slot_words(slot)) if word in HEADS), ""))
    if head.lower() in HUBS:
        return f"{city or rng.choice(_ADJECTIVES)} {rng.choice(_NOUNS)} {head}"
    if head and rng.random() < 0.4:
        return f"{rng.choice(_NOUNS)} {rng.choice(('Hill', 'Grove', 'Point', 'Gate'))} {head}"
    return f"{rng.choice(_ADJECTIVES)} {rng.choice(_NOUNS)} {head}".strip()
