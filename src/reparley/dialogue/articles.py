"""Keeps the article in front of an edit right: "a" or "an", no second "the", and "the" for dates that take it."""

import re
from collections.abc import Iterable, Sequence

from reparley.dialogue.edit import Edit
from reparley.dialogue.lexicon import word_set
from reparley.dialogue.spoken.dates import MONTHS, WEEKDAYS
from reparley.dialogue.words import match_case, word_before

_VOWEL_SOUND = re.compile(
    r"""(?! eu | ewe | uni(?![mnd]) | u[bkrst][aeiou] | ukr | u(?:sc|cla|sa|k)\b
          | one\b | once\b | (?-i:U[A-Z]) ) [aeiouàáâäéèêíîóôö]
      | h(?:our|onest|onou?r|eir) | [$£€]?(?:8|1[18](?!\d)) | (?-i:[FHLMNRSX][A-Z]{0,3}\b)""",
    re.IGNORECASE | re.VERBOSE,
)
_ARTICLE = re.compile(r"(?<![\w'’&/-])(an?|the) {1,4}$", re.IGNORECASE)
_ENDINGS = frozenset(f"{last} " for last in "aneANE ")
"""The last two characters of such a match, which spare most edits the search."""
_DAY = f"(?:{'|'.join(WEEKDAYS)})"
_TAKES_THE = re.compile(r"\d\d?(?:st|nd|rd|th) of\b|day after tomorrow")
_TAKES_NONE = re.compile(
    rf"""(?: (?:{"|".join(MONTHS)})\ \d\d?(?:st|nd|rd|th)? | (?:later\ )?today | tomorrow
           | (?:this|next)\ {_DAY} | {_DAY}\ (?:this|next)\ week )""",
    re.IGNORECASE | re.VERBOSE,
)
_NO_NOUN = re.compile(
    r" ?(?:$|[.,?!;])| (?:at|for|in|on|from|to|with|and|or|if|is|would|will|works|instead|please|I)\b"
)
_PREPOSITIONS = word_set("""
    on for by from to until till of about is be it leave leaving return returning begins starts thinking try off up
""")


def ends_phrase(text: str, at: int) -> bool:
    """Whether no noun follows, as one does in "the March 9th game", which would own the article."""
    return _NO_NOUN.match(text, at) is not None


def with_articles(text: str, edits: Sequence[Edit]) -> list[Edit]:
    """The edits in order, with those that the articles before them then need."""
    mended: list[Edit] = []
    for edit in sorted(edits):
        start, end, new = edit
        found = text[start - 2 : start] in _ENDINGS and _ARTICLE.search(text, max(0, start - 7), start)
        opening, adds = new + text[end : end + 32], new or start == end
        if not found:
            if adds and _TAKES_THE.match(opening) and (article := missing_the(text, start)):
                mended.append(Edit(start, start, article))
        elif not (mended and mended[-1].end > found.start()):
            word = found[1].lower()
            if word == "the":
                bare = (date := _TAKES_NONE.match(opening)) and ends_phrase(opening, date.end())
                if (bare or opening[:4].lower() == "the ") and adds:
                    mended.append(Edit(*found.span(), ""))
            elif word != (article := "an" if _VOWEL_SOUND.match(opening) else "a"):
                mended.append(Edit(*found.span(1), match_case(article, found[1][0])))
        mended.append(edit)
    return mended


def missing_the(text: str, at: int) -> str:
    """After "my" or "this" none is missing, and what follows "March" or "Friday" is part of their date."""
    before = text[max(at - 16, 0) : at].rstrip() or text[:at].rstrip()
    if not before or before[-1] in ".?!":
        return "the " if text.islower() else "The "
    return "the " if word_before(text, at) in _PREPOSITIONS or before[-1] == "," else ""


def articles_before(text: str, values: Iterable[str]) -> list[Edit]:
    """The edits that the articles need which stand before any of `values` in a text."""
    if not (starts := {f" {text}".find(f" {value}") for value in values if value} - {-1}):
        return []
    return [
        edit
        for edit in with_articles(text, [Edit(at, at, "") for at in starts])
        if edit.text or edit.start < edit.end
    ]
