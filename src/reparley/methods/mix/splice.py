"""Puts a piece of one dialogue after the first turns of another, if everything that it needs is there."""

from random import Random

from msgspec.structs import replace

from reparley.dialogue.faults import same_value
from reparley.dialogue.kinds import Kind
from reparley.dialogue.lexicon import word_set
from reparley.dialogue.mentions import find_mentions, words_in
from reparley.dialogue.model import Dialogue, State, Turn
from reparley.dialogue.states import Key, latest_states, spoken_states, with_other_states
from reparley.methods.borrowing.script import Script
from reparley.methods.mix.goals import goal_for, join_goals
from reparley.methods.mix.piece import Handover, Piece, asked, handover, known_before
from reparley.methods.mix.pinning import retell

Place = tuple[Script, int]

_OPEN_QUESTIONS = frozenset({"request", "confirm", "select", "offer_intent", "offerbook", "inform"})
"""What the system does not do last before a turn that takes no notice of it."""
_FAILURES = word_set("notify_failure nobook")
_DONE_THERE = {"restaurant": word_set("meal dinner lunch dining"), "hotel": word_set("room rooms lodging")}
"""By a word of its name, how a domain is spoken of without naming it: "enjoy your meal"."""


def fit(head: Script, at: int, piece: Piece, left_off: Place | None = None) -> dict[Key, str] | None:
    """The values that the piece's carried slots get after the head's first `at` turns; None if it cannot follow.

    `left_off` is the place in some dialogue where the last of those turns stood, if that is not in the head.
    """
    script, cut = left_off or (head, at)
    if not _follows(piece, handover(script, cut, piece.old), asked(head.turns[at - 1])) or piece.strays:
        return None
    states = latest_states(head.turns[:at])
    if any(_content(states.get(domain)) != _content(piece.earlier.get(domain)) for domain in piece.domains):
        return None
    if not left_off and any(s.domain in piece.domains for s in head.segments if s.start < at):
        return None
    if piece.carried is None or head.exact != piece.script.exact:
        return None
    if not _looks_back_on_the_like(piece, head, at):
        return None
    known, values = known_before(head, at, said=head.exact), {}
    if piece.handover.slots and not left_off:
        known |= {key: head.changes[at][key][0] for key in piece.handover.slots if head.changes[at][key]}
    for key, (old, origins) in piece.carried.items():
        options = [known[origin] for origin in origins if origin in known]
        if not options or not all(same_value(option, options[0]) for option in options):
            return None
        values[key] = options[0]
        declared = piece.catalogue.inventory.declared(*key)
        if declared.closed and options[0] not in (*declared.values, old):
            return None
        if piece.catalogue.inventory.kind(*key) is Kind.CATEGORY and "|" in options[0]:
            return None
    return values


def _follows(piece: Piece, own: Handover, last: frozenset[str]) -> bool:
    """Whether the piece's first turn is as good a reply to the system's last as the one that it replaces."""
    if piece.reacts:
        return piece.handover == own._replace(asked=last)
    pending = not last.isdisjoint(_OPEN_QUESTIONS) or ("?" in last and last.isdisjoint({"else", "reqmore"}))
    return last == piece.handover.asked or not pending


def _looks_back_on_the_like(piece: Piece, head: Script, at: int) -> bool:
    """Whether the head has the domains that the piece counts, and has not failed to book what it builds on."""
    if piece.sums_up and _discussed(head, at) != _discussed(piece.script, piece.start):
        return False
    failed = head.scenes[at].outcome in _FAILURES
    return not (piece.carried and failed) or piece.script.scenes[piece.start].outcome in _FAILURES


def _discussed(script: Script, at: int) -> set[str]:
    return {segment.domain.lower() for segment in script.segments if segment.start < at}


def _content(state: State | None) -> object:
    return (state.values, state.bookings) if state else ({}, ())


def splice(head: Script, at: int, piece: Piece, rng: Random, left_off: Place | None = None) -> Dialogue | None:
    """The head's first `at` turns and then the piece, with states, goal and domains rebuilt."""
    if (values := fit(head, at, piece, left_off)) is None:
        return None
    discussed = tuple(dict.fromkeys(segment.domain for segment in head.segments if segment.start < at))
    new = [domain for domain in piece.domains if domain not in discussed]
    retold = retell(piece, goal_for(piece.script.dialogue.goal, new), values, rng)
    accepted = _accepted(head, at, piece, left_off)
    if retold is None or accepted is None or _points_at_nothing(piece, retold.turns, head, at):
        return None
    turns, latest = list(head.turns[:at]), latest_states(head.turns[:at])
    for turn in retold.turns:
        own = {state.domain: state for state in turn.states if state.domain in piece.domains}
        turns.append(with_other_states(turn, own | accepted, latest))
        latest, accepted = latest | accepted, {}
    goal = join_goals(head.dialogue.goal, discussed, retold.goal, piece.script.dialogue.goal, head.source.english)
    if (goal is None) != (head.dialogue.goal is None):
        return None
    spoken = (*head.dialogue.turns[:at], *spoken_states(turns)[at:])
    labelled = {state.domain for turn in spoken for state in turn.states if state.values}
    domains = [d for d in head.dialogue.domains if d in discussed or d in labelled or d in new]
    domains = domains and list(dict.fromkeys([*domains, *discussed, *new]))
    return replace(head.dialogue, turns=spoken, domains=tuple(domains), goal=goal)


def _accepted(head: Script, at: int, piece: Piece, left_off: Place | None) -> dict[str, State] | None:
    """The old domain's state after the piece's first turn, where that turn accepts the head's offer."""
    theirs = next((state for state in piece.turns[0].states if state.domain == piece.old), None)
    if theirs is None or not (piece.handover.acts or piece.handover.slots):
        return {}
    scene, before = head.scenes[at], latest_states(head.turns[:at]).get(piece.old, State(piece.old))
    values = dict(before.values)
    for key in sorted(piece.handover.slots):
        told = scene.told.get(key, ())
        if not head.exact:  # acts quote the text, so only the head's own next state can say what was offered
            script, cut = left_off or (head, at)
            held = script.changes[cut][key]
            told = held if held and find_mentions(head.turns[at - 1].text, held[0]) else ()
        if len(told) != 1 or not piece.script.changes[piece.start][key]:
            return None
        values[key[1]] = told
    return {piece.old: replace(before, values=values, intent=theirs.intent and before.intent, requested=())}


def _points_at_nothing(piece: Piece, turns: tuple[Turn, ...], head: Script, at: int) -> bool:
    """Whether the piece speaks of something that came before it in its own dialogue, and does not in this one."""
    before = head.turns[:at]
    heard = {word.removesuffix("s") for word in words_in(before)}
    heard |= _discussed(head, at)
    had, has = (" ".join(_discussed(*place)) for place in ((piece.script, piece.start), (head, at)))
    has += " ".join(piece.domains).lower()
    echoes = piece.echoes.union(*(words for name, words in _DONE_THERE.items() if name in had and name not in has))
    if any(word in echoes and word.removesuffix("s") not in heard for word in piece.unlabelled_words(turns)):
        return True
    return any(
        name.lower() not in heard
        and any(find_mentions(turn.text, name) for turn in turns)
        and not any(find_mentions(turn.text, name) for turn in before)
        for name in piece.entities
    )
