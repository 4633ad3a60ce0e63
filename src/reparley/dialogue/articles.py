"""Keeps the article in front of an edit right: "a" or "an", and no second "the"."""

import re
from collections.abc import Sequence

from reparley.dialogue.edit import Edit
from reparley.dialogue.words import match_case, word_before

_VOWEL_SOUND = re.compile(
    r"""(?! eu | ewe | uni(?![mnd]) | u[bkrst][aeiou] | ukr | one\b | once\b | (?-i:U[A-Z]) ) [aeiouàáâäéèêíîóôö]
      | h(?:our|onest|onou?r|eir) | 8 | 1[18](?!\d) | (?-i:[FHLMNRSX][A-Z]{0,3}\b)""",
    re.IGNORECASE | re.VERBOSE,
)


def with_articles(text: str, edits: Sequence[Edit]) -> list[Edit]:
    """The edits in order, with those that the articles before them then need."""
    mended: list[Edit] = []
    for edit in sorted(edits):
        word = word_before(text, edit.start)
        start = edit.start - len(word) - 1
        if word in ("a", "an", "the") and not (mended and mended[-1].end > start):
            opening = edit.text + text[edit.end : edit.end + 12]
            if word == "the":
                if edit.text[:4].lower() == "the ":
                    mended.append(Edit(start, edit.start, ""))
            elif word != (article := "an" if _VOWEL_SOUND.match(opening) else "a"):
                mended.append(Edit(start, edit.start - 1, match_case(article, text[start])))
        mended.append(edit)
    return mended
