"""From ConvLab's records to the model."""

from functools import lru_cache
from typing import Any

from msgspec import UNSET
from msgspec.structs import replace

from reparley.dialogue.model import Call, Dialogue, Goal, Row, State, Target, Turn
from reparley.formats.convlab.acts import read_acts
from reparley.formats.convlab.echoes import remember
from reparley.formats.convlab.names import is_multiwoz, read_rows, slot_of
from reparley.formats.convlab.records import ASIDES, NAME, DialogueEntry, Form, GoalEntry, TurnEntry

NO_INTENT = "NONE"


def read_dialogue(entry: DialogueEntry, held_out: bool) -> Dialogue:
    """Raises `ValueError`, with the turn, at an act whose offsets are incomplete."""
    states, turns = _States(entry.domains or ()), list[Turn]()
    for at, said in enumerate(entry.turns):
        try:
            turns.append(_read_turn(said, at, states))
        except ValueError as error:
            raise ValueError(f"turn {at}: {error}") from None
        if said.booked and any(said.booked.values()):
            _book(turns, said.booked)
    unknown = {key: value for key in ASIDES if (value := getattr(entry, key)) is not UNSET} | (entry.unknown or {})
    extra = {"dataset": entry.dataset, "data_split": entry.data_split, "turns": len(turns), NAME: unknown}
    if entry.domains is None:
        extra["no domains"] = True
    goal, origin = _read_goal(entry.goal) if entry.goal else None, entry.reparley_origin
    return remember(
        Dialogue(entry.dialogue_id, tuple(turns), entry.domains or (), goal, None, held_out, origin, extra)
    )


class _States:
    """Reads the states of one dialogue, each of which mostly repeats the one before."""

    def __init__(self, domains: tuple[str, ...]) -> None:
        self._active = set(domains)
        self._form: Form = {}
        self._states: dict[str, State] = {}
        self.blank: dict[str, list[str]] = {}
        """The keys of the latest form."""

    def read(self, form: Form) -> tuple[State, ...]:
        """A domain that the dialogue is not about gets no state until it has a value."""
        if form.keys() != self._form.keys():
            self._states = {domain: state for domain, state in self._states.items() if domain in form}
            self.blank = {domain: self.blank.get(domain, []) for domain in form}
        for domain, cells in form.items():
            if cells != self._form.get(domain):
                if (keys := list(cells)) != self.blank[domain]:
                    self.blank = self.blank | {domain: keys}
                if domain in self._active or any(cells.values()):
                    self._active.add(domain)
                    values = dict([_read_cell(domain, *cell) for cell in cells.items() if cell[1]])
                    self._states[domain] = State(domain, values)
        self._form = form
        return tuple(self._states.values())


@lru_cache(maxsize=1 << 13)
def _read_cell(domain: str, key: str, cell: str) -> tuple[str, tuple[str, ...]]:
    """`|` parts the forms of one value, but in MultiWOZ it makes one value of several."""
    return slot_of(domain, key), (cell,) if is_multiwoz(domain) else tuple(cell.split("|"))


def _read_turn(entry: TurnEntry, at: int, known: _States) -> Turn:
    """Its `extra` has the blank form of each optional key that the turn has."""
    text, given = entry.utterance, entry.dialogue_acts
    acts, spans = read_acts(given, text) if given else ((), ())
    blank: dict[str, Any] = {"dialogue_acts": None} if given else {}
    extra: dict[str, Any] = {"convlab form": blank}
    states: tuple[State, ...] = ()
    calls: tuple[Call, ...] = ()
    if entry.state is not None:
        states, blank["state"] = known.read(entry.state), known.blank
    if entry.active_intent is not None or entry.requested_slots is not None:
        states = _with_requests(states, entry, blank)
    if entry.db_results is not None or entry.service_call is not None or entry.db_query is not None:
        calls = _read_calls(entry, blank)
    if entry.booked is not None:
        blank["booked"] = dict.fromkeys(entry.booked, ())
    if entry.utt_idx != at:
        extra["utt_idx"] = None if entry.utt_idx is None else entry.utt_idx - at
    if entry.unknown or entry.user_state is not UNSET:
        extra[NAME] = ({} if entry.user_state is UNSET else {"user_state": entry.user_state}) | (
            entry.unknown or {}
        )
    if given and given.unknown:
        extra["convlab acts"] = given.unknown
    return Turn(entry.speaker, text, spans, acts, states, calls, "", (), None, extra)


def _with_requests(states: tuple[State, ...], entry: TurnEntry, blank: dict[str, Any]) -> tuple[State, ...]:
    intents, requests = entry.active_intent or {}, entry.requested_slots or {}
    if entry.active_intent is not None:
        blank["active_intent"] = {domain: intent and NO_INTENT for domain, intent in intents.items()}
    if entry.requested_slots is not None:
        blank["requested_slots"] = {domain: [] for domain in requests}
    values = {state.domain: state.values for state in states}
    return tuple(
        State(d, values.get(d, {}), "" if intents.get(d) == NO_INTENT else intents.get(d, ""), requests.get(d, ()))
        for d in {**values, **intents, **requests}
    )


def _read_calls(entry: TurnEntry, blank: dict[str, Any]) -> tuple[Call, ...]:
    """Results that no service call asked for are those of a call without a name."""
    asked, queries, results = entry.service_call or {}, entry.db_query or {}, entry.db_results or {}
    for key in ("service_call", "db_query", "db_results"):
        if getattr(entry, key) is not None:
            blank[key] = None
    calls = []
    for domain in {**asked, **queries, **results}:
        spelt: dict[str, None] = {}
        extra: dict[str, Any] = {"convlab keys": spelt}
        name, arguments = "", {}
        if call := asked.get(domain):
            name, arguments, extra[NAME] = call.method, call.parameters, call.unknown
        elif (query := queries.get(domain)) is not None:
            arguments, extra["query"] = {key: cell for key, cell in query.items() if cell != ""}, list(query)
        rows = read_rows(domain, results[domain], spelt) if domain in results else None
        calls.append(Call(name, domain, read_rows(domain, (arguments,), spelt)[0], rows, extra))
    return tuple(calls)


def _book(turns: list[Turn], booked: dict[str, tuple[Row, ...]]) -> None:
    """Move the bookings of the last turn to the states of the user's turn that it answers."""
    blank = (turns[-1].extra or {})["convlab form"]
    if len(turns) < 2 or turns[-2].speaker != "user":
        blank["booked"] = booked
        return
    states = {state.domain: state for state in turns[-2].states}
    for domain, rows in booked.items():
        if rows:
            spelt: dict[str, None] = {}
            bookings = read_rows(domain, rows, spelt)
            states[domain] = replace(
                states.get(domain) or State(domain), bookings=bookings, extra={"convlab keys": spelt}
            )
    turns[-2] = replace(turns[-2], states=tuple(states.values()))


def _read_goal(goal: GoalEntry) -> Goal:
    targets = []
    for domain in {**goal.inform, **goal.request}:
        wanted, asked = goal.inform.get(domain), goal.request.get(domain)
        values, failing = {}, {}
        for key, cell in (wanted or {}).items():
            first, bar, then = cell.partition("|")
            if bar and is_multiwoz(domain) and "|" not in then:  # MultiWOZ's value to try first comes first.
                failing[slot_of(domain, key)], cell = first, then
            values[slot_of(domain, key)] = cell
        requested = tuple([slot_of(domain, key) for key in asked or ()])
        extra = {"inform": None if wanted is None else list(wanted), "request": asked}
        targets.append(Target(domain, values, failing, requested, extra))
    description = (goal.description,) if goal.description else ()
    return Goal(tuple(targets), description, goal.unknown and {NAME: goal.unknown})
