"""What a user may add once the system has offered something: a question about it, and its name."""

from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from reparley.dialogue.edit import rewrite_turn
from reparley.dialogue.kinds import Kind
from reparley.dialogue.model import Act, Turn
from reparley.dialogue.scene import scenes
from reparley.dialogue.states import latest_states
from reparley.methods.phrases.informing import Informer
from reparley.methods.phrases.style import cased
from reparley.methods.phrases.utterance import Utterance
from reparley.methods.volunteer.features import feature_of
from reparley.methods.volunteer.wording import Wording

_PATIENT = frozenset({"select", "request_alts", "inform", "inform_intent"})
"""Acts that follow an answer as well as they follow the offer."""


def ask_about(turns: Sequence[Turn], at: int, utterance: Utterance, wording: Wording, rng: Random) -> list[Turn]:
    """A question about a feature of the offer and its answer, to go before the user's turn `at`; or nothing."""
    situation = utterance.situation
    offers = [act for act in situation.system.acts if act.name == "offer"]
    if not offers or any(len(act.values) > 1 for act in offers) or situation.disappointed:
        return []
    if not situation.turn.acts or any(act.name not in _PATIENT for act in situation.turn.acts):
        return []
    if situation.system.text.rstrip().endswith("?") or utterance.clauses[0].formula in ("yes", "no", "no thanks"):
        return []
    domain = offers[0].domain
    row = next(reversed(scenes(turns[:at])[-1].offered.get(domain, ())), {})
    spoken = {act.slot for turn in turns for act in turn.acts if act.domain == domain}
    slots = [s for s in row if s not in spoken and wording.inventory.kind(domain, s) is Kind.FLAG and feature_of(s)]
    state = latest_states(turns[:at]).get(domain)
    if not (slots and state and (feature := feature_of(slot := rng.choice(slots)))):
        return []
    asked = feature.question
    if rng.random() < 0.4 and (line := wording.bank.say("ask whether", rng)):
        asked = line.replace("{}", f"it {feature.third} {feature.rest}")
    question = "".join(map(str, cased([asked if asked[-1] in ".?" else f"{asked}?"], True)))
    value, verb = str(row[slot]), "is" if feature.verb == "be" else "does"
    answer = f"Yes, it {verb}." if value.lower() in ("true", "yes") else f"No, it {verb} not."
    write = utterance.style.write
    return [
        Turn("user", write(question), (), (Act("request", domain, slot, (), ()),), (replace(state, requested=(slot,)),)),
        Turn("system", write(answer), (), (Act("inform", domain, slot, (value,), (value,)),)),
    ]


def take_by_name(turn: Turn, utterance: Utterance, before: Sequence[Turn], wording: Wording, rng: Random) -> Turn | None:
    """In place of "That sounds good", a sentence that names what is taken."""
    situation = utterance.situation
    if [(act.name, act.slot) for act in turn.acts] != [("select", "")]:
        return None
    told = scenes(before)[-1].told
    for key in situation.gained:
        if wording.inventory.kind(*key) in (Kind.NAME, Kind.TITLE) and len(told.get(key, ())) == 1:
            named = wording.bare("select", key, told[key][0], rng)
            detail = wording.detail(named)
            if detail and detail.role == "name" and (pieces := Informer(wording.bank, rng).pick(detail)):
                return replace(rewrite_turn(named, utterance.style.written(cased(pieces, True))), states=turn.states)
    return None
