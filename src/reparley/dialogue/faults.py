"""What can be wrong with a dialogue's labels, as far as the dialogue and its schema show."""

from collections.abc import Iterator
from typing import NamedTuple

from reparley.dialogue.corpus import Schema, declared_slot
from reparley.dialogue.kinds import PROPER, Kind, kind_of
from reparley.dialogue.labels import PSEUDO_SLOTS, Label, text_cells
from reparley.dialogue.mentions import find_mentions
from reparley.dialogue.model import DONTCARE, Dialogue, Span, Turn
from reparley.dialogue.words import fold
from reparley.errors import unknown

MALFORMED = frozenset({"span-out-of-range", "unknown-slot", "unknown-domain"})
"""Kinds that break the file's own format, where the others are labels that disagree with the text."""


class Fault(NamedTuple):
    """One wrong label."""

    turn: int | None
    """Counted from 0; None when it is about the whole dialogue."""
    kind: str
    message: str
    about: Span | Label | None = None
    """The span; or the value that an act informs or a state holds."""


def find_faults(dialogue: Dialogue, labels: list[Label], schema: Schema) -> list[Fault]:
    """Every fault of a dialogue, in the order of its turns."""
    faults = [*_misplaced_spans(dialogue), *_unheeded_informs(dialogue), *_unspoken(dialogue, labels, schema)]
    if schema:
        faults += _outside_schema(labels, schema)
        faults += _unknown_domains(dialogue, schema)
    return sorted(faults, key=lambda fault: fault.turn or 0)


def same_value(one: str, other: str) -> bool:
    """Whether two forms say the same: "Four" and "4", "5 pm" and "17:00", "guest house" and "guesthouse"."""
    return fold(one) == fold(other) or (0, len(one)) in find_mentions(one, other)


def expected_values(turn: Turn, span: Span) -> list[str]:
    """What a span may cover, by its own word, or else by the acts or the state. Empty if nothing says."""
    if span.value is not None:
        return [span.value]
    told = [v for act in turn.acts if act.slot == span.slot and act.domain == span.domain for v in act.values]
    return told or list(held_forms(turn, span.domain, span.slot) or ())


def held_forms(turn: Turn, domain: str, slot: str) -> tuple[str, ...] | None:
    """A slot's forms in a turn's state; None when the turn has no state for the domain."""
    for state in turn.states:
        if state.domain == domain:
            return state.values.get(slot, ())
    return None


def _misplaced_spans(dialogue: Dialogue) -> Iterator[Fault]:
    for at, turn in enumerate(dialogue.turns):
        told = {(act.domain, act.slot, value) for act in turn.acts for value in act.values} if turn.spans else ()
        for span in turn.spans:
            if not 0 <= span.start <= span.end <= len(turn.text):
                kind, problem = "span-out-of-range", f"does not fit a text of {len(turn.text)} characters"
            elif span.value is None and (span.domain, span.slot, turn.text[span.start : span.end]) in told:
                continue
            else:
                said, expected = turn.text[span.start : span.end], expected_values(turn, span)
                if said in expected or (
                    said and not expected if span.value is None else same_value(said, span.value)
                ):
                    continue
                instead = f", not {' or '.join(map(repr, expected))}" if expected else ""
                kind, problem = "span-mismatch", f"covers {said!r}{instead}"
            yield Fault(at, kind, f"the span of {span.slot} at [{span.start}, {span.end}) {problem}", span)


def _unheeded_informs(dialogue: Dialogue) -> Iterator[Fault]:
    for at, turn in enumerate(dialogue.turns):
        if not turn.states:
            continue
        informed: dict[tuple[str, str], tuple[str, ...]] = {}
        for act in turn.acts:
            if act.name == "inform" and act.values and act.slot not in PSEUDO_SLOTS:
                key = act.domain, act.slot
                informed[key] = informed.get(key, ()) + act.values + (act.canonical or ())
        for (domain, slot), values in informed.items():
            held = held_forms(turn, domain, slot)
            if held is None or values[0] in held or any(value in held for value in values):
                continue
            told, label = f"the user informs {slot}={values[0]!r}", Label(at, "act", domain, slot, values[0])
            if not held:
                yield Fault(at, "state-lacks-value", f"{told}, and the state of {domain} has no {slot}", label)
            elif not any(same_value(value, form) for value in values for form in held):
                yield Fault(at, "state-disagrees", f"{told}, and the state of {domain} has {held[0]!r}", label)


def _unspoken(dialogue: Dialogue, labels: list[Label], schema: Schema) -> Iterator[Fault]:
    """Names and times in a state that nobody has said, and no service has returned, by then."""
    turns, accounted, marked = dialogue.turns, set[str](), dict[int, set[str]]()
    for label in labels:
        if label.holder == "act" or label.value in accounted:
            continue
        at, holder, domain, slot, value, _ = label
        if holder == "span":
            if at not in marked:
                marked[at] = {turns[at].text[span.start : span.end] for span in turns[at].spans}
            if value in marked[at]:
                accounted.add(value)
        if holder != "state":
            continue
        accounted.add(value)
        declared = declared_slot(schema, domain, slot)
        if declared.categorical if declared else kind_of(slot, [value]) not in PROPER | {Kind.TIME}:
            continue
        forms = held_forms(turns[at], domain, slot) or ()
        if not any(_gives(turn, form) for turn in reversed(turns[: at + 1]) for form in forms):
            yield Fault(at, "value-not-spoken", f"the state has {slot}={value!r}, which nobody has said", label)


def _gives(turn: Turn, value: str) -> bool:
    rows = (row for call in turn.calls for row in (call.arguments, *(call.results or ())))
    return bool(find_mentions(turn.text, value)) or any(value == c for row in rows for _, c in text_cells(row))


def _unknown_domains(dialogue: Dialogue, schema: Schema) -> Iterator[Fault]:
    """Those of states, which may have no value yet."""
    first: dict[str, int] = {}
    for at, turn in enumerate(dialogue.turns):
        for state in turn.states:
            if state.domain not in schema and not any(span.domain == state.domain for span in turn.spans):
                first.setdefault(state.domain, at)
    return (Fault(at, "unknown-domain", unknown("service", domain, schema)) for domain, at in first.items())


def _outside_schema(labels: list[Label], schema: Schema) -> Iterator[Fault]:
    seen: set[tuple[str, ...]] = set()
    for label in labels:
        if label.holder not in ("span", "state") or (label.holder == "state" and label.domain not in schema):
            continue
        at, holder, domain, slot, value, _ = label
        if domain not in schema:
            about, kind, message = [domain], "unknown-domain", unknown("service", domain, schema)
        elif (declared := schema[domain].slots.get(slot)) is None:
            about, kind = [domain, slot], "unknown-slot"
            message = unknown(f"slot of {domain}", slot, schema[domain].slots)
        elif holder == "state" and declared.closed and value not in (*declared.values, DONTCARE):
            about, kind = [domain, slot, value], "value-outside-schema"
            message = unknown(f"value of {slot}", value, declared.values)
        else:
            continue
        if tuple(about) not in seen:
            seen.add(tuple(about))
            yield Fault(at, kind, message, label)
