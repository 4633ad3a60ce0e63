"""How set phrases and the frames of requests are recognised, over the spelling of `Clause.text`."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

_GOOD = (
    r"(?:(?:very|really|just|pretty|absolutely) )?"
    r"(?:good|great|perfect|nice|wonderful|excellent|awesome|lovely|fantastic|ideal)"
)
_FINE = r"(?:(?:just|perfectly) )?(?:fine|ok|okay|alright|all right)"
_FOR_ME = r"(?: (?:for|to|with) (?:me|us))?"
_THINK = r"(?:i (?:think|believe|guess) (?:that (?=that))?)?"
_FOR_NOW = r"(?: (?:for )?(?:today|now|right now)| at (?:this time|the moment))?"
_HELP = r"(?:all )?(?:of )?(?:your |the |that )?(?:help|assistance|time)|helping(?: me)?(?: out)?|everything"

_FORMULAS = {
    "thank": rf"(?:thank you|thanks)(?: (?:so|very) much| a lot)?(?: again)? for (?:{_HELP})(?: today)?"
    r"|i (?:really )?appreciate (?:it|(?:all )?(?:your|the) help)",
    "thanks": r"(?:thank you|thanks)(?: (?:so|very) much| a (?:lot|bunch))?",
    "done": rf"{_THINK}(?:(?:that|this) (?:is|was|will be|should be|would be) (?:all|everything|it(?= for))"
    r"(?: (?:that )?(?:i|we) (?:will )?(?:need|needed|wanted))?|i am all set"
    rf"|i have (?:all|everything) (?:that )?i need|that (?:covers|takes care of) (?:it|everything)){_FOR_NOW}",
    "goodbye": r"good ?bye|good-bye|bye(?: bye| now)?",
    "good wishes": r"have a (?:good|great|nice|wonderful|lovely) day",
    "no preference": r"(?:it|that) (?:really )?does not (?:really )?matter(?: to me)?"
    r"|i (?:really )?do not (?:really )?(?:care|have (?:a|any) preference)|(?:i have )?no preference"
    r"|i am not (?:too )?(?:picky|fussy)",
    "unsure": r"i (?:really )?do not (?:really )?know|i am not (?:really )?sure",
    "would be good": rf"that would be {_GOOD}",
    "approve": rf"{_THINK}(?:(?:(?:that|this|it) )?(?:sounds|seems|looks) (?:{_GOOD}|{_FINE})"
    rf"|(?:that|this) (?:is|will be) {_GOOD}|(?:that|this) (?:works|(?:will|would|should) work)"
    rf"(?: well| great| fine| perfectly)?|that suits me(?: well)?){_FOR_ME}",
    "fine": rf"(?:that|this) (?:is|will be|would be) {_FINE}{_FOR_ME}",
    "right": r"(?:that|this|it) is (?:correct|right)|correct|exactly",
    "not now": r"not (?:right now|now|yet|just yet|at (?:this time|the moment))",
    "alternatives": r"(?:is there|do you have|(?:can you |please )?(?:find|suggest)) (?:anything|something) else"
    r"|what else (?:is there|do you have|is available)"
    r"|(?:are there |do you have )?any other (?:options|suggestions)",
    "ask price": r"how much (?:is (?:it|that)|(?:does|will|would) (?:it|that) cost(?: me)?)",
    "ask where": r"where is (?:it|that)(?: located)?",
    "yes please": r"(?:yes|yeah) (?:, )?please(?= ,|$| thank)",
    "no thanks": r"no (?:, )?(?:thanks|thank you)",
    "yes": r"yes|yeah|yep|yup|yea",
    "no": r"no|nope|nah",
    "okay": r"ok|okay|alright|all right",
    "great": r"great|perfect|excellent|wonderful|awesome|fantastic",
    "hello": r"(?:hi|hello|hey)(?: there)?",
    "aside": r"sure|well|oh|actually|also|now|then|hmm|um|good|cool|right|fine",
}
_NAMES = tuple(_FORMULAS)
QUESTIONS = frozenset({"alternatives", "ask price", "ask where"})
PARTING = frozenset({"thank", "thanks", "goodbye", "good wishes"})
"""Set phrases that mean the same after a clause of any kind."""
_BRIEF = frozenset({"yes", "no", "no thanks", "okay", "great", "hello", "aside", "thanks", "thank"})
"""Set phrases that people run into the next clause without a comma."""

_SUBJECT = (
    r"(?:i|we|it (?:is|should|needs|does|will|would|must)|that (?:is|will|would|sounds|works|should)|please(?= \w)"
    r"|(?:can|could|would|will|do|may) (?:you|i|we|they)|(?:does|is|are|will) (?:it|there|they|that|the)"
    r"|what|how|where(?= is| are| does)|thanks?|(?:good ?)?bye)(?= |$)"
)
_TASK = (
    r"book|reserve|buy|purchase|get|make|find|search|look|check(?! in| out)|play|schedule|order|send|transfer|pay"
    r"|add|change|rent|cancel|show|tell|give|help(?= (?:me )?(?!me|out|please|,)\w)"
    r"|recommend|suggest|try|set|put|provide"
)
_PLAN = rf"{_TASK}|go|leave|depart|arrive|travel|fly|stay|eat|see|watch|visit|listen|hear|know|take|pick|check"
_THING = (
    r"(?=(?:an?|some|something|somewhere|another|information|info|help(?= with| \w+ing)|tickets|\{\}) ?\b|\{\})"
)
_DETAIL = (
    r"(?=(?:the|their|its) (?:\w+ ){0,2}?"
    r"(?:address|number|post ?code|code|price|cost|fee|fare|rating|time|id|name|area|type|balance|range|duration)"
    r"(?:$| (?:,|and|of|for|as well|too|please)(?: |$)))"
)
_I = r"i (?:also |really )?"
_I_WOULD = r"i (?:would (?:also |really )?(?:like|love)|will (?:also )?need)"
WANT = rf"(?:{_I}(?:need|want)|{_I_WOULD})"
_I_AM = r"i am (?:also )?"
CAN_YOU = r"(?:please )?(?:can|could|would|will) you (?:please )?(?:also )?(?:please )?"
_PLEASE = rf"(?:{CAN_YOU}|please |)"
CAN_I = r"(?:can|could|may) i (?:please )?(?:also )?"

_FRAMES = (
    (
        "no preference for",
        r"i (?:really )?do not (?:really )?(?:(?:care|mind) about|have a preference (?:on|for|about)) ",
    ),
    (
        "ask for",
        rf"(?:what (?:is|are)|{WANT}(?: to (?:know|get|have))?|{CAN_I}(?:get|have|know)|do you (?:have|know)"
        rf"|{_PLEASE}(?:(?:tell|give|get|send) me|provide(?: me with| me)?|let me know)) {_DETAIL}",
    ),
    (
        "look for",
        rf"(?:{_I_AM}(?:(?:looking|searching) for|(?:trying|looking|hoping) to find)"
        rf"|{WANT} (?:to (?:find|search for|look for)|(?:some )?help finding)"
        rf"|{_PLEASE}(?:help me (?:to )?)?(?:find(?: me)?|(?:search|look) for)) "
        r"(?!(?:out|me|us|it|that|them|if|when|what|where|how|for|in|my|you|the)\b|.* for me)",
    ),
    ("just need", r"i (?:just|only) (?:need|want) (?=(?:an?|the|some|their) |\{\})"),
    ("have to", rf"{_I}(?:need|have) to (?=leave|depart|arrive|be |get (?:to|there)|go )"),
    ("want to", rf"(?:{WANT}|i wish|{_I_AM}(?:looking|hoping)) to (?=(?:{_PLAN})\b)"),
    ("do", rf"(?:{WANT} you to |{CAN_YOU}|please )(?=(?:{_TASK})\b)"),
    ("do", rf"(?=(?:{_TASK}) (?:me|it|an?|the|some|my|this|that)\b|(?:play|add|book|rate) \{{|rate th)"),
    ("want", rf"{WANT} (?=(?:it|the|that|this|one)\b|\{{\}}$|.* to (?:be|leave|arrive|depart|have)\b)"),
    ("need", rf"{WANT} {_THING}"),
    ("will be", r"i will be (?=(?:leav|depart|travell?|go|stay|arriv|fly|head|check|return)ing\b)"),
    ("may I", rf"{CAN_I}(?=(?:book|reserve|buy|make|order|rent|change|pay|schedule)\b)"),
    ("prefer", r"i would prefer "),
    (
        "like",
        r"i (?:really )?like (?!(?:to|it|that|this|how|when|the (?:sound|idea))\b)"
        r"(?!.* (?:lot|much|better|more|best)\b)",
    ),
    ("think", r"i (?:think|believe) (?=(?:i|it|that|they|the|he|she|we) )"),
    ("how about", r"(?:how|what) about (?=(?:an? |the )?\{\})"),
)
_INVERTED = {
    "does it have": "it has",
    "does it include": "it includes",
    "does it offer": "it offers",
    "does it allow": "it allows",
    "does that have": "that has",
    "do they have": "they have",
    "do they serve": "they serve",
    "do they offer": "they offer",
    "do they allow": "they allow",
    "is there": "there is",
    "are there": "there are",
    "is it": "it is",
    "are they": "they are",
}
"""Questions that can be put indirectly, and how they then begin."""
_COMPOUND = re.compile(
    r"(?:^| )(?:i|we|you|if|but|because|please|thanks?|too|as well|though|instead|what|how|does|do(?<!to do)|is|are"
    r"|can|[^\w{,])(?: |$)"
)


class Frame(NamedTuple):
    """The opening words of a clause, which a section of the bank has other words for."""

    section: str
    length: int
    """In characters of the clause's text."""
    also: bool = False
    """It holds an "also", which the new words must say too."""
    subject: str = ""
    """What goes between the new words and the rest of the clause."""


@cache
def _formulas() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Compiled on first use, since listing the methods imports this module."""
    ends = rf"(?= ,|$| (?:and|but|so) {_SUBJECT}| thank| (?:good ?)?bye"
    groups = (f"({form}){ends}{f'| {_SUBJECT}' if name in _BRIEF else ''})" for name, form in _FORMULAS.items())
    return re.compile("|".join(groups)), re.compile(_SUBJECT)


@cache
def _frames() -> list[tuple[str, re.Pattern[str]]]:
    return [(section, re.compile(form)) for section, form in _FRAMES]


def formula_at(text: str, offset: int) -> tuple[str, int]:
    """The name and end of the set phrase that fills a clause from this offset; no name if there is none."""
    match = _formulas()[0].match(text, offset)
    return (_NAMES[match.lastindex - 1], match.end()) if match and match.lastindex else ("", offset)


def opens_clause(text: str, offset: int) -> bool:
    """Whether a clause of its own begins at this offset."""
    return _formulas()[1].match(text, offset) is not None


def is_compound(text: str) -> bool:
    """Whether the rest of a clause may hold a clause or a courtesy of its own, which not every frame can take."""
    return _COMPOUND.search(text) is not None


@lru_cache(maxsize=1 << 9)
def find_frame(text: str) -> Frame | None:
    """The frame with which a clause opens."""
    for section, pattern in _frames():
        if match := pattern.match(text):
            return Frame(section, match.end(), "also" in match[0])
    for question, subject in _INVERTED.items():
        if text.startswith(f"{question} "):
            return Frame("ask whether", len(question) + 1, subject=f"{subject} ")
    return None
