"""The guard on a dialogue whose turns were rearranged, joined or taken from others.

Turns cannot be paired with the source's, so the candidate is judged by itself. It may have the faults that its
source has, as often as the source has them. A donor's faults are no method's doing, but they would be new in this
dialogue, so they count: methods leave a donor's faulty turns where they are.
"""

import re
from collections import Counter
from collections.abc import Iterator

from reparley.dialogue.continuity import find_breaks
from reparley.dialogue.inventory import Inventory
from reparley.dialogue.kinds import PROPER
from reparley.dialogue.mentions import find_mentions
from reparley.dialogue.source import Source
from reparley.dialogue.words import fold

_PARTICULARS = re.compile(r"""'[^']*'|"[^"]*"|\d+| or """)


def reject_structure(source: Source, candidate: Source, inventory: Inventory) -> str | None:
    """Why a restructured dialogue's labels may be wrong, or None."""
    if not candidate.user_turns:
        return "no turn of the user's"
    if _frame(source) != _frame(candidate):
        return "protected turn"
    flaws = _flaws(candidate)
    for kind, _ in flaws and Counter(flaws) - Counter(_flaws(source)):
        return kind
    return next(_leftovers(source, candidate, inventory), None)


def _frame(source: Source) -> list[str]:
    """Who opens the dialogue, and its system prompts."""
    turns = source.dialogue.turns
    return [turns[0].speaker, *(turn.text for turn in turns if turn.speaker == "instructions")]


def _flaws(source: Source) -> list[tuple[str, str]]:
    """Faults and breaks, by what stays the same when turns move and values change."""
    flaws = [(f.kind.replace("-", " "), _PARTICULARS.sub("", f.message)) for f in source.faults]
    return flaws + [(found.kind, found.about) for found in find_breaks(source.dialogue)]


def _leftovers(source: Source, candidate: Source, inventory: Inventory) -> Iterator[str]:
    """Domains and names that went with the removed turns, and that the source's other turns still speak of."""
    own = {turn.text for turn in source.dialogue.turns}
    stayed = [turn.text for turn in candidate.dialogue.turns if turn.text in own]
    values = dict.fromkeys([label.value for label in candidate.labels])
    first = {label.value: label for label in reversed(source.labels) if label.turn >= 0}
    for value, label in first.items():
        gone = value not in values and not any(fold(value) in fold(other) for other in values)
        if gone and inventory.kind(label.domain, label.slot) in PROPER:
            later = {turn.text for turn in source.dialogue.turns[label.turn + 1 :]}
            if any(text in later and find_mentions(text, value) for text in stayed):
                yield "reference to a removed turn"
    for domain in set(source.dialogue.domains) - set(candidate.dialogue.domains):
        if any(find_mentions(text, domain) for text in stayed):
            yield "reference to a removed turn"
