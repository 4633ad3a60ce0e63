"""The guard on how a turn comes across, where that is a label: in a rated dialogue, or a summary of reviews."""

import re
from functools import lru_cache

from reparley.dialogue.source import Source

_TONES = {
    "thanks": r"thanks?|thx|cheers",
    "gratitude": r"appreciat\w+|grateful|thankful|many thanks",
    "please": r"please|pls|kindly",
    "deference": r"would you mind|was (?:wondering|hoping)|just wondering|happen to|you think you could"
    r"|it would (?:be helpful|help)|like it if|any way you|if (?:that is |at all )?possible|if i can",
    "apology": r"sorry|apolog\w+|excuse me",
    "greeting": r"hi|hello|hey",
    "farewell": r"(?:good ?)?bye",
    "good wishes": r"take care|all the best|see you|so long|enjoy",
    "hesitation": r"u[mh]+|erm?|hm+|(?<!as )well|[oa]h|let(?: ?['’]s| me) (?:see|think)|now then|so(?= ?,)",
    "doubt": r"maybe|perhaps|possibly|guess|suppose",
    "curtness": r"nope|nah|whatever|forget it|never mind|tell me(?= ?,)",
    "insistence": r"actually|still|again|already|honestly|seriously|must",
    "limit": r"just|only|simply",
    "stress": r"very|really|truly|so(?= much| good| nice)|much|a (?:lot|bunch|ton)|absolutely|definitely|certainly"
    r"|totally|perfectly|exactly|precisely|extremely|too|(?<=i )do(?= like| need| want)|all(?= your)",
    "moderation": r"quite|pretty|fairly|somewhat|rather|a (?:bit|little)",
    "content": r"ok|okay|alright|all right|fine|decent|average|adequate",
    "good": r"good|nice(?:ly)?|pleasant|helpful|kind(?! of)|generous|valuable",
    "great": r"great|excellent|wonderful|fantastic|awesome|amazing|terrific|brilliant|splendid|super|superb|lovely",
    "perfect": r"perfect|ideal(?:ly)?|best",
    "liking": r"(?<!would )(?<!['’]d )(?<!really )(?<!also )like[sd]?",
    "love": r"love[sd]?|keen on|fond of|a fan of",
    "gladness": r"happy|pleased|glad|satisfied",
    "bad": r"bad(?:ly)?|poor(?:ly)?|wrong|incorrect|disappoint\w+|unfortunately|sadly|dislike[sd]?|unhappy",
    "awful": r"terrible|awful|horrible|dreadful|worst|useless|ridiculous|stupid|hate[sd]?",
    "anger": r"annoy\w+|frustrat\w+|angry|upset|ugh|damn",
}
"""By tone, the words that may stand for each other. Those that are not listed are taken to have none."""
_MARKS = {"exclamation": r"!|\?\?|\.\.\.", "chinese courtesy": "请|麻烦|谢|打扰|不好意思|[你您]好"}
_PATTERNS = [*(rf"\b({words})\b" for words in _TONES.values()), *(f"({marks})" for marks in _MARKS.values())]
_SHARES = re.compile(
    r"\b(?:all|every\w*|each|both|most(?:ly)?|majority|many|several|some|half|few|couple|one"
    r"|an?(?= guest| reviewer)|another|others?|none|no|mixed)\b"
)
"""How many of the reviews a response claims to speak for."""


def reject_tone(source: Source, at: int, before: str, after: str) -> str | None:
    """Why words of a turn no longer show the feeling on which a rating or a citation rests, or None."""
    if not ((cites := source.dialogue.turns[at].citations) or source.rated):
        return None
    if cites and _SHARES.findall(before.lower()) != _SHARES.findall(after.lower()):
        return "number changed"
    return "tone changed" if _tones(before) != _tones(after) else None


@lru_cache(maxsize=1 << 10)
def _tones(text: str) -> list[int | None]:
    return [match.lastindex for match in re.finditer("|".join(_PATTERNS), text.lower())]
