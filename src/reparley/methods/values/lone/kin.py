"""Which built-in values a slot could take in the place of one of its own, as patterns for `stock.fill`.

A slot's name must always say so: the value alone cannot tell "orange" the colour from "orange" the flavour.
"""

import re
from itertools import islice

from reparley.dialogue.kinds import Kind, slot_words
from reparley.dialogue.lexicon import word_set
from reparley.dialogue.words import fold, parts
from reparley.methods.values.generators import gender_of, is_latin
from reparley.methods.values.lone.pools import GOVERNING, Pool
from reparley.methods.values.lone.spoken import Spoken, form, timing
from reparley.methods.values.lone.stock import members

_NAMES = {
    "playlist": "playlist",
    "artist": "artist singer band musician performer",
    "title": "movie film song track album book show podcast game",
    "restaurant": "restaurant cafe",
    "landmark": "poi landmark attraction",
    "country": "country",
    "cuisine": "cuisine",
    "dish": "dish",
}
"""A list, and the words that end the names of slots which take any of its values, but for a last "name"."""
_WORKS = "recording writing footage artwork pastime"
_WORDS = {
    "music_service video_service": "service app provider platform",
    _WORKS: "type item media",
    "eatery cinema": "type venue",
    "genre": "genre",
    "cuisine dish": "food",
    "state country": "state region",
    "decade": "year decade era",
    "precipitation weather storm sky": "weather condition forecast",
    "warmth warmer": "weather condition temperature",
    "nearest nearby whereabouts": "location spatial distance proximity",
    "foremost acclaimed": "sort ranking",
    "relative": "relation relative relationship",
    "room": "room",
    "colour": "colour color",
    "language": "language",
    "currency": "currency",
}
"""Lists, each of one part of speech, and the words in the names of slots where a member may become another."""
_NOT_AFTER = {
    "a": word_set("dish foremost nearest nearby precipitation weather"),
    "the": word_set("state country nearby"),
}
_PARTIES = word_set("party group guests attendees")
_ACCOMPANIED = re.compile(r"me and (?:my )?\w+|my [\w ]+ and (?:i|me)", re.IGNORECASE)
_ANYTHING = word_set("object entity item work media")
_SAMPLE = 50

_AFTER = {"on": ("date",), "at": ("clock",), "for": ("date", "clock", "day")}
"""The lists of times that each preposition takes."""
_TRAITS = {"date": {"day"}, "clock": {"clock"}, "day": {"relative"}, "delay": {"delay"}}
_DELAY = re.compile(r"in (?!the\b).+|.+ from now", re.IGNORECASE)
_IN_FIGURES = re.compile(r"\d\d?/\d\d?/\d{4}")
_UNMOVABLE = word_set("every each daily weekly weekdays weekends until till before after between through to by all")
_ADVERBS = word_set("today tonight tomorrow now this next")


def patterns(pool: Pool, old: Spoken, intent: str) -> list[str]:
    """What `old` may give way to. A slot with a lookup has its own list, and a synonym's meaning is the user's."""
    if pool.listed or old.canonical or not is_latin(old.text):
        return []
    words, is_name = slot_words(pool.slot), pool.is_name(old.text)
    if (said := fold(old.text)) in members("work") and not is_name:
        if said in words or old.after == f"<{said}>":
            return []  # it names its own slot, or that of the next value: "the [album] [Blue](album)"
        if "type" in words and _takes_any_work(pool, intent):
            return ["{work}"]
    for names, cues in _WORDS.items():
        for name in names.split() if any(cue in words for cue in cues.split()) else ():
            if said in members(name) or (is_name and _mostly(pool, name)):
                return [] if name in _NOT_AFTER.get(old.determiner, ()) else [f"{{{name}}}"]
    if is_name:
        return [f"{{{found}}}"] if (found := _names(pool, old, words)) else _businesses(pool, old)
    if "year" in words and form(old.text) == ("number", False, True):
        return ["{year}"]
    return ["{party}"] if _PARTIES.intersection(words) and _is_party(old.text) else _times(pool, old)


def _sample(pool: Pool) -> list[str]:
    return list(islice(pool.texts, _SAMPLE))


def _mostly(pool: Pool, name: str) -> bool:
    sample = _sample(pool)
    return 2 * sum(fold(text) in members(name) for text in sample) >= len(sample)


def _takes_any_work(pool: Pool, intent: str) -> bool:
    said = {fold(value.text) for value in islice(pool.by_intent.get(intent, ()), _SAMPLE)}
    return sum(not said.isdisjoint(members(name)) for name in _WORKS.split()) > 2


def _names(pool: Pool, old: Spoken, words: tuple[str, ...]) -> str | None:
    """After a determiner, only what can qualify a noun: "my [Road Trip] playlist", but not "my [dad]"."""
    head = next((word for word in reversed(words) if word not in ("name", "title")), "")
    name = next((name for name, cues in _NAMES.items() if head in cues.split()), None)
    if head in _ANYTHING and head != words[-1] and _holds_titles(pool):
        name = "title"
    if name in ("playlist", "title", "cuisine") or (name == "artist" and old.determiner != "my"):
        return name
    if old.determiner:
        return None
    if name or pool.kind is Kind.PLACE:
        return name or "town"
    return ("person" if " " in old.text else "first") if pool.kind is Kind.PERSON else None


def _holds_titles(pool: Pool) -> bool:
    """Whether its values are long and various as titles are, where the names of goods recur or are short."""
    sample = _sample(pool)
    return sum(len(parts(text)) for text in sample) >= 2 * len(sample) and pool.texts.total() < 2 * len(pool.texts)


def _businesses(pool: Pool, old: Spoken) -> list[str]:
    """Names that end alike, as "Union Savings" and "Harbor Savings" do, say by their last word what they name."""
    first, last = parts(old.text)[0], parts(old.text)[-1]
    alike = sum(len(said) > 1 and said[-1] == last for said in map(parts, _sample(pool)))
    is_business = pool.kind is Kind.NAME and first != last and gender_of(first) is None
    return [f"{{business}} {last}"] if is_business and last.isalpha() and alike > 1 else []


def _is_party(text: str) -> bool:
    return " and " in text and bool(
        _ACCOMPANIED.fullmatch(text) or gender_of(text.split()[0].strip(",")) is not None
    )


def _times(pool: Pool, old: Spoken) -> list[str]:
    """Those that its place in the sentence takes, of the sorts that the slot has: one for dates gets no hours."""
    words, when = parts(old.text), _traits(old.text)
    if not when or "past" in when or old.modifies or old.after == "s" or _UNMOVABLE.intersection(words):
        return []
    opening = f"{old.text[: len(words[0])]} " if words[0] in _AFTER else ""
    fitting: tuple[str, ...] = ()
    if (governing := words[0] if opening else old.before[1]) in _AFTER:
        fitting = _AFTER[governing] if when & {"day", "clock", "relative"} else ()
    elif governing not in GOVERNING and ("delay" in when or words[0] in _ADVERBS):
        fitting = "day", "delay"
    seen = {trait for text in _sample(pool) for trait in _traits(text)}
    return [f"{opening}{{{name}}}" for name in fitting if _TRAITS[name] & seen]


def _traits(text: str) -> frozenset[str]:
    when = frozenset({"day"}) if _IN_FIGURES.fullmatch(text) else timing(text)
    return frozenset({"delay"}) if "length" in when and _DELAY.fullmatch(text) else when
