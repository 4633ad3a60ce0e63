"""What a user may add once the system has offered something: a question about it, and its name."""

from collections.abc import Container
from random import Random

from msgspec.structs import replace

from reparley.dialogue.edit import rewrite_turn
from reparley.dialogue.kinds import Kind
from reparley.dialogue.labels import text_cells
from reparley.dialogue.mentions import find_mentions
from reparley.dialogue.model import Act, Turn
from reparley.dialogue.scene import Replay
from reparley.dialogue.states import Key, latest_state
from reparley.methods.phrases.informing import Informer
from reparley.methods.phrases.roles import slot_noun
from reparley.methods.phrases.style import Pieces, cased
from reparley.methods.phrases.utterance import Utterance
from reparley.methods.volunteer.features import feature_of
from reparley.methods.volunteer.wording import Wording

_PATIENT = frozenset({"select", "request_alts", "inform", "inform_intent"})
"""Acts that follow an answer as well as they follow the offer."""
_ASKED = frozenset({Kind.CODE, Kind.ADDRESS, Kind.CATEGORY, Kind.NAME, Kind.NUMBER})
"""Kinds whose canonical values are said as they are."""


def ask_about(
    replay: Replay, at: int, utterance: Utterance, spoken: Container[Key], wording: Wording, rng: Random
) -> list[Turn]:
    """A question on a slot of the offer that is never `spoken` of, and its answer, to go before turn `at`."""
    situation = utterance.situation
    offers = [act for act in situation.system.acts if act.name == "offer"]
    if not offers or any(len(act.values) > 1 for act in offers) or situation.disappointed:
        return []
    if not situation.turn.acts or any(act.name not in _PATIENT for act in situation.turn.acts):
        return []
    if situation.system.text.rstrip().endswith("?") or utterance.clauses[0].formula in ("yes", "no", "no thanks"):
        return []
    domain = offers[0].domain
    row = next(reversed(replay.before(at).offered.get(domain, ())), {})
    slots = [slot for slot, cell in text_cells(row) if (domain, slot) not in spoken and cell]
    state = latest_state(replay.turns, domain, at)
    if not (slots and state) or (slot := rng.choice(slots)) in state.values:
        return []
    if wording.inventory.kind(domain, slot) is not Kind.FLAG and find_mentions(situation.system.text, row[slot]):
        return []  # the offer says so, although no label does
    told = replace(wording.bare("inform", (domain, slot), row[slot], rng), speaker="system")
    kind, style = wording.inventory.kind(domain, slot), utterance.style
    exchange = _of_feature(slot, row[slot], wording, rng) if kind is Kind.FLAG else None
    if not exchange and kind in _ASKED:
        exchange = _of_fact(slot, told, wording, rng)
    if not exchange:
        return []
    asking = Act("request", domain, slot, (), ()), replace(state, requested=(slot,))
    return [
        Turn("user", style.write(exchange[0]), acts=asking[:1], states=asking[1:]),
        rewrite_turn(told, style.written(exchange[1])),
    ]


def _of_feature(slot: str, value: str, wording: Wording, rng: Random) -> tuple[str, Pieces] | None:
    if not (feature := feature_of(slot)):
        return None
    line = wording.bank.say("ask whether", rng) if rng.random() < 0.4 else None
    question = line.replace("{}", f"it {feature.third} {feature.rest}") if line else feature.question
    verb = "is" if feature.verb == "be" else "does"
    return question, [f"Yes, it {verb}." if value.lower() in ("true", "yes") else f"No, it {verb} not."]


def _of_fact(slot: str, told: Turn, wording: Wording, rng: Random) -> tuple[str, Pieces] | None:
    if not (noun := slot_noun(slot)) or (noun.endswith("s") and not noun.endswith("ss")):
        return None
    line = wording.bank.say(rng.choice(("ask for", "ask what")), rng)
    return (line.replace("{}", f"the {noun}"), [f"The {noun} is ", (0, len(told.text)), "."]) if line else None


def take_by_name(turn: Turn, utterance: Utterance, so_far: Replay, wording: Wording, rng: Random) -> Turn | None:
    """In place of "That sounds good", a sentence that names what is taken."""
    situation = utterance.situation
    if [(act.name, act.slot) for act in turn.acts] != [("select", "")]:
        return None
    told = so_far.before(len(so_far.turns)).told
    for key in situation.gained:
        if wording.inventory.kind(*key) in (Kind.NAME, Kind.TITLE) and len(told.get(key, ())) == 1:
            named = wording.bare("select", key, told[key][0], rng)
            detail = wording.detail(named)
            if detail and detail.role == "name" and (pieces := Informer(wording.bank, rng).pick(detail)):
                return replace(
                    rewrite_turn(named, utterance.style.written(cased(pieces, True))), states=turn.states
                )
    return None
