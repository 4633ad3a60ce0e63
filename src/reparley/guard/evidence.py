"""The cheap half of the guard on meaning: what can be told of a rewrite from its words alone."""

from functools import lru_cache

from reparley.dialogue.anchors import Anchor, Anchors
from reparley.dialogue.edit import Rewrite
from reparley.guard.cues import Cues, read_cues
from reparley.guard.passage import Passage
from reparley.guard.rewrite import reject_rewrite


def reject_words(passage: Passage, rewrite: Rewrite, value_words: frozenset[str]) -> str | None:
    """Why the words of a rewrite no longer bear out the passage's labels, or None."""
    if reason := reject_rewrite(passage.text, rewrite, Anchors(passage.anchors, ()), value_words):
        return reason
    old, new = _original(passage.text, passage.anchors), read_cues(passage.text, rewrite, passage.anchors)
    if old.negated != new.negated:
        return "negation changed"
    for kind, _ in sorted(old.ideas ^ new.ideas):
        return f"{kind} changed"
    if old.roles != new.roles:
        return "role changed"
    if old.asks != new.asks:
        return "question changed"
    if _any_word_is_evidence(passage) and old.content - new.content:
        return "evidence lost"
    return None


@lru_cache(maxsize=1 << 8)
def _original(text: str, anchors: tuple[Anchor, ...]) -> Cues:
    return read_cues(text, [(0, len(text))], anchors)


def _any_word_is_evidence(passage: Passage) -> bool:
    """Whether the turn has a label that is said in words which cannot be located: "nothing fancy", a request."""
    turn = passage.turn
    requests = any(act.name == "request" for act in turn.acts) or any(state.requested for state in turn.states)
    return requests or bool(passage.source.anchors[passage.at].unspoken)
