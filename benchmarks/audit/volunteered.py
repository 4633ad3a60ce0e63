"""Check the turns that have no like in the source: what `volunteer` adds, and what `compose` regroups."""

from collections.abc import Iterator

from .aligning import Alignment
from .model import DONTCARE, FLAGS, Dialogue, Fault, Label
from .speech import says
from .stance import INDIFFERENCE

_ADDITIONS = ("value-added", "number-added")


def is_excused(fault: Fault, alignment: Alignment, copy: Dialogue) -> bool:
    """Whether a fault of the pair is just what was added, or the "yes" of an answer whose question is gone."""
    if fault.turn not in alignment.pair.regrouped:
        return False
    added = [act for at, act in alignment.added if at == alignment.positions[fault.turn]]
    if fault.kind in _ADDITIONS:
        return any(says(key, fault.about) for act in added for key in (*act.keys, act.meaning))
    if fault.kind in ("negation-added", "yes-no-added"):  # "no preference"
        return any(act.meaning == DONTCARE for act in added)
    return fault.kind == "yes-no-lost" and ("compose" in copy.methods or any(a.role == "SELECT" for a in added))


def wish_faults(alignment: Alignment, copy: Dialogue) -> Iterator[Fault]:
    """An added wish is in the user's words, and nothing goes against it for as long as it holds."""
    for index, wish in alignment.added:
        if wish.role == "INFORM":
            if not _is_worded(wish, copy.words(index)):
                yield Fault("value-unspoken", index, wish.slot, f"{wish} is not in {copy.turns[index].text!r}")
            yield from _contradictions(wish, copy, index)


def _is_worded(wish: Label, words: str) -> bool:
    """Other values are looked for by the check of each dialogue by itself."""
    if wish.meaning == DONTCARE:
        return bool(INDIFFERENCE.search(words))
    return wish.meaning not in FLAGS or any(word[:4] in words for word in wish.slot.split("_") if len(word) > 3)


def _contradictions(wish: Label, copy: Dialogue, start: int) -> Iterator[Fault]:
    for index, turn in enumerate(copy.turns[start + 1 :] if wish.meaning != DONTCARE else (), start + 1):
        same = [label for label in turn.labels if label[2:4] == wish[2:4]]
        if turn.user and any(label.meaning != wish.meaning for label in same):
            return
        rows = [row for row in turn.results.get(wish.service, ()) if wish.slot in row]
        unmet = rows and all(row[wish.slot] != wish.meaning for row in rows)
        asked = f"REQUEST({wish.slot})" in turn.outline and (not turn.user or same)
        if unmet or asked or any(label.meaning != wish.meaning for label in same):
            yield Fault("wish-ignored", index, wish.slot, f"{wish}, and then {turn.text!r}")
