"""A sentence without the choices of wording that are known to be harmless.

Translation and paraphrase models garble small words: a pronoun, a preposition, a tense, a plural. No entailment
model notices, and no list of such faults is ever complete. So their rewrites must have the skeleton of the
original, and what is listed is what may differ.
"""

import re
from collections import Counter
from collections.abc import Sequence

from reparley.dialogue.lexicon import word_set
from reparley.guard.vocabulary import SYNONYMS, UNITS

_OPENING = r"(?:(?<=[.,!?] )|(?<=and )|(?<=but )|(?<=yes )|(?<=no ))"
_CLOSING = r"(?= [.,!?]| and | but | please )"
_OBJECT = r"(?= (?:an?|the|some|#\d+|information) )"
_GOOD = "good|great|fine|perfect|excellent|wonderful|awesome|amazing|nice|fantastic|lovely|okay|alright"
_PHRASES = [
    (re.compile(rf"(?<!\S)(?:{phrases})(?!\S)"), reading)
    for phrases, reading in {
        "yeah|yea|yep|yup": "yes",
        r"(?<=^\. )sure(?= [.,!])": "yes",
        "right now|at the moment": "now",
        "nope|nah": "no",
        "thanks a lot|many thanks|(?:thanks|thank you(?! a ))(?: (?:very|so) much| kindly)?": "thanks",
        f"{_OPENING}(?:i )?appreciate(?= your| the| all)": "thanks for",
        f"{_OPENING}(?:i )?appreciate it": "thanks",
        "(?<=i )(?:(would|am|will) )?(?:(?:also|really|actually|just) )+(\\S+)": r"\1 \2",
        r"i (?:would (?:like|love|prefer)|(?:will )?(?:want|need)|prefer|(?:wish|have)(?= to ))": "i want",
        "(?<=not )need|(?<=we )(?:would like|(?:will )?need|require)": "want",
        "(?:look|search) for": "find",
        "i am (?:looking for|searching for|seeking|interested in)|i want to find": "i want",
        f"want to (?:get|have|receive){_OBJECT}|want to take(?= a (?:train|bus|taxi|cab|flight) )": "want",
        f"{_OPENING}(?:could|would|will) you|i want you to": "can you",
        f"{_OPENING}(?:could|may) i": "can i",
        "(?<=can i )(?:have|receive)": "get",
        "(?:tell|provide) me(?: with)?(?= the | their | its )": "give me",
        "provide(?= the | their | its )": "give",
        "help me to": "help me",
        "(information|info|details) on": r"\1 about",
        "all of(?= my| your| the)": "all",
        f"(?:(?:very|really|so) )?(?:{_GOOD})": "good",
        f"{_OPENING}sounds good": "that sounds good",
        "(?:sounds|seems|looks|will be|would be)(?= good(?! to )| all| everything)": "is",
        f"(?:everything|all) that(?= i )|everything(?= i )|(?<=is )everything{_CLOSING}": "all",
        f"that is it{_CLOSING}": "that is all",
        f"{_OPENING}(?:this|it)(?= (?:is|sounds) (?:good|right|correct)| works)": "that",
        f"{_OPENING}this(?= is (?!it )| would | will )": "that",
        f"(book|reserve|buy|about|like|want) (?:this|it){_CLOSING}": r"\1 that",
        "(think|believe|heard) that(?! is| would| will| should)": r"\1",
        f"{_OPENING}which(?! (?:is|are|one|ones|of|#\\d+) )": "what",
        r"(an? \S+) which": r"\1 that",
        r"i (?:am|will be|would be) (go|travel|leav|depart|arriv|stay)l?ing": r"i will \1",
        "(?<=i will )(leav|arriv)e": r"\1",
    }.items()
]
"""In order, phrases and what they are read as."""
_ASIDES = word_set("please hello hi hey oh well actually also")
"""They may go, but not come."""
_PHRASE_OF_VALUE = re.compile(r" (?:from|to|on|at|in) #\d+(?= (?:from|to|on|at|in|for|and|[.,!?]) )")
_INFLECTION = re.compile(r"(?:ing|(?<!e)ed|(?<!s)s)$")


def same_skeleton(old: Sequence[str], new: Sequence[str]) -> bool:
    """Whether the words of two sentences differ only in harmless ways."""
    come = Counter(new) - Counter(old)
    return _ASIDES.isdisjoint(come) and _skeleton(old) == _skeleton(new)


def _skeleton(words: Sequence[str]) -> tuple[list[str], set[str]]:
    """Its words in order, and apart from them the phrases that may move, such as "from Oslo"."""
    said = f". {' '.join(words)} . "
    for phrase, reading in _PHRASES:
        said = phrase.sub(reading, said).replace("  ", " ")
    fixed = [word for word in _PHRASE_OF_VALUE.sub("", said).split() if word not in _ASIDES and word not in ".,!?;"]
    return list(map(_reading, fixed)), set(_PHRASE_OF_VALUE.findall(said))


def _reading(word: str) -> str:
    """A word's synonyms share its reading where they are inflected alike."""
    if UNITS.get(word) == "people":
        return "people"
    return SYNONYMS[word] + "".join(_INFLECTION.findall(word)) if word in SYNONYMS else word
