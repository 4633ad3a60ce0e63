"""A user's turn, analysed once, and the ways in which it can be said anew."""

import re

from reparley.dialogue.anchors import Anchors
from reparley.dialogue.lexicon import NEGATIONS, PLAIN, word_set
from reparley.dialogue.model import DONTCARE
from reparley.dialogue.remembering import lazy
from reparley.dialogue.source import Source
from reparley.dialogue.words import parts
from reparley.methods.phrases.clauses import Clause, split_clauses
from reparley.methods.phrases.forms import find_frame, is_compound
from reparley.methods.phrases.roles import Detail, Roles, slot_noun
from reparley.methods.phrases.situation import Situation, situations
from reparley.methods.phrases.style import Style

LONGEST = 400
"""Characters. Anything longer is a document with a request in it."""
_QUOTING = re.compile(r'["`“”<>{}\[\]=]|:\s|\n[\W\d]|(?:^|\s)[\'\u2018](?!(?:s|m|d|ll|re|ve)\b)')
_HEDGES = word_set("""
    not never without except or least most than between until till either if unless under over within earlier later
    earliest latest same there near
""")
"""Words that qualify a value, or stand for one, in a way that its label does not record."""
_CARRIERS = (
    PLAIN - word_set("see help tell know give provide information info details also hi hello hey")
) | word_set("""
    , {} to from at on in for by after before around of with be there go going leave leaving leaves depart departing
    departs arrive arriving arrives travel traveling travelling head heading headed get starting start stay staying
    people person nights night days day prefer preferably plan planning fine good great ok okay work works best
    ideally part side town area city time date destination departure arrival total party group food sometime
    anytime
""")
"""Words that do nothing in an informing clause but give its values their roles."""
_CORRECTING = word_set("no nope nah sorry instead rather but")
_UNATTACHABLE = word_set("help information info assistance one that which where with there")
ASKING = word_set("is are was were do does did can could would will may what where when which how who why")
"""Words that open a question."""


class Utterance:
    """The clauses and values of one turn."""

    def __init__(self, situation: Situation, anchors: Anchors, style: Style, roles: Roles) -> None:
        self.situation, self.anchors, self.style, self._roles = situation, anchors, style, roles
        self.text = situation.turn.text
        self._details: dict[tuple[int, int], list[Detail]] = {}

    @lazy
    def clauses(self) -> list[Clause]:
        """Empty if the turn quotes or lists something, or is code: there, words are not the user's own."""
        if len(self.text) > LONGEST:
            return []
        spoken, outside, done = self.anchors.spoken, "", 0
        for anchor in spoken:
            outside, done = f"{outside}{self.text[done : anchor.start]}x", anchor.end
        unplaced = any(span.start >= span.end for span in self.situation.turn.spans)
        if unplaced or _QUOTING.search((outside + self.text[done:]).strip()):
            return []
        return split_clauses(self.text, spoken)

    @lazy
    def details(self) -> list[Detail] | None:
        """Its values, if each that it informs is spoken exactly once and it speaks no other."""
        situation = self.situation
        informed = sorted([key for key, values in situation.informed.items() if DONTCARE not in values])
        if self.anchors.unspoken or sorted(anchor[2:] for anchor in self.anchors.spoken) != informed:
            return None
        details = [detail for clause in self.clauses for detail in self.details_in(clause)]
        return details if len(details) == len(informed) else None

    def details_in(self, clause: Clause) -> list[Detail]:
        """The labelled values of one clause."""
        if (stretch := (clause.start, clause.end)) not in self._details:
            inside = [anchor for anchor in self.anchors.spoken if stretch[0] <= anchor.start < stretch[1]]
            found = [self._roles.detail(self.text, anchor, clause.words, not self.style.lower) for anchor in inside]
            self._details[stretch] = [detail for detail in found if detail]
        return self._details[stretch]

    @lazy
    def answers(self) -> list[str] | None:
        return self.situation.answers()

    @lazy
    def by_acts(self) -> bool:
        """Whether its acts say all that its words do, so that it can be written afresh from them."""
        situation = self.situation
        if not situation.exact or situation.turn.intent or situation.does("inform_intent", "request"):
            return False
        if (
            not (self.clauses and situation.system.text)
            or self.answers is None
            or (details := self.details) is None
        ):
            return False
        if situation.picks and (situation.does("inform") or len(details) != 1):
            return False
        if not all(slot_noun(slot) for _, slot in situation.indifferent):
            return False
        if not situation.offered.union(situation.informed).issuperset(situation.gained):
            return False  # it may point at a value of another service: "for the same day"
        said = {word.text for clause in self.clauses if not clause.formula for word in clause.words}
        if details and not (said - {"there"}).isdisjoint(_HEDGES | (NEGATIONS - _CORRECTING)):
            return False
        return situation.does("negate") or situation.picks or all(map(self._has_words, details))

    @property
    def only_informs(self) -> bool:
        """Whether nothing is lost if it is replaced by any other words that give its values."""
        if (
            not self.details
            or self.situation.indifferent
            or any(a.name != "inform" for a in self.situation.turn.acts)
        ):
            return False
        return self.by_acts or all(c.formula or at in self.informing for at, c in enumerate(self.clauses))

    @property
    def takes_more(self) -> bool:
        """Whether it ends in asking for a thing, of which more can be said: "I need a train"."""
        text = self.clauses[-1].text
        if not (frame := find_frame(text)) or frame.section not in ("need", "look for"):
            return False
        rest = text[frame.length :]
        return not is_compound(rest) and _UNATTACHABLE.isdisjoint(rest.split()) and "," not in rest

    def _has_words(self, detail: Detail) -> bool:
        """Whether the bank can say what a value is for without reciting its slot's name."""
        return detail.role not in ("", "choice") or detail.anchor.slot in self.situation.asked

    @lazy
    def informing(self) -> dict[int, list[Detail]]:
        """By position, the clauses that give values and do nothing else."""
        situation = self.situation
        if not self.details or situation.indifferent or situation.turn.intent:
            return {}
        domains = {detail.anchor.domain for detail in self.details}
        settled = domains <= situation.topic and not situation.does("inform_intent")
        named = {word for domain in domains for word in parts(domain)}
        allowed = _CARRIERS | (named if situation.exact else named.intersection(parts(situation.system.text)))
        found, opened = {}, False
        for at, clause in enumerate(self.clauses):
            details = self.details_in(clause)
            plain = details and all(map(self._has_words, details)) and _only_informs(clause, allowed)
            if plain and (settled or (opened and not situation.exact)):
                found[at] = details
            opened = opened or not (clause.formula or plain)
        return found


def _only_informs(clause: Clause, allowed: frozenset[str]) -> bool:
    asks = clause.words[0].text in ASKING or (clause.mark is not None and "?" in clause.mark.text)
    return not asks and all(word.text in allowed for word in clause.words)


def utterances(source: Source, roles: Roles) -> dict[int, Utterance]:
    """By position, the user's turns that may be said anew. All methods share them, so do not change them."""
    if (key := (Utterance, roles.inventory)) not in source.analyses:
        earlier = source.parent.analyses.get(key, {}) if source.parent else {}
        source.analyses[key] = _utterances(source, roles, {it.text: it for it in earlier.values()})
    found: dict[int, Utterance] = source.analyses[key]
    return found


def _utterances(source: Source, roles: Roles, earlier: dict[str, Utterance]) -> dict[int, Utterance]:
    """A turn that restructuring left as it was, and in the same situation, keeps its `earlier` analysis."""
    style, anchors, found = Style.of(source), source.anchors_of("user"), {}
    for at, situation in situations(source.dialogue):
        if at in anchors:
            it = earlier.get(situation.turn.text)
            if not it or (it.situation, it.anchors, it.style) != (situation, anchors[at], style):
                it = Utterance(situation, anchors[at], style, roles)
            found[at] = it
    return found
