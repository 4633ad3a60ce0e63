"""What a tracker may know of a dialogue."""

from reparley.dialogue.model import Dialogue, Turn
from reparley.dialogue.states import is_exact
from reparley.formats.multiwoz.booking import resolve_afresh
from reparley.formats.multiwoz.names import DOMAINS
from reparley.formats.sgd.adopt import is_foreign
from reparley.formats.wire import note


def blind(dialogue: Dialogue) -> Dialogue:
    """The system knows its own acts and spans. Its calls, the goal and MultiWOZ's domains would tell the state.

    So would what a format keeps with a system's turn, and the domains that reading gave to `Booking` acts.
    SGD's dialogues keep their services, which its benchmark gives: two services may sound just alike.
    """
    turns = resolve_afresh(
        Turn("user", t.text) if t.speaker == "user" else Turn(t.speaker, t.text, t.spans, t.acts)
        for t in dialogue.turns
    )
    if set(dialogue.domains).isdisjoint(DOMAINS):
        given = is_exact(turns) or not is_foreign(dialogue)
    else:  # MultiWOZ numbers its turns in SGD's layout; another corpus may have a "hotel" too
        given = is_exact(turns) and not note(dialogue.extra, "turn_id")
    return Dialogue(dialogue.id, turns, dialogue.domains if given else ())
