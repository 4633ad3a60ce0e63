"""What the speakers have established at some point of a dialogue, and later turns may take for granted."""

from collections.abc import Sequence
from itertools import accumulate

from msgspec import Struct
from msgspec.structs import replace

from reparley.dialogue.model import Call, Row, Turn
from reparley.dialogue.states import Key, told_values

_OUTCOMES = frozenset({"notify_success", "notify_failure", "book", "offerbooked", "nobook"})


class Scene(Struct, frozen=True, gc=False):
    """Values are canonical if the turns' states are: see `canonical_states`."""

    held: dict[Key, str] = {}
    """The state of every domain."""
    told: dict[Key, tuple[str, ...]] = {}
    """What the system last said of each slot, of its current offer where it makes offers."""
    calls: dict[str, Call] = {}
    """The latest of each domain."""
    offered: dict[str, tuple[Row, ...]] = {}
    """The results of that call that have been spoken of, the current one last."""
    outcome: str = ""
    """The act that reported the latest transaction."""

    def known(self, key: Key) -> str | None:
        """A slot's value in the state, or else the one value that the system gave it."""
        told = self.told.get(key, ())
        return self.held.get(key) or (told[0] if len(told) == 1 else None)

    def after(self, turn: Turn) -> "Scene":
        """The scene one turn later."""
        if turn.speaker == "system":
            return self._after_system(turn)
        listed = {state.domain for state in turn.states}
        held = {key: value for key, value in self.held.items() if key[0] not in listed}
        held |= {(s.domain, slot): forms[0] for s in turn.states for slot, forms in s.values.items() if forms}
        return replace(self, held=held)

    def _after_system(self, turn: Turn) -> "Scene":
        said: dict[Key, tuple[str, ...]] = {}
        offers: dict[str, Row] = {}
        for name, key, _, value in told_values(turn):
            if name != "request" and value not in said.get(key, ()):
                said[key] = (*said.get(key, ()), value)
            if name == "offer":
                offers.setdefault(key[0], {}).setdefault(key[1], value)
        calls, offered, told, outcome = self.calls.copy(), self.offered.copy(), self.told, self.outcome
        for call in turn.calls:
            calls[call.domain] = call
            offered[call.domain] = () if call.domain in offers else (call.results or ())[:1]
        for domain, offer in offers.items():
            earlier = offered.get(domain, ())
            rows = (
                [row for row in (calls[domain].results or ()) if offer.items() <= row.items()]
                if domain in calls
                else []
            )
            offered[domain] = (*earlier, *([row for row in rows if row not in earlier] or rows)[:1])
            told = {key: values for key, values in told.items() if key[0] != domain}
        for act in reversed(turn.acts):
            outcome = act.name if act.name in _OUTCOMES else outcome
        return Scene(self.held, told | said, calls, offered, outcome)


def scenes(turns: Sequence[Turn]) -> list[Scene]:
    """The scene before each turn, and after the last."""
    return list(accumulate(turns, Scene.after, initial=Scene()))


class Replay:
    """The scenes of some turns, worked out only as far as they are asked for. The turns may grow meanwhile."""

    def __init__(self, turns: Sequence[Turn]) -> None:
        self.turns, self._scenes = turns, [Scene()]

    def before(self, at: int) -> Scene:
        for turn in self.turns[len(self._scenes) - 1 : at]:
            self._scenes.append(self._scenes[-1].after(turn))
        return self._scenes[at]
