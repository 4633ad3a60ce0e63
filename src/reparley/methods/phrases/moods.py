"""What a lone English utterance is, going by its first words: an order, a question, a wish or a fragment."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from reparley.dialogue.lexicon import AUXILIARIES, QUESTIONS, word_set
from reparley.dialogue.model import Dialogue
from reparley.methods.phrases.clauses import Clause, split_clauses
from reparley.methods.phrases.forms import CAN_I, CAN_YOU, WANT, Frame, find_frame
from reparley.methods.phrases.utterance import LONGEST

_YOURS = "show|tell|give|remind|display|list|read|explain|describe|recommend|suggest|connect|notify|wake|teach|play"
"""What only the listener can do."""
_OURS = (
    "cancel|delete|remove|erase|clear|set|reset|turn|switch|snooze|pause|resume|create|add|change|update|edit|open"
    "|close|check|book|reserve|order|buy|pay|send|transfer|schedule|reschedule|rate|subscribe|unsubscribe|register"
    "|activate|deactivate|enable|disable|block|unblock|lock|unlock|renew|track|report|call|silence|move|save|put"
)
"""What people ask for both as "can you" and as "I want to"."""
_MINE = "(?:talk|speak|chat) (?:to|with) (?!you|u |ya|me)|(?:install|download|contact|view) |sign up"
_SELDOM_NOUNS = (
    "cancel|delete|remove|erase|set|reset|add|activate|deactivate|enable|disable|unblock|renew|read|change"
    "|snooze|pay|check(?! in| out)"
)
_OBJECT = r"(?:me|us|an?|the|my|our|all|this|these|every|some|off|on|up|\{\})(?: |$)"
_ORDER = rf"(?=(?:{_YOURS}|{_OURS}) {_OBJECT}|(?:{_SELDOM_NOUNS}) (?!it\b|of\b)\w)"
_WISH = rf"(?:{WANT}|id like|would like|want|need) to |(?:i )?wanna "

_FRAMES = (
    ("have to", r"i (?:need|have) to (?=(?:go|leave|run)(?: now)?$)"),
    ("how to", r"how (?:(?:do|can|could|would) i|to) (?=\w+ .)"),
    ("wish to", rf"(?:{_WISH}|{CAN_I}|please |)(?={_MINE})"),
    ("do or wish to", rf"(?:{_WISH}|please |)(?=(?:{_OURS}) (?!.*\b(?:me|us|you|your|yourself)\b)){_ORDER}"),
    ("do", rf"(?:{WANT} you to |{CAN_YOU}|please |pls |){_ORDER}"),
    ("wish", rf"(?:{_WISH})(?=\w+ .)"),
    ("may I", rf"{CAN_I}(?=(?:{_OURS}|use|run|build) .)"),
    ("elided", r"(?=(?:forgot|lost|need|want|can not|ca not|cannot|do not (?:know|understand|want|need)) \w)"),
)
_INVERTED = re.compile(
    r"(is(?= it| there)|are(?= you| there| they| we)|am(?= i)|do(?= i| you (?!know|mind)| we| they)"
    r"|(?:will|should|would)(?= it| there| i | we)|can(?= it)) (it|there|you|they|we|i) (?=.)"
)
_SUBJECTS = word_set("i you u we it he she they there this that the my your a an any {}")
_SAMPLE = 40
"""Examples of each intent."""
_REQUESTING = 0.4
"""The share of them that must ask for something."""


def lone_frame(text: str, request: bool) -> Frame | None:
    """The frame with which a clause opens. Outside a `request`, a question may be rhetorical, and has none."""
    for section, form in _FRAMES:
        if match := re.match(form, text):
            return Frame(section, match.end(), "also" in match[0])
    if frame := find_frame(text):
        return frame
    if request and (match := _INVERTED.match(text)):
        verb, subject = match.groups()
        said = f"{'I' if subject == 'i' else subject} {'' if verb == 'do' else verb + ' '}"
        return Frame("ask you whether" if subject == "you" else "ask whether", match.end(), subject=said)
    return None


def is_question(clause: Clause) -> bool:
    """Whether it is worded as one, with or without its mark."""
    first, second, *_ = *clause.text.split(), ""
    if first in AUXILIARIES:
        return second in _SUBJECTS and clause.text[:5] not in ("do it", "do th") and first != "have"
    return first in QUESTIONS - {"if", "whether"} and second not in ("a", "an")  # "what a day"


class Requests:
    """The intents whose examples often ask for something, so that "please" and "excuse me" suit them all."""

    def __init__(self, dialogues: Iterable[Dialogue]) -> None:
        self._dialogues = dialogues

    def __contains__(self, intent: str) -> bool:
        return intent in self._intents

    @cached_property
    def _intents(self) -> set[str]:
        seen, asking = Counter[str](), Counter[str]()
        for turn in (d.turns[0] for d in self._dialogues if len(d.turns) == 1 and not d.held_out):
            if seen[turn.intent] < _SAMPLE:
                seen[turn.intent] += 1
                asking[turn.intent] += any(map(_asks, split_clauses(turn.text[:LONGEST], ())))
        return {intent for intent, count in seen.items() if asking[intent] >= _REQUESTING * count}


def _asks(clause: Clause) -> bool:
    frame = lone_frame(clause.text, False)
    return is_question(clause) or bool(frame and frame.section not in ("have to", "like", "think", "will be"))
