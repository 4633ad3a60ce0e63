"""Puts a wish into words, and adds them to a user's turn."""

from random import Random

from reparley.dialogue.anchors import Anchor
from reparley.dialogue.articles import articles_before
from reparley.dialogue.edit import edit_turn, insert_turn, rewrite_turn
from reparley.dialogue.inventory import Inventory
from reparley.dialogue.kinds import Kind, slot_words
from reparley.dialogue.mentions import find_mentions
from reparley.dialogue.model import DONTCARE, Act, Span, Turn
from reparley.dialogue.spoken.dates import date_forms, read_date
from reparley.dialogue.spoken.numbers import in_words
from reparley.dialogue.states import Key
from reparley.dialogue.words import Word
from reparley.methods.phrases.bank import built_in
from reparley.methods.phrases.informing import Informer
from reparley.methods.phrases.roles import Detail, Roles, slot_noun
from reparley.methods.phrases.style import Pieces, cased, fill
from reparley.methods.phrases.utterance import Utterance
from reparley.methods.volunteer.features import feature_of
from reparley.methods.volunteer.hints import calls_it_one
from reparley.methods.volunteer.wishes import Wish

_ATTACHED = 0.5
"""How often a wish that could join the last clause does, rather than get a sentence of its own."""
_SAYABLE = frozenset(Kind) - {Kind.TIME, Kind.PRICE, Kind.CODE, Kind.ADDRESS, Kind.TALLY}


class Wording:
    def __init__(self, inventory: Inventory, roles: Roles) -> None:
        self.inventory, self._roles, self.bank = inventory, roles, built_in()

    def add(self, turn: Turn, utterance: Utterance, wish: Wish, rng: Random) -> Turn | None:
        """`turn`, which is `utterance` and whatever has been added so far, with the wish as its last act."""
        value, kind = rng.choice(wish.values), self.inventory.kind(*wish.key)
        if kind not in _SAYABLE or (kind is not Kind.FLAG and find_mentions(turn.text, value)):
            return None
        if kind is Kind.COUNT and value != "1" and calls_it_one(turn.text, wish.key[1]):
            return None
        attached = turn.text == utterance.text and utterance.takes_more and rng.random() < _ATTACHED
        told = self.bare("inform", wish.key, value, rng)
        if value == DONTCARE:
            pieces = self._indifference(wish.key[1], attached, rng)
        elif kind is Kind.FLAG:
            pieces = self._feature(wish.key[1], attached, rng) if value.lower() in ("true", "yes") else None
        else:
            pieces = self._value(told, attached, rng)
        if not pieces:
            return None
        offset = utterance.clauses[-1].end if attached else len(turn.text.rstrip())
        joint = " " if attached or turn.text[offset - 1] in ".?!" else ". "
        added = rewrite_turn(told, utterance.style.written([joint, *(pieces if attached else cased(pieces, True))]))
        return insert_turn(turn, offset, edit_turn(added, articles_before(added.text, [told.text])))

    def bare(self, act: str, key: Key, value: str, rng: Random) -> Turn:
        """A turn that is nothing but a value, with the labels that it would have."""
        said, categorical = value, self.inventory.declared(*key).categorical
        if day := read_date(value):
            said = rng.choice(date_forms(day, self.inventory.today))
        text = (
            in_words(int(said))
            if categorical and len(said) == 1 and said.isdigit() and rng.random() < 0.5
            else said
        )
        spans = () if categorical or value == DONTCARE else (Span(0, len(text), key[1], key[0]),)
        return Turn("user", text, spans, (Act(act, *key, (said,), (value,)),))

    def detail(self, told: Turn) -> Detail | None:
        (act,) = told.acts
        anchor = Anchor(0, len(told.text), act.domain, act.slot)
        detail = self._roles.detail(told.text, anchor, [Word(0, anchor.end, "{}")], cased=False)
        if detail and read_date((act.canonical or act.values)[0]) and any(map(str.isdigit, told.text)):
            detail = detail._replace(preposition="on")
        return detail and detail._replace(leads=False if told.text[0].islower() else None)

    def _value(self, told: Turn, attached: bool, rng: Random) -> Pieces | None:
        if not (detail := self.detail(told)):
            return None
        informer, words = Informer(self.bank, rng), slot_words(detail.anchor.slot)
        if words[1:] == ("by",) or words == ("starring",):  # `directed_by`
            made_by = [f"{' '.join(words)} ", *detail.pieces]
            return made_by if attached else self._phrase("one that", ["is ", *made_by], rng)
        if attached:
            return informer.fragments([detail])
        if detail.role == "choice" and rng.random() < 0.6:
            return self._phrase("wish for", detail.pieces, rng)
        return informer.say([detail], (), changing=False)

    def _feature(self, slot: str, attached: bool, rng: Random) -> Pieces | None:
        if not (feature := feature_of(slot)):
            return None
        if attached:
            brief = feature.verb == "have" and rng.random() < 0.6
            return [f"with {feature.rest}" if brief else f"that {feature.third} {feature.rest}"]
        if rng.random() < 0.5:
            return self._phrase("one that", [f"{feature.third} {feature.rest}"], rng)
        return self._phrase("must", [f"{feature.verb} {feature.rest}"], rng)

    def _indifference(self, slot: str, attached: bool, rng: Random) -> Pieces | None:
        noun = slot_noun(slot)
        noun = noun[:-1] if noun.endswith("s") and not noun.endswith("ss") and " of " not in noun else noun
        line = self.bank.say("any", rng) if noun and not attached else None
        return [line.replace("{slot}", noun)] if line else None

    def _phrase(self, section: str, pieces: Pieces, rng: Random) -> Pieces | None:
        line = self.bank.say(section, rng)
        return fill(line, pieces) if line else None
