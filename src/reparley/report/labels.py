"""A dialogue's labels, as the lines that are shown beneath its turns."""

from collections.abc import Iterator

from reparley.dialogue.model import Act, Call, Dialogue, Turn
from reparley.report.text import counted


def label_lines(dialogue: Dialogue) -> list[list[str]]:
    """For each turn, its intent, acts, changes of state and calls."""
    held: dict[str, dict[str, tuple[str, ...]]] = {}
    lines = []
    for turn in dialogue.turns:
        lines.append(list(_labels(turn, held)))
        held.update((state.domain, state.values) for state in turn.states)
    return lines


def _labels(turn: Turn, held: dict[str, dict[str, tuple[str, ...]]]) -> Iterator[str]:
    if turn.intent:
        yield f"intent {turn.intent}"
    if turn.acts:
        yield f"acts   {' '.join(map(_act, turn.acts))}"
    elif turn.spans:
        yield "spans  " + ", ".join(f"{span.slot}={turn.text[span.start : span.end]}" for span in turn.spans)
    for state in turn.states:
        before = held.get(state.domain, {})
        changes = [f"{slot}={' | '.join(now)}" for slot, now in state.values.items() if now != before.get(slot)]
        changes += [f"{slot} unset" for slot in before if slot not in state.values]
        if changes:
            yield f"state  {state.domain}: {', '.join(changes)}"
    yield from (f"call   {_call(call)}" for call in turn.calls)


def _act(act: Act) -> str:
    about = "=".join(filter(None, (act.slot, " | ".join(act.values))))
    return f"{act.name}({about})" if about else act.name


def _call(call: Call) -> str:
    arguments = ", ".join(f"{slot}={value}" for slot, value in call.arguments.items())
    answer = "" if call.results is None else f": {counted(len(call.results), 'result')}"
    return f"{call.name}({arguments}){answer}"
