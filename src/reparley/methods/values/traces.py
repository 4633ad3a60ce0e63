"""Finds what is left of a value in the text outside its mentions: parts of it, and misspellings."""

from collections.abc import Set

from rapidfuzz import fuzz, process

from reparley.dialogue.words import fold, parts
from reparley.methods.values import cues
from reparley.methods.values.survey import Survey


def leaves_traces(spare: Set[str], name: str) -> bool:
    """Whether a part of a name, or a misspelling of one, stands in the text outside every mention."""
    uncommon = None
    for word in {*parts(name), folded := fold(name)}:
        if word in cues.COMMON and word != folded:
            continue
        if word in spare and (len(word) > 2 or word.isdigit()):
            return True
        if len(word) > 4:
            uncommon = list(spare - cues.COMMON) if uncommon is None else uncommon
            for other, score, _ in process.extract(word, uncommon, scorer=fuzz.ratio, score_cutoff=70, limit=None):
                if score >= 80 or other.startswith(word) or not word.isalpha():
                    return True
    return False


def spoken_in_part(survey: Survey, cell: str) -> bool:
    """Whether the text has, outside every mention, two words of an address or a long number of a phone's."""
    found = [word for word in parts(cell) if word in survey.spare and word not in cues.COMMON]
    return len(found) > 1 or any(len(word) > 3 and word.isdigit() for word in found)
