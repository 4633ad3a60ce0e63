"""Check that a user's turn does what it did, in whatever words: it agrees, declines, negates, asks or shrugs."""

import re
from collections.abc import Iterator

from .model import DONTCARE, Fault, Turn
from .speech import plain, says

_NEGATIONS = frozenset({"not", "never", "none", "nothing", "neither", "nor", "without", "nowhere"})
_NEGATIVE = _NEGATIONS | {"no", "nope", "nah"}
_YES = re.compile(r"\b(?:yes|yeah?|yep|yup)\b")
# The answer, as against the "no" of "no preference".
_NO = re.compile(r"\b(?:nope|nah|no(?=$| (?:i|we|it|its|that|thats|thanks?|not|no|just|please|but|the|you)\b))\b")
_NO_AND_PAUSE = re.compile(r"\bno ?[,.!;]", re.IGNORECASE)
# These are filler in one turn and the whole answer in another.
_ASSENT = re.compile(
    rf"{_YES.pattern}|\b(?:ok|okay|alright|sure|certainly|absolutely|definitely|indeed|exactly|precisely|"
    r"of course|by all means|correct|right|accurate|confirm(?:ed)?|agreed?|fine|good|nice|great|perfect(?:ly)?|"
    r"super|ideal|excellent|wonderful|lovely|fantastic|awesome|brilliant|terrific|spot on|works?|suits?|happy|"
    r"pleased|go ahead|go for it|proceed|please do|do (?:it|that|so)|(?:will|ll|would) do|got it|"
    r"thats? (?:is )?it|(?:like|love) (?:that|it|to|the sound)|hoping to|what i (?:want|need)(?:ed)?)\b"
)
INDIFFERENCE = re.compile(
    r"\b(?:any\w*|either|wh(?:at|ich|er|en)ever|care|matters?|mind|preferences?|difference|important|"
    r"easy|worried|concerned|fussy|fussed|picky|particular|bothered|"
    r"flexible|open to|up to you|all the same|surprise me)\b"
)
# What a user asks for, by a word in the slot's name, and the words that ask for it.
_REQUESTS = {
    "phone": r"phone|number|call|contact",
    "addr": r"address|where|locat|street",
    "post": r"post ?(?:al )?code|zip",
    "price|fare|cost|fee|rent": r"pric|cost|how much|fare|\bfees?\b|charge|\brent\b|pay|expensive|back|come to",
    "rating|stars": r"rat(?:ing|ed)|star|review|score",
    "ref": r"\bref|confirmation|booking number",
}
_SUPPORT = frozenset({"do", "does", "did"})


def _acts(turn: Turn, *names: str) -> bool:
    return any(item.startswith(names) for item in turn.outline)


def _says_no(turn: Turn, words: str) -> bool:
    return bool(_NO.search(words) or (_NO_AND_PAUSE.search(turn.text) and "no" in words.split()))


def _unnegated(negative: list[str], other: list[str]) -> bool:
    """Whether `other` has the words around one of the negations of `negative`, and not the negation."""
    first, second = (["^", *(word for word in words if word not in _SUPPORT), "$"] for words in (negative, other))
    if sum(word in _NEGATIVE for word in first) <= sum(word in _NEGATIVE for word in second):
        return False
    reach = 2 if set(second) <= set(first) else 3  # new words make a short likeness an accident
    said = " ".join(second)
    return any(
        says(said, " ".join([first[at - 1], *first[at + 1 : at + reach]]))
        and not says(said, " ".join(first[at - 1 : at + reach]))
        for at, word in enumerate(first)
        if word in _NEGATIONS and _NEGATIONS.isdisjoint((first[at - 1], first[at + 1]))
    )


def _negation_changes(old: list[str], new: list[str]) -> Iterator[str]:
    before, after = (not _NEGATIVE.isdisjoint(words) for words in (old, new))
    if (before and not after) or _unnegated(old, new):
        yield "yes-no-lost" if _NEGATIONS.isdisjoint(old) else "negation-lost"
    if (after and not before) or _unnegated(new, old):
        yield "yes-no-added" if _NEGATIONS.isdisjoint(new) else "negation-added"


def _answer_changes(source: Turn, copy: Turn, old: str, new: str, sgd: bool) -> Iterator[str]:
    """Only SGD labels every yes and no, so only there can one be known to answer nothing."""
    affirms = _acts(source, "AFFIRM")
    matters = not sgd or any(act.meaning == "true" for act in source.labelled("act"))
    if not _ASSENT.search(new) and ((affirms and _ASSENT.search(old)) or (matters and _YES.search(old))):
        yield "yes-no-lost"
    agreed = affirms or _acts(source, "SELECT") or _YES.search(old)
    declined = _acts(source, "NEGATE") or _says_no(source, old)
    if _YES.search(new) and not agreed and (declined or not _ASSENT.search(old)):
        yield "yes-no-added"
    if _says_no(copy, new) and not declined and (affirms or _YES.search(old)):
        yield "yes-no-added"


def _evidence_changes(source: Turn, copy: Turn, sgd: bool) -> Iterator[str]:
    old, new = plain(source.text, sgd), plain(copy.text, sgd)
    indifferent = any(act.meaning == DONTCARE for act in source.labelled("act"))
    if indifferent and INDIFFERENCE.search(old) and not INDIFFERENCE.search(new):
        yield "indifference-lost"
    requests = " ".join(item.lower() for item in source.outline if re.search(r"-Request\(|\?$", item))
    slots = " ".join(re.findall(r"[(:](\S+)", requests))
    for slot, words in _REQUESTS.items():
        if re.search(slot, slots) and re.search(words, old) and not re.search(words, new):
            yield "request-lost"


def stance_faults(
    index: int | None, source: Turn, copy: Turn, old: list[str], new: list[str], sgd: bool
) -> Iterator[Fault]:
    """`old` and `new` are the plain words of the two turns, without their values."""
    kinds = [
        *_negation_changes(old, new),
        *_answer_changes(source, copy, " ".join(old), " ".join(new), sgd),
        *_evidence_changes(source, copy, sgd),
    ]
    for kind in kinds:
        yield Fault(kind, index, "", f"{source.text!r} → {copy.text!r}")
