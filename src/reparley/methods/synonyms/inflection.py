"""The forms of a noun or verb, from the rules of spelling and WordNet's lists of exceptions."""

import re
from collections.abc import Iterator

from reparley.backends.wordnet import WordNet

_UNCOUNTED = frozenset({"help", "assistance", "information", "info", "someone", "somebody", "thanks", "thank you"})


def inflect(wordnet: WordNet, lemma: str, part: str) -> dict[str, str]:
    """By ending: "", "s", "ing" and "ed". An irregular verb has no "ed", which could be either of two forms."""
    if part not in "nv" or lemma in _UNCOUNTED:
        return {"": lemma}
    first, space, rest = lemma.partition(" ") if part == "v" else (lemma, "", "")
    irregular = wordnet.irregular(first, part)
    forms = {"": first, "s": _consonant_y(first, "ie") + ("es" if re.search("([sxz]|[cs]h)$", first) else "s")}
    if part == "n":
        return {"": lemma} if irregular or lemma.endswith("man") else forms
    forms["ing"] = next((form for form in irregular if form.endswith("ing")), re.sub("(?<!e)e$", "", first) + "ing")
    if all(form.endswith(("ed", "ing", "s")) for form in irregular):
        regular = _consonant_y(first, "i").removesuffix("e") + "ed"
        forms["ed"] = next((form for form in irregular if form.endswith("ed")), regular)
    return {ending: form + space + rest for ending, form in forms.items()}


def stems(word: str) -> Iterator[str]:
    """The word, and all that it could be a regular form of."""
    yield word
    for ending, restored in (
        ("s", ""),
        ("es", ""),
        ("ies", "y"),
        ("ed", ""),
        ("ed", "e"),
        ("ing", ""),
        ("ing", "e"),
    ):
        if word.endswith(ending):
            yield word.removesuffix(ending) + restored


def _consonant_y(word: str, instead: str) -> str:
    return re.sub("(?<=[^aeiou])y$", instead, word)
