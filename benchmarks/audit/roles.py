"""Check that each value in a user's turn keeps its role: from or to, after or before, what is counted."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .lexicon import MENTION
from .model import ARTICLES, Fault, Label, Turn
from .speech import DATE, NUMBER, TIME, WEEKDAYS

START, END = "start", "end"
_REACH = 6  # words before a value

_SLOT_SIDES = {
    START: re.compile(r"origin|^from_|depart|leav|check_in|pickup_(?:date|time)|start"),
    END: re.compile(r"^dest|^to_|arriv|return|check_out|dropoff|end_|where_to"),
}
_SIDES = re.compile(
    r"\b(?:(?P<start>from|out of|leav\w*|depart\w*|origin\w*|start\w*|get going|begin\w*|outbound|onward|"
    r"(?:set|head)\w* (?:off|out)|check\w* ?in|pick\w* ?(?:\w+ ){0,2}?up|collect\w*)"
    r"|(?P<end>to$|into|towards?|arriv\w*|destination|reach\w*|(?:gets?|getting) (?:me |us )?(?:there|in)|"
    r"visit$|where i (?:\w+ )?(?:going|headed|to go)|"
    r"be there|until|till?|through|return\w*|back|end(?:s|ing)?|check\w* ?out|drop\w* ?(?:\w+ ){0,2}?off))\b"
)
_LEAVING_FOR = re.compile(r"\b(?:leav|depart|head|bound)\w* (?:\w+ )?for$")
_CHANGE = re.compile(r"\b(?:chang|switch|mov|updat|set|reschedul)\w* (?:\w+ )*to$")
_STAY = re.compile(r"arriv|leav|depart|set|head|gets? (?:there|in)")  # a stay starts when a journey ends
_AFTERTHOUGHT = re.compile(
    r"(?:(?:is|as|will be|would be) |(?=where i ))(?:(?:where|when)(?: \w+){1,5}|(?:my point of )?\w+(?: \w+){0,2})"
)
_BOUNDS = re.compile(
    r"\b(?:(?P<before>by|before|(?:no|not) later than|(?<!no )earlier than|prior to)"
    r"|(?P<after>after|(?:no|not) earlier than|later than|past)|(?P<between>between))"
    r"(?: (?:about|around|at|least|on))*$"
)
# What a number counts, by the words in a slot's name and the nouns that follow the number.
COUNTED = {
    "people|seats|tickets|passengers|riders|travelers|adults|group|party": (
        "people|persons?|guests?|seats?|tickets?|passengers?|adults?|of us"
    ),
    "stay|days": "nights?|days?",
    "star": "stars?",
    "rooms": "rooms?",
    "beds": "bed(?:room)?s?",
    "baths": "bath(?:room)?s?",
    "bags": "bags?",
}


class Use(NamedTuple):
    """A mention, and what the words around it say of it."""

    key: str
    before: str
    side: str | None
    marker: str
    bound: str | None
    counts: str | None

    @property
    def role(self) -> tuple[str | None, ...]:
        return self.side, self.bound, self.counts


def _is_moment(key: str) -> bool:
    return bool(TIME.fullmatch(key) or DATE.fullmatch(key) or key in WEEKDAYS)


def _marker(key: str, before: str, after: str) -> tuple[str | None, str]:
    """The side that the nearest marker gives a value, and that marker."""
    if NUMBER.fullmatch(key):
        return None, ""
    if not _is_moment(key) and _LEAVING_FOR.search(before):
        return END, "for"
    if _CHANGE.search(before) or (_is_moment(key) and not before.endswith("up to")):
        before = before.removesuffix(" to")  # a bare "to" stays: "Monday to Friday"
    found = list(_SIDES.finditer(before.removesuffix(" visit") if _is_moment(key) else before))
    if (not found or after.startswith(("is where", "is my"))) and (afterthought := _AFTERTHOUGHT.match(after)):
        found = list(_SIDES.finditer(afterthought[0]))[:1] or found
    return (found[-1].lastgroup, found[-1][0]) if found else (None, "")


def uses(mentions: list[str], words: list[str]) -> list[Use]:
    """Each of `mentions` as it is used in `words`, where `MENTION` stands for it."""
    gaps = " ".join(word for word in words if word not in ARTICLES).split(MENTION)
    found: list[Use] = []
    for key, gap, after in zip(mentions, gaps, gaps[1:], strict=False):
        before = " ".join(gap.split()[-_REACH:])
        bound = _BOUNDS.search(before) if _is_moment(key) else None
        nouns = (slots for slots, nouns in COUNTED.items() if re.match(rf" (?:{nouns})\b", after))
        counts = next(nouns, None) if NUMBER.fullmatch(key) else None
        side, marker = _marker(key, before, after.strip())
        if (
            found
            and TIME.fullmatch(key)
            and _is_moment(found[-1].key)
            and before in ("at", "by", "after", "before")
        ):
            side, marker = found[-1].side, found[-1].marker  # "leave on Monday after 5"
        found.append(Use(key, before, side, marker, bound.lastgroup if bound else None, counts))
    return found


def _slots(key: str, labels: list[Label]) -> set[str]:
    return {label.slot for label in labels if key in (*label.keys, label.meaning)}


def _sides(slots: set[str]) -> set[str]:
    return {side for slot in slots for side, pattern in _SLOT_SIDES.items() if pattern.search(slot)}


def _was_asked(side: str | None, question: Turn | None) -> bool:
    """Whether the system has just asked for this side, so that a bare value is an answer."""
    if question is None:
        return False
    requests = {item.partition("(")[2] for item in map(str.lower, question.outline) if "request" in item}
    requests |= {act.slot for act in question.labelled("act") if act.role == "REQUEST"}
    named = {match.lastgroup for match in _SIDES.finditer(re.sub(r"\W+", " ", question.text.lower()))}
    return side in _sides(requests) | named


def _is_cut(old: Use, new: Use, marker: str) -> bool:
    """Whether `marker` is gone from before a value, and the words around it are as they were."""
    ahead, found, behind = f" {old.before} ".rpartition(f" {marker} ")
    rest = ahead.split()[-2:] + behind.split()
    near = found and ahead.strip() and len(behind.split()) <= 2
    return bool(near) and new.before.split()[-len(rest) :] == rest


def _for_a_stay(use: Use) -> Use:
    return use._replace(side=START if use.side == END else END) if _STAY.match(use.marker) else use


def _side_change(old: Use, new: Use, slots: set[str], question: Turn | None) -> str | None:
    if any(slot.startswith("check_") for slot in slots):
        old, new = _for_a_stay(old), _for_a_stay(new)
    sides = _sides(slots)
    if new.side == old.side or new.side in sides:
        return None
    if new.side:
        return "role-word-changed" if old.side else "role-word-added" if sides else None
    if old.key in WEEKDAYS and old.marker.startswith(("start", "begin")):
        return None  # "two nights on Monday" start on Monday
    unmarked = old.side in sides and not _was_asked(old.side, question)
    return "role-word-lost" if unmarked or _is_cut(old, new, old.marker) else None


def _bound_change(old: Use, new: Use, slots: set[str]) -> str | None:
    implied = {"before" if slot == "arriveby" else "after" for slot in slots & {"arriveby", "leaveat"}}
    if old.bound == new.bound or (not old.bound and new.bound in implied):
        return None
    if new.bound:
        return "role-word-changed" if old.bound else "role-word-added"
    # To be back "by Friday" is to be back on Friday: no slot holds a limit on a date.
    idle = DATE.fullmatch(old.key) and old.before.endswith("by") and not _is_cut(old, new, "by")
    return None if idle else "role-word-lost"


def role_faults(
    index: int | None, source: Turn, copy: Turn, matched: list[tuple[Use, Use]], question: Turn | None
) -> Iterator[Fault]:
    """`matched` pairs each mention in the source's turn with the one that it became."""
    for old, new in matched:
        slots = _slots(new.key, [label for label in copy.labels if label.where != "state"])
        slots = slots or _slots(new.key, copy.labels)
        recounted = old.counts and new.counts and old.counts != new.counts
        recounted = recounted and not any(re.search(new.counts or "", slot) for slot in slots)
        kinds = _side_change(old, new, slots, question), _bound_change(old, new, slots)
        for kind in filter(None, (*kinds, "role-word-changed" if recounted else None)):
            yield Fault(kind, index, new.key, f"{new.key!r}: {source.text!r} → {copy.text!r}")
