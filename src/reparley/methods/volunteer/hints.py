"""What a dialogue's words imply beyond their labels, and a wish might contradict."""

from collections.abc import Sequence

from reparley.dialogue.inventory import Inventory
from reparley.dialogue.kinds import Kind, slot_words
from reparley.dialogue.lexicon import word_set
from reparley.dialogue.mentions import scan, words_in
from reparley.dialogue.model import Turn
from reparley.dialogue.states import Key, state_changes, told_values
from reparley.dialogue.words import fold, parts
from reparley.methods.values.value import BLANKS

_HINTS = {
    Kind.COUNT: word_set("""
        myself alone solo single we us our both together group friend friends wife husband girlfriend boyfriend
        partner family kids children son daughter colleague colleagues
    """),
    Kind.DATE: word_set("tonight weekend weekends weekday"),
}
"""Words that hint at a party's size or a day. These kinds are also those that users carry between services."""


def is_hinted(turns: Sequence[Turn], key: Key, inventory: Inventory) -> bool:
    """Whether the user speaks of the slot with no label to show for it: "a park to visit", "with my family"."""
    said = words_in(turn for turn in turns if turn.speaker == "user")
    if (kind := inventory.kind(*key)) is not Kind.CATEGORY:
        return not said.isdisjoint(_HINTS.get(kind, ()))
    said -= {word for turn in turns for _, _, form, _ in told_values(turn) for word in parts(form)}
    return not said.isdisjoint(map(fold, (*inventory.declared(*key).values, *inventory.pool(*key))))


def is_pointed_past(turns: Sequence[Turn], key: Key, inventory: Inventory) -> bool:
    """Whether another service later takes over a day or a count. "The same day" would then mean the wish."""
    if (kind := inventory.kind(*key)) not in _HINTS or all(s.domain == key[0] for t in turns for s in t.states):
        return False
    spoken: set[Key] = set()
    for turn, changes in zip(turns, state_changes(turns), strict=True):
        spoken.update(told for _, told, _, _ in told_values(turn))
        if any(other[0] != key[0] and inventory.kind(*other) is kind for other in changes.keys() - spoken):
            return True
    return False


def is_placeholder(slot: str, value: str) -> bool:
    """Whether a value is what a service writes when it is told nothing: "None", "New alarm"."""
    return fold(value) in BLANKS or {*parts(value)} <= {*slot_words(slot)}


def calls_it_one(text: str, slot: str) -> bool:
    """Whether a text asks for just one of what a slot counts: "I need a hotel room"."""
    units = {word[:-1] for word in slot_words(slot) if word.endswith("s")} | {"ticket", "seat"}
    return not units.isdisjoint(scan(text).vocabulary)
