"""What the span tracker sees of one turn. Slots go by their number in the model's labels."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tokenizers import Encoding

from reparley.dialogue.kinds import slot_words
from reparley.dialogue.labels import PSEUDO_SLOTS
from reparley.dialogue.model import DONTCARE, Act, Turn
from reparley.dialogue.states import Belief, Key
from reparley.tasks.state.span.labels import Labels
from reparley.tasks.state.tracker import Position
from reparley.training.backbone import Backbone

FILLED, DOMAIN_FILLED, DOMAIN_LATEST, DOMAIN_ADDRESSED, HAS_OFFER, OFFER_IS_NEW, FLAGS = range(7)
"""A slot's first cues. Then come two for each of the system's acts: that it did that, and did it to this slot."""
SYSTEM, USER = range(2)
"""The places of the two texts in the encoder's input."""

_NO_EDGE = 0
_EDGES = {USER: 1, SYSTEM: 2}
"""The marks of tokens at which a span may start or end. They differ, so that no span runs from text to text."""


class Reading(NamedTuple):
    """One of the user's turns, with what came before it."""

    texts: tuple[str, str]
    """The system's and the user's."""
    encoding: Encoding
    starts: list[int]
    ends: list[int]
    """For each token, the mark of its text if a span may start or end there, and else 0."""
    slots: list[int]
    """Those of the dialogue's domains."""
    cues: list[tuple[int, int]]
    """Each slot with each cue that holds for it."""
    offered: dict[int, str]
    """The value that the system last spoke for each slot."""
    held: dict[int, str]
    """What another slot can copy from each: its value so far, or else the offered one."""

    def said(self, first: int, last: int) -> str:
        """The text from one token to another."""
        text, offsets = self.texts[USER if self.starts[first] == _EDGES[USER] else SYSTEM], self.encoding.offsets
        return text[offsets[first][0] : offsets[last][1]].strip()


class Reader:
    """Looks at no label of a user's turn."""

    def __init__(self, labels: Labels, backbone: Backbone) -> None:
        self._labels, self._backbone = labels, backbone
        self._act_cues = {name: FLAGS + 2 * at for at, name in enumerate(labels.acts)}

    def read(self, positions: Sequence[Position]) -> list[Reading]:
        heard = [system_turns(self._labels, position) for position in positions]
        texts = [
            (self._context(turns[-1]), dialogue.turns[at].text)
            for (dialogue, at, _), turns in zip(positions, heard, strict=True)
        ]
        return list(map(self._reading, positions, heard, texts, self._backbone.encode(texts)))

    def _context(self, turn: Turn) -> str:
        """A system's turn as the encoder reads it: its text, or its acts and the slots that it asks for."""
        if self._labels.context != "acts":
            return turn.text
        asked = [word for act in turn.acts if act.name == "request" for word in slot_words(act.slot)]
        return " ".join([*dict.fromkeys(act.name.replace("_", " ") for act in turn.acts), *asked])

    def _reading(
        self, position: Position, heard: list[Turn], texts: tuple[str, str], encoding: Encoding
    ) -> Reading:
        every, previous = self._labels.numbers, position.previous
        slots = {key: slot for key, slot in every.items() if key[0] in position.dialogue.domains} or every
        offers = dict(offer for turn in heard for offer in _offers(turn))
        offered = {
            slot: value for key, slot in slots.items() if (value := offers.get(key) or offers.get(("", key[1])))
        }
        filled = {slots[key]: forms[0] for key, forms in previous.items() if key in slots and forms[0] != DONTCARE}
        cues = [*self._cues(slots, previous, offered, heard[-1].acts)]
        starts, ends = self._edges(encoding)
        return Reading(texts, encoding, starts, ends, list(slots.values()), cues, offered, offered | filled)

    def _cues(
        self, slots: dict[Key, int], previous: Belief, offered: dict[int, str], acts: Sequence[Act]
    ) -> Iterator[tuple[int, int]]:
        domains = [domain for domain, _ in previous]
        addressed = {act.domain for act in acts}
        known = [(act, self._act_cues[act.name]) for act in acts if act.name in self._act_cues]
        done = {cue for _, cue in known}
        for (domain, name), slot in slots.items():
            forms = previous.get((domain, name), ())
            flags = {
                FILLED: (domain, name) in previous,
                DOMAIN_FILLED: domain in domains,
                DOMAIN_LATEST: [domain] == domains[-1:],
                DOMAIN_ADDRESSED: domain in addressed,
                HAS_OFFER: slot in offered,
                OFFER_IS_NEW: slot in offered and not self._labels.slots[slot].means(offered[slot], forms),
            }
            aimed = {cue + 1 for act, cue in known if act.slot == name and act.domain in (domain, "")}
            for cue in (*(flag for flag, holds in flags.items() if holds), *done, *aimed):
                yield slot, cue

    def _edges(self, encoding: Encoding) -> tuple[list[int], list[int]]:
        """Spans are whole words. The names of acts are no text to take one from."""
        sides = (USER,) if self._labels.context == "acts" else (USER, SYSTEM)
        marks = [_NO_EDGE if side is None or side not in sides else _EDGES[side] for side in encoding.sequence_ids]
        words = [None, *zip(marks, encoding.word_ids, strict=True), None]
        starts = [mark if words[at] != words[at + 1] else _NO_EDGE for at, mark in enumerate(marks)]
        ends = [mark if words[at + 1] != words[at + 2] else _NO_EDGE for at, mark in enumerate(marks)]
        return starts, ends


def system_turns(labels: Labels, position: Position) -> list[Turn]:
    """Those so far, of which the last is the one that is answered. It is blank if none is."""
    turns = position.dialogue.turns[: position.at]
    heard = [turn for turn in turns if turn.speaker == "system"]
    if not turns or turns[-1].speaker != "system":
        heard.append(Turn("system", ""))
    return [Turn("system", heard[-1].text)] if labels.context == "text" else heard


def _offers(turn: Turn) -> Iterator[tuple[Key, str]]:
    """The values that a system's turn speaks. MultiWOZ's booking acts belong to no domain in particular."""
    told = [((span.domain, span.slot), turn.text[span.start : span.end]) for span in turn.spans]
    told += [((a.domain, a.slot), a.values[0]) for a in turn.acts if a.values and a.name != "request"]
    for (domain, slot), value in told:
        if slot not in PSEUDO_SLOTS:
            yield ("" if domain == "booking" else domain, slot), value
