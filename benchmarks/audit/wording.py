"""Check that articles and nouns agree with the values beside them."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from .model import ARTICLES, Fault
from .pairing import Pair

_UNSTRESSED = ARTICLES | {"s", "city", "ca"}  # the last two are part of one city's name and follow another's
_SINGULAR = {"people": "person", "are": "is", "have": "has", "were": "was"}

_ARTICLE = re.compile(r"\b(an?|(?<!\w )An?) +\$?(?![Aa]nd\b)(\w+)")  # not the initial in "Gary A is"
_VOWEL_SOUND = re.compile(
    r"(?!eu|uni|u[bcfkrstv][aeiou]|ukr|usc\b|ucla\b|one\b|once)[aeiou]|hour|honest|honor|heir|8|1[18](?!\d)"
)
_THINGS = "night|day|ticket|seat|room|passenger|adult|guest|bag|bed|bath|bedroom|bathroom|stop"
_MISCOUNT = re.compile(
    rf"(?<!\S)(?:1 (?:people|(?:{_THINGS})s)"
    r"|(?:[2-9]|1\d) (?:person|ticket|seat|night)(?=$| (?:at|on|for|in|to) ))\b"
)


def mended(old: list[str], new: list[str]) -> list[str]:
    """`new` with slips in two small words undone: "to teh park" and "bee there by" mark what they did."""
    missing = [word for word in ("the", "be") if new.count(word) < old.count(word)]
    slips = {
        word: get_close_matches(word, missing, cutoff=0.65) for word in new if word not in old and len(word) < 5
    }
    return [(slips.get(word) or [word])[0] for word in new]


def is_said_anew(old: list[str], new: list[str]) -> bool:
    """Whether a turn was put in other words, and not just edited here and there."""
    before, after = set(old), set(new)
    return not after <= before and len(before & after) < 0.75 * len(before)


def skeleton(words: list[str]) -> list[str]:
    """The words without what must agree with a value: articles, plurals and possessives."""
    return [_SINGULAR.get(word, word).removesuffix("s") for word in words if word not in _UNSTRESSED]


def _takes_an(word: str) -> bool:
    if word.isupper() and word.isalpha() and len(word) <= 3:
        return word[0] in "AEFHILMNORSX"
    return bool(_VOWEL_SOUND.match(word.lower()))


def agreement_faults(pair: Pair) -> Iterator[Fault]:
    """Articles and nouns agree with new values. Slips that noise leaves elsewhere are deliberate."""
    forms = [form for link in pair.links if link.changed for form in link.new.forms]
    value_words = set(re.findall(r"\w+", " ".join(forms).lower()))
    for index, source, copy in pair.turns():
        if source.text == copy.text:
            continue
        slips = [
            [match for match in _ARTICLE.finditer(turn.text) if (len(match[1]) == 2) != _takes_an(match[2])]
            for turn in (source, copy)
        ]
        familiar = set(re.findall(r"\w+", source.text.lower())) if source.user else set()
        blamed = [slip[0] for slip in slips[1] if slip[2].lower() in value_words - familiar]
        # A restaurant may be called "An Japanese".
        blamed = [slip for slip in blamed if not any(form.startswith(slip) for form in forms)]
        if blamed and len(slips[1]) > len(slips[0]):
            yield Fault("a-an", index, "", f"{blamed[0]!r} in {copy.text!r}")
        before, after = (_MISCOUNT.findall(dialogue.words(index)) for dialogue in (pair.source, pair.copy))
        if len(after) > len(before) and after[0].split()[0] not in pair.source.words(index).split():
            yield Fault("number-agreement", index, "", f"{after[0]!r} in {copy.text!r}")
