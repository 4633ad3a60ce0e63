"""The guard on a dialogue whose user turns were given the marks of speech."""

from collections.abc import Iterator, Mapping

from reparley.dialogue.anchors import Anchors
from reparley.dialogue.inventory import Inventory
from reparley.dialogue.lexicon import NEGATIONS, QUANTITIES
from reparley.dialogue.model import Act, State, Turn
from reparley.dialogue.source import Source
from reparley.dialogue.spoken.heard import HESITATIONS, HOMOPHONES, PAUSE, RETRACTIONS, heard

Words = tuple[str, ...]

_LONGEST_RESTART = 4
_LONGEST_SLIP = 12
_RETRACTIONS = [heard(phrase) for phrase in RETRACTIONS]
_MISHEARD = [(heard(word), heard(wrong)) for word, wrong in HOMOPHONES.items()]


def reject_delivery(source: Source, candidate: Source, inventory: Inventory) -> str | None:
    """Why the labels may no longer be right, or None."""
    old, new = source.dialogue, candidate.dialogue
    if len(old.turns) != len(new.turns) or old.goal != new.goal:
        return "labels changed"
    for at, (before, after) in enumerate(zip(old.turns, new.turns, strict=True)):
        if before == after:
            continue
        if before.speaker != "user" or (before.text != after.text and at not in source.anchors):
            return "protected turn"
        if _labels(before) != _labels(after):
            return "labels changed"
        if before.text != after.text and (reason := reject_delivered(before, after, source.anchors[at])):
            return reason
    return source.new_fault(candidate.faults)


def reject_delivered(before: Turn, after: Turn, anchors: Anchors) -> str | None:
    """Why a turn does not say what it said, give or take hesitations, restarts and slips that are taken back."""
    for was, now in zip(before.spans, after.spans, strict=True):
        if heard(before.text[was.start : was.end]) != heard(after.text[now.start : now.end]):
            return "value damaged"
    values: dict[str, set[Words]] = {}
    for value in filter(None, [heard(before.text[start:end]) for start, end, _, slot in anchors.spoken if slot]):
        values.setdefault(value[0], set()).add(value)
    meant, said = heard(before.text), heard(after.text)
    reached, waiting = {(0, 0)}, [(0, 0)]
    while waiting:
        if (place := waiting.pop()) == (len(meant), len(said)):
            return None
        fresh = set(_steps(meant, said, *place, values)) - reached
        reached |= fresh
        waiting += sorted(fresh)
    return "words changed"


def _steps(
    meant: Words, said: Words, m: int, s: int, values: Mapping[str, set[Words]]
) -> Iterator[tuple[int, int]]:
    """Where the two texts can be read on from, once they agree up to `m` and `s`. `values` are by first word."""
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
    for word, wrong in _MISHEARD:
        if wrong[0] == said[s] and _has(meant, m, word) and _has(said, s, wrong):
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
