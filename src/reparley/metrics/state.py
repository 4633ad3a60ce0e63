"""Joint goal accuracy, slot accuracy and slot F1, as TRADE defines them: means over the user's turns."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from reparley.dialogue.model import Dialogue
from reparley.dialogue.states import Belief, Key, beliefs
from reparley.metrics.tally import Mistake, Tally, f_scores, groups, in_context, mistake_kind, ratio


class TurnScores(NamedTuple):
    joint_goal_accuracy: float
    slot_accuracy: float
    slot_f1: float


def wrong_slots(gold: Belief, predicted: Belief) -> list[Key]:
    """Strings compare exactly. A prediction's first form is right if it is any of the gold value's forms."""
    return [key for key in gold | predicted if not (key in predicted and predicted[key][0] in gold.get(key, ()))]


def score_turn(gold: Belief, predicted: Belief, slots: int) -> TurnScores:
    """Compare two cumulative states, in which `slots` slots could have been set."""
    wrong, size = len(wrong_slots(gold, predicted)), len(gold) + len(predicted)
    right = len(gold | predicted) - wrong
    return TurnScores(float(not wrong), max(0, 1 - wrong / max(slots, 1)), 2 * right / size if size else 1.0)


def topics(dialogue: Dialogue) -> set[str]:
    """The domains that a dialogue is scored for: those of its goal, as in TRADE, or else all that it touches."""
    if dialogue.goal and dialogue.goal.targets:
        return {target.domain for target in dialogue.goal.targets}
    return {*dialogue.domains, *(state.domain for turn in dialogue.turns for state in turn.states if state.values)}


class StateScorer:
    """Scores overall, on the turns whose gold state is not empty, for each domain and for each slot.

    Args:
        slots: Those that a state could hold. Their number is the denominator of slot accuracy.
        domains: If given, nothing else is scored.
    """

    metric = "joint_goal_accuracy"

    def __init__(self, slots: Collection[Key], domains: Collection[str] = ()) -> None:
        self._only = frozenset(domains)
        self._slots = Counter(domain for domain, _ in slots if not domains or domain in domains)

    def tally(self, gold: Dialogue, predicted: Dialogue) -> Tally:
        tally, pairs = Tally(), list(self._pairs(gold, predicted))
        involved = topics(gold) & self._slots.keys()

        def add(where: tuple[str, ...], scores: TurnScores) -> None:
            tally.update({(*where, name): score for name, score in [("turns", 1), *scores._asdict().items()]})

        for _, true, found in pairs:
            add((), scores := score_turn(true, found, self._slots.total()))
            if true:
                add(("non_empty",), scores)
            for domain in involved:
                within = score_turn(_of(true, {domain}), _of(found, {domain}), self._slots[domain])
                add(("domains", domain), within)
            wrong = wrong_slots(true, found)
            for key in true | found:
                counts = {"gold": key in true, "predicted": key in found, "right": key not in wrong}
                tally.update({("slots", "-".join(key), name): int(count) for name, count in counts.items()})
        return tally

    def scores(self, total: Tally) -> dict[str, Any]:
        def means(*where: str) -> dict[str, float]:
            turns = total[*where, "turns"]
            return {name: ratio(total[*where, name], turns) for name in TurnScores._fields} | {"turns": turns}

        def of_slot(slot: str) -> dict[str, float]:
            return {"f1": f_scores(total, "slots", slot)["f1"], "gold": total["slots", slot, "gold"]}

        return means() | {
            "slot_count": self._slots.total(),
            "non_empty": means("non_empty"),
            "domains": {domain: means("domains", domain) for domain in groups(total, "domains")},
            "slots": {slot: of_slot(slot) for slot in groups(total, "slots")},
        }

    def headline(self, tally: Tally) -> tuple[float, float]:
        return tally["joint_goal_accuracy",], tally["turns",]

    def mistakes(self, gold: Dialogue, predicted: Dialogue) -> Iterator[Mistake]:
        """Each wrong value once, at the turn where it arises."""
        standing: dict[Key, tuple[str, str]] = {}
        for at, true, found in self._pairs(gold, predicted):
            wrong = {key: (true.get(key, ("",))[0], found.get(key, ("",))[0]) for key in wrong_slots(true, found)}
            for key, pair in wrong.items():
                if key not in standing or standing[key][1] != pair[1]:
                    yield Mistake(
                        gold.id, at, "-".join(key), mistake_kind(*pair), *pair, *in_context(gold.turns, at)
                    )
            standing = wrong

    def _pairs(self, gold: Dialogue, predicted: Dialogue) -> Iterator[tuple[int, Belief, Belief]]:
        for (at, true), (_, found) in zip(beliefs(gold.turns), beliefs(predicted.turns), strict=True):
            yield (at, _of(true, self._only), _of(found, self._only)) if self._only else (at, true, found)


def _of(belief: Belief, domains: Collection[str]) -> Belief:
    return {key: forms for key, forms in belief.items() if key[0] in domains}
