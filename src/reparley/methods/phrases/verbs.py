"""The verbs with which people give an assistant the same order."""

import re
from random import Random
from typing import NamedTuple

from reparley.methods.phrases.forms import CAN_I, CAN_YOU, WANT

_TOLD = rf"(?:{WANT} you to |{CAN_YOU}|please |)"
_WISHED = rf"(?:(?:{WANT}|i d like|i wish) to |{CAN_I})"
_MUSIC = r"(?=.*(?:<artist>|<playlist>|\b(?:music|songs?|tunes?)\b))"
_A_THING = r"(?=(?:an?|the|some|my) |<title>|<type>)"


class Verbs(NamedTuple):
    """Orders and wishes that ask for the same, and the opening of a clause that any of them can replace."""

    opening: str
    orders: str
    wishes: str = ""


_SAME = (
    Verbs(
        rf"(?:(?:{_TOLD}|{_WISHED})play(?: me)?|{_WISHED}(?:hear|listen to)) {_MUSIC}(?!it|that|for|next|again)",
        "play|play|play me|put on|start playing|stream",
        "hear|listen to",
    ),
    Verbs(
        rf"(?:{_TOLD}(?:find me|find|search for|look for|look up|locate)) {_A_THING}",
        "find|find me|search for|look for|look up|locate|track down",
        "find|look up",
    ),
    Verbs(
        rf"{_TOLD}(?:show me|show|display|pull up|bring up) {_A_THING}(?!.* to )",
        "show|show me|give me|display|pull up|bring up|get me",
        "see|view",
    ),
    Verbs(
        rf"(?:{_TOLD}|{_WISHED})(?:book|reserve) (?=an? (?:table|room|seat|spot|<type>|<other>)|<restaurant>)",
        "book|reserve|book me|book us",
        "book|reserve",
    ),
    Verbs(rf"(?:{_TOLD}|{_WISHED})add (?=.* to .*<playlist>)", "add|save", "add|save"),
    Verbs(rf"(?:{_TOLD}|{_WISHED})(?:add|put) (?=.+ (?:in|on|onto|into) .*<playlist>)", "add|put", "add|put"),
    Verbs(
        rf"(?:what (?:is|s)|{_TOLD}(?:tell|give) me) "
        r"(?=the (?:weather forecast|weather|forecast|temperature)(?:$| (?:in|for|at|on|<\w+>)(?: |$)))",
        "tell me|give me|check|look up|show me|find out",
        "know|check",
    ),
)
_OPENINGS = [(re.compile(verbs.opening), verbs) for verbs in _SAME]
_TAKEN = 0.6
"""How often an order with such a verb gets another. Otherwise the bank frames it as it is."""
_ASKING = "can you|could you|would you|can you please|will you".split("|")
_TELLING = "|||please|I want you to|go ahead and".split("|")
_MAY_I = "can I|could I".split("|")
_WISHING = "I want to|I'd like to|I would like to|I need to|I wish to|let me|let's".split("|")


def another_opening(roles: str, mark: str, rng: Random) -> tuple[int, str] | None:
    """How many words of a clause give its order, and others for them that suit its closing mark."""
    for pattern, verbs in _OPENINGS:
        if (match := pattern.match(roles)) and rng.random() < _TAKEN:
            wishes = rng.random() < 0.35
            asks = "?" in mark if mark else rng.random() < 0.3
            leads = (_MAY_I if asks else _WISHING) if wishes else _ASKING if asks else _TELLING
            leads = [lead for lead in leads if not ("please" in lead and "please" in roles[match.end() :])]
            verb = rng.choice((verbs.wishes if wishes else verbs.orders).split("|"))
            return match[0].count(" "), f"{rng.choice(leads)} {verb}".strip()
    return None
