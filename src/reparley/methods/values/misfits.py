"""The categories that cannot stand before a noun: "seafood food", "Brunch cuisine", "a Burgers place"."""

from reparley.dialogue.lexicon import MEANINGFUL, PLAIN, word_set
from reparley.dialogue.remembering import by_text
from reparley.dialogue.words import fold
from reparley.methods.values.generators import DISHES

_DISHES = frozenset(map(fold, DISHES))
_PLURALS = frozenset(dish for dish in _DISHES if dish.endswith("s"))
_BEFORE = {
    **dict.fromkeys(word_set("food cuisine cooking dishes fare"), _DISHES | word_set("food burger sandwich")),
    **dict.fromkeys(word_set("place places restaurant restaurants spot joint"), _PLURALS),
}


@by_text(1 << 10)
def misfits(after: str) -> frozenset[str]:
    """What a folded value may not have in it if the word `after` follows it."""
    is_noun = len(after) > 3 and after not in MEANINGFUL and after not in PLAIN
    return _BEFORE.get(after, frozenset()) | ({after} if is_noun else set())


def fits_before(value: str, after: str) -> bool:
    folded = fold(value)
    return not any(word in folded for word in misfits(after))
