"""The built-in lists of values, and the drawing of one. `stock.toml` has those that Faker lacks."""

import re
import tomllib
from functools import cache
from importlib import import_module
from importlib.resources import files
from random import Random
from string import ascii_uppercase

from reparley.dialogue.kinds import cities
from reparley.dialogue.lexicon import word_set
from reparley.dialogue.spoken.dates import MONTHS, WEEKDAYS, ordinal
from reparley.dialogue.spoken.numbers import in_words
from reparley.dialogue.words import fold
from reparley.methods.values.cues import COMMON
from reparley.methods.values.generators import ADJECTIVES, CUISINES, DISHES, MUSIC, NOUNS, TOWN_ENDINGS

_REFERENCE = re.compile(r"\{(\w+)\}")
_PLAIN_NAME = re.compile(r"[^\W\d_]+(?:[ -][^\W\d_]+){0,2}")
_LOCALES = "en_IE en_IN es_ES fr_FR de_DE it_IT pt_BR nl_NL sv_SE tr_TR id_ID fi_FI".split()
_ALSO_WORDS = word_set("HI IN ME OH OK OR")
"""Codes of states that could not be told from words in lower case."""
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth twentieth".split()
_LOWER = word_set("a an the and of in on at to for from with de del la van")
_SHARED = {"adjective": ADJECTIVES, "noun": NOUNS, "dish": DISHES, "genre": MUSIC, "town_ending": TOWN_ENDINGS}
"""The part of a list that whole dialogues draw on too."""


def fill(pattern: str, rng: Random) -> str:
    """A pattern with a value of the list in place of each {name}. That value may be a pattern too."""
    return _REFERENCE.sub(lambda reference: fill(rng.choice(_list(reference[1])), rng), pattern)


def titled(text: str) -> str:
    """With the capitals of an English title, and the right one of "a" and "an"."""
    words = re.sub(r"\ba (?=[aeio]|u(?!ni)|ho(?:nest|ur))", "an ", text).split()
    return " ".join(w.capitalize() if w.islower() and not (n and w in _LOWER) else w for n, w in enumerate(words))


@cache
def members(name: str) -> frozenset[str]:
    """All values of a list, folded. Of its references, only those that stand alone are followed."""
    found = (members(m[1]) if (m := _REFERENCE.fullmatch(value)) else {fold(value)} for value in _list(name))
    return frozenset().union(*found)


def _list(name: str) -> list[str]:
    return _own().get(name) or _from_faker()[name]


@cache
def _own() -> dict[str, list[str]]:
    written = tomllib.loads(files(__package__).joinpath("stock.toml").read_text("utf-8"))
    counted = {
        "digit": range(2, 10),
        "hour": range(1, 13),
        "late_hour": range(13, 24),
        "month_number": range(1, 13),
        "day_of_month": range(1, 29),
        "year": range(1950, 2025),
        "coming_year": range(2027, 2041),
    }
    return {
        **{
            name: [*map(str.strip, values.split("|")), *map(str.lower, _SHARED.get(name, ()))]
            for name, values in written.items()
        },
        **{name: list(map(str, numbers)) for name, numbers in counted.items()},
        "small": [say(n) for n in range(2, 13) for say in (str, in_words)],
        "count": [say(n) for n in range(2, 51) for say in (str, in_words)],
        "hour_word": list(map(in_words, range(1, 13))),
        "minutes": [f"{n:02}" for n in (0, 0, 30, 30, *range(0, 60, 5))],
        "ordinal": list(map(ordinal, range(1, 29))),
        "ordinal_word": _ORDINALS,
        "month": [month.title() for month in MONTHS],
        "short_month": [month[:3].title() for month in MONTHS],
        "weekday": [day.title() for day in WEEKDAYS],
        "initial": list(ascii_uppercase),
        "city": list(cities()),
        "cuisine": CUISINES,
    }


@cache
def _from_faker() -> dict[str, list[str]]:
    """Faker is slow to import, and many runs need none of these."""

    def listed(provider: str, *attributes: str) -> list[str]:
        source = import_module(f"faker.providers.{provider}").Provider
        values = (value for attribute in attributes for value in getattr(source, attribute))
        names = (value if isinstance(value, str) else value[2] for value in values)  # a place has its coordinates
        return sorted({name for name in names if _PLAIN_NAME.fullmatch(name) and name.lower() not in COMMON})

    lists = {
        "first": listed("person.en_US", "first_names_female", "first_names_male"),
        "last": listed("person.en_US", "last_names") + listed("person.en", "last_names"),
        "name_abroad": [f"{{first_{locale}}} {{last_{locale}}}" for locale in _LOCALES],
        "city_abroad": listed("geo", "land_coords"),
        "country": listed("address", "countries"),
        "state": listed("address.en_US", "states")
        + [code for code in listed("address.en_US", "states_abbr") if code not in _ALSO_WORDS],
    }
    for locale in _LOCALES:
        lists[f"first_{locale}"] = listed(f"person.{locale}", "first_names_female", "first_names_male")
        lists[f"last_{locale}"] = listed(f"person.{locale}", "last_names")
    return lists
