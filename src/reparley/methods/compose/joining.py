"""Folds the answer to a question into the user's turn before it, so that the question is never asked."""

import re
from random import Random

from msgspec.structs import replace

from reparley.dialogue.edit import insert_turn, rewrite_turn
from reparley.dialogue.lexicon import NEGATIONS, word_set
from reparley.dialogue.mentions import find_mentions
from reparley.dialogue.model import Turn
from reparley.methods.compose.questions import only_asks, seems_to_ask, topic_of
from reparley.methods.phrases.bank import built_in
from reparley.methods.phrases.forms import find_frame
from reparley.methods.phrases.informing import Informer
from reparley.methods.phrases.style import Pieces, cased
from reparley.methods.phrases.utterance import Utterance

_ATTACHED = 0.7
"""How often values that could join the last clause do, rather than get a sentence of their own."""
_CUES = {
    "origin": r"\b(?:from|leaving|leave|depart|departing) (?:the )?\{",
    "destination": r"\bto (?:the )?\{",
    "leave date": "leav|depart",
    "leave time": "leav|depart",
    "arrive time": "arriv",
    "return date": "return|back",
    "check in": r"check\w*[ -]in",
    "check out": r"check\w*[ -]out",
    "people": r"\} (?:people|of us)",
    "person": r"\} person",
    "stay": r"\} (?:night|day)",
    "count": r"\} (?:ticket|seat|room)",
    **dict.fromkeys(("place", "date", "time", "start date"), r"\b(?:in|on|at|for|around|starting) (?:the )?\{"),
    **dict.fromkeys(("food", "choice", "name"), ""),
}
"""What an answer must hold for a value's role to be clear without the question."""
_POINTING = NEGATIONS | word_set("those these either any same sounds fine good great works too said already")


def can_join(first: Utterance, answer: Utterance) -> bool:
    """Whether `answer` only gives new values, to a question that follows from `first` and tells nothing."""
    before, situation = first.situation, answer.situation
    question, informed = situation.system, situation.informed
    if not ((only_asks(question) or seems_to_ask(question)) and first.clauses and answer.clauses and informed):
        return False
    domain = question.acts[0].domain if question.acts else next(iter(informed))[0]
    if before.does("request", "goodbye", "bye", "request_alts") or situation.replaced or situation.indifferent:
        return False
    if any(clause.formula in ("done", "goodbye") for clause in first.clauses):
        return False
    if not before.informed and any(slot in before.asked for _, slot in informed):
        return False  # asked already, the user put it off: "Nowhere in particular"
    if any(act.name != "inform" and (situation.exact or act.name != "request") for act in situation.turn.acts):
        return False
    if informed.keys() != situation.gained.keys() or any(owner != domain for owner, _ in informed):
        return False
    if any(find_mentions(first.text, form) for forms in informed.values() for form in forms):
        return False
    if situation.exact:
        listed = any(state.domain == domain for state in before.turn.states)
        return listed and topic_of(before.turn, domain) == topic_of(situation.turn, domain)
    return situation.topic <= {domain}


def join(turn: Turn, first: Utterance, answer: Utterance, rng: Random) -> Turn | None:
    """`turn`, which is `first` and whatever has joined it so far, with the answer. None if that cannot be said."""
    informer, style, details = Informer(built_in(), rng), answer.style, answer.details or []
    offset, pieces = len(turn.text.rstrip()), None
    if answer.only_informs:
        attaches = turn is first.situation.turn and first.takes_more and rng.random() < _ATTACHED
        if attaches and (fragments := informer.fragments(details)):
            offset, pieces = first.clauses[-1].end, [" ", *fragments]
        sentences = None if pieces else informer.say(details, (), False)
    else:
        sentences = _own_words(answer)
    if sentences:
        pieces = [" " if turn.text[offset - 1] in ".?!" else ". ", *sentences]
    if not pieces:
        return None
    told = answer.situation.turn
    domains = {act.domain for act in told.acts}
    acts = [act for act in turn.acts if act.name != "inform" or act.slot or act.domain not in domains]
    states = {state.domain: state for state in (*turn.states, *told.states)}
    turn = replace(turn, acts=tuple(acts), states=tuple(states.values()))
    return insert_turn(turn, offset, rewrite_turn(told, style.written(pieces)))


def _own_words(answer: Utterance) -> Pieces | None:
    """The answer as it is, less its opening set phrases, if it makes sense without the question."""
    situation = answer.situation
    clause = next((clause for clause in answer.clauses if not clause.formula), None)
    if not clause or len(clause.words) < 5 or not (clause.words[0].text in ("i", "we") or find_frame(clause.text)):
        return None
    text = " ".join(clause.text for clause in answer.clauses[answer.clauses.index(clause) :])
    if not _POINTING.isdisjoint(text.split()) or (answer.anchors.unspoken and not situation.exact):
        return None
    roles = {detail.anchor.slot: detail.role for each in answer.clauses for detail in answer.details_in(each)}
    for _, slot in situation.informed:
        cue = _CUES.get(roles.get(slot, ""))
        if (slot in situation.asked or not situation.asked) and (cue is None or not re.search(cue, text)):
            return None
    word = clause.words[0]
    return [*cased([answer.text[word.start : word.end]], True), (word.end, len(answer.text.rstrip()))]
