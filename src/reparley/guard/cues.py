"""Reads what a passage says, as far as single words can tell, in a form that two wordings of it share."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reparley.dialogue.anchors import Anchor
from reparley.dialogue.edit import Rewrite
from reparley.dialogue.lexicon import AUXILIARIES, MODALS, word_set
from reparley.guard import vocabulary
from reparley.guard.vocabulary import CUES, EQUIVALENTS, FRAMING

_TOKEN = re.compile(r"[^\W_]+(?:'[^\W_]+)?|[?.!,;]")
_NEGATIVE = re.compile(r"(\w*)n't|(do|does|did|is|are|would)nt")
_ENDING = re.compile(r"(?<=...)(?:ing|ed|es|(?<!s)s|ly)$")
_VALUE = "#"
"""A value's token is this and its position among the passage's anchors."""
_STOPS = frozenset(".!?")
_PAUSES = _STOPS | {",", ";"}
_DETERMINERS = word_set("the a an my our this")
_POINTING = word_set("the that this which another other different good new first last any a next same")
_SUBJECTS = word_set("i you we they it he she there that this the any these those")
_PAST = word_set("was were had did been")


class Role(NamedTuple):
    """What the words around a value make of it."""

    preposition: str
    unit: str
    verb: str
    """The last word of leaving, arriving and the like before it in its sentence."""
    link: str
    """The "at", "in" or "on" before it, which is a matter of grammar."""


class Cues(NamedTuple):
    """The reading of one text."""

    words: list[str]
    """In lower case, with contractions spelt out and each value as one."""
    tokens: list[str]
    """Its words, with idioms read."""
    ideas: Counter[tuple[str, str]]
    """The kind of each cue, and what it stands for."""
    negated: Counter[str]
    """For each negation, the first word of substance after it in its clause."""
    roles: dict[str, Role]
    """By value."""
    asks: bool
    """It holds a question other than a polite request: "Is it open?", but not "Can you book it?"."""
    substance: Counter[str]
    """Its words that are neither cues nor framing, each as its stem or its group of equivalents."""


def read_cues(text: str, rewrite: Rewrite, anchors: Sequence[Anchor]) -> Cues:
    """The cues of a rewrite of `text`. The words inside values give none."""
    words = list(_tokens(text, rewrite, anchors))
    said = " ".join(words)
    for idiom, reading in vocabulary.IDIOMS:
        said = idiom.sub(reading, said)
    tokens = said.split()
    ideas = Counter(CUES[t] for at, t in enumerate(tokens) if t in CUES and not _is_pronoun(tokens, at))
    negated = Counter(_scope(tokens[at + 1 :]) for at, token in enumerate(tokens) if _meaning(token) == "not")
    roles = {token: _role(tokens, at) for at, token in enumerate(tokens) if token[0] == _VALUE}
    substance = Counter(_meaning(t) for t in tokens if t == "one" or not (t in CUES or t in FRAMING or t in roles))
    substance.update("past" for t in tokens if t in _PAST or (t.endswith("ed") and t[-3:] != "eed"))
    return Cues(words, tokens, ideas, negated, roles, _asks(tokens), substance)


def gist(text: str) -> str:
    """What two texts share that differ only in case, punctuation and contractions."""
    return "".join(filter(str.isalnum, _words(text)))


def _tokens(text: str, rewrite: Rewrite, anchors: Sequence[Anchor]) -> Iterator[str]:
    plain = ""
    for piece in rewrite:
        if isinstance(piece, str):
            plain += piece
            continue
        done, end = piece
        for number, anchor in enumerate(anchors):
            if done <= anchor.start and anchor.end <= end:
                yield from _words(plain + text[done : anchor.start])
                yield f"{_VALUE}{number}"
                plain, done = "", anchor.end
        plain += text[done:end]
    yield from _words(plain)


def _words(text: str) -> Iterator[str]:
    """In lower case, with contractions spelt out, also where a tokeniser has split them."""
    for word in _TOKEN.findall(re.sub(r" (?='\w{1,2}\b|n't)", "", text.lower().replace("’", "'"))):
        if word in vocabulary.CONTRACTED:
            yield from vocabulary.CONTRACTED[word].split()
        elif negative := _NEGATIVE.fullmatch(word):
            yield from filter(None, (negative[1] or negative[2], "not"))
        else:
            word, _, clitic = word.partition("'")
            yield from filter(None, (word, vocabulary.CLITICS.get(clitic)))


def _meaning(word: str) -> str:
    if word in CUES:
        return CUES[word][1]
    return EQUIVALENTS.get(word) or (word if word in vocabulary.DISPENSABLE else _ENDING.sub("", word).rstrip("e"))


def _is_pronoun(tokens: list[str], at: int) -> bool:
    """Nothing is counted in "that one", and nothing is asked in "a train which"."""
    if tokens[at] == "one":
        return not _POINTING.isdisjoint(tokens[max(at - 2, 0) : at])
    return tokens[at] == "which" and any(token not in FRAMING and token not in CUES for token in tokens[:at])


def _scope(following: list[str]) -> str:
    for token in following:
        if token in _PAUSES or token in ("i", "that", "this", "it", "there"):
            break
        if token not in FRAMING:
            return _meaning(token)
    return ""


def _role(tokens: list[str], at: int) -> Role:
    opening = max((n for n in range(at) if tokens[n] in _STOPS), default=-1) + 1
    before = [token for token in tokens[opening:at] if token not in _DETERMINERS]
    verbs = [CUES[token][1] for token in before if token in CUES and CUES[token][0] == "role"]
    verbs = [verb for verb in verbs if verb not in vocabulary.PREPOSITIONS]
    last = "".join(before[-1:])
    preposition, link = vocabulary.PREPOSITIONS.get(last, ""), last if last in ("at", "in", "on") else ""
    if preposition == "from" and before[1:] and _meaning(before[-2]) in ("leave", "start"):
        preposition = ""  # "leaving from Oslo" is "leaving Oslo"
    return Role(preposition, vocabulary.UNITS.get("".join(tokens[at + 1 : at + 2]), ""), "".join(verbs[-1:]), link)


def _asks(tokens: list[str]) -> bool:
    polite = False
    for before, token, after in zip([".", *tokens], tokens, [*tokens[1:], ""], strict=False):
        embedded = token == "whether" or (token == "if" and before in ("know", "wondering", "check", "see"))
        inverted = before in (*_PAUSES, "and", "also") and token in AUXILIARIES and after in _SUBJECTS
        if token in MODALS and after in ("you", "i", "we"):
            polite = True
        elif embedded or inverted or (token == "?" and not polite):
            return True
        elif token in _STOPS:
            polite = False
    return False
