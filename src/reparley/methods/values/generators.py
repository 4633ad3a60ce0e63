"""Makes up places, people, names, addresses and phone numbers."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import islice
from random import Random
from string import capwords

from reparley.dialogue.kinds import STREET_WORDS, Kind, cities, slot_words
from reparley.dialogue.lexicon import MEANINGFUL
from reparley.dialogue.words import fold, parts
from reparley.methods.values.chinese import chinese_address, chinese_name, is_chinese
from reparley.methods.values.cues import AMBIGUOUS, COMMON, HEADS, HUBS

CUISINE_SLOTS = ("food", "cuisine")
CUISINES = """American Argentinian Brazilian British Cajun Caribbean Chinese Cuban Danish Ethiopian Filipino French
    German Greek Hungarian Indian Indonesian Irish Italian Jamaican Japanese Korean Lebanese Malaysian Mediterranean
    Mexican Moroccan Nepalese Persian Peruvian Polish Portuguese Russian Seafood Spanish Swedish Thai Turkish Vegan
    Vegetarian Vietnamese""".split()
DISHES = (
    "Barbecue, Breakfast, Brunch, Burgers, Comfort Food, Dim Sum, Dumplings, Fish and Chips, Fried Chicken, "
    "Noodles, Pancakes, Pizza, Ramen, Sandwiches, Small Plates, Soul Food, Soup and Salad, Steak, Street Food, "
    "Sushi, Tacos, Tapas"
).split(", ")
MUSIC = (
    "Bluegrass, Blues, Classical, Country, Disco, Electronica, Folk, Funk, Gospel, Heavy Metal, Hip Hop, "
    "Indie Rock, Jazz, Pop, Punk, Rap, Reggae, Rock, Salsa, Soul, Techno"
).split(", ")
_SPORTS = (
    "American Football, Baseball, Basketball, Cricket, Football, Ice Hockey, Lacrosse, Rugby, Soccer, Volleyball"
).split(", ")
_FILMS = (
    "Action, Adventure, Animation, Biography, Comedy, Crime, Documentary, Drama, Fantasy, Film Noir, Horror, "
    "Mystery, Romance, Sci-fi, Thriller, Western"
).split(", ")
_FOODS = [*DISHES, "Asian Fusion", "Latin American", "Middle Eastern", "Tex-Mex", *CUISINES]
_FAMILIES = (_FOODS, MUSIC, _SPORTS, _FILMS)
"""Categories that can stand for each other."""
_SYLLABLES = (
    "ba bel ca cor da del fi ga ka ki ko la li lu ma mi mo na no pa ra ri ro sa si so ta to va vi za".split()
)
ADJECTIVES = """Amber Ancient Autumn Bitter Blue Bright Broken Copper Crimson Distant Electric Emerald Gentle
    Golden Hidden Hollow Iron Ivory Lonely Lucky Northern Paper Quiet Restless Royal Rustic Scarlet Secret Silent
    Silver Velvet Wandering Wild Winter""".split()
NOUNS = """Anchor Bridge Canyon Cedar Compass Crown Echo Falcon Forest Garden Harbor Heron Horizon Island Lantern
    Lotus Maple Meadow Mirror Moon Oak Olive Orchard Pearl Raven River Sparrow Summit Thistle Tide Valley
    Willow""".split()
_STREETS = "Street Avenue Road Boulevard Drive Lane".split()
_PRACTITIONERS = frozenset({"dentist", "doctor", "therapist"})
_OWNED = frozenset({"restaurant", "cafe", "bistro", "kitchen", "salon", "barbershop"})
_BUSINESSES = ("{adjective} {noun}", "The {adjective} {noun}", "{noun} & {other}", "{noun} {spot}", "")
"""The shapes of a name. The empty one stands for a coined word."""
_EPONYMOUS = 1 / 6
"""How often a restaurant or salon is named for its owner, and an event for its performer."""
TOWN_ENDINGS = "bury combe dale haven mere stead wick worth".split()
EXAMPLE_DOMAINS = ("example.com", "example.org", "example.net")
"""Reserved for documentation, so that no made-up address is anybody's."""


@cache
def _people() -> dict[str, list[str]]:
    from faker.providers.person.en_US import Provider  # slow to import, and most runs never come here

    def distinctive(names: list[str]) -> list[str]:
        return [name for name in names if name.lower() not in COMMON | MEANINGFUL | AMBIGUOUS]

    female, male = distinctive([*Provider.first_names_female]), distinctive([*Provider.first_names_male])
    return {"female": female, "male": male, "": female + male, "family": distinctive([*Provider.last_names])}


@cache
def _genders() -> dict[str, str]:
    """The long list has rare names, and words that are seldom names; the short one knows better who bears them."""
    from faker.providers.person import en, en_US

    genders: dict[str, str] = {}
    for source in (en.Provider, en_US.Provider):
        female, male = ({*map(str.lower, names)} for names in (source.first_names_female, source.first_names_male))
        genders |= dict.fromkeys(female, "female") | dict.fromkeys(male, "male") | dict.fromkeys(female & male, "")
    return {name: gender for name, gender in genders.items() if name not in COMMON | AMBIGUOUS}


def gender_of(first_name: str) -> str | None:
    """ "female", "male", or "" for either; None if it is not a known first name."""
    return _genders().get(first_name.lower())


def person_name(kind: str, rng: Random, initial: str = "") -> str:
    """A first name of a gender, or a "family" name; with this initial, if there is any such."""
    names = _people()[kind]
    return rng.choice([name for name in names if name[0] == initial] or names if initial else names)


def is_latin(text: str) -> bool:
    """Whether a made-up name could stand for this one, as far as its script goes."""
    return all(letter <= "\u024f" for letter in text if letter.isalpha())


def street(rng: Random) -> str:
    """A house number and a street's own name, without "Street" or "Avenue"."""
    return f"{rng.randint(20, 4999)} {rng.choice(NOUNS)}"


def town(rng: Random) -> str:
    """A made-up town, of which anything may be said."""
    return rng.choice(NOUNS) + rng.choice(TOWN_ENDINGS)


def other_digits(like: str, rng: Random) -> str:
    """As many digits, with as many leading zeros."""
    size = max(len(like.lstrip("0")), 1)
    return str(rng.randrange(10 ** (size - 1), 10**size)).zfill(len(like))


def phone_digits(like: str, rng: Random) -> str:
    """A number in the same area. A North American one is among those reserved for fiction, 555-0100 to 0199."""
    if len(like.removeprefix("1")) in (7, 10) and like[0] != "0":
        return f"{like[:-7]}55501{rng.randrange(100):02}"
    return f"{like[:-6]}{rng.randrange(10**6):06}"


def akin(like: str, others: Iterable[str]) -> list[str]:
    """The built-in categories of the sort that `like` is; failing that, of the sort that most `others` are."""
    for names in _FAMILIES:
        if fold(like) in map(fold, names):
            return names
    known = {*map(fold, islice(others, 40))}
    return next((names for names in _FAMILIES if 2 * sum(fold(n) in known for n in names) > len(known) > 1), [])


def generate(kind: Kind, like: str, rng: Random, slot: str, *, city: str = "", gender: str = "") -> str:
    """A made-up value of the same kind and shape as `like`; `like` itself where there is no generator."""
    if is_chinese(like):
        maker = {Kind.NAME: chinese_name, Kind.ADDRESS: chinese_address}.get(kind)
        return maker(like, rng) if maker else like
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
            return f"{street(rng)} {rng.choice(_STREETS)}"
        case Kind.CODE:  # the first two characters hold the country or the scheme
            return like[:2] + re.sub(r"\d", lambda _: str(rng.randrange(2, 10)), like[2:])
        case Kind.TITLE:
            adjective, (noun, other) = rng.choice(ADJECTIVES), rng.sample(NOUNS, 2)
            shapes = (f"The {adjective} {noun}", f"{noun} of the {other}", f"{noun} and {other}", _coined(rng))
            return rng.choice(shapes) if rng.random() < 0.5 else f"{adjective} {noun}"
    return like


def _coined(rng: Random) -> str:
    """A word that could be a name in some language, and means nothing in English."""
    return "".join(rng.sample(_SYLLABLES, 3)).capitalize()


def _name(like: str, slot: str, city: str, rng: Random) -> str:
    words = parts(like.lower().replace("guest house", "guesthouse").replace("city centre", ""))
    titled = words[:1] == ("dr",) or words[-2:] in (("m", "d"), ("d", "s")) or words[-1:] in (("md",), ("dds",))
    if titled or (HEADS.isdisjoint(words) and not _PRACTITIONERS.isdisjoint(slot_words(slot))):
        return f"Dr. {_generate(Kind.PERSON, 'first last', '', rng)}"
    if "vs" in words:
        return " Vs ".join(f"{noun}s" for noun in rng.sample([noun for noun in NOUNS if noun[-1] not in "os"], 2))
    heads = [word for word in (*reversed(words), *slot_words(slot)) if word in HEADS]
    if "hotel" in heads:  # one that is named for its airport is none
        heads = [word for word in heads if word not in HUBS]
    head = capwords(heads[0]) if heads else ""
    if head.lower() in HUBS:
        return f"{city or rng.choice(ADJECTIVES)} {rng.choice(NOUNS)} {head}"
    is_event = not head and slot_words(slot) in (("event",), ("event", "name"))
    if (is_event or head.lower() in _OWNED) and rng.random() < _EPONYMOUS:
        family = person_name("family", rng)
        core = f"{person_name('', rng)} {family}" if is_event else f"{family.removesuffix('s')}'s"
    else:
        core = _business(rng)
    owned = head.lower() in _OWNED and head.lower() not in words  # a restaurant's name need not say that it is one
    return f"{core} {'' if owned and rng.random() < 0.7 else head}".strip()


def _business(rng: Random) -> str:
    if not (shape := rng.choice(_BUSINESSES)):
        return _coined(rng)
    (noun, other), spot = rng.sample(NOUNS, 2), rng.choice(("Hill", "Grove", "Point", "Gate"))
    return shape.format(adjective=rng.choice(ADJECTIVES), noun=noun, other=other, spot=spot)
