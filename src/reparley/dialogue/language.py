"""Tells English from other languages, as far as English-only methods need to know."""

import re

from reparley.dialogue.lexicon import word_set

_LETTERS = re.compile(r"[^\W\d_]+")
_SAMPLE = 400
"""Characters. A dialogue does not change its language often enough to read on."""
_ENGLISH = word_set("""
    the and you your of to is it that this for with what have would like can please thanks my are be at on from i
    want need how some yes
""")
_OTHER = word_set("""
    el los las una por para que quiero con del gracias hola es le les une je est des pour avec vous merci bonjour
    der das und ich ist nicht ein eine mit bitte danke für il che vorrei sono della grazie uma não você obrigado
    het een ik niet voor och jag att jeg ikke
""")


def is_english(texts: list[str]) -> bool:
    """False if the script is not Latin, or the commonest words are another language's. In doubt, True."""
    sample = " ".join(texts)[:_SAMPLE]
    if sample.isascii() and " you" in sample and (" the " in sample or " to " in sample):
        return True
    words = _LETTERS.findall(sample.lower())
    foreign = sum(len(word) for word in words if max(word) > "\u024f")
    if foreign > sum(map(len, words)) / 5:
        return False
    return sum(map(_OTHER.__contains__, words)) <= sum(map(_ENGLISH.__contains__, words))
