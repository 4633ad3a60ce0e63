"""Keeps the article in front of an edit right: "a" or "an", and no second "the"."""

import re
from collections.abc import Iterable, Sequence

from reparley.dialogue.edit import Edit
from reparley.dialogue.words import match_case

_VOWEL_SOUND = re.compile(
    r"""(?! eu | ewe | uni(?![mnd]) | u[bkrst][aeiou] | ukr | u(?:sc|cla|sa|k)\b
          | one\b | once\b | (?-i:U[A-Z]) ) [aeiouàáâäéèêíîóôö]
      | h(?:our|onest|onou?r|eir) | [$£€]?(?:8|1[18](?!\d)) | (?-i:[FHLMNRSX][A-Z]{0,3}\b)""",
    re.IGNORECASE | re.VERBOSE,
)
_ARTICLE = re.compile(r"(?<![\w'’&/-])(an?|the) {1,4}$", re.IGNORECASE)


def with_articles(text: str, edits: Sequence[Edit]) -> list[Edit]:
    """The edits in order, with those that the articles before them then need."""
    mended: list[Edit] = []
    for edit in sorted(edits):
        found = _ARTICLE.search(text, max(0, edit.start - 7), edit.start)
        if found and not (mended and mended[-1].end > found.start()):
            word, opening = found[1].lower(), edit.text + text[edit.end : edit.end + 12]
            if word == "the":
                if opening[:4].lower() == "the " and (edit.text or edit.start == edit.end):
                    mended.append(Edit(*found.span(), ""))
            elif word != (article := "an" if _VOWEL_SOUND.match(opening) else "a"):
                mended.append(Edit(*found.span(1), match_case(article, found[1][0])))
        mended.append(edit)
    return mended


def articles_before(text: str, values: Iterable[str]) -> list[Edit]:
    """The edits that the articles need which stand before any of `values` in a text."""
    starts = {text.find(f" {value}") + 1 for value in values if value} - {0}
    return [edit for edit in with_articles(text, [Edit(at, at, "") for at in starts]) if edit.start < edit.end]
