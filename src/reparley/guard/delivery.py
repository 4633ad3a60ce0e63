"""The guard on a dialogue whose user turns were given the marks of speech."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from reparley.dialogue.anchors import Anchors
from reparley.dialogue.lexicon import NEGATIONS, QUANTITIES
from reparley.dialogue.model import Act, State, Turn
from reparley.dialogue.source import Source
from reparley.dialogue.spoken.heard import HESITATIONS, HOMOPHONES, PAUSE, RETRACTIONS, heard

Words = tuple[str, ...]

_LONGEST_RESTART = 4
_LONGEST_SLIP = 12
_RETRACTIONS = [heard(phrase) for phrase in RETRACTIONS]
_LAST_OF_RETRACTIONS = {phrase[-1] for phrase in _RETRACTIONS}
_MISHEARD = [(heard(word), heard(wrong)) for word, wrong in HOMOPHONES.items()]
_FIRST_OF_MISHEARD = {wrong[0] for _, wrong in _MISHEARD}


def reject_delivery(source: Source, candidate: Source) -> str | None:
    """Why the labels may no longer be right, or None."""
    old, new = source.dialogue, candidate.dialogue
    if len(old.turns) != len(new.turns) or old.goal != new.goal:
        return "labels changed"
    anchors = source.anchors_of("user")
    for at, (before, after) in enumerate(zip(old.turns, new.turns, strict=True)):
        if before == after:
            continue
        if before.speaker != "user" or (before.text != after.text and at not in anchors):
            return "protected turn"
        if _labels(before) != _labels(after):
            return "labels changed"
        if before.text != after.text and (reason := reject_delivered(before, after, anchors[at])):
            return reason
    return source.new_fault(candidate.faults)


def reject_delivered(before: Turn, after: Turn, anchors: Anchors) -> str | None:
    """Why a turn does not say what it said, give or take hesitations, restarts and slips that are taken back."""
    for was, now in zip(before.spans, after.spans, strict=True):
        if heard(before.text[was.start : was.end]) != heard(after.text[now.start : now.end]):
            return "value damaged"
    meant, said = heard(before.text), heard(after.text)
    values = frozenset(heard(before.text[start:end]) for start, end, _, slot in anchors.spoken if slot)
    return None if meant == said or _comes_to(meant, said, values) else "words changed"


@lru_cache(maxsize=1 << 6)
def _comes_to(meant: Words, said: Words, values: frozenset[Words]) -> bool:
    """Remembered, since most changes to a turn leave what is heard of it as it was."""
    by_first: dict[str, list[Words]] = {}
    for value in filter(None, values) if _LAST_OF_RETRACTIONS.intersection(said) else ():
        by_first.setdefault(value[0], []).append(value)
    reached, waiting = {(0, 0)}, [(0, 0)]
    while waiting:
        if (place := waiting.pop()) == (len(meant), len(said)):
            return True
        fresh = set(_steps(meant, said, *place, by_first)) - reached
        reached |= fresh
        waiting += sorted(fresh)
    return False


def _steps(
    meant: Words, said: Words, m: int, s: int, values: Mapping[str, list[Words]]
) -> Iterator[tuple[int, int]]:
    """Where the two texts can be read on from, once they agree up to `m` and `s`.

    `values` are those that a slip may come before, by first word.
    """
    if s >= len(said):
        return
    if said[s] in (*HESITATIONS, PAUSE):
        yield m, s + 1
    if _has(meant, m, said[s : s + 1]):
        yield m + 1, s + 1
        for size in range(1, _LONGEST_RESTART + 1):
            if not _has(meant, m, start := said[s : s + size]) or not all(map(_can_repeat, start)):
                break
            yield m, s + size
    for word, wrong in _MISHEARD if said[s] in _FIRST_OF_MISHEARD else ():
        if _has(meant, m, word) and _has(said, s, wrong):
            yield m + len(word), s + len(wrong)
    for value in values.get(meant[m], ()) if m < len(meant) else ():
        if _has(meant, m, value):
            for end in range(s + 1, s + _LONGEST_SLIP + 1):
                mends = (phrase + value for phrase in _RETRACTIONS if _has(said, end, phrase + value))
                yield from ((m + len(value), end + len(mend)) for mend in mends)


def _has(words: Words, at: int, phrase: Words) -> bool:
    return words[at : at + len(phrase)] == phrase


def _can_repeat(word: str) -> bool:
    return word.isalpha() and word not in NEGATIONS and word not in QUANTITIES


def _labels(turn: Turn) -> object:
    """All that labels a turn, with each spoken form reduced to what is heard of it."""
    spans = [(span.domain, span.slot, span.value and heard(span.value)) for span in turn.spans]
    return turn.speaker, turn.intent, turn.calls, spans, [*map(_act, turn.acts)], [*map(_state, turn.states)]


def _act(act: Act) -> object:
    return act.name, act.domain, act.slot, act.canonical, [*map(heard, act.values)]


def _state(state: State) -> object:
    values = {slot: {*map(heard, forms)} for slot, forms in state.values.items()}
    return state.domain, state.intent, state.requested, state.bookings, values
