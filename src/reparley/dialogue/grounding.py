"""Finds the words on which a dialogue's citations rest: what is asked, of which subject, and the answer."""

from collections.abc import Iterator
from itertools import groupby

from msgspec.structs import replace

from reparley.dialogue.lexicon import PLAIN, QUESTIONS, word_set
from reparley.dialogue.mentions import scan
from reparley.dialogue.model import Dialogue
from reparley.dialogue.subjects import Directory

_FRAME = (
    PLAIN | QUESTIONS | word_set("s m d ve ll re at in of for to about there or yes ok okay thanks thank")
) - (word_set("help helping assist assistance sound sounds look looks information info"))
"""Words that ask without saying what about. Those taken out can be the aspect: "Does the room look clean?"."""


def grounded_turns(dialogue: Dialogue) -> set[int]:
    """The responses that cite knowledge, and the turns that they answer."""
    return {at - back for at, turn in enumerate(dialogue.turns) if turn.citations for back in (0, 1) if at >= back}


def grounds(dialogue: Dialogue, directory: Directory | None) -> dict[int, list[tuple[int, int]]]:
    """By turn, the stretches that must survive any rewording: names, and the aspect that the user asks about."""
    found: dict[int, list[tuple[int, int]]] = {}
    if directory is None:
        return found
    asking = grounded_turns(dialogue)
    added = [replace(subject, documents=()) for subject in dialogue.knowledge]
    directories = (directory, Directory(added)) if added else (directory,)
    for at, turn in enumerate(dialogue.turns):
        stretches = [naming[:2] for names in directories for naming in names.find(turn.text) if naming.certainty]
        if at in asking and turn.speaker == "user":
            stretches += _aspects(turn.text)
        if stretches:
            found[at] = stretches
    return found


def _aspects(text: str) -> Iterator[tuple[int, int]]:
    """Each run of words that do more than frame the question, so that nothing comes between "good" and "views"."""
    for framing, run in groupby(scan(text).words, key=lambda word: word.text in _FRAME):
        if not framing:
            words = list(run)
            start = words[0].start
            for word, following in zip(words, [*words[1:], None], strict=True):
                if following is None or text[word.end : following.start] not in (" ", "-", "'", "’"):
                    yield start, word.end
                    start = following.start if following else start
