"""A change to a whole dialogue, as a method proposes it, and the function that carries it out."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from reparley.dialogue.articles import with_articles
from reparley.dialogue.edit import Edit, Rewrite, edit_text, edit_turn
from reparley.dialogue.model import Act, Dialogue, Goal, Row, Span, State, Turn

Renames = Mapping[tuple[str, str, str], str]


class Revision(Struct):
    """What to change. Positions and offsets are those of the source."""

    edits: dict[int, list[Edit]] = {}
    """By turn."""
    labels: dict[tuple[str, str, str], str] = {}
    """(domain, slot, value) → the value that every label which held it now holds."""
    results: dict[tuple[int, int], tuple[Row, ...]] = {}
    """(turn, call) → its new results."""
    description: dict[int, list[Edit]] = {}
    """By sentence of the goal."""
    rewrites: dict[int, Rewrite] = {}
    """By turn, for methods that say a turn anew instead of editing its words."""
    swaps: dict[int, list[Edit]] = {}
    """By turn, synonyms in place of words that need not be free."""
    dialogue: Dialogue | None = None
    """Other turns altogether, for methods that restructure. Its `origin` names the donors."""
    refused: list[tuple[str, int, str]] = []
    """Rewrites that the guard refused while the method prepared them: reason, turn and text."""
    aliases: dict[tuple[int, str], str] = {}
    """(turn, new canonical value) → what that turn calls it, although its source spoke the canonical form."""

    def __bool__(self) -> bool:
        return bool(self.edits or self.rewrites or self.swaps or self.dialogue)


def revise(dialogue: Dialogue, revision: Revision) -> tuple[Dialogue, dict[int, list[Edit]]]:
    """The revised dialogue, and the edits made to each turn, those to articles included."""
    turns, made, new = list(dialogue.turns), {}, revision.labels
    for at, edits in revision.edits.items():
        made[at] = with_articles(turns[at].text, edits)
        turns[at] = edit_turn(turns[at], made[at])
    if new or revision.results:
        turns = [_relabel(turn, at, revision) for at, turn in enumerate(turns)]
    for (at, name), alias in revision.aliases.items():
        turns[at:] = _with_alias(turns[at:], name, alias)
    goal = dialogue.goal and _revise_goal(dialogue.goal, revision)
    return replace(dialogue, turns=tuple(turns), goal=goal), made


def _with_alias(turns: list[Turn], name: str, alias: str) -> Iterator[Turn]:
    """The first turn is the first to speak of a value. States list its name too once somebody has said that."""

    def called(forms: tuple[str, ...], *names: str) -> tuple[str, ...]:
        return tuple(sorted({*forms} - {name} | {*names})) if name in forms else forms

    first, *later = turns
    acts = [
        replace(act, values=tuple(alias if form == name else form for form in act.values)) for act in first.acts
    ]
    spans = [replace(span, value=alias) if span.value == name else span for span in first.spans]
    names = {alias}
    for turn in (replace(first, acts=tuple(acts), spans=tuple(spans)), *later):
        names.update(name for act in turn.acts if name in act.values)
        states = [
            replace(s, values={k: called(forms, *names) for k, forms in s.values.items()}) for s in turn.states
        ]
        yield replace(turn, states=tuple(states))


def _relabel(turn: Turn, at: int, revision: Revision) -> Turn:
    """The turn itself if none of its labels changes, so that what is known of it holds for the copy."""
    new, spans, acts, states, calls = revision.labels, turn.spans, turn.acts, turn.states, turn.calls
    spans = spans and tuple([_span(span, new) for span in spans])
    acts = acts and tuple([_act(act, new) if act.values else act for act in acts])
    states = states and tuple([_state(state, new) for state in states])
    calls = calls and tuple(
        replace(
            call,
            arguments=_row(call.domain, call.arguments, new),
            results=revision.results.get((at, n), call.results),
        )
        for n, call in enumerate(calls)
    )
    relabelled = replace(turn, spans=spans, acts=acts, states=states, calls=calls)
    return relabelled if calls or relabelled != turn else turn


def _values(domain: str, slot: str, values: Sequence[str], new: Renames) -> tuple[str, ...]:
    if len(values) == 1:
        return (new.get((domain, slot, values[0]), values[0]),)
    return tuple([new.get((domain, slot, value), value) for value in values])


def _row(domain: str, row: Row, new: Renames) -> Row:
    return {k: new.get((domain, k, cell), cell) if isinstance(cell, str) else cell for k, cell in row.items()}


def _span(span: Span, new: Renames) -> Span:
    if span.value is None:
        return span
    return replace(span, value=new.get((span.domain, span.slot, span.value), span.value))


def _act(act: Act, new: Renames) -> Act:
    canonical = act.canonical and _values(act.domain, act.slot, act.canonical, new)
    return replace(act, values=_values(act.domain, act.slot, act.values, new), canonical=canonical)


def _state(state: State, new: Renames) -> State:
    values = {}
    for slot, forms in state.values.items():
        renamed = _values(state.domain, slot, forms, new)
        values[slot] = renamed if len(renamed) == 1 or renamed == forms else tuple(dict.fromkeys(renamed))
    bookings = state.bookings and tuple([_row(state.domain, booking, new) for booking in state.bookings])
    return replace(state, values=values, bookings=bookings)


def _revise_goal(goal: Goal, revision: Revision) -> Goal:
    new, edits = revision.labels, revision.description
    targets = [
        replace(t, values=_row(t.domain, t.values, new), failing=_row(t.domain, t.failing, new))
        for t in goal.targets
    ]
    description = [
        edit_text(text, with_articles(text, edits.get(at, ()))) for at, text in enumerate(goal.description)
    ]
    return replace(goal, targets=tuple(targets), description=tuple(description))
