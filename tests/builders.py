"""Small dialogues for tests, written as text with their values marked: "Fly to [Oslo](city)"."""

import re
import tracemalloc

from msgspec.structs import replace

from reparley.dialogue.model import Act, Dialogue, Span, State, Turn

DOMAIN = "travel"
_MARK = re.compile(r"\[([^\[\]]+)\]\((\w+)\)")


def user(marked, **unmarked):
    """A user's turn that informs its marked values, and others that have no span."""
    return _turn("user", marked, unmarked)


def system(marked, **unmarked):
    return _turn("system", marked, unmarked)


def _turn(speaker, marked, unmarked):
    text, spans, done = "", [], 0
    for mark in _MARK.finditer(marked):
        text += marked[done : mark.start()]
        spans.append(Span(len(text), len(text) + len(mark[1]), mark[2], DOMAIN))
        text, done = text + mark[1], mark.end()
    text += marked[done:]
    values = [(span.slot, text[span.start : span.end]) for span in spans] + list(unmarked.items())
    acts = [Act("inform", DOMAIN, slot, (value,), (value,)) for slot, value in values]
    return Turn(speaker, text, tuple(spans), tuple(acts))


def dialogue(*turns, id="d", **fields):
    """A dialogue whose state is all that the user has informed. A string is a turn of the user's."""
    held, labelled = {}, []
    for turn in (user(turn) if isinstance(turn, str) else turn for turn in turns):
        if turn.speaker == "user" and not turn.states:
            held = held | {act.slot: act.values for act in turn.acts}
            turn = replace(turn, states=(State(DOMAIN, held),))
        labelled.append(turn)
    return Dialogue(id, tuple(labelled), (DOMAIN,), **fields)


def trip(id="d", city="Oslo", **fields):
    """A dialogue in which every method finds something to change."""
    return dialogue(
        f"Hello, I would really like to get the coach to [{city}](city), if that is possible.",
        system(f"When would you like to leave for [{city}](city)?"),
        "I think that I should be there at [5 pm](time) please.",
        id=id,
        **fields,
    )


def texts(dialogue):
    return tuple(turn.text for turn in dialogue.turns)


def spanned(turn):
    """The words that a turn's spans cover."""
    return [turn.text[span.start : span.end] for span in turn.spans]


def peak(work):
    """The result of some work, and the most bytes that it had allocated."""
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
