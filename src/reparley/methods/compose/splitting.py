"""Holds back some of a turn's values until the system has asked for them."""

from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from reparley.dialogue.edit import Rewrite, rewrite_turn
from reparley.dialogue.mentions import find_mentions, scan
from reparley.dialogue.model import Act, Turn
from reparley.dialogue.states import latest_state
from reparley.methods.compose.adjuncts import adjuncts
from reparley.methods.compose.questions import Question, Questions, topic_of
from reparley.methods.phrases.bank import built_in
from reparley.methods.phrases.informing import Informer
from reparley.methods.phrases.roles import Detail
from reparley.methods.phrases.style import Splice, unmarked
from reparley.methods.phrases.utterance import Utterance

_PATIENT = frozenset({"inform", "inform_intent", "affirm_intent", "negate_intent", "select", "thank_you"})
"""Acts to which the system can reply with a question."""


def split(
    utterance: Utterance, reply: Turn, before: Sequence[Turn], questions: Questions, rng: Random
) -> tuple[Turn, Question, Turn] | None:
    """The turn less some values, a question for those, and its answer. It follows the turns `before`."""
    situation, details = utterance.situation, utterance.details
    turn = situation.turn
    if not details or situation.replaced or situation.indifferent or turn.intent or turn.citations:
        return None
    if any(act.name not in _PATIENT for act in turn.acts) or _says_yes_or_no(reply):
        return None
    domain = details[0].anchor.domain
    new = {
        detail.anchor.slot
        for detail in details
        if detail.anchor.domain == domain
        and detail.anchor[2:] in situation.gained.keys() - situation.offered
        and not find_mentions(situation.system.text, utterance.text[detail.anchor.start : detail.anchor.end])
        and not any(act.name == "request" and act.slot == detail.anchor.slot for act in reply.acts)
    }
    known = questions.get(topic_of(turn, domain), {})
    answered = new.intersection(situation.asked)
    options = [
        slots for slots, asking in known.items() if asking and slots <= new and not (answered and answered <= slots)
    ]
    rng.shuffle(options)
    informer = Informer(built_in(), rng)
    for slots in options:
        later = [detail for detail in details if detail.anchor.domain == domain and detail.anchor.slot in slots]
        rest = _without(utterance, later, informer)
        # Where acts are loose, a question may ask for more than they say, so the answer names its roles.
        answer = informer.say(later, sorted(slots) if situation.exact else (), False)
        if rest and answer:
            first, second = _divide(turn, domain, slots, before, situation.exact)
            return (
                rewrite_turn(first, rest),
                rng.choice(known[slots]),
                rewrite_turn(second, utterance.style.written(answer)),
            )
    return None


def _says_yes_or_no(turn: Turn) -> bool:
    return any(word.text in ("yes", "no", "sure", "certainly", "course") for word in scan(turn.text).words[:2])


def _without(utterance: Utterance, later: Sequence[Detail], informer: Informer) -> Rewrite | None:
    """The turn's words without these values, if they can be taken out."""
    style, text, asked = utterance.style, utterance.text, utterance.situation.asked
    staying = [detail for detail in utterance.details or () if detail not in later]
    if utterance.only_informs:
        said = informer.say(staying, asked, False) if staying else None
        return style.written(said) if said else None
    splices = []
    for at, clause in enumerate(utterance.clauses):
        if not (going := [detail for detail in utterance.details_in(clause) if detail in later]):
            continue
        found = list(adjuncts(utterance, clause))
        cuts = [adjunct for adjunct in found if adjunct.detail in going and adjunct.optional]
        others = [detail for detail in utterance.details_in(clause) if detail not in going]
        bare = at in utterance.informing and not others  # nothing but "I would like it" would be left
        if len(cuts) == len(going) and not bare and not (others and any(cut.verbal for cut in cuts)):
            splices += [Splice(cut.follows, cut.end, []) for cut in cuts]
        elif at not in utterance.informing or not clause.free:
            return None
        elif others and (said := informer.say(others, (), False)) and clause.opens:
            splices.append(Splice(clause.start, clause.end, unmarked(said)[0]))
        elif not others and clause.opens and at and not utterance.clauses[at - 1].formula:
            splices.append(Splice(len(text[: clause.start].rstrip()), (clause.mark or clause).end, []))
        else:
            return None
    return style.splice(text, splices)


def _divide(
    turn: Turn, domain: str, slots: frozenset[str], before: Sequence[Turn], exact: bool
) -> tuple[Turn, Turn]:
    """The labels of the turn without these slots, and those of the answer that gives them."""
    keys = {(domain, slot) for slot in slots}
    acts = tuple(act for act in turn.acts if (act.domain, act.slot) in keys)
    spans = tuple(span for span in turn.spans if (span.domain, span.slot) in keys)
    states = []
    for state in turn.states:
        values = {slot: forms for slot, forms in state.values.items() if (state.domain, slot) not in keys}
        held = latest_state(before, state.domain, len(before))
        states.append(replace(state, values=values, bookings=held.bookings if held else ()))
    first = replace(
        turn,
        spans=tuple(span for span in turn.spans if span not in spans),
        acts=tuple(act for act in turn.acts if act not in acts) or (Act("inform", domain),),
        states=tuple(states),
    )
    if exact:  # a frame is listed only for the services that a turn speaks of
        return first, Turn("user", turn.text, spans, acts, tuple(s for s in turn.states if s.domain == domain))
    return first, replace(turn, spans=spans, acts=acts)
