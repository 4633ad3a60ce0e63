"""Finds the words on which a dialogue's citations rest: what is asked, of which subject, and the answer."""

import re

from msgspec.structs import replace

from reparley.dialogue.lexicon import PLAIN, QUESTIONS, word_set
from reparley.dialogue.model import Dialogue
from reparley.dialogue.subjects import Directory

_FRAME = (
    PLAIN | QUESTIONS | word_set("s m d ve ll re at in of for to about there or yes ok okay thanks thank")
) - (word_set("help helping assist assistance sound sounds look looks information info"))
"""Words that ask without saying what about. Those taken out can be the aspect: "Does the room look clean?"."""
_WORD = re.compile(r"[^\W_]+(?:-[^\W_]+|['’]t\b)*")


def grounded_turns(dialogue: Dialogue) -> set[int]:
    """The responses that cite knowledge, and the turns that they answer."""
    return {at - back for at, turn in enumerate(dialogue.turns) if turn.citations for back in (0, 1) if at >= back}


def grounds(dialogue: Dialogue, directory: Directory | None) -> dict[int, list[tuple[int, int]]]:
    """By turn, the stretches that must survive any rewording: names, and the aspect that the user asks about."""
    found: dict[int, list[tuple[int, int]]] = {}
    if directory is None:
        return found
    grounded, asked = grounded_turns(dialogue), set[str]()
    added = [replace(subject, documents=()) for subject in dialogue.knowledge]
    directories = (directory, Directory(added)) if added else (directory,)
    for at, turn in enumerate(dialogue.turns):
        stretches = [naming[:2] for names in directories for naming in names.find(turn.text) if naming.certainty]
        if at in grounded and turn.speaker == "user":
            aspect = [word for word in _WORD.finditer(turn.text) if word[0].lower() not in _FRAME]
            asked = set(map(_stem, aspect))
            stretches += [word.span() for word in aspect]
        elif turn.citations:  # the response speaks of the aspect too
            stretches += [word.span() for word in _WORD.finditer(turn.text) if _stem(word) in asked]
        if stretches:
            found[at] = stretches
    return found


def _stem(word: re.Match[str]) -> str:
    return word[0].lower().removesuffix("s")
