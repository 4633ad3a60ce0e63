"""The `values` method for tool-calling transcripts, whose only labels are the arguments of their calls.

A `Transcript` lays speech, arguments and results out as cells of text. Each finder then claims the mentions of the
values that it understands and offers `Swap`s for them. A swap is made only if nothing unclaimed speaks of its
values and every swap that it needs is made too; whatever no finder claims stays as it is.
"""

import re
from collections.abc import Collection
from random import Random
from urllib.parse import quote

from reparley.dialogue.articles import with_articles
from reparley.dialogue.edit import Edit
from reparley.dialogue.identity import identify
from reparley.dialogue.kinds import Kind
from reparley.dialogue.model import Dialogue
from reparley.dialogue.revision import Revision
from reparley.dialogue.words import parts
from reparley.methods.values.tools.addresses import addresses
from reparley.methods.values.tools.amounts import amounts
from reparley.methods.values.tools.codes import codes
from reparley.methods.values.tools.localities import localities
from reparley.methods.values.tools.lore import Lore
from reparley.methods.values.tools.moments import moments
from reparley.methods.values.tools.named import named
from reparley.methods.values.tools.people import people
from reparley.methods.values.tools.rows import given_rows
from reparley.methods.values.tools.swaps import Claims, Swap
from reparley.methods.values.tools.transcript import Transcript
from reparley.methods.values.value import Choice, Mention, Value

__all__ = ["Lore", "TranscriptPlan"]

_TRIES = 12
_LINK = re.compile(r"(?:://|\bwww\.|^/)\S*\Z")
_FIT_FOR_A_LINK = re.compile(r"[\w.:@/+-]*", re.ASCII)
_JOINT = re.compile(r"[-_+]|%20")


class TranscriptPlan:
    """What can be replaced in one transcript, worked out once for all its copies."""

    def __init__(self, dialogue: Dialogue, lore: Lore, keep: Collection[str]) -> None:
        self._transcript = transcript = Transcript(dialogue)
        claims = Claims(transcript)
        found = [] if transcript.has_media or not transcript.calls else _find(claims, lore)
        self._values = [value for swap in found for value in swap.values]
        for swap in found:
            swap.needs += [outer for value in swap.values for outer in claims.inside.get(value, ())]
        self._swaps = _supported([swap for swap in found if not _stays(swap, keep)])
        self._text = " ".join(["", *(word for cell in transcript.cells for word in parts(cell.text)), ""])

    def draw(self, rng: Random) -> Revision:
        choice = Choice(self._values, self._text)
        drawn = {swap: new for swap in self._swaps if (new := _draw(swap, choice, rng))}
        cells, edits = self._transcript.cells, dict[int, list[Edit]]()
        for swap in _supported(list(drawn)):
            for value, chosen in zip(swap.values, drawn[swap], strict=True):
                for mention in value.mentions:
                    said = self._joined(value, mention, swap.say(value, chosen, mention))
                    edits.setdefault(mention.at, []).append(self._edit(mention, said))
        if not any(cells[at].spoken for at in edits):
            return Revision()
        edits = {
            at: with_articles(cells[at].text, made) if cells[at].spoken else sorted(made)
            for at, made in edits.items()
        }
        spoken = {cells[at].turn: made for at, made in edits.items() if cells[at].spoken}
        return Revision(spoken, dialogue=self._transcript.edited(edits))

    def _joined(self, value: Value, mention: Mention, new: str) -> str:
        """In a link or a key such as `trail_pack`, the new words are joined as the old ones were."""
        before, _ = self._transcript.around(mention)
        link, joint = _LINK.search(before), _JOINT.search(mention.said) if " " in value.name else None
        if link and not _FIT_FOR_A_LINK.fullmatch(new):
            words = re.findall(r"[^\W_]+", re.sub("['’]", "", new))
            return (joint[0] if joint else "+" if "?" in link[0] else "-").join(map(quote, words))
        is_key = joint and " " not in mention.said and not self._transcript.cells[mention.at].spoken
        return new.replace(" ", joint[0]) if joint and is_key else new

    def _edit(self, mention: Mention, new: str) -> Edit:
        """A name that owned with a bare apostrophe, as in "Starbucks' stock", may give way to one that cannot."""
        before, after = self._transcript.around(mention)
        owns = mention.said.endswith("s") and after[:2] in ("' ", "’ ") and not before.endswith(("'", "\u2018"))
        if owns and not new.endswith("s"):
            return Edit(mention.start, mention.end + 1, f"{new}{after[0]}s")
        return Edit(mention.start, mention.end, new)


def _find(claims: Claims, lore: Lore) -> list[Swap]:
    """In the order in which they may claim: a value that can hold another comes before it."""
    swaps = [*given_rows(claims, lore), *people(claims, lore), *addresses(claims)]
    entities = {value for swap in swaps if swap.values[0].kind is Kind.NAME for value in swap.values}
    swaps += localities(claims, lore.localities)
    swaps += codes(claims, entities)
    return [*swaps, *moments(claims, lore), *named(claims, lore), *amounts(claims, lore)]


def _stays(swap: Swap, keep: Collection[str]) -> bool:
    wanted = any(slot in keep or f"{tool}.{slot}" in keep for value in swap.values for tool, slot in value.slots)
    return wanted or any(value.kept for value in swap.values) or bool(swap.veto())


def _supported(swaps: list[Swap]) -> list[Swap]:
    """The largest part of `swaps` in which each has all that it needs."""
    while True:
        moving = {value for swap in swaps for value in swap.values}
        if len(left := [swap for swap in swaps if moving.issuperset(swap.needs)]) == len(swaps):
            return swaps
        swaps = left


def _draw(swap: Swap, choice: Choice, rng: Random) -> list[str]:
    for _ in range(_TRIES):
        new, first = list(swap.draw(rng)), swap.values[0]
        if new and identify(first.kind, new[0]) != first.identity and choice.bind(first, new[0]):
            return new
    return []
