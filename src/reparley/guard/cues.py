"""Reads off the words of a passage that carry a label by themselves, each as the idea that it stands for."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reparley.dialogue.anchors import Anchor
from reparley.dialogue.edit import Rewrite
from reparley.dialogue.lexicon import PLAIN, TIME_WORDS, word_set

_TOKEN = re.compile(r"[^\W_]+(?:'[^\W_]+)?|[?.!,;]")
_CONTRACTED = {"can't": "can not", "cannot": "can not", "won't": "will not", "i'd": "i would", "let's": "let us"}
_NOT = re.compile(r"(do|does|did|is|are|was|were|would|could|should|have|has|ca|wo|ai)?(?:n't)|(do|does|did|is)nt")
_ENDING = re.compile(r"(?:(?<=..)(?:ing|ed|es|(?<!s)s|ly)|)$")
VALUE = "#"
"""A value's token is this and its position among the passage's anchors."""


def _ideas(kind: str, groups: str) -> dict[str, tuple[str, str]]:
    """Word → the kind of cue that it is, and the first word of its group. Words of one group may swap."""
    return {word: (kind, group.split()[0]) for group in groups.split("|") for word in group.split()}


_IDEAS = {
    **_ideas("time", "|".join(TIME_WORDS - {"now", "may", "day", "next"}) + "| next | dinner supper"),
    **_ideas(
        "negation",
        """not never none nothing nobody nowhere neither nor without non no nope nah | hardly barely
        | except unless | instead rather | but however although though | cancel | wrong incorrect mistake
        | bad terrible awful hate dislike | sorry unfortunately""",
    ),
    **_ideas(
        "number",
        """first | second | third | fourth | fifth | last | once | twice | single | double | triple | couple pair
        | both | half | quarter | dozen | each every | few several | less fewer | least | most | alone myself | one
        | another other others else different alternative alternatives more further additional extra | same
        | again | all everything | anywhere anytime whatever whichever either | too | enough""",
    ),
    **_ideas(
        "answer",
        """yes yeah yea yep yup sure absolutely definitely certainly indeed | ok okay alright
        | good great fine perfect excellent wonderful awesome nice fantastic super lovely works work suits
        right correct exactly true | agree | confirm confirmed
        | thanks thank grateful thankful appreciate appreciated | bye goodbye""",
    ),
    **_ideas("question", "where | when | who whom whose | why | how | what whats which"),
    **_ideas(
        "request",
        """book booking booked reserve reserved reservation reservations | buy buying purchase purchasing
        | order | schedule | rent rental renting hire | play | watch | send transfer | pay payment
        | find finding search searching | change | address | phone telephone | postcode zip postal
        | price prices cost costs fare fee | free | cheap cheaper inexpensive | expensive pricey
        | direct nonstop | mind matter care preference | reference""",
    ),
    **_ideas(
        "role",
        """leave leaves leaving depart departs departing departure | arrive arrives arriving arrival
        | return returns returning back | before | after | until till | between | near nearby close
        | under below | above | round | start starts starting begin begins | end ends ending | pick pickup
        | drop dropoff""",
    ),
}
_FRAMING = PLAIN | word_set("""
    am may now here there very much many so of for to in on at with about from by into up out or if whether any
    anything also too as well right-now he she him her his go going ahead take only still yet today's own
    interested interest prefer love kind sort type currently moment ! ? . , ;
""")
_ROLES = {
    word: group.split()[0]
    for group in "from | to into towards | by before | after past | until till | than | between | of | with"
    " | around about approximately | near | under below | over above | not no".split("|")
    for word in group.split()
}
_TRANSPARENT = word_set("the a an my our this")
_UNITS = {
    word: group.split()[0]
    for group in "people person persons guests guest passengers passenger us | adults adult | children kids child"
    " | tickets ticket | seats seat | rooms room | nights night | days day | stars star | beds bed bedroom bedrooms"
    " | baths bath bathroom bathrooms | dollars dollar bucks | pounds | minutes | hours hour | bags bag".split("|")
    for word in group.split()
}
_AUXILIARIES = word_set("is are was were do does did have has can could would will shall should may")
_SUBJECTS = word_set("i you we they it he she there that this the any these those")
_POINTING = word_set("the that this which another other different good new first last any a next same")


class Cues(NamedTuple):
    """What a passage says, as far as single words can tell."""

    tokens: list[str]
    ideas: set[tuple[str, str]]
    """The kind of each cue, and what it stands for."""
    negated: Counter[str]
    """For each negation, the stem of the first word of substance after it in its clause."""
    roles: dict[str, tuple[str, str]]
    """By value, the role that the word before it gives it, and the unit after it."""
    asks: bool
    """It holds a question other than a polite request: "Is it open?", but not "Can you book it?"."""
    content: set[str]
    """The stems of its other words, less those that only frame a request."""


def read_cues(text: str, rewrite: Rewrite, anchors: Sequence[Anchor]) -> Cues:
    """The cues of a rewrite of `text`. The words inside values give none."""
    tokens = list(_tokens(text, rewrite, anchors))
    ideas, content = set(), set()
    for at, token in enumerate(tokens):
        if token in _IDEAS:
            if token != "one" or _POINTING.isdisjoint(tokens[max(at - 2, 0) : at]):
                ideas.add(_IDEAS[token])
        elif token not in _FRAMING and token[0] != VALUE:
            content.add(stem(_UNITS.get(token, token)))
    negated = Counter(_scope(tokens[at + 1 :]) for at, t in enumerate(tokens) if _IDEAS.get(t, "  ")[1] == "not")
    roles = {token: _role(tokens, at) for at, token in enumerate(tokens) if token[0] == VALUE}
    return Cues(tokens, ideas, negated, roles, _asks(tokens), content)


def stem(word: str) -> str:
    """What a word's inflections share, roughly."""
    return _ENDING.sub("", word, count=1).rstrip("eiy") or word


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
                yield f"{VALUE}{number}"
                plain, done = "", anchor.end
        plain += text[done:end]
    yield from _words(plain)


def _words(text: str) -> Iterator[str]:
    for word in _TOKEN.findall(text.lower().replace("’", "'").replace(" '", "'")):
        if word in _CONTRACTED:
            yield from _CONTRACTED[word].split()
        elif negative := _NOT.fullmatch(word):
            yield from filter(None, (negative[1] or negative[2], "not"))
        else:
            yield word.partition("'")[0]


def _scope(following: list[str]) -> str:
    for token in following:
        if token in ",.;!?" or token in ("i", "that", "it"):
            break
        if token not in _FRAMING:
            return _IDEAS[token][1] if token in _IDEAS else stem(token)
    return ""


def _role(tokens: list[str], at: int) -> tuple[str, str]:
    before = next((token for token in reversed(tokens[:at]) if token not in _TRANSPARENT), "")
    return _ROLES.get(before, ""), next(filter(None, map(_UNITS.get, tokens[at + 1 : at + 2])), "")


def _asks(tokens: list[str]) -> bool:
    marked = False
    for at, token in enumerate(tokens):
        opens, following = at == 0 or tokens[at - 1] in (*",.;!?", "and", "also"), "".join(tokens[at + 1 : at + 2])
        if token in ("can", "could", "would", "will", "may") and following in ("you", "i", "we"):
            marked = True
        elif token in ("if", "whether") and not {"know", "tell", "wondering", "check"}.isdisjoint(tokens[:at]):
            return True
        elif (opens and token in _AUXILIARIES and following in _SUBJECTS) or (token == "?" and not marked):
            return True
        elif token in ".!?":
            marked = False
    return False
