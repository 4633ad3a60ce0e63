"""What the span tracker sees of one turn, and which of its actions would give the true state."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tokenizers import Encoding

from reparley.dialogue.kinds import slot_words
from reparley.dialogue.labels import PSEUDO_SLOTS
from reparley.dialogue.mentions import find_mentions
from reparley.dialogue.model import DONTCARE, Turn
from reparley.dialogue.states import Belief, Key
from reparley.dialogue.words import fold
from reparley.tasks.state.span.labels import Labels
from reparley.tasks.state.tracker import Position
from reparley.training.backbone import Backbone

KEEP, CLEAR, INDIFFERENT, OFFERED, GATES = range(5)
"""A slot's first actions. Then come one for each slot to copy from, one for each choice, and one for each span."""
FILLED, DOMAIN_FILLED, DOMAIN_LATEST, DOMAIN_ADDRESSED, HAS_OFFER, OFFER_IS_NEW, FLAGS = range(7)
"""A slot's first cues. Then come two for each of the system's acts: that it did that, and did it to this slot."""
WIDEST = 14
"""The most tokens in a span."""

Stretch = tuple[int, int]
"""The first and last token of a span."""


class Reading(NamedTuple):
    """One turn, with slots by their number."""

    texts: tuple[str, str]
    """The system's and the user's."""
    encoding: Encoding
    starts: list[int]
    ends: list[int]
    """For each token, 1 if a span may start or end there in the user's text, 2 in the system's, and else 0."""
    slots: list[int]
    """Those of the dialogue's domains."""
    cues: list[tuple[int, int]]
    offered: dict[int, str]
    """The value that the system last spoke for each slot."""
    held: dict[int, str]
    """What another slot can copy from each: its value so far, or else the offered one."""

    def said(self, first: int, last: int) -> str:
        offsets = self.encoding.offsets
        return self.texts[self.starts[first] == 1][offsets[first][0] : offsets[last][1]].strip()


class Answers(NamedTuple):
    """The actions that give one slot its true value. Often several do, and any is right."""

    gates: list[int]
    sources: list[int]
    choices: list[int]
    spans: list[Stretch]


class Reader:
    def __init__(self, labels: Labels, backbone: Backbone) -> None:
        self.labels, self.backbone = labels, backbone
        self.numbers: dict[Key, int] = {(slot.domain, slot.slot): n for n, slot in enumerate(labels.slots)}
        self._acts = {name: FLAGS + 2 * n for n, name in enumerate(labels.acts)}

    def read(self, positions: Sequence[Position]) -> list[Reading]:
        heard = [self._heard(position) for position in positions]
        texts = [
            (self._context(said[-1]), p.dialogue.turns[p.at].text) for p, said in zip(positions, heard, strict=True)
        ]
        return list(map(self._reading, positions, heard, texts, self.backbone.encode(texts)))

    def answers(self, position: Position, reading: Reading, belief: Belief) -> dict[int, Answers]:
        """For the slots that are set before or after the turn. Any other is to be kept or cleared."""
        turn, found = position.dialogue.turns[position.at], {}
        affirmed = any(act.name == "affirm" for act in turn.acts)
        confirmed = {(a.domain, a.slot) for a in self._heard(position)[-1].acts if a.name == "confirm"}
        for key in position.previous | belief:
            if (n := self.numbers.get(key)) is None:
                continue
            forms = belief.get(key, ())
            folded, kept = set(map(fold, forms)), not set(forms).isdisjoint(position.previous.get(key, ()))
            gates = [OFFERED] if n in reading.offered and self._means(n, reading.offered[n], folded) else []
            if not forms or DONTCARE in forms:
                found[n] = Answers([INDIFFERENT if forms else CLEAR, *[KEEP] * kept], [], [], [])
                continue
            choices = [at for at, choice in enumerate(self.labels.slots[n].choices) if choice in forms]
            informed = not kept or any((act.domain, act.slot) == key and act.values for act in turn.acts)
            spans = self._spoken(reading, turn, key, forms) if informed else []
            if spans:
                found[n] = Answers([KEEP] * kept, [], choices, spans)
            elif gates and affirmed and key in confirmed:  # even if it is no change: it mends an earlier mistake
                found[n] = Answers(gates, [], [], [])
            elif kept:
                found[n] = Answers([KEEP, *gates], [], choices * informed, [])
            else:
                sources = [m for m, value in reading.held.items() if m != n and self._means(n, value, folded)]
                spans = [
                    *self._stretches(reading, 0, (m for f in forms for m in find_mentions(reading.texts[0], f)))
                ]
                found[n] = Answers(gates, [] if gates else sources, choices, spans)
        return found

    def _heard(self, position: Position) -> list[Turn]:
        """The system's turns so far, of which the last is the one that is answered. It is blank if none is."""
        turns = position.dialogue.turns[: position.at]
        heard = [turn for turn in turns if turn.speaker == "system"]
        if not turns or turns[-1].speaker != "system":
            heard.append(Turn("system", ""))
        return [Turn("system", heard[-1].text)] if self.labels.context == "text" else heard

    def _context(self, turn: Turn) -> str:
        if self.labels.context != "acts":
            return turn.text
        asked = [word for act in turn.acts if act.name == "request" for word in slot_words(act.slot)]
        return " ".join([*dict.fromkeys(act.name.replace("_", " ") for act in turn.acts), *asked])

    def _reading(
        self, position: Position, heard: list[Turn], texts: tuple[str, str], encoding: Encoding
    ) -> Reading:
        named = set(position.dialogue.domains)
        mine = {key: n for key, n in self.numbers.items() if key[0] in named} or self.numbers
        offers = dict(offer for turn in heard for offer in _offers(turn))
        offered = {n: value for key, n in mine.items() if (value := offers.get(key) or offers.get(("", key[1])))}
        previous = {mine[key]: forms for key, forms in position.previous.items() if key in mine}
        domains, acts = [domain for domain, _ in position.previous], heard[-1].acts
        done = {self._acts[act.name] for act in acts if act.name in self._acts}
        cues = []
        for (domain, slot), n in mine.items():
            flags = {
                FILLED: n in previous,
                DOMAIN_FILLED: domain in domains,
                DOMAIN_LATEST: [domain] == domains[-1:],
                DOMAIN_ADDRESSED: any(act.domain == domain for act in acts),
                HAS_OFFER: n in offered,
                OFFER_IS_NEW: n in offered and not self._means(n, offered[n], set(map(fold, previous.get(n, ())))),
            }
            aimed = {
                self._acts[a.name] + 1
                for a in acts
                if a.slot == slot and a.domain in (domain, "") and a.name in self._acts
            }
            cues += [(n, cue) for cue in (*(flag for flag, on in flags.items() if on), *done, *aimed)]
        held = offered | {n: forms[0] for n, forms in previous.items() if forms[0] != DONTCARE}
        sides = [
            0 if side is None or (side == 0 and self.labels.context == "acts") else 2 - side
            for side in encoding.sequence_ids
        ]
        words = [None, *zip(sides, encoding.word_ids, strict=True), None]
        starts = [side * (words[at] != words[at + 1]) for at, side in enumerate(sides)]
        ends = [side * (words[at + 2] != words[at + 1]) for at, side in enumerate(sides)]
        return Reading(texts, encoding, starts, ends, list(mine.values()), cues, offered, held)

    def _means(self, n: int, value: str, folded: set[str]) -> bool:
        return fold(self.labels.slots[n].label(value) or value) in folded

    def _spoken(self, reading: Reading, turn: Turn, key: Key, forms: tuple[str, ...]) -> list[Stretch]:
        """Where the user says a value: its own span if it has one, or else any mention that is no other's span."""
        marked = {(span.start, span.end): (span.domain, span.slot) for span in turn.spans}
        own = [place for place, owner in marked.items() if owner == key and turn.text[slice(*place)] in forms]
        mentions = own or [
            (start, end)
            for form in forms
            for start, end in find_mentions(turn.text, form)
            if not any(a <= start and end <= b and (a, b) != (start, end) for a, b in marked)
        ]
        return [*self._stretches(reading, 1, iter(mentions))]

    def _stretches(self, reading: Reading, side: int, mentions: Iterator[tuple[int, int]]) -> Iterator[Stretch]:
        for start, end in mentions:
            first, last = (reading.encoding.char_to_token(at, side) for at in (start, end - 1))
            if (
                None not in (first, last)
                and 0 <= last - first < WIDEST
                and reading.starts[first]
                and reading.ends[last]
            ):
                yield first, last


def _offers(turn: Turn) -> Iterator[tuple[Key, str]]:
    """The values that a system's turn speaks. MultiWOZ's booking acts belong to no domain in particular."""
    told = [((span.domain, span.slot), turn.text[span.start : span.end]) for span in turn.spans]
    told += [((a.domain, a.slot), a.values[0]) for a in turn.acts if a.values and a.name != "request"]
    for (domain, slot), value in told:
        if slot not in PSEUDO_SLOTS:
            yield ("" if domain == "booking" else domain, slot), value
